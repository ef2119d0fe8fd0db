"""Blocks as Markdown. Headings are bold, not levels, so that it can be pasted into any document."""

import re
from collections.abc import Iterable, Iterator
from textwrap import dedent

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
from splitbench.document.escape import for_markdown
from splitbench.document.table import Table
from splitbench.document.text import text
from splitbench.document.walkthrough.blocks import WalkthroughBlock
from splitbench.document.width import aligned, display_width

_NARROWEST_COLUMN = 3


def markdown(blocks: Iterable[Block], display: Display = PLAINLY) -> str:
    """With no final newline."""
    return "\n\n".join(filter(None, _paragraphs(blocks, display)))


def _paragraphs(blocks: Iterable[Block], display: Display) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading():
                yield f"**{for_markdown(block.text)}**"
            case Paragraph():
                yield for_markdown(block.text)
            case Notes():
                yield "\n".join(f"- {for_markdown(display.worded(note))}" for note in block.items)
            case Table():
                yield for_markdown(block.caption)
                yield _table(block)
            case Labelled():
                yield f"*{for_markdown(block.label)}*"
                yield from _paragraphs(block.blocks, display)
            case Fold() if display.details or not block.instead:
                yield f"*{for_markdown(block.summary)}*"
                yield from _paragraphs(block.blocks, display)
            case Appendix() if display.details:
                yield from _paragraphs(block.blocks, display)
            case Chart() | Choice() | Fold():
                yield from _paragraphs(block.instead, display)
            case _ if isinstance(block, Stripes | Terms | WalkthroughBlock):
                yield _fenced(dedent(text([block], display)))


def _table(table: Table) -> str:
    columns = []
    for column in table.columns:
        cells = [*map(for_markdown, (column.title, *map(column.show, table.rows)))]
        title, *body = aligned(cells, right=column.numeric, least=_NARROWEST_COLUMN)
        rule = "-" * (display_width(title) - 1) + (":" if column.numeric else "-")
        columns.append([title, rule, *body])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))


def _fenced(lines: str) -> str:
    """The fence is longer than any run of backticks inside it."""
    fence = "`" + max(["``", *re.findall("`+", lines)], key=len)
    return f"{fence}text\n{lines}\n{fence}" if lines else ""
