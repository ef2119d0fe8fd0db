"""A file on disk or in memory: its bytes with any compression undone, and what type it is."""

import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import BinaryIO, NamedTuple

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.file_types import FileType, last_suffix, type_of
from splitbench.sources.texts.textfile import (
    HEAD_BYTES,
    NotTextError,
    TextReader,
    read_bytes,
    readable,
)

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD, ".zstd": _ZSTD}


class FileRange(NamedTuple):
    """Some of a table: bytes, or Arrow's or Parquet's rows. `first` is its first line or row."""

    start: int
    stop: int
    first: int
    size: int
    bare_quotes: bool = False  # as decided for the whole of a TSV


class BadRow(NamedTuple):
    """Why a row gives no text, and what to do about it."""

    cause: str
    advice: str = ""


class DamagedError(SplitbenchError):
    """A file is not what its name says, or is cut short."""


class NotHeldError(SplitbenchError):
    """Reading has come to the part of a file that a page left on disk."""


class _Start(io.BytesIO):
    """The start of a file, whose end must not pass for the end of a character or a record."""

    def read(self, size: int | None = -1, /) -> bytes:
        if (data := super().read(size)) or size == 0:
            return data
        raise NotHeldError("A page reads only the start of large files, which held no text.")

    read1 = read


@dataclass(frozen=True)
class InputFile:
    """`place` is an absolute path, or the content or its start. `size` is in bytes, as stored."""

    name: str
    place: str | bytes
    size: int

    @classmethod
    def at(cls, path: Path, name: str | None = None) -> "InputFile":
        """A pipe has no size, and can be read only once, so it is held."""
        name = name or readable(path.as_posix())
        if path.is_file():
            return cls(name, str(path.absolute()), path.stat().st_size)
        data = read_bytes(path)
        return cls(name, data, len(data))

    @property
    def compression(self) -> str | None:
        return COMPRESSIONS.get(last_suffix(self.name))

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    def can_split(self, encoding: str) -> bool:
        """Whether reading can begin after any LF byte, with no need to send the content."""
        return isinstance(self.place, str) and not self.compression and encoding == "utf-8"

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        try:
            with self.open_stored() as stored:
                if not self.compression:
                    yield stored
                    return
                module = library(self.compression, self.name)
                own = [getattr(module, name, EOFError) for name in ("LZMAError", "ZstdError")]
                try:
                    with module.open(stored, **_options(module)) as stream:
                        yield stream
                except (EOFError, OSError, zlib.error, *own) as error:
                    raise self.damaged(error) from error
        except OSError as error:
            cause = error.strerror or error
            raise SplitbenchError(f"Cannot read {self.name}: {cause}. Check the path.") from error

    def open_stored(self) -> BinaryIO:
        if isinstance(self.place, bytes):
            return (_Start if len(self.place) < self.size else io.BytesIO)(self.place)
        return open(self.place, "rb")  # noqa: PTH123 (a third quicker)

    @contextmanager
    def text(self, encoding: str, span: FileRange | None = None) -> Iterator[TextReader]:
        with self.open() as stream:
            if span is None:
                yield TextReader(stream, self.name, encoding)
                return
            stream.seek(span.start)
            data = stream.read(span.size)
            if len(data) < span.size:
                raise SplitbenchError(f"{self.name} changed while it was read. Run again.")
            yield TextReader(io.BytesIO(data), self.name, encoding, at_start=not span.start)

    def damaged(self, error: Exception | str) -> DamagedError:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        return DamagedError(
            f"{self.name} is damaged, cut short or not what its name says ({cause}). "
            "Get the file again."
        )


def _options(module: ModuleType) -> dict[str, object]:
    """Unless told otherwise, zstd refuses the windows of over 128 MiB that `--long=31` makes."""
    if module.__name__ != _ZSTD:
        return {}
    window = module.DecompressionParameter.window_log_max
    return {"options": {window: window.bounds()[1]}}


def suffix_of(path: str | PurePosixPath) -> str:
    """Less any compression, and a shard's number, as in a.jsonl-00000-of-00002.gz."""
    if (suffix := last_suffix(name := str(path))) in COMPRESSIONS:
        suffix = last_suffix(name[: -len(suffix)])
    return suffix.partition("-0")[0]


def uncompressed(path: PurePosixPath) -> PurePosixPath:
    """The name that a file has once it is unpacked."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def library(module: str, name: str, purpose: str = "Reading") -> ModuleType:
    """The module that reading or writing the file `name` takes."""
    try:
        return import_module(module)
    except ImportError as error:
        if sys.platform == "emscripten":
            message = f"A page cannot read {name}. Use the splitbench command, or JSON Lines."
        else:
            package = module if module == _ZSTD else module.partition(".")[0]
            message = f"{purpose} {name} needs {package}. Run `pip install {package}`."
        raise SplitbenchError(message) from error


def check_readable(file: InputFile, encoding: str = "utf-8") -> None:
    """Raise `NotTextError`, which says what the file is and what to do.

    It takes one short read. Text passes, even if it is not in `encoding`.
    """
    if kind := file_type(file, encoding):
        raise NotTextError(kind.refusal(file.name))


def file_type(file: InputFile, encoding: str = "utf-8") -> FileType | None:
    """What the file is once any compression is undone, or None for text."""
    with file.open() as stream:
        return type_of(stream.read(HEAD_BYTES), stream, file.name, encoding)
