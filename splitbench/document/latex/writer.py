"""Blocks as LaTeX: each table with the words that belong to it, and all else in comments."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from splitbench.document.blocks import (
    Appendix,
    Block,
    Chart,
    ChartSection,
    Choice,
    Fold,
    Heading,
    Labelled,
    Notes,
    Paragraph,
    sections,
)
from splitbench.document.display import PLAINLY, Display
from splitbench.document.latex.characters import UNSPELLED, comment, prose
from splitbench.document.latex.floats import floats, paragraphs
from splitbench.document.table import Table
from splitbench.document.text import text

# LaTeX stops when too many floats wait for a page: 18 in old releases, and 52 now.
_WAITING_FLOATS = 16
_TEXT_COLUMNS = 72
_NEEDS = r"% For \input in a paper that has \usepackage{booktabs}."
_FONTS = (
    "% Characters that pdfLaTeX has no font for are printed as their code points. With XeLaTeX\n"
    f"% or LuaLaTeX and such a font, put \\newcommand{{{UNSPELLED}}}[2]{{#2}} in the preamble."
)
_LEFT_OUT = "% This is no part of a table, and is not printed:"


def latex(title: str, blocks: Iterable[Block], display: Display = PLAINLY) -> str:
    """With no final newline. A result that has no table is printed as its plain text."""
    shown = [*_flat(blocks, display)]
    if any(isinstance(block, Table) for block in shown):
        pieces = [*_with_page_breaks(_pieces(title, shown, display))]
    else:
        written = text(shown, display, _TEXT_COLUMNS).split("\n")
        pieces = [paragraphs([prose(line) or r"\medskip" for line in written], r"\ttfamily")]
    needs = f"{_NEEDS}\n{_FONTS}" if any(UNSPELLED in piece for piece in pieces) else _NEEDS
    return "\n\n".join([needs, *pieces])


def _flat(blocks: Iterable[Block], display: Display) -> Iterator[Block]:
    """What Markdown shows. The only folds left are those about the whole result."""
    for block in blocks:
        match block:
            case Fold(apart=True):
                yield block
            case Fold() if display.details or not block.instead:
                yield Heading(block.summary, level=3)
                yield from _flat(block.blocks, display)
            case Labelled():
                yield Heading(block.label, level=3)
                yield from _flat(block.blocks, display)
            case Appendix():
                yield from _flat(block.blocks if display.details else (), display)
            case Chart() | Choice() | Fold():
                yield from _flat(block.instead, display)
            case ChartSection() | Notes(items=[]):
                pass
            case _:
                yield block


def _pieces(title: str, blocks: Sequence[Block], display: Display) -> Iterator[str]:
    labels = Counter[str]()
    parts = [*sections(blocks)]
    # An opening that has no table says how all of them were measured.
    opening = () if any(isinstance(block, Table) for block in parts[0]) else parts[0]
    general = [note for block in opening for note in _words(block)]
    for section in parts:
        tables, others = _divided(section)
        for table, headings, notes in tables:
            caption = table.caption or _caption(headings, table, len(tables)) or title
            words = re.findall("[a-z0-9]+", f"{title} {table.title or table.name}".lower())
            labels[label := "tab:" + "-".join(words[:8])] += 1
            number = f"-{labels[label]}" if labels[label] > 1 else ""
            worded = [*map(display.worded, notes + general)]
            yield from floats(table, caption, worded, label + number)
        if left_out := text(others, display._replace(details=True), _TEXT_COLUMNS):
            yield "\n".join([_LEFT_OUT, *map(comment, left_out.split("\n"))])


def _divided(
    section: Sequence[Block],
) -> tuple[list[tuple[Table, list[str], list[str]]], Sequence[Block]]:
    """Its tables, each with the headings above it and its notes, and then the rest of it.

    Words before the first table are about all, and later ones about the table that they follow.
    Those after stripes or a list are about that, but only until the next table.
    """
    tables: list[tuple[Table, list[str], list[str]]] = []
    headings: dict[int, str] = {}
    others: list[Block] = []
    common: list[str] = []
    notes: list[str] | None = common
    for block in section:
        match block:
            case Heading():
                headings[block.level] = block.text
            case Table():
                tables.append((block, [*headings.values()], notes := [*common]))
            case Paragraph() | Notes() if notes is not None:
                notes += _words(block)
            case _:
                others.append(block)
                notes = notes if tables else None
    return tables, others if tables else section


def _words(block: Block) -> Sequence[str]:
    if isinstance(block, Paragraph):
        return [block.text]
    return block.items if isinstance(block, Notes) else ()


def _caption(headings: Sequence[str], table: Table, tables_in_section: int) -> str:
    """A title is a second name for the table, which a reader needs only to tell it from others."""
    needs_title = not headings or tables_in_section > len(headings)
    return ": ".join(filter(None, dict.fromkeys([*headings, table.title if needs_title else ""])))


def _with_page_breaks(pieces: Iterable[str]) -> Iterator[str]:
    waiting = 0
    for piece in pieces:
        waiting += piece.startswith(r"\begin")
        if waiting > _WAITING_FLOATS:
            yield r"\clearpage"
            waiting = 1
        yield piece
