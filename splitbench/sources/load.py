"""Turn what a user types after -t into a tokenizer."""

import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from splitbench.errors import SplitbenchError
from splitbench.formats.detect import MAX_FILE_BYTES, read_tokenizer, read_vocab_and_merges
from splitbench.sources import hub
from splitbench.sources.catalog import CATALOG, CatalogEntry
from splitbench.sources.folder import (
    TOKENIZER_SUFFIX,
    USUAL_FILENAMES,
    find_tokenizer_file,
    merges_beside,
)
from splitbench.sources.textfile import read_bytes, readable
from splitbench.teaching import TEACHING
from splitbench.tokenizer import Tokenizer

Spec = str | os.PathLike[str]

_HUB_ID = re.compile(r"(?!.*(?:--|\.\.))(?:\w[\w.-]{0,94}\w/|\w/)?\w(?:[\w.-]{0,94}\w)?", re.ASCII)


class _Found(NamedTuple):
    path: Path
    name: str
    source: str
    on_hub: bool = False
    pattern: str | None = None


def load(spec: Spec, *, pattern: str | None = None) -> Tokenizer:
    """Load a tokenizer by built-in or catalog name, Hub id[@revision], file or folder.

    A short name wins over a file of that name: write `./gpt2` for the file. A tiktoken rank file
    that is none of the well-known ones needs `pattern`, its split pattern or a preset's name.

    >>> load("gpt2").encode("Hello world")
    ['Hello', 'Ġworld']
    """
    if isinstance(spec, str) and spec in TEACHING:
        return TEACHING[spec]()
    found = _find(spec)
    try:
        return _read(found, found.pattern or pattern)
    except SplitbenchError as error:
        if not found.on_hub:
            raise
        raise SplitbenchError(
            f"{error} If the cached copy is damaged, delete {found.path.resolve()} and run again."
        ) from error


def locate(spec: Spec) -> Path:
    """The local file of a pretrained tokenizer, downloaded if need be."""
    return _find(spec).path


def _read(found: _Found, pattern: str | None) -> Tokenizer:
    data = read_bytes(found.path, limit=MAX_FILE_BYTES)
    merges = merges_beside(found.path)
    if merges is None:
        return read_tokenizer(data, name=found.name, source=found.source, pattern=pattern)
    if merges.with_name("tokenizer_config.json").exists():
        raise SplitbenchError(
            f"{found.source} was saved by `transformers`, whose code decides how it splits text. "
            "Give its tokenizer.json, which a fast tokenizer's save_pretrained() writes."
        )
    pairs = read_bytes(merges, limit=MAX_FILE_BYTES)
    return read_vocab_and_merges(data, pairs, name=found.name, source=found.source)


def _find(spec: Spec) -> _Found:
    if not isinstance(spec, str):
        return _find_local(Path(spec))
    name, _, revision = spec.removeprefix("https://huggingface.co/").partition("@")
    if spec in CATALOG:
        return _find_in_catalog(spec, CATALOG[spec], None)
    # Unlike Path.exists, os.access is also False for a string that is too long to be a path.
    if "\0" not in spec and os.access(spec, os.F_OK):
        return _find_local(Path(spec))
    if name in CATALOG:
        return _find_in_catalog(spec, CATALOG[name], revision or None)
    if not name.strip():
        raise _unknown(spec)
    if not _HUB_ID.fullmatch(name) or TOKENIZER_SUFFIX.search(name):
        return _find_local(Path(os.path.expanduser(spec)))  # noqa: PTH111 (Path's can raise)
    if "/" not in name and _nearest(name):
        raise _unknown(name)
    return _find_on_hub(spec, name, revision or None)


def _find_local(path: Path) -> _Found:
    try:
        file = find_tokenizer_file(path) if path.is_dir() else path
        file.stat()
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise SplitbenchError(
            f"Can't load {path}: {cause}. Give a name from `splitbench list`, a Hub id such as "
            "owner/model, a file or a folder."
        ) from error
    # Most files are called tokenizer.json or the like, and only their folder tells them apart.
    is_generic = file.name.lower() in (*USUAL_FILENAMES, "vocab.json")
    named_by_folder = is_generic or path.is_dir()
    name = file.parent.resolve().name if named_by_folder else file.name
    return _Found(file, readable(name or file.name), readable(file))


def _find_in_catalog(spec: str, entry: CatalogEntry, revision: str | None) -> _Found:
    """A name stands for a vocabulary that doesn't change, so a cached copy is never checked."""
    where = (entry.hub_id, [entry.filename], revision)
    path = hub.cached_file(*where) or hub.fetch_file(*where)
    return _Found(path, spec, _source(entry.hub_id, revision), True, entry.pattern)


def _find_on_hub(spec: str, hub_id: str, revision: str | None) -> _Found:
    entry = next((entry for entry in CATALOG.values() if entry.hub_id == hub_id), None)
    try:
        path = hub.fetch_file(hub_id, [entry.filename] if entry else USUAL_FILENAMES, revision)
    except hub.NotOnHubError as error:
        raise _unknown(hub_id, str(error)) from error
    except SplitbenchError as error:
        if "/" in hub_id:
            raise
        raise _unknown(hub_id, f"As a Hub id: {error}") from error
    return _Found(path, spec, _source(hub_id, revision), True, entry.pattern if entry else None)


def _source(hub_id: str, revision: str | None) -> str:
    return f"{hub_id}@{revision}" if revision else hub_id


def _unknown(name: str, hub_answer: str = "") -> SplitbenchError:
    nearest = _nearest(name, cutoff=0.6)
    parts = (
        f"Unknown tokenizer {name!r}: it is no short name, file or folder.",
        f"Did you mean {nearest}?" if nearest else "",
        hub_answer,
        "`splitbench list` shows the short names; a Hub id has the form owner/model.",
    )
    return SplitbenchError(" ".join(filter(None, parts)))


def _nearest(name: str, cutoff: float = 0.75) -> str | None:
    """The known name or Hub id that is most like `name`, if any is close."""
    hub_ids = [entry.hub_id for entry in CATALOG.values()]
    known = {each.lower(): each for each in (hub_ids if "/" in name else [*TEACHING, *CATALOG])}
    close = get_close_matches(name.lower(), known, n=1, cutoff=cutoff)
    return known[close[0]] if close else None
