"""Read a user's file: refuse it past a limit, and turn its bytes into text."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from splitbench.errors import Message, Remedy, SplitbenchError
from splitbench.sources.texts.file_types import BINARY, type_of

MB = 10**6
MIB = 2**20  # only limits on files are in this unit
TEXT_LIMIT = 256 * MIB
HEAD_BYTES = 8192
_BLOCK_CHARACTERS = 2**14
LINE_ENDS_CHANGED = Message("CRLF or CR line ends were read as LF in {}.", Remedy.LINE_ENDS)
_NULS_COUNTED = Message(
    "NUL characters were counted as text in {}.", "UTF-16 needs its encoding named."
)


class TooLargeError(SplitbenchError):
    """An input is past its limit."""


class NotTextError(SplitbenchError):
    """A file is something other than text, such as a PDF, or is not in the encoding given."""


def readable(name: str | os.PathLike[str]) -> str:
    """A path as text. An ASCII locale hands over the bytes of other scripts as surrogates.

    Bytes that are not UTF-8 are spelled out, so that names which differ in them stay apart.
    """
    return os.fspath(name).encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def read_bytes(path: str | os.PathLike[str], *, limit: int = TEXT_LIMIT) -> bytes:
    """The whole file. One of more than `limit` bytes is refused before any of it is read."""
    with open_bytes(path, limit) as stream:
        return read_stream(stream, os.fspath(path), limit=limit)


@contextmanager
def open_bytes(path: str | os.PathLike[str], limit: int = TEXT_LIMIT) -> Iterator[BinaryIO]:
    """A file to read and seek in. For that, a pipe is read at once, up to `limit` bytes."""
    name = os.fspath(path)
    try:
        with Path(path).open("rb") as file:
            yield file if file.seekable() else io.BytesIO(read_stream(file, name, limit=limit))
    except OSError as error:
        raise SplitbenchError(f"Cannot read {name}: {error.strerror}. Check the path.") from error


def read_stream(stream: BinaryIO, name: str, *, limit: int = TEXT_LIMIT) -> bytes:
    """The rest of `stream`. A pipe has no size to ask for, so it is read up to the limit."""
    size = 0
    if stream.seekable():
        position = stream.tell()
        size = max(0, stream.seek(0, os.SEEK_END) - position)
        check_size(size, name, limit)
        stream.seek(position)
    data = io.BytesIO(stream.read(size))
    data.seek(0, os.SEEK_END)
    for chunk in arriving(stream):
        check_size(data.tell() + len(chunk), name, limit)
        data.write(chunk)
    return data.getvalue()


def arriving(stream: BinaryIO) -> Iterator[bytes]:
    """What a pipe holds, as it comes.

    `read` goes back to the system until it has enough, and Python handles no signal in between. So
    Ctrl-C or SIGTERM that came along with some data would wait for as long as the writer does.
    """
    while chunk := cast(io.BufferedIOBase, stream).read1(MIB):
        yield chunk


def check_size(size: int, name: str, limit: int = TEXT_LIMIT) -> None:
    """Refuse an input of `size` bytes if that is more than `limit`."""
    if size > limit:
        raise TooLargeError(
            f"{name} is larger than the limit of {limit / MIB:g} MiB. "
            "Use a smaller file or a sample."
        )


def check_encoding(encoding: str, name: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise _unknown_encoding(encoding, name) from error


def _unknown_encoding(encoding: str, name: str) -> SplitbenchError:
    return SplitbenchError(
        f"Cannot read {name} as {encoding!r}: give the name of a text "
        "encoding, such as utf-8, cp1252 or utf-16."
    )


def decode_text(
    data: bytes,
    name: str,
    *,
    encoding: str = "utf-8",
    keep_line_ends: bool = False,
    notes: list[str] | None = None,
) -> str:
    """All of `data` as `TextReader` reads it. What a user should know of that goes into `notes`."""
    found = type_of(data[:HEAD_BYTES], io.BytesIO(data), name, encoding)
    if found and found is not BINARY:  # With no signature, it is text if it decodes.
        raise NotTextError(found.refusal(name))
    reader = TextReader(io.BytesIO(data), name, encoding)
    text = "".join(reader.blocks(keep_line_ends=keep_line_ends))
    if notes is not None:
        for remark in reader.remarks:
            sentence, *advice = remark.parts
            notes.append(Message(sentence.format(name), *advice))
    return text


def with_lf(text: str) -> str:
    """CRLF and CR as LF, for text that was inside a cell."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


