"""The library's stripes and summary table, as plain text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from splitbench.document.blocks import Stripes
from splitbench.document.stripes.text import cells_and_bar, labels
from splitbench.document.table import Table
from splitbench.document.text import text as as_text
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.metrics.cells import Stripe, whole_stripe
from splitbench.sources.tokenizers.names import TokenizerSpec
from splitbench.sources.tokenizers.prepare import TokenizerSpecs, prepare
from splitbench.tokenizer import require_text

if TYPE_CHECKING:
    from splitbench.commands.compare.rows import TextRow


@dataclass(frozen=True)
class StripeRow:
    """One tokenizer's stripe: `cells` and `bar` are lines of the same width on screen."""

    name: str
    token_count: int
    cells: str
    bar: str


class StripesText(str):
    """Plain text that a notebook shows as coloured stripes."""

    _stripes: Sequence[Stripe] = ()

    def _repr_html_(self) -> str:
        from splitbench.document.page import notebook

        return notebook([Stripes(self._stripes)])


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
    stripes = [whole_stripe(tokenizer, text) for tokenizer in TokenizerSet(tokenizers)]
    written = StripesText(as_text([Stripes(stripes, legend=False)]))
    written._stripes = stripes
    return written


def render_summary_table(results: Iterable["TextRow"]) -> str:
    """The result of `run_benchmark`, or some of its rows, with no final newline. For example:

    tokenizer    tokens  avg tokens/word  encode chars/s  decode tokens/s
    -----------  ------  ---------------  --------------  ---------------
    toy-unigram     122             3.04          841208              n/a
    """
    from splitbench.commands.compare.blocks import SUMMARY_COLUMNS

    return as_text([Table(SUMMARY_COLUMNS, [*map(vars, results)])])
