"""Cut lines into rows of cells, such that a stray quote spoils its own row and no other."""

import csv
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice, tee
from operator import length_hint
from typing import Any

from splitbench.sources.texts.documents.file import BadRow
from splitbench.sources.texts.textfile import TEXT_LIMIT

QUOTING = 'A cell with a separator, a line break or a " goes in quotes, with each " in it doubled.'
_UNCLOSED = BadRow("opens a quote that it does not close", QUOTING)
_AFTER_QUOTE = BadRow("has text after a closing quote", QUOTING)


def fits(cells: list[str], width: int) -> bool:
    """Spreadsheets may add empty cells at the end."""
    return len(cells) == width or (len(cells) > width and not any(cells[width:]))


class Records:
    """The rows, with an empty one for a blank line. `lines` holds those of the latest row.

    Where a broken row has taken in lines that are rows of `width` cells, they are read again.
    """

    def __init__(
        self,
        lines: Iterable[str],
        delimiter: str,
        width: int = 0,
        spaced: bool = False,
        bare_quotes: bool = False,
    ) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), TEXT_LIMIT))
        self._source, self._width = iter(lines), width
        self._delimiter, self._spaced, self._bare_quotes = delimiter, spaced, bare_quotes
        self._again = iter(list[str]())
        self._ran_out = False
        self.lines: list[str] = []

    @property
    def is_behind(self) -> bool:
        """Whether lines were taken from the source that belong to rows still to come."""
        return length_hint(self._again) > 0

    def __iter__(self) -> Iterator[list[str] | BadRow]:
        while (yield from self._until_spoiled()):
            self._again = iter([*self.lines[1:], *self._again])
            del self.lines[1:]
            yield _UNCLOSED

    def _until_spoiled(self) -> Generator[list[str] | BadRow, None, bool]:
        """True if it stops at a row that has taken in others. No Python runs for a mere line."""
        self._ran_out = False
        lines, copy = tee(chain(self._again, self._source, iter(self._note_end, None)))
        reader, taken = self._reader(lines), 0
        while True:
            row: list[str] | BadRow
            try:
                row = next(reader)
            except StopIteration:
                return False
            except csv.Error:
                row = _AFTER_QUOTE
            self.lines, taken = [*islice(copy, reader.line_num - taken)], reader.line_num
            if isinstance(row, BadRow) or not fits(row, self._width):
                if self._width and any(map(self._is_row, self.lines[1:])):
                    return True
                # An open quote takes in lines until they run out, or until the cell is too long.
                if row is _AFTER_QUOTE and (
                    self._ran_out or sum(map(len, self.lines)) > TEXT_LIMIT
                ):
                    row = _UNCLOSED
            yield row

    def _note_end(self) -> None:
        self._ran_out = True

    def _is_row(self, line: str) -> bool:
        """Whether it is one, or the start of one whose quoted cell goes on in the next line."""
        cells: list[str] = next(self._reader([line], strict=False), [])
        return fits(cells, self._width) or line.startswith('"') or f'{self._delimiter}"' in line

    def _reader(self, lines: Iterable[str], *, strict: bool = True) -> Any:
        return csv.reader(
            lines,
            delimiter=self._delimiter,
            skipinitialspace=self._spaced,
            strict=strict,
            quoting=csv.QUOTE_NONE if self._bare_quotes else csv.QUOTE_MINIMAL,
        )
