"""Tokenizers from the files that a page has or can fetch.

Python can't wait for a download. So `add` answers with what it lacks, and the page fetches that and
calls again with all that it holds.
"""

import re
from collections.abc import Iterable, Sequence
from copy import copy
from io import BytesIO
from typing import cast

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.formats.detect import obeys_folder, read_file, read_tokenizer
from splitbench.formats.encodings import as_encoding
from splitbench.formats.files import HEAD_BYTES, File, FileSet, InMemory
from splitbench.formats.folder.adapter import (
    ADAPTER,
    BORROWED,
    Adapted,
    base_of,
    check_chain,
    is_adapter,
)
from splitbench.formats.folder.config import OVERRIDING
from splitbench.formats.folder.settings import MODEL_FILES, with_model_files
from splitbench.formats.table import HUB_NAMES, has_only_parts, has_tokenizer, pick, pick_each
from splitbench.jobs import session
from splitbench.sources.tokenizers.catalog import entry_at
from splitbench.sources.tokenizers.model_names import hub_ids, resolve, with_owner

# A file's name, its length in `data` if it exists, and whether that is all of it.
_FileEntry = tuple[str, int | None, bool]
_WITH_OWNER = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_NOT_HERE = "is not known to this browser until the model is added again"


class _UnfetchedError(Exception):
    """Its arguments are a file's name and how many bytes are wanted, or None for all."""


class _PageFiles(FileSet):
    """The page knows each file as `prefix` and its name."""

    prefix = ""

    def __init__(self, listing: list[str] | None, held: Sequence[_FileEntry], data: bytes) -> None:
        stream = BytesIO(data)
        self._listing = listing
        self._starts = {name: stream.read(size) for name, size, _ in held if size is not None}
        self._finished = {name for name, _, is_whole in held if is_whole}

    def of_base(self, spec: str) -> "_PageFiles":
        """The files of another repository, which the page fetches from there."""
        files = copy(self)
        files._listing, files.prefix = None, f"{spec}//"
        return files

    def names(self) -> Iterable[str]:
        return sorted(self._listing or ())

    def find(self, *names: str) -> str | None:
        if self._listing is not None:
            return super().find(*names)
        for name in names:
            if self.prefix + name in self._starts:
                return name
            if self.prefix + name not in self._finished:
                raise _UnfetchedError(self.prefix + name, HEAD_BYTES)
        return None

    def read(self, name: str, size: int | None) -> bytes:
        start = self._starts.get(name := self.prefix + name, b"")
        if name not in self._finished and (size is None or len(start) < size):
            raise _UnfetchedError(name, size)
        return start


def choose(names: list[str]) -> list[str]:
    """Which of some loose files to `add`."""
    return pick_each(InMemory(dict.fromkeys(names, b"")))


def recognize(held: Sequence[_FileEntry], data: bytes, settings: bool = False) -> bool:
    """Whether dropped files are meant as a tokenizer. `data` has their heads, end to end.

    With `settings`, a model's template or config counts even without its vocabulary.
    """
    files = _PageFiles([name for name, _, _ in held], held, data)
    if settings and files.find(*OVERRIDING, *MODEL_FILES):
        return True
    return has_tokenizer(files) or has_only_parts(files) or is_adapter(files)


