"""Blocks as plain text, and as styled text for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from splitbench.document.blocks import (
    Block,
    Chart,
    Choice,
    Fold,
    Heading,
    Notes,
    Paragraph,
    Stripes,
    Terms,
)
from splitbench.document.display import PLAINLY, Display
from splitbench.document.escape import for_terminal
from splitbench.document.table import Table
from splitbench.document.width import aligned, clipped, display_width, pad, wrapped
from splitbench.errors import Remedy

if TYPE_CHECKING:
    from splitbench.metrics.cells import Stripe

# A line is runs of text, each with a style as the library `rich` spells them.
Line = Sequence[tuple[str, str]]

_PROSE_WIDTH = 100
_NARROWEST = 8
_GAP = 2


def text(blocks: Iterable[Block], display: Display = PLAINLY, width: int | None = None) -> str:
    """For a pipe or a file, with no final newline. With no `width`, only prose is wrapped."""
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

    def lines(self, blocks: Iterable[Block]) -> Iterator[Line]:
        for number, paragraph in enumerate(filter(None, self._paragraphs(blocks))):
            if number:
                yield ()
            yield from paragraph

    def _paragraphs(self, blocks: Iterable[Block]) -> Iterator[list[Line]]:
        for block in blocks:
            match block:
                case Heading():
                    yield self._prose([block.text], "bold")
                case Paragraph():
                    yield self._prose([block.text])
                case Notes():
                    yield self._prose(block.items, "dim")
                case Table() if block.narrow:
                    yield from self._paragraphs(block.narrow(block.rows))
                case Table():
                    yield from self._table(block)
                case Stripes():
                    yield from self._stripes(block)
                case Terms():
                    yield self._terms(block)
                case Fold() if self._display.details:
                    yield from self._paragraphs(block.blocks)
                case Chart() | Choice() | Fold():
                    yield from self._paragraphs(block.instead)

    def _prose(self, texts: Iterable[str], style: str = "") -> list[Line]:
        shown = (for_terminal(self._display.worded(one)) for one in texts)
        return [[(line, style)] for one in shown for line in wrapped(one, self._prose_width)]

    def _table(self, table: Table) -> Iterator[list[Line]]:
        is_brief = self._screen and not self._display.details
        table, more = table.shortened(table.rows_on_screen if is_brief else None, Remedy.DETAILS)
        columns = [
            [for_terminal(cell) for cell in (column.title, *map(column.show, table.rows))]
            for column in table.columns
        ]
        widths = self._column_widths(table, [max(map(display_width, one)) for one in columns])
        for at, column in enumerate(table.columns):
            if column.clip:
                columns[at] = [clipped(cell, widths[at]) for cell in columns[at]]
            columns[at] = aligned(columns[at], right=column.numeric)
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
        for heading, stripe in zip(headings(block.rows), block.rows, strict=True):
            yield [[(heading, "bold")], *stripe_lines(stripe, width, ids=ids, colour=self._colour)]
        if block.legend:
            yield self._prose(legend(block.rows), "dim")
        if block.look and block.look.faded:
            yield self._prose(["Plain text does not mark the differences."], "dim")

    def _terms(self, block: Terms) -> list[Line]:
        lines = self._prose([block.title] if block.title else [])
        labels = [for_terminal(label) for label, _ in block.entries]
        indent = max(map(display_width, labels), default=0) + 2 * _GAP
        for label, (_, value) in zip(labels, block.entries, strict=True):
            lead = pad(" " * _GAP + label, indent)
            for line in self._value(value, max(self._prose_width - indent, _NARROWEST)):
                lines.append([(lead, ""), *line])
                lead = " " * indent
        return lines

    def _value(self, value: "str | Stripe", width: int) -> Iterable[Line]:
        if isinstance(value, str):
            return [[(line, "")] for line in wrapped(for_terminal(value), width)]
        from splitbench.document.stripes.text import label_lines, labels

        return label_lines([*labels(value, ids=True)], width)


def _room(widths: Iterable[int]) -> int:
    return sum(width + _GAP for width in widths) - _GAP
