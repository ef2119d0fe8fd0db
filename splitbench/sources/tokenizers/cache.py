"""Cache the tokenizers that the command has read, for a quick second load.

They are pickled, which every format allows and which costs a tenth of what writing a pack does.
Like a .pyc file, an entry is as trusted as the code, so only the user's own is ever opened.
"""

import copyreg
import gc
import os
import sys
import time
from binascii import crc32
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

from splitbench.engine.memo import collector_paused
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.engine.regex import Pattern
from splitbench.errors import SplitbenchError
from splitbench.formats.detect import read_file
from splitbench.formats.files import File, FileSet
from splitbench.sources.files import WriteError, check_writable, make_cache_folder, write_cached
from splitbench.sources.store import Store, reading_code

LIMIT_BYTES = 256 * 2**20
_WORTH_CACHING_BYTES = 100_000
# ASCII and other text have a translation of each pattern, which is made on first use.
_SAMPLES = ("It's 1.\n", "Año 1: и, 字.\n")
_caching = ContextVar("caching", default=False)


@contextmanager
def caching() -> Iterator[None]:
    """Let loads use the cache. A library call, unasked, should leave no files behind."""
    before = _caching.set(True)
    try:
        yield
    finally:
        _caching.reset(before)
        gc.unfreeze()


class _RecordedFiles(FileSet):
    """Records each look-up and its answer, so that a later run can tell whether any has changed."""

    def __init__(self, files: FileSet) -> None:
        self._files = files
        self.answers: dict[tuple[Any, ...], object] = {}

    @property
    def unfetched(self) -> Sequence[str]:  # type: ignore[override]
        return [*dict.fromkeys(self._files.unfetched)]

    def names(self) -> Iterable[str]:
        names = self.answers["names",] = [*self._files.names()]
        return names

    def find(self, *names: str) -> str | None:
        found = self.answers["find", *names] = self._files.find(*names)
        return found

    def read(self, name: str, size: int | None) -> bytes:
        data = self._files.read(name, size)
        self.answers["digest", name, size] = sha256(data[:size]).digest()
        return data


def read_cached(file: File, path: Path, *, name: str, source: str) -> PretrainedTokenizer:
    """As `read_file`. An entry serves only the code that wrote it, and the same content."""
    if not (_caching.get() and path.is_file() and path.stat().st_size >= _WORTH_CACHING_BYTES):
        return read_file(file, name=name, source=source)
    try:
        store, files = Store("tokenizers"), file.files
    except RuntimeError:  # the user has no home folder
        return read_file(file, name=name, source=source)
    what = [str(path.absolute()), name, source, file.pattern, file.alone]
    entry = store.path([reading_code(), sys.version, *what])
    with suppress(Exception):  # whatever is wrong with an entry, the files are still there
        if tokenizer := _read_entry(entry, files):
            return tokenizer
    recorded = file.files = _RecordedFiles(files)
    tokenizer = read_file(file, name=name, source=source)
    _write_entry(entry, recorded, tokenizer)
    store.trim(LIMIT_BYTES)
    return tokenizer


def _read_entry(entry: Path, files: FileSet) -> PretrainedTokenizer | None:
    import pickle  # The library has no cache, and need not wait for this.

    with entry.open("rb") as stream:
        status = os.fstat(stream.fileno())
        if os.name == "posix" and (status.st_uid != os.getuid() or status.st_mode & 0o022):
            return None
        checksum, body = stream.read(4), stream.read()
    if checksum != crc32(body).to_bytes(4):
        return None
    parts = BytesIO(body)
    answers, unfetched = pickle.load(parts)
    if any(_answer(files, *question) != answer for question, answer in answers.items()):
        return None
    if [*dict.fromkeys(files.unfetched)] != unfetched:
        return None
    with suppress(OSError):
        _mark_used(entry)
    with collector_paused():
        tokenizer: PretrainedTokenizer = pickle.load(parts)
        gc.freeze()  # or the collector would walk the new tables three times, to find no garbage
    return tokenizer


def _answer(files: FileSet, method: str, *arguments: Any) -> object:
    """What `_RecordedFiles` would record now."""
    return [*files.names()] if method == "names" else getattr(files, method)(*arguments)


def _write_entry(entry: Path, recorded: _RecordedFiles, tokenizer: PretrainedTokenizer) -> None:
    import pickle

    # A Unigram with a giant token has a trie too deep to pickle.
    with suppress(OSError, WriteError, RecursionError):
        make_cache_folder(entry.parent)
        entry.unlink(missing_ok=True)
        check_writable(entry)
        body = pickle.dumps((recorded.answers, recorded.unfetched)) + _pickled(tokenizer)
        write_cached(entry, crc32(body).to_bytes(4) + body)
        _mark_used(entry)


def _pickled(tokenizer: PretrainedTokenizer) -> bytes:
    """The tokenizer as it is once it has run, so that no pattern is parsed or translated again."""
    import pickle

    for sample in _SAMPLES:
        with suppress(SplitbenchError):  # some vocabularies can't spell them
            tokenizer.encode_ids(sample)
    pickler = pickle.Pickler(stream := BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = copyreg.dispatch_table | {Pattern: Pattern.reduce_with_translations}
    pickler.dump(tokenizer)
    return stream.getvalue()


def _mark_used(entry: Path) -> None:
    """The least recently used go first. The file system's own clock is too coarse to order them."""
    now = time.time_ns()
    os.utime(entry, ns=(now, now))