class TextReader:
    """A seekable stream's text, less a leading BOM, read no further than it is asked for.

    `remarks` are about what has been read. Each has `{}` in the place of the files it applies to.
    """

    def __init__(
        self, stream: BinaryIO, name: str, encoding: str, *, at_start: bool = True
    ) -> None:
        self._bom = "\ufeff" if at_start else ""
        self._stream, self._name, self._encoding = stream, name, encoding
        self.head = stream.read(HEAD_BYTES)
        self.remarks: dict[Message, None] = {}

    def blocks(self, *, keep_line_ends: bool, errors: str = "strict") -> Iterator[str]:
        """The text in parts of any length, with CRLF and CR as LF unless they are kept."""
        with self._opened("" if keep_line_ends else None, errors) as text:
            block = text.read(_BLOCK_CHARACTERS).removeprefix(self._bom)
            while block:
                if not keep_line_ends and text.newlines not in (None, "\n"):
                    self.remarks[LINE_ENDS_CHANGED] = None
                if "\0" in block:
                    self.remarks[_NULS_COUNTED] = None
                yield block
                block = text.read(_BLOCK_CHARACTERS)

    def lines(self, errors: str = "strict") -> Iterator[str]:
        """Each line without its end. As U+2028 may stand in a sentence, it ends none."""
        return (line.removesuffix("\n") for line in self.lines_with_ends(None, errors))

    def lines_with_ends(
        self, newline: str | None, errors: str = "surrogateescape"
    ) -> Iterator[str]:
        """Each line, where `newline` and `errors` mean what they do to `open`."""
        with self._opened(newline, errors) as text:
            line = text.readline(TEXT_LIMIT + 1).removeprefix(self._bom)
            while line:
                if len(line) > TEXT_LIMIT:
                    check_size(len(line), f"A line of {self._name}")
                yield line
                line = text.readline(TEXT_LIMIT + 1)

    @contextmanager
    def _opened(self, newline: str | None, errors: str) -> Iterator[io.TextIOWrapper]:
        # UTF-16 has a NUL in every space and Latin letter, and is often valid UTF-8 as well.
        is_full = self.head.count(0) > max(1, len(self.head) / 100)
        if self._encoding == "utf-8" and self._bom and is_full:
            raise NotTextError(
                f"{self._name} is not utf-8 text: it is full of NUL bytes, as UTF-16 and archives "
                "are.",
                Remedy.UTF16,
            )
        self._stream.seek(0)
        try:
            with io.TextIOWrapper(self._stream, self._codec(), errors, newline) as text:
                try:
                    yield text
                except UnicodeDecodeError as error:
                    raise self._undecodable(error) from error
        except (LookupError, UnicodeError) as error:
            raise _unknown_encoding(self._encoding, self._name) from error

    def _codec(self) -> str:
        """Unlike `bytes.decode`, a stream wants to be told the byte order where no BOM has it."""
        codec = codecs.lookup(self._encoding).name
        # An encoding is named for all the files, and Excel saves both kinds of CSV side by side.
        if self._bom and self.head.startswith(codecs.BOM_UTF8) and not codec.startswith("utf-8"):
            raise NotTextError(
                f"{self._name} is not {self._encoding} text: it starts with UTF-8's byte order "
                "mark. Read it as UTF-8, apart from any files that are not."
            )
        has_bom = self.head.startswith((codecs.BOM_LE, codecs.BOM_BE, codecs.BOM_UTF32_BE))
        return f"{codec}-le" if codec in ("utf-16", "utf-32") and not has_bom else codec

    def _undecodable(self, error: UnicodeDecodeError) -> NotTextError:
        position = self._stream.tell() - len(error.object) + error.start
        self._stream.seek(0)
        sizes = (min(MIB, position - at) for at in range(0, position, MIB))
        line = sum(self._stream.read(size).count(b"\n") for size in sizes) + 1
        return NotTextError(
            f"{self._name} is not {self._encoding} text: byte 0x{error.object[error.start]:02x} at "
            f"position {position} (line {line}) does not decode.",
            Remedy.ENCODING,
        )
