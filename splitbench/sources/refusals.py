"""What to say when the Hugging Face Hub refuses a request, for a model or a data set."""

from typing import TYPE_CHECKING

from splitbench.errors import SplitbenchError

if TYPE_CHECKING:
    from huggingface_hub.errors import HfHubHTTPError

_LONGEST_QUOTE = 400
_LOG_IN = "run `hf auth login` or set HF_TOKEN"
_ADVICE = {
    402: "The account's download allowance is spent. Wait for it to renew, or raise it on the Hub.",
    403: "Check that your token may read it (a fine-grained one needs access to gated "
    "repositories), and that no proxy blocks the Hub.",
    429: "That is its rate limit. Run again in five minutes, which does only the rest, or set "
    "HF_TOKEN for a higher limit.",
}


class NotOnHubError(SplitbenchError):
    """The Hub shows no such repository. It answers the same for a private one."""


def refusal(error: "HfHubHTTPError", repository: str) -> SplitbenchError:
    """The Hub's own words, and a way on. `repository` is `owner/model` or `datasets/owner/name`."""
    status, name = error.response.status_code, repository.removeprefix("datasets/")
    answer = f"The Hub answered HTTP {status} for {name}{_quoted(error.server_message)}."
    # With a good token the Hub answers 403 or 404. A bad one is refused even for a public file.
    if status == 401 and "Authorization" in error.response.request.headers:
        return SplitbenchError(
            f"{answer} Your token may be revoked or expired: {_LOG_IN} to a new one. "
            "For public files, HF_HUB_DISABLE_IMPLICIT_TOKEN=1 sends none."
        )
    if error.response.headers.get("X-Error-Code") == "GatedRepo":
        return SplitbenchError(
            f"{name} is gated. {answer} Ask for access at https://huggingface.co/{repository}, "
            f"then {_LOG_IN} to a token of the account that was given access."
        )
    if status in (401, 404):
        # Its words for this, "Invalid username or password.", would mislead whoever gave neither.
        kind = "model" if name == repository else "data set"
        return NotOnHubError(
            f"The Hub has no {kind} {name}, or it is private and needs a valid HF_TOKEN."
        )
    return SplitbenchError(f"{answer} {_ADVICE.get(status, 'Try again later.')}")


def _quoted(message: str | None) -> str:
    if not (words := " ".join((message or "").split())):
        return ""
    if len(words) > _LONGEST_QUOTE:
        words = words[:_LONGEST_QUOTE] + "…"
    # repr spells out escape codes and direction overrides.
    return f": {words!r}"
