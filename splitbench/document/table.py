"""The table block: columns over flat rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from splitbench.errors import Message

if TYPE_CHECKING:
    from splitbench.document.blocks import Block

Record = Mapping[str, Any]


class Worded(str):
    """A cell's text that has a figure in it, by which a page sorts: `Hindi 2.50×`."""

    figure: float | None

    def __new__(cls, text: str, figure: float | None = None) -> "Worded":
        made = super().__new__(cls, text)
        made.figure = figure
        return made


@dataclass(frozen=True)
class Column:
    """Where a row keeps a value, and how it is shown.

    A column with a `format` (a spec such as ".2f", or a function) holds numbers and is set to the
    right. One without holds text. A value that is None or absent is shown as `missing`.
    """

    key: str
    title: str
    format: str | Callable[[Any], str] | None = None
    missing: str = "n/a"
    exact: bool = False  # In its texts every space counts.
    boxed: bool = False  # Its texts are tokens, whose ends show by a box or by brackets.
    clip: bool = False  # Plain text may cut its values short to fit a width.
    link: bool = False  # Its values are the names of headings, to which a page leads.
    tone: str = ""  # The row's key for a cell's colour: "fault", "note", "ok" and so on.
    text: str = ""  # The row's key for what a cell says, where that is more than its value.
    bar: int = 0  # Plain text draws its numbers as bars too, of at most so many characters.

    @property
    def numeric(self) -> bool:
        return self.format is not None

    def show(self, row: Record) -> str:
        """The row's value as a reader sees it, not yet escaped."""
        if self.text and self.text in row:
            return str(row[self.text])
        value = row.get(self.key)
        if value is None:
            return self.missing
        if callable(self.format):
            return self.format(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if self.boxed:
            return f"[{value}]"
        return format(value, self.format or "")


@dataclass(frozen=True)
class Table:
    """A table with a `name` can be written alone. Its CSV is then `data`, if it has any."""

    columns: Sequence[Column]
    rows: Sequence[Record]
    name: str = ""
    title: str = ""  # What a screen reader calls it, if not by the heading above.
    caption: str = ""
    labels: int = 1  # So many columns say what a row is about, and each part of a wide table has.
    rows_on_screen: int | None = None  # The most that a terminal shows without the details.
    rows_in_page: int | None = None
    data: Callable[[], "Table"] | None = None
    # What plain text shows of the rows instead, if its own way to divide a wide table won't do.
    narrow: Callable[[Sequence[Record]], Iterable["Block"]] | None = None

    def in_order(self, order: Sequence[int]) -> "Table":
        """As a reader has sorted it. `order` covers the rows on show, and the rest follow."""
        return replace(self, rows=[*map(self.rows.__getitem__, order), *self.rows[len(order) :]])

    def filled(self) -> "Table":
        """Without the columns that no row has a value for."""
        used = [c for c in self.columns if any(row.get(c.key) is not None for row in self.rows)]
        return replace(self, columns=used)

    def shortened(self, most: int | None, advice: str) -> tuple["Table", list[str]]:
        """The first rows, and a note on the rest. Leaving out one or two would save no room."""
        if most is None or len(self.rows) <= most + 2:
            return self, []
        note = Message(f"... and {len(self.rows) - most:,} more.", advice)
        return replace(self, rows=self.rows[:most]), [note]


def data_table(rows: Sequence[Record]) -> Table:
    """A table of every key that the rows have, in order of first use."""
    keys = dict.fromkeys(key for row in rows for key in row)
    return Table([Column(key, key) for key in keys], rows)
