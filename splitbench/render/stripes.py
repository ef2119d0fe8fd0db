"""Stripes in plain text: each token in brackets, over a bar that alternates with the tokens."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple, Self

from splitbench.measure.given import TokenizerSpec, listed, loaded
from splitbench.render.cells import Cell, Kind, hex_bytes, text_cells
from splitbench.render.escape import for_terminal
from splitbench.render.width import display_width, pad
from splitbench.tokenizer import WHITESPACE, Tokenizer

_LEGEND: dict[Kind, str] = {
    "shared": "[x ×2 bytes] is text that several tokens share",
    "unknown": "[unknown:x] became the unknown token",
    "dropped": "{ } and {dropped:x} are in no token",
}


class Label(NamedTuple):
    """A cell as it is written, and the character that its bar is made of."""

    text: str
    mark: str
    kind: Kind

    @property
    def bar(self) -> str:
        return self.mark * display_width(self.text)


class Stripe(NamedTuple):
    """A tokenizer's count for a whole text, and its cells for all or a window of it."""

    name: str
    token_count: int
    cells: Sequence[Cell]


@dataclass(frozen=True)
class StripeRow:
    """One tokenizer's stripe: `cells` and `bar` are lines of the same width on screen."""

    name: str
    token_count: int
    cells: str
    bar: str


class Comparison(str):
    """Plain text that a notebook shows as coloured stripes."""

    _stripes: Sequence[Stripe] = ()

    @classmethod
    def of(cls, stripes: Sequence[Stripe]) -> Self:
        comparison = cls(stripes_text(stripes))
        comparison._stripes = stripes
        return comparison

    def _repr_html_(self) -> str:
        # Imported here because that module builds on this one.
        from splitbench.render.html import rows_html, stripes_css

        return f"<style>{stripes_css()}</style>{rows_html(self._stripes)}"


def render_stripe_row(tokenizer: TokenizerSpec, text: str) -> StripeRow:
    """How `tokenizer` cuts `text`.

    >>> from splitbench import WhitespaceTokenizer
    >>> render_stripe_row(WhitespaceTokenizer(), "to be")
    StripeRow(name='whitespace', token_count=3, cells='[to][ ][be]', bar='====---====')
    """
    stripe = whole_stripe(loaded(tokenizer), text)
    return StripeRow(stripe.name, stripe.token_count, *cells_and_bar(labels(stripe.cells)))


def render_comparison(tokenizers: TokenizerSpec | Iterable[TokenizerSpec], text: str) -> str:
    """A heading, the cells and the bar for each tokenizer, with no final newline."""
    return Comparison.of([whole_stripe(loaded(spec), text) for spec in listed(tokenizers)])


def stripes_text(stripes: Sequence[Stripe]) -> str:
    """The layout of `render_comparison`, for stripes that are already cut."""
    rows = zip(headings(stripes), stripes, strict=True)
    return "\n\n".join("\n".join((head, *cells_and_bar(labels(row.cells)))) for head, row in rows)


def headings(stripes: Sequence[Stripe]) -> list[str]:
    """Each name, padded to the longest, with its count."""
    names = [for_terminal(stripe.name) for stripe in stripes]
    width = max(map(display_width, names), default=0)
    rows = zip(names, stripes, strict=True)
    return [f"{pad(name, width)} ({stripe.token_count} tokens)" for name, stripe in rows]


def legend(stripes: Sequence[Stripe]) -> list[str]:
    """A line for each unusual kind of cell that the stripes hold."""
    kinds = {cell.kind for stripe in stripes for cell in stripe.cells}
    return [line for kind, line in _LEGEND.items() if kind in kinds]


def labels(cells: Iterable[Cell]) -> Iterator[Label]:
    marks = cycle("=-")
    for cell in cells:
        shown = for_terminal(cell.text)
        if cell.kind == "dropped":
            reason = "dropped:" if cell.text.strip(WHITESPACE) else ""
            yield Label(f"{{{reason}{shown}}}", ".", cell.kind)
        else:
            yield Label(f"[{_inside(cell, shown)}]", next(marks), cell.kind)


def cells_and_bar(row: Iterable[Label]) -> tuple[str, str]:
    drawn = list(row)
    return "".join(label.text for label in drawn), "".join(label.bar for label in drawn)


def _inside(cell: Cell, shown: str) -> str:
    count = f" ×{len(cell.spans)}" if len(cell.spans) > 1 else ""
    if cell.kind == "shared":
        return f"{shown}{count} {hex_bytes(cell)}"
    if cell.kind == "unknown":
        return f"unknown:{shown}{count}"
    return shown or for_terminal(cell.spans[0].token)


def whole_stripe(tokenizer: Tokenizer, text: str) -> Stripe:
    """The stripe of all of `text`."""
    cells = text_cells(tokenizer, text)
    return Stripe(tokenizer.name, sum(len(cell.spans) for cell in cells), cells)
