"""Tokenizer files from the Hugging Face Hub, through its own client and cache."""

from collections.abc import Sequence
from pathlib import Path

from splitbench.errors import SplitbenchError
from splitbench.formats.detect import check_size


class NotOnHubError(SplitbenchError):
    """The Hub shows no such repository. It answers the same for a private one."""


def cached_file(hub_id: str, filenames: Sequence[str], revision: str | None = None) -> Path | None:
    """The first of `filenames` that the Hub cache holds. Never uses the network."""
    from huggingface_hub import try_to_load_from_cache

    for filename in filenames:
        found = try_to_load_from_cache(hub_id, filename, revision=revision)
        if isinstance(found, str):
            return Path(found)
    return None


def fetch_file(hub_id: str, filenames: Sequence[str], revision: str | None = None) -> Path:
    """The first of `filenames` that the repository has, or the cached copy if the Hub fails."""
    try:
        found = _download_first(hub_id, filenames, revision)
    except SplitbenchError:
        raise
    except Exception as error:  # The HTTP library, and so its errors, vary by client version.
        found = cached_file(hub_id, filenames, revision)
        if found is None:
            raise _explained(error, hub_id, revision) from error
    if found is None:
        raise SplitbenchError(
            f"{hub_id} has no tokenizer file on the Hub: looked for {', '.join(filenames)}. "
            "If it has one under another name, download that file and give its path."
        )
    return found


def _download_first(hub_id: str, filenames: Sequence[str], revision: str | None) -> Path | None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    for filename in filenames:
        try:
            check_size(_remote_size(hub_id, filename, revision), f"{hub_id}/{filename}")
            return Path(hf_hub_download(hub_id, filename, revision=revision))
        except RemoteEntryNotFoundError:
            continue
    return None


def _remote_size(hub_id: str, filename: str, revision: str | None) -> int:
    """The file's size, or 0 if unknown. Unlike a download, this fails at once with no network."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    try:
        return get_hf_file_metadata(hf_hub_url(hub_id, filename, revision=revision)).size or 0
    except HfHubHTTPError as error:
        if error.response.status_code == 429 or error.response.is_server_error:
            return 0  # The Hub is busy, and the download knows how to wait and retry.
        raise


def _explained(error: BaseException, hub_id: str, revision: str | None) -> SplitbenchError:
    from huggingface_hub import constants, errors

    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    match error:
        case errors.GatedRepoError():
            return SplitbenchError(
                f"{hub_id} is gated. Ask for access at https://huggingface.co/{hub_id}, then run "
                "`hf auth login` or set HF_TOKEN to a token of the account that was given access."
            )
        case errors.RevisionNotFoundError():
            return SplitbenchError(
                f"{hub_id} has no revision {revision!r}. After the @, give a branch, tag or commit."
            )
        case errors.OfflineModeIsEnabled():
            return SplitbenchError(
                f"{hub_id} is not in the Hub cache, and HF_HUB_OFFLINE forbids a download. "
                "Unset it for one run, or give the path of a local file."
            )
        case errors.HfHubHTTPError() if error.response.status_code in (401, 404):
            return NotOnHubError(
                f"The Hub has no model {hub_id}, or it is private and needs a valid HF_TOKEN."
            )
        case errors.HfHubHTTPError():
            status = error.response.status_code
            advice = "Check HF_TOKEN and your proxy" if status == 403 else "Try again later"
            return SplitbenchError(f"The Hub answered HTTP {status} for {hub_id}. {advice}.")
        case OSError(strerror=str(cause)) if not isinstance(error, ConnectionError):
            return SplitbenchError(
                f"Can't store {hub_id} in {constants.HF_HUB_CACHE}: {cause}. "
                "Free some space, or set HF_HOME to a folder that you can write to."
            )
    return SplitbenchError(
        f"Can't reach {constants.ENDPOINT} to download {hub_id} ({error}). "
        "Check the network connection, or give the path of a local file."
    )
