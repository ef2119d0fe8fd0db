"""What a reader may choose about a result without measuring again."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from splitbench.errors import Remedy, reworded

if TYPE_CHECKING:
    from splitbench.document.stripes.html import Look


class Display(NamedTuple):
    details: bool = False
    metric: str | None = None
    chosen: Mapping[str, str] = {}  # In a view's own menus. Blocks then offer no other option.
    phone: bool = False  # The site's charts are for a narrow screen.
    rows_in_page: int | None = None  # For each table that has no limit of its own.
    chart: str | None = None
    theme: str | None = None
    look: "Look | None" = None  # Of stripes.
    pictures: Sequence[tuple[str, str]] = ()  # Each chart as SVG, light and dark, if it is drawn.
    table: str | None = None  # Only this table is written, with its rows in `order`.
    order: Sequence[int] = ()
    notes_apart: bool = False  # The reader gets the notes and errors in another way.
    words: Mapping[Remedy, str] = {}  # For the remedies in notes.

    def worded(self, note: str) -> str:
        return reworded(note, self.words)


PLAINLY = Display()
