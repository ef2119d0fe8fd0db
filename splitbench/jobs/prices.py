"""Prices, and other figures that are given once for all tokenizers or for each by name."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.jobs.flags import figure_or_figures
from splitbench.jobs.options import option

PerTokenizer = float | Mapping[str, float] | None

_PRICED_TOKENS = 1_000_000
_LARGEST = 1e12


def price_option(group: str) -> Any:
    return option(
        default=None,
        group=group,
        type=figure_or_figures,
        metavar="P",
        help="the price of a million tokens: 2.5, or for each tokenizer: gpt-4=2.5,smollm3=1",
    )


def figure_for(tokenizer: str, given: PerTokenizer) -> float | None:
    return given.get(tokenizer) if isinstance(given, Mapping) else given


def cost_of(tokens: float, tokenizer: str, prices: PerTokenizer) -> float | None:
    """None if the tokenizer has no price."""
    price = figure_for(tokenizer, prices)
    return None if price is None else tokens * price / _PRICED_TOKENS


def check_figures(**options: PerTokenizer) -> None:
    """Refuse weights, prices and context sizes that are not numbers within bounds."""
    for name, given in options.items():
        for value in given.values() if isinstance(given, Mapping) else [given]:
            if value is not None and not (isinstance(value, Real) and 0 <= value <= _LARGEST):
                raise SplitbenchError(
                    f"The {name} can't be {value!r}. Give a number from 0 to {_LARGEST:g}."
                )
