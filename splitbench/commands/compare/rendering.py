"""The library's stripes."""

from collections.abc import Sequence
from dataclasses import dataclass

from splitbench.document.stripes.text import cells_and_bar, headings, labels
from splitbench.commands.compare.result import Comparison
from splitbench.metrics.cells import Stripe, whole_stripe
from splitbench.result import Displayable, Result
from splitbench.sources.tokenizers.names import TokenizerSpec
from splitbench.sources.tokenizers.prepare import TokenizerSpecs, listed_specs, prepare
from splitbench.tokenizer import require_text


@dataclass(frozen=True)
class StripeRow:
    """One tokenizer's stripe: `cells` and `bar` are lines of the same width on screen."""

    name: str
    token_count: int
    cells: str
    bar: str


class StripesText(str, Displayable):
    """Plain text that a notebook shows as coloured stripes."""

    _stripes: Sequence[Stripe] = ()

    def as_result(self) -> Result:
        return Comparison({}, [], self._stripes)


def render_stripe_row(tokenizer: TokenizerSpec, text: str) -> StripeRow:
    """How `tokenizer` cuts `text`.

    >>> from splitbench import WhitespaceTokenizer
    >>> render_stripe_row(WhitespaceTokenizer(), "to be")
    StripeRow(name='whitespace', token_count=3, cells='[to][ ][be]', bar='====---====')
    """
    require_text(text)
    stripe = whole_stripe(prepare(tokenizer), text)
    return StripeRow(stripe.name, stripe.token_count, *cells_and_bar(labels(stripe)))


def render_comparison(tokenizers: TokenizerSpecs, text: str) -> str:
    """A heading, the cells and the bar for each tokenizer, with no final newline."""
    require_text(text)
    stripes = [whole_stripe(prepare(spec), text) for spec in listed_specs(tokenizers)]
    written = StripesText(stripes_text(stripes))
    written._stripes = stripes
    return written


def stripes_text(stripes: Sequence[Stripe], *, ids: bool = False) -> str:
    """The layout of `render_comparison`, for stripes that are already cut."""
    rows = zip(headings(stripes), stripes, strict=True)
    # A prompt that is counted by a rule has only its note to show.
    blocks = (
        (head, *cells_and_bar(labels(row, ids=ids))) if row.cells or not row.note else (head,)
        for head, row in rows
    )
    return "\n\n".join(map("\n".join, blocks))
