"""Where on the Hub a tokenizer is, from its id or from an address as a browser shows it."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, unquote

from splitbench.errors import SplitbenchError
from splitbench.formats.table import SUFFIX, is_companion

_ADDRESS = re.compile(
    r"<?(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/+([^?#]*?)/*(?:\?([^#]*?))?(?:#.*?)?>?",
    re.IGNORECASE,
)
_NAME = r"\w[\w.-]*"
_REVISION = r"\w[\w./+-]*"
_PATH = r"[^/@]+(?:/[^/@]+)*"
_TYPED = re.compile(rf"({_NAME}/{_NAME})(?:/({_PATH}))?/?(?:@({_REVISION}))?", re.ASCII)
# The oldest repositories have no owner. A pull request's revision has slashes of its own.
_PAGE = re.compile(
    rf"(?P<id>(?:{_NAME}/)?{_NAME})(?:@(?P<typed>{_REVISION})|/discussions|"
    r"/(?P<page>tree|commits?|blob|resolve|raw|blame)"
    rf"/(?P<at>refs/(?:pr|convert|heads|tags)/[^/]+|[^/]+)(?:/(?P<path>{_PATH}))?)?",
    re.ASCII,
)
_FOLDER_PAGES = ("tree", "commit", "commits")
_NO_MODELS = ("datasets", "spaces", "collections", "models", "docs", "papers", "blog")


class HubPlace(NamedTuple):
    """A repository, a `folder` of it, or one `filename` in that folder."""

    hub_id: str
    revision: str | None = None
    folder: str = ""
    filename: str | None = None

    @property
    def path(self) -> str:
        return "/".join(filter(None, (self.folder, self.filename)))

    @property
    def is_gguf(self) -> bool:
        return (self.filename or "").lower().endswith(".gguf")

    def __str__(self) -> str:
        place = f"{self.hub_id}/{self.path}" if self.path else self.hub_id
        return f"{place}@{self.revision}" if self.revision else place


def at_address(text: str) -> HubPlace | None:
    """What an address on the Hub points at. None if the text is no such address.

    >>> str(at_address("https://huggingface.co/me/mine/blob/v2/text/tokenizer.json?download=true"))
    'me/mine/text@v2'
    """
    if not (address := _ADDRESS.fullmatch(text.strip())):
        return None
    page = _PAGE.fullmatch(address[1])
    if page and address[1].partition("/")[0] not in _NO_MODELS:
        # A repository's page names the GGUF that is open in its side panel in this way.
        shown = parse_qs(address[2] or "").get("show_file_info")
        path = shown[0] if shown else unquote(page["path"] or "")
        is_file = bool(shown) or page["page"] not in _FOLDER_PAGES
        revision = page["typed"] or unquote(page["at"] or "main")
        if place := _place(page["id"], None if revision == "main" else revision, path, is_file):
            return place
    raise SplitbenchError(
        f"{text.strip():.200} is not the address of a model or of its files. Copy the address of "
        "the model's own page, or write owner/model."
    )


def as_written(text: str) -> HubPlace | None:
    """The place in `owner/model[/folder][/file][@revision]`, if the text has that form."""
    if not (typed := _TYPED.fullmatch(text)):
        return None
    hub_id, path, revision = typed.groups("")
    return _place(hub_id, revision or None, path, bool(SUFFIX.search(path)))


def _place(hub_id: str, revision: str | None, path: str, is_file: bool) -> HubPlace | None:
    if {".", ".."} & {*path.split("/")} or not re.fullmatch(_REVISION, revision or "main"):
        return None
    if not is_file:
        return HubPlace(hub_id, revision, path)
    folder, _, name = path.rpartition("/")
    # The file that its folder would give anyway, or one that is no tokenizer, stands for the
    # folder: the chat template and the settings then come too.
    is_alone = SUFFIX.search(name) and name != "tokenizer.json" and not is_companion(name)
    is_gguf = name.lower().endswith(".gguf")
    return HubPlace(hub_id, revision, folder, name if is_alone or is_gguf else None)
