"""Cut lines into rows of cells, such that a stray quote spoils its own row and no other."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator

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
        self._again: deque[str] = deque()
        self._ran_out = False
        self.lines: list[str] = []

    @property
    def is_behind(self) -> bool:
        """Whether lines were taken from the source that belong to rows still to come."""
        return bool(self._again)

    def __iter__(self) -> Iterator[list[str] | BadRow]:
        reader = self._reader(self._taken())
        while True:
            self.lines.clear()
            row: list[str] | BadRow
            try:
                row = next(reader)
            except StopIteration:
                return
            except csv.Error:
                # An open quote takes in lines until they run out, or until the cell is too long.
                is_open = self._ran_out or sum(map(len, self.lines)) > TEXT_LIMIT
                row = _UNCLOSED if is_open else _AFTER_QUOTE
            is_broken = isinstance(row, BadRow) or not fits(row, self._width)
            if is_broken and self._width and any(map(self._is_row, self.lines[1:])):
                self._again.extendleft(reversed(self.lines[1:]))
                del self.lines[1:]
                row, reader = _UNCLOSED, self._reader(self._taken())
            yield row

    def _taken(self) -> Iterator[str]:
        self._ran_out = False
        while line := self._again.popleft() if self._again else next(self._source, ""):
            self.lines.append(line)
            yield line
        self._ran_out = True

    def _is_row(self, line: str) -> bool:
        """Whether it is one, or the start of one whose quoted cell goes on in the next line."""
        cells = next(self._reader([line], strict=False), [])
        return fits(cells, self._width) or line.startswith('"') or f'{self._delimiter}"' in line

    def _reader(self, lines: Iterable[str], *, strict: bool = True) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self._delimiter,
            skipinitialspace=self._spaced,
            strict=strict,
            quoting=csv.QUOTE_NONE if self._bare_quotes else csv.QUOTE_MINIMAL,
        )
