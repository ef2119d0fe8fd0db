"""A table in parts that each fit a page.

Nothing but booktabs is loaded, so no package scales a table or breaks it across pages. Texts are
wrapped here, and what is still too wide or too long is divided. Widths are in ems of the table's
type, and hold from LaTeX's narrowest standard page upwards.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

from splitbench.document.escape import for_terminal
from splitbench.document.latex.characters import lines, width
from splitbench.document.table import Column, Record, Table

PAGE_WIDTH = 39
COLUMN_WIDTH = 23  # In a paper that has two.
_WIDEST = 42  # The page, in the smaller type that is used to save dividing a table.
GAP = 0.9
# The widths to which texts may be wrapped. The narrow ones cut words too, and are a last resort.
_WRAPS = (PAGE_WIDTH, 28, 22, 17, 13)
_NARROW_WRAPS = (13, 9, 6)
_LONGEST_WORD = 20
_LONGEST_NUMBER = 9
_UNSEEN_SPACE = re.compile("(?<![^ ]) | (?![^ ])")

Line = Sequence[str]


class Part(NamedTuple):
    """Some columns of some rows. Each line has a text for each column, which is not yet escaped."""

    numeric: Sequence[bool]
    head: Sequence[Line]
    body: Sequence[Line]
    width: float


class _Cells(NamedTuple):
    """A column as it is shown."""

    numeric: bool
    title: str
    texts: Sequence[str]
    widest: float
    widest_word: float

    def wrapped_to(self, most: float, longest_word: float) -> float:
        """Its width, if its title takes several lines. A number stays whole."""
        limit = max(most, _LONGEST_NUMBER) if self.numeric else most
        return max(min(self.widest, limit), min(self.widest_word, max(most, longest_word)))


def parts(table: Table, most_lines: int) -> Iterator[Part]:
    """All the rows of its first columns, then of the next. Each part has the label columns."""
    columns = [_cells(column, table.rows) for column in table.columns]
    widths, division = _arranged(columns, table.labels)
    for places in division:
        titles = (lines(columns[at].title, widths[at])[::-1] for at in places)
        head = [*zip_longest(*titles, fillvalue="")][::-1]
        wrapped = ([lines(text, widths[at]) for text in columns[at].texts] for at in places)
        rows = [[*zip_longest(*cells, fillvalue="")] for cells in zip(*wrapped, strict=True)]
        numeric = [columns[at].numeric for at in places]
        for body in _pages(rows, max(most_lines - len(head), 1)):
            yield Part(numeric, head, body, _room(widths, places))


def _cells(column: Column, rows: Sequence[Record]) -> _Cells:
    texts = [for_terminal(column.show(row)) for row in rows]
    if column.boxed:
        texts = [text.replace(" ", "␣") for text in texts]
    elif column.exact:
        texts = [_UNSEEN_SPACE.sub("␣", text) for text in texts]
    if column.numeric:
        texts = [f"−{text[1:]}" if text[:1] == "-" and text[1:] else text for text in texts]
    title, widest = for_terminal(column.title), max(map(width, texts), default=0)
    words = {word for text in (title, *texts) for word in text.split(" ")}
    return _Cells(column.numeric, title, texts, widest, max(map(width, words)))


def _arranged(columns: Sequence[_Cells], labels: int) -> tuple[list[float], list[list[int]]]:
    """Each column's width, and each part's columns: the least wrapping for the fewest parts."""

    def wrapped(wraps: Sequence[float], longest_word: float) -> list[list[float]]:
        return [[column.wrapped_to(most, longest_word) for column in columns] for most in wraps]

    def fitting(choices: list[list[float]], most: float) -> list[list[float]]:
        return [
            widths
            for widths in choices
            if all(_room(widths, part) <= most for part in _side_by_side(widths, labels, most))
        ]

    whole = [max(column.widest, width(column.title)) for column in columns]
    usual, narrow = [whole, *wrapped(_WRAPS, _LONGEST_WORD)], wrapped(_NARROW_WRAPS, 0)
    choices = [(one, most) for most in (PAGE_WIDTH, _WIDEST) for one in fitting(usual, most)]
    choices = choices or [((fitting(narrow, _WIDEST) or narrow[-1:])[0], _WIDEST)]
    widths, most = min(choices, key=lambda one: len(_side_by_side(one[0], labels, one[1])))
    # The narrowest parts that are no more in number, so that the last is not a lone column.
    divisions = (_side_by_side(widths, labels, room) for room in range(most + 1))
    count = len(_side_by_side(widths, labels, most))
    return widths, next(division for division in divisions if len(division) == count)


def _side_by_side(widths: Sequence[float], labels: int, most: float) -> list[list[int]]:
    places = [*range(len(widths))]
    head = places[:labels]
    found = [head]
    for at in places[labels:]:
        if found[-1] != head and _room(widths, [*found[-1], at]) > most:
            found.append(head)
        found[-1] = [*found[-1], at]
    return found


def _room(widths: Sequence[float], places: Sequence[int]) -> float:
    return sum(widths[at] + GAP for at in places) - GAP


def _pages(rows: Sequence[Sequence[Line]], most: int) -> Iterator[list[Line]]:
    """About as many lines on each. A row is divided only if it is longer than a page."""
    total = sum(map(len, rows))
    even = ceil(total / ceil(total / most)) if total else most
    page: list[Line] = []
    for row in rows:
        for start in range(0, len(row), most):
            piece = row[start : start + most]
            if len(page) >= even or len(page) + len(piece) > most:
                yield page
                page = []
            page += piece
    yield page
