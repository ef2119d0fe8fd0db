"""As much of the protobuf wire format as a SentencePiece model needs.

The `protobuf` package would do it, but this must run on the standard library alone.
"""

from collections.abc import Iterator

from splitbench.errors import SplitbenchError

_VARINT = 0
_FIXED64 = 1
_SIZED = 2
_FIXED32 = 5
_DAMAGED = "the SentencePiece model is truncated or damaged. Download or save it again."


def fields(data: bytes) -> Iterator[tuple[int, int | bytes]]:
    """Each field's number and value: an int for a varint, else its bytes."""
    position, end = 0, len(data)
    while position < end:
        key, start = data[position], position + 2
        # Nearly every field of a model is a short piece, with a byte each for its key and size.
        if key & 0x87 == _SIZED and start <= end and (size := data[start - 1]) < 0x80:
            if (position := start + size) > end:
                raise SplitbenchError(_DAMAGED)
            yield key >> 3, data[start:position]
            continue
        key, position = _varint(data, position)
        wire_type = key & 7
        if wire_type == _VARINT:
            value, position = _varint(data, position)
            yield key >> 3, value
            continue
        if wire_type == _SIZED:
            size, position = _varint(data, position)
        elif wire_type in (_FIXED32, _FIXED64):
            size = 4 if wire_type == _FIXED32 else 8
        else:
            raise SplitbenchError(_DAMAGED)
        if position + size > end:
            raise SplitbenchError(_DAMAGED)
        yield key >> 3, data[position : position + size]
        position += size


class Message:
    """A message's fields by number. Of a field that is given twice, the last counts."""

    def __init__(self, data: bytes) -> None:
        self._values = dict(fields(data))

    def integer(self, number: int, default: int = 0) -> int:
        value = self._values.get(number, default)
        if not isinstance(value, int):
            raise SplitbenchError(_DAMAGED)
        return value

    def flag(self, number: int, default: bool = False) -> bool:
        return bool(self.integer(number, default))

    def blob(self, number: int, default: bytes = b"") -> bytes:
        return as_blob(self._values.get(number, default))

    def text(self, number: int, default: str = "") -> str:
        return as_text(self.blob(number, default.encode()))


def as_text(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError as error:
        raise SplitbenchError(_DAMAGED) from error


def as_blob(value: int | bytes) -> bytes:
    """A value that has to be a string or a message."""
    if isinstance(value, int):
        raise SplitbenchError(_DAMAGED)
    return value


def _varint(data: bytes, position: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(data[position : position + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, position + index + 1
    raise SplitbenchError(_DAMAGED)
