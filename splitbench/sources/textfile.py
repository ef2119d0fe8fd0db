"""Read a user's file: refuse it past a limit, and turn its bytes into text."""

import io
import os
from pathlib import Path
from typing import BinaryIO

from splitbench.errors import SplitbenchError

MB = 1024 * 1024
TEXT_LIMIT = 256 * MB


class TooLargeError(SplitbenchError):
    """An input is past its limit."""


def readable(name: str | os.PathLike[str]) -> str:
    """A path as text. An ASCII locale hands over the bytes of other scripts as surrogates."""
    return os.fspath(name).encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def read_bytes(path: str | os.PathLike[str], *, limit: int = TEXT_LIMIT) -> bytes:
    """The whole file. One of more than `limit` bytes is refused before any of it is read."""
    name = os.fspath(path)
    try:
        with Path(path).open("rb") as stream:
            return read_stream(stream, name, limit=limit)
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
    while chunk := stream.read(MB):
        check_size(data.tell() + len(chunk), name, limit)
        data.write(chunk)
    return data.getvalue()


def check_size(size: int, name: str, limit: int = TEXT_LIMIT) -> None:
    """Refuse an input of `size` bytes if that is more than `limit`."""
    if size > limit:
        raise TooLargeError(
            f"{name} is larger than the limit of {limit / MB:g} MB. Use a smaller file or a sample."
        )


def decode_text(
    data: bytes, name: str, *, encoding: str = "utf-8", keep_line_ends: bool = False
) -> str:
    """Decode `data`, dropping a leading BOM and reading CRLF and CR as LF."""
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SplitbenchError(
            f"{name} is not {encoding} text: byte 0x{error.object[error.start]:02x} at position "
            f"{error.start} (line {line}) does not decode. Save it as UTF-8, or name its encoding "
            "with --encoding, such as cp1252 or utf-16."
        ) from error
    except (LookupError, UnicodeError) as error:
        raise SplitbenchError(
            f"Cannot read {name} as {encoding!r}: give --encoding the name of a text encoding, "
            "such as utf-8, cp1252 or utf-16."
        ) from error
    return text if keep_line_ends else text.replace("\r\n", "\n").replace("\r", "\n")
