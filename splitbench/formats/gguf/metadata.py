"""The typed keys and values that a GGUF file begins with. The weights after them are not read."""

import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from splitbench.errors import SplitbenchError
from splitbench.formats.files import HEAD_BYTES, MAX_FILE_BYTES

T = TypeVar("T")

EMBEDDING = "token_embd.weight"
_MAX_DIMENSIONS = 4
_MAX_KEYS = 2**16
_MAX_STRINGS = 2**22
_LEAST_STEP_BYTES = 2**18
_STRING = 8
_ARRAY = 9
_STRUCT_CODES = dict(zip((*range(8), 10, 11, 12), "BbHhIif?Qqd", strict=True))


class Metadata:
    """Finds where each value lies, and decodes only those that are asked for.

    `read(size)` gives the file's first `size` bytes, or all of a shorter one. `data` ends where the
    metadata does, however much was read. `head` goes on through the entry that gives the
    `embedding_rows`, where the table of tensors has one.
    """

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self.data = read(HEAD_BYTES)
        if not self.data.startswith(b"GGUF"):
            raise SplitbenchError(f"it is no GGUF file: it starts with {self.data[:24]!r}.")
        # Nothing names the byte order, but a version is a small number.
        self._order = ">" if self.data[4:6] == b"\0\0" else "<"
        self._length_at = struct.Struct(f"{self._order}Q").unpack_from
        self._at = 4
        self._places: dict[str, tuple[int, int]] = {}
        if (version := self._number("I")) not in (2, 3):
            raise SplitbenchError(f"it is GGUF version {version}; versions 2 and 3 are supported.")
        tensors = self._number("Q")
        for _ in range(_at_most(_MAX_KEYS, self._number("Q"), "keys")):
            (key,), kind = self._strings(1), self._number("I")
            self._places[key] = kind, self._at
            self._skip_value(key, kind)
        metadata = self.data[: self._at]
        self.embedding_rows = self._rows_of(EMBEDDING, tensors)
        self.head = self.data[: self._at] if self.embedding_rows else metadata
        self.data = metadata

    def keys(self) -> list[str]:
        return [*self._places]

    def get(self, key: str, kind: type[T], default: T) -> T:
        """One value, which must be of that kind."""
        value = self._value(key) if key in self._places else default
        if type(value) is not kind:
            raise _damaged(f"{key!r:.60} is no {kind.__name__}")
        return value

    def array(self, key: str, *kinds: type[T]) -> list[T]:
        """Values of one of these kinds; none if the key is absent."""
        values: list[T] = self.get(key, list, [])
        if values and type(values[0]) not in kinds:
            raise _damaged(f"{key!r:.60} is no list of {kinds[0].__name__}")
        return values

    def _rows_of(self, name: str, tensors: int) -> int | None:
        with suppress(SplitbenchError):  # No id depends on it, so the file may end before it.
            for _ in range(min(tensors, _MAX_KEYS)):
                (found,) = self._strings(1)
                sizes = [self._number("Q") for _ in range(min(self._number("I"), _MAX_DIMENSIONS))]
                self._skip(4 + 8)  # its type and its offset
                if found == name and len(sizes) == 2:
                    return sizes[1]
        return None

    def _value(self, key: str) -> Any:
        kind, self._at = self._places[key]
        if kind == _ARRAY:
            return self._values(self._number("I"), self._number("Q"))
        return self._values(kind, 1)[0]

    def _values(self, kind: int, count: int) -> list[Any]:
        if kind == _STRING:
            return self._strings(count)
        code = f"{self._order}{count}{_STRUCT_CODES[kind]}"
        return [*struct.unpack_from(code, self.data, self._at)]

    def _number(self, code: str) -> int:
        start = self._at
        self._skip(struct.calcsize(self._order + code))
        number: int = struct.unpack_from(self._order + code, self.data, start)[0]
        return number

    def _strings(self, count: int) -> list[str]:
        at = self._at
        if count == 1:  # a key, which may not have been read yet
            self._skip_strings(1)
        data, length_at, strings = self.data, self._length_at, []
        for _ in range(count):
            start = at + 8
            at = start + length_at(data, at)[0]
            strings.append(data[start:at].decode("utf-8", "backslashreplace"))
        return strings

    def _skip_value(self, key: str, kind: int) -> None:
        count = 1
        if kind == _ARRAY:
            kind, count = self._number("I"), self._number("Q")
        if kind == _STRING:
            self._skip_strings(_at_most(_MAX_STRINGS, count, "strings in one list"))
        elif kind in _STRUCT_CODES:
            self._skip(count * struct.calcsize(self._order + _STRUCT_CODES[kind]))
        elif kind == _ARRAY:
            raise SplitbenchError(
                f"its metadata has nested lists in {key!r:.60}, which llama.cpp doesn't read "
                "either. Convert the model again."
            )
        else:
            raise _damaged(f"{key!r:.60} has the unknown type {kind}")

    def _skip_strings(self, count: int) -> None:
        at, length_at, last = self._at, self._length_at, len(self.data) - 8
        for left in range(count, 0, -1):
            if at > last:
                self._reach(at + 8 * left)
                last = len(self.data) - 8
            at += 8 + length_at(self.data, at)[0]
        self._skip(at - self._at)

    def _skip(self, size: int) -> None:
        self._at += size
        self._reach(self._at)

    def _reach(self, end: int) -> None:
        """Read up to `end`, and a share more so that a slow source is asked only a few times."""
        if end <= len(self.data):
            return
        _at_most(MAX_FILE_BYTES, end, "bytes")
        self.data = self._read(min(end + max(end // 3, _LEAST_STEP_BYTES), MAX_FILE_BYTES))
        if end > len(self.data):
            raise SplitbenchError(
                f"it ends after {len(self.data):,} bytes, inside its metadata, so it is truncated "
                "or damaged. Download it again."
            )


def _at_most(limit: int, count: int, what: str) -> int:
    if count > limit:
        raise SplitbenchError(
            f"its metadata claims {count:,} {what}, where the limit is {limit:,}, so it is "
            "oversized or damaged. Download it again."
        )
    return count


def _damaged(fault: str) -> SplitbenchError:
    return SplitbenchError(f"its metadata is damaged: {fault}. Download or convert it again.")