def add(
    key: str,
    data: bytes,
    source: str,
    pattern: str | None = None,
    held: Sequence[_FileEntry] | None = None,
    listing: list[str] | None = None,
    filename: str | None = None,
    unfetched: Sequence[str] = (),
) -> dict[str, object]:
    """Keep a tokenizer under `key`, and say which files it `used`; or say what it `wants` first.

    `data` is one file, or the `held` files end to end. With no `listing`, `source` is a Hub id.
    With no `filename`, the table of formats picks one. Of the first file only `size` bytes matter.
    An adapter also gets files of its `base` on the Hub, which are named `owner/model//file`.
    If the page fails to get a file that is `optional`, it calls again with that among `unfetched`.
    """
    if held is None:
        return _keep(read_tokenizer(data, name=key, source=source, pattern=pattern), source)
    files = _PageFiles(listing, held, data)
    # A page is given only the files that are meant, so whatever is among them applies.
    alone = listing is None and filename is not None
    is_folder = listing is not None and filename is None
    try:
        if listing is None:
            filename = _find_on_hub(files, source, filename)
        elif filename is None:
            filename = ADAPTER if is_adapter(files) else pick(files, source)
        file, base = File(files, filename, pattern, alone=alone), None
        if filename == ADAPTER:
            file, base = _base_file(files, [source], pattern)
        if listing is None:
            source = base or source
        elif is_folder:
            source = file.name
        # Before the parsing, which starts again for each file that is wanted.
        model_files = _model_files(file, unfetched)
        tokenizer = read_file(file, name=key, source=base or source)
    except _UnfetchedError as wanted:
        name = wanted.args[0].rpartition("//")[2]
        return {"wants": wanted.args, "optional": name.lower() in MODEL_FILES}
    tokenizer.settings = with_model_files(tokenizer.settings, model_files, _NOT_HERE)
    names = [file.name, *(part.name for part in file.companions), *model_files.names()]
    used = [_as_fetched(file.files, name) for name in names]
    reply = {"source": source, "used": used, "size": max(len(file.seen), file.needed_bytes)}
    if base:
        reply["base"] = base
        tokenizer.warnings = [BORROWED.format(base), *tokenizer.warnings]
    return reply | _keep(tokenizer, source)


def fingerprint(key: str) -> dict[str, object]:
    """A `Fingerprint` of site/src/runtime/links.js."""
    from splitbench.sources.tokenizers.equivalence import chat_digest, ids_digest

    tokenizer = cast(PretrainedTokenizer, session.tokenizer(key).tokenizer)
    return {
        "ids": ids_digest(tokenizer)[:12],
        "chat": chat_digest(tokenizer)[:8],
        "mainDecides": tokenizer.provenance.file_sha256 is None,
    }


def _model_files(file: File, unfetched: Sequence[str]) -> FileSet:
    """The files that only tell of the model. A page can't put off fetching them."""
    wanted = [name for name in MODEL_FILES if name not in unfetched] if obeys_folder(file) else []
    found = filter(None, map(file.files.find, wanted))
    files = InMemory({name: file.files.read(name, None) for name in found})
    files.unfetched = unfetched
    return files


def _base_file(adapter: _PageFiles, chain: list[str], pattern: str | None) -> tuple[File, str]:
    """The main file of the base model of the last adapter in `chain`, and that model's id."""
    check_chain(chain)
    name, revision = base_of(adapter, chain[-1])
    if not _WITH_OWNER.fullmatch(hub_id := with_owner(name)):
        raise SplitbenchError(
            f"{chain[-1]} is an adapter with no tokenizer, and its base model {name!r:.200} is no "
            "Hub id. Add that model's own folder."
        )
    files = adapter.of_base(base := f"{hub_id}@{revision}" if revision else hub_id)
    file = File(files, _find_on_hub(files, base, None))
    if file.name == ADAPTER:
        file, base = _base_file(files, [*chain, base], pattern)
    return File(Adapted(adapter, file.files), file.name, pattern, alone=False), base


def _as_fetched(files: FileSet, name: str) -> str:
    while isinstance(files, Adapted):
        files = files.holder(name)
    return files.prefix + name if isinstance(files, _PageFiles) else name


def _keep(tokenizer: PretrainedTokenizer, source: str) -> dict[str, object]:
    """Under one of OpenAI's names, a vocabulary from the Hub becomes that model's encoding."""
    entry = resolve(tokenizer.name)
    if entry and entry.encoding and source in hub_ids(entry):
        tokenizer = as_encoding(tokenizer, entry.encoding, entry.chat, entry.name)
    session.keep(tokenizer.name, tokenizer)
    return {"warnings": [*tokenizer.warnings]} if tokenizer.warnings else {}


def _find_on_hub(files: FileSet, source: str, filename: str | None) -> str:
    wanted = entry.filenames if (entry := entry_at(source)) else HUB_NAMES
    wanted = [filename] if filename else wanted
    if name := files.find(*wanted) if entry or filename else files.find(*wanted, ADAPTER):
        return name
    raise SplitbenchError(
        f"The Hub has no {', '.join(wanted)} at {source}. Check the id and revision. "
        "For a GGUF, write owner/model/file.gguf."
    )
