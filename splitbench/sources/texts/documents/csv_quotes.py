"""Tell whether the quotes in a TSV enclose its cells or are part of their text.

Some programs join cells with tabs and no more. Others quote, and those have habits: they leave no
quote in a cell that is not quoted, and they quote either only the cells that need it, or every
text and the header too. Excel also quotes a cell with a comma, and ends its lines with CR.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from splitbench.sources.texts.documents.csv_records import Records, fits
from splitbench.sources.texts.documents.file import BadRow, NotHeldError

_DECISIVE = 1000  # a lead that the rest of a file is not read to overturn
_STRONG = 10  # the weight of a sign that one sort of program never leaves, even by chance
_FEW = 5  # quoted cells that all have a comma
_NO_CHANCE = 10  # cells in a column, all of which begin and end with a quote


@dataclass
class QuotingEvidence:
    """What the rows show when they are read with quoting."""

    has_quoted_header: bool = False
    broken: int = 0  # rows that only quoting breaks
    bare: int = 0  # cells with a quote that are not quoted
    mended: int = 0  # rows that only quoting makes whole
    escaped: int = 0  # quoted cells that no text would look like
    has_lf: bool = False
    has_bare_comma: bool = False
    needless: Counter[int] = field(default_factory=Counter)  # by column: quoted with no need
    commas: Counter[int] = field(default_factory=Counter)  # those of them that have a comma
    unquoted: set[int] = field(default_factory=set)  # columns with a text that is not quoted

    @property
    def lead(self) -> int:
        """Of bare quotes over quoting."""
        inconsistent = sum(self.needless[at] - self.commas[at] for at in self.unquoted)
        return _STRONG * (self.bare - self.mended) + self.broken + inconsistent - self.escaped

    @property
    def is_by_excel(self) -> bool:
        """Its line ends may have been changed since, and then it takes a few cells to tell."""
        is_by_comma = self.commas == self.needless and not self.has_bare_comma
        return is_by_comma and self.commas.total() >= (_FEW if self.has_lf else 1)

    def has_bare_quotes(self) -> bool:
        if self.has_quoted_header or (self.mended and not self.broken):
            return False
        if self.lead:
            return self.lead > 0
        return not (self.mended or self.escaped or self.is_by_excel)

    def unclear(self) -> list[int]:
        """The columns that a database may have been told to quote, or that hold quotations."""
        if self.broken or self.bare or self.escaped or not self.has_bare_quotes():
            return []
        return [
            at for at, n in self.needless.items() if n >= _NO_CHANCE and at not in self.unquoted
        ]

    def add(self, row: list[str] | BadRow, lines: list[str], delimiter: str, width: int) -> None:
        text = "".join(lines)
        self.has_lf |= text.endswith("\n") and not text.endswith("\r\n")
        if '"' in text:
            split = (line.rstrip("\r\n").split(delimiter) for line in lines)
            is_whole_bare = all(fits(cells, width) or cells == [""] for cells in split)
            is_whole = not isinstance(row, BadRow) and fits(row, width)
            self.broken += is_whole_bare and not is_whole
            self.mended += is_whole and not is_whole_bare
            # In a table of one column, any lines are rows, so that they tell nothing.
            if len(lines) > 1 and is_whole_bare and width > 1:
                self.bare += 1
                return
        if not isinstance(row, BadRow) and fits(row, width):
            for at, (cell, is_quoted) in enumerate(_with_quoting(row[:width], text)):
                self._add_cell(at, cell, is_quoted, delimiter)

    def _add_cell(self, at: int, cell: str, is_quoted: bool, delimiter: str) -> None:
        if not is_quoted:
            self.bare += '"' in cell
            self.has_bare_comma |= "," in cell
            if cell:
                self.unquoted.add(at)
        elif cell[:1] in ("", " ") or any(each in cell for each in ('"', "\n", "\r", delimiter)):
            self.escaped += 1
        else:
            self.needless[at] += 1
            self.commas[at] += "," in cell


def quoting_evidence(lines: Iterable[str], delimiter: str, width: int) -> QuotingEvidence:
    """`lines` begin with the header, which has `width` names."""
    evidence, records = QuotingEvidence(), Records(lines, delimiter, width)
    rows = iter(records)
    with suppress(NotHeldError):
        if isinstance(names := next(rows, None), list):
            quoting = _with_quoting(names, "".join(records.lines))
            evidence.has_quoted_header = any(is_quoted for _, is_quoted in quoting)
        for count, row in enumerate(() if evidence.has_quoted_header else rows):
            evidence.add(row, records.lines, delimiter, width)
            if not count % _DECISIVE and abs(evidence.lead) >= _DECISIVE:
                break
    return evidence


def _with_quoting(cells: list[str], text: str) -> Iterator[tuple[str, bool]]:
    """Each cell, and whether it stands in quotes in the `text` that it was read from."""
    at = 0
    for cell in cells:
        is_quoted = text.startswith('"', at)
        yield cell, is_quoted
        at += len(cell) + 1 + (cell.count('"') + 2 if is_quoted else 0)
