"""Blocks as plain text, and as styled text for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from splitbench.document.blocks import (
    Appendix,
    Block,
    Chart,
    Choice,
    Fold,
    Heading,
    Labelled,
    Notes,
    Paragraph,
    Stripes,
    Terms,
)
from splitbench.document.display import PLAINLY, Display
from splitbench.document.escape import for_terminal
from splitbench.document.table import Table
from splitbench.document.walkthrough.blocks import WalkthroughBlock
from splitbench.document.width import aligned, clipped, display_width, pad, wrapped
from splitbench.errors import Remedy

if TYPE_CHECKING:
    from splitbench.metrics.cells import Stripe

# A line is runs of text, each with a style as the library `rich` spells them.
Line = Sequence[tuple[str, str]]

_PROSE_WIDTH = 100
_NARROWEST = 8
_GAP = 2
_INDENT = "  "
_EIGHTHS = " ▏▎▍▌▋▊▉"


class _SetIn(list[Line]):
    """Indented lines, which follow what they belong to with no blank line between."""


def text(blocks: Iterable[Block], display: Display = PLAINLY, width: int | None = None) -> str:
    """For a pipe or a file, with no final newline. With no `width`, tables are not wrapped."""
    lines = TextWriter(display, width).lines(blocks)
    return "\n".join("".join(run for run, _ in line) for line in lines)


class TextWriter:
    """On a `screen`, long tables are cut short and stripes are wrapped."""

    def __init__(
        self, display: Display, width: int | None, *, screen: bool = False, colour: bool = False
    ) -> None:
        self._display = display
        self._width = width
        self._prose_width = min(width or _PROSE_WIDTH, _PROSE_WIDTH)
        self._screen = screen
        self._colour = colour
        self._is_set_in = False  # Whether the last paragraph was.
        self._legend: set[str] = set()  # What it has explained already.

    def lines(self, blocks: Iterable[Block]) -> Iterator[Line]:
        for number, paragraph in enumerate(filter(None, self._paragraphs(blocks))):
            self._is_set_in = isinstance(paragraph, _SetIn)
            if number and not self._is_set_in:
                yield ()
            yield from paragraph

    def _paragraphs(self, blocks: Iterable[Block]) -> Iterator[list[Line]]:
        for block in blocks:
            match block:
                case Heading():
                    yield self._prose([block.text], "bold")
                case Paragraph():
                    yield self._prose([block.text])
                case Notes() if self._is_set_in:
                    yield _SetIn(self._remarks(block.items))
                case Notes():
                    yield self._prose(block.items, "dim")
                case Table() if block.narrow:
                    yield from self._paragraphs(block.narrow(block.rows))
                case Table():
                    yield from self._table(block)
                case Stripes():
                    yield from self._stripes(block)
                case Terms():
                    yield _SetIn(self._terms(block))
                case Fold() | Appendix() if self._display.details:
                    yield from self._paragraphs(block.blocks)
                case Chart() | Choice() | Fold():
                    yield from self._paragraphs(block.instead)
                case Labelled():
                    inside = ([(line, "")] for line in self._set_in(block.blocks))
                    yield [*self._prose([block.label]), *inside]
                case _ if isinstance(block, WalkthroughBlock):
                    from splitbench.document.walkthrough.text import lines

                    yield [[(line, "")] for line in lines(block, self._set_in)]

    def _set_in(self, blocks: Iterable[Block]) -> Iterator[str]:
        """The blocks inside another: indented, with no blank line between them."""
        width = max(self._prose_width - len(_INDENT), _NARROWEST)
        for line in TextWriter(self._display, width, screen=self._screen).lines(blocks):
            if line:
                yield _INDENT + "".join(run for run, _ in line)

    def _prose(self, texts: Iterable[str], style: str = "") -> list[Line]:
        shown = (for_terminal(self._display.worded(one)) for one in texts)
        return [[(line, style)] for one in shown for line in wrapped(one, self._prose_width)]

    def _table(self, table: Table) -> Iterator[list[Line]]:
        is_brief = self._screen and not self._display.details
        table, more = table.shortened(table.rows_on_screen if is_brief else None, Remedy.DETAILS)
        columns = [*_cells(table)]
        widths = self._column_widths(table, [max(map(display_width, one)) for one in columns])
        for at, column in enumerate(table.columns):
            if column.clip:
                columns[at] = [clipped(cell, widths[at]) for cell in columns[at]]
            columns[at] = aligned(columns[at], right=column.numeric and not column.bar)
            columns[at].insert(1, "-" * display_width(columns[at][0]))
        caption = self._prose([table.caption] if table.caption else [])
        for part in self._parts(widths, table.labels):
            rows = zip(*(columns[at] for at in part), strict=True)
            yield [*caption, *([((" " * _GAP).join(row).rstrip(" "), "")] for row in rows)]
        yield self._prose(more, "dim")

    def _column_widths(self, table: Table, natural: list[int]) -> list[int]:
        """The widest of the columns that may be clipped gives way, until the table fits."""
        widths = [*natural]
        yielding = [at for at, column in enumerate(table.columns) if column.clip]
        if not (self._width and yielding):
            return widths
        for at in yielding:
            widths[at] = min(widths[at], self._width)
        for _ in range(_room(widths) - self._width):
            widest = max(yielding, key=widths.__getitem__)
            if widths[widest] > _NARROWEST:
                widths[widest] -= 1
        return widths

    def _parts(self, widths: list[int], labels: int) -> Iterator[list[int]]:
        """The columns in as few parts as fit the width, each with the label columns."""
        places = [*range(len(widths))]
        part = head = places[:labels]
        for at in places[labels:]:
            if self._width and part != head and _room(widths[n] for n in (*part, at)) > self._width:
                yield part
                part = head
            part = [*part, at]
        yield part

    def _stripes(self, block: Stripes) -> Iterator[list[Line]]:
        from splitbench.document.stripes.text import headings, legend, stripe_lines

        ids = bool(block.look and block.look.ids)
        width = self._width if self._screen else None
        # Only the bar tells what is trained, and it is lost if a viewer wraps the two lines apart.
        if any(any(cell.trained) for stripe in block.rows for cell in stripe.cells):
            width = width or self._prose_width
        for heading, stripe in zip(headings(block.rows), block.rows, strict=True):
            yield [[(heading, "bold")], *stripe_lines(stripe, width, ids=ids, colour=self._colour)]
        if block.legend:
            yield self._prose(legend(block.rows), "dim")
        if block.look and block.look.faded:
            yield self._prose(["Plain text does not mark the differences."], "dim")

    def _terms(self, block: Terms) -> Iterator[Line]:
        from splitbench.document.stripes.text import legend

        for title, entries in block.spelled_out():
            # Later lines of a title are set in further than its entries.
            if title:
                yield from self._beside(_INDENT, title, hanging=2 * _GAP)
            labels = [for_terminal(label) for label, _ in entries]
            width = max(map(display_width, labels), default=0) + _GAP
            indent = 2 * _INDENT if title else _INDENT
            for label, (_, value) in zip(labels, entries, strict=True):
                yield from self._beside(indent + pad(label, width), value)
        unexplained = [line for line in legend(block.stripes()) if line not in self._legend]
        self._legend.update(unexplained)
        yield from self._remarks(unexplained)

    def _remarks(self, notes: Iterable[str]) -> Iterator[Line]:
        for note in notes:
            yield from self._beside(_INDENT, for_terminal(self._display.worded(note)), style="dim")

    def _beside(
        self, lead: str, value: "str | Stripe", hanging: int = 0, style: str = ""
    ) -> Iterator[Line]:
        """A value wrapped in the room that `lead` leaves it."""
        from splitbench.document.stripes.text import label_lines, labels

        indent = display_width(lead) + hanging
        width = max(self._prose_width - indent, _NARROWEST)
        lines: Iterable[Line]
        if isinstance(value, str):
            lines = ([(line, style)] for line in wrapped(value, width))
        else:
            lines = label_lines([*labels(value, ids=True)], width)
        for number, line in enumerate(lines):
            yield [(" " * indent if number else lead, ""), *line]


def _cells(table: Table) -> Iterator[list[str]]:
    """Each column's title and values. All the bars of a table have one scale."""
    figures = (row.get(one.key) for one in table.columns if one.bar for row in table.rows)
    most = max((figure for figure in figures if isinstance(figure, int | float)), default=0)
    for column in table.columns:
        cells = [for_terminal(column.show(row)) for row in table.rows]
        if column.bar and cells:
            bars = (_bar(row.get(column.key), most, column.bar) for row in table.rows)
            cells = [*map(" ".join, zip(aligned(cells, right=True), bars, strict=True))]
        yield [for_terminal(column.title), *cells]


def _bar(figure: object, most: float, longest: int) -> str:
    if not isinstance(figure, int | float) or figure <= 0:
        return ""
    whole, eighths = divmod(max(round(figure / most * longest * 8), 1), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip()


def _room(widths: Iterable[int]) -> int:
    return sum(width + _GAP for width in widths) - _GAP
