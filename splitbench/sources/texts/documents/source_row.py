"""A row with all that it takes to write it again."""

from typing import Any, NamedTuple


class JsonText(str):
    """The JSON that a row was read from."""

    __slots__ = ()


class JsonLine(JsonText):
    """A line of JSON Lines, without its end."""

    __slots__ = ()


class CellsAsWritten(dict[str, str]):
    """A CSV row's cells with their own line ends, where reading changed those."""


class ArrowRow(NamedTuple):
    """A row by its place in a small Table or RecordBatch that has every column."""

    table: Any
    place: int


class SourceRow(NamedTuple):
    """`value` is the row as it is read, in JSON's types, and `size` about how many bytes it holds.

    `original` is the row as it was stored or handed over: one of the classes above, a program's own
    object, or None if the value says it all. Of an `ArrowRow`, the value may lack columns.
    """

    value: object
    original: object = None
    size: int = 0

    @classmethod
    def of(cls, value: object, original: object = None) -> "SourceRow":
        return cls(value, original, _size_of(value))

    def size_without(self, text: str) -> int:
        """About how many bytes its other cells hold."""
        if isinstance(self.original, ArrowRow):
            table, place = self.original
            return max(0, int(table.slice(place, 1).nbytes) - len(text.encode()))
        return max(0, _size_of(self.value) - len(text))


def _size_of(row: object) -> int:
    cells = row.values() if isinstance(row, dict) else [row]
    return sum(len(cell if isinstance(cell, str) else repr(cell)) for cell in cells)
