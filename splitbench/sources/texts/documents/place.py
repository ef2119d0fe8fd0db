"""Where a document is."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple


class Place(NamedTuple):
    """`number` counts from 1 in `unit`: a `line`, a `row` or an `item`. A whole file has none."""

    file: str
    number: int | None = None
    unit: str = "line"

    def __str__(self) -> str:
        return self.file if self.number is None else f"{self.unit} {self.number} of {self.file}"


def in_runs(names: Iterable[str | Place]) -> Iterator[str]:
    """Each in words. Rows that follow each other in one file name it once.

    >>> [*in_runs([Place("a.csv", 2, "row"), Place("a.csv", 5, "row"), Place("b.txt"), "c"])]
    ['rows 2 and 5 of a.csv', 'b.txt', 'c']
    """
    for table, group in groupby(names, _table_of):
        run = [*dict.fromkeys(group)]
        if table and run[1:]:
            *numbers, last = (str(one.number) for one in run if isinstance(one, Place))
            file, unit = table
            yield f"{unit}s {', '.join(numbers)} and {last} of {file}"
        else:
            # A name may be a `Message`, whose remedies `str` would lose.
            yield from (one if isinstance(one, str) else str(one) for one in run)


def _table_of(name: str | Place) -> tuple[str, str] | None:
    return (name.file, name.unit) if isinstance(name, Place) and name.number is not None else None
