"""How each of a row's metrics is named and read."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Metric:
    """`format` is a spec that Python and Vega read alike. `per_unit` figures compare only among
    rows with the same `unit`, and `better` is None where neither direction is."""

    label: str
    format: str
    better: Literal["lower", "higher"] | None
    meaning: str
    per_unit: bool = False


METRICS = {
    "tokens": Metric("Tokens", ",.0f", "lower", "tokens for the whole sample"),
    "premium": Metric(
        "Premium", ".2f", "lower", "tokens over the reference language's, for the same content"
    ),
    "bytes_per_token": Metric("Bytes per token", ".2f", "higher", "UTF-8 bytes of text in a token"),
    "subword_fertility": Metric("Fertility", ".2f", "lower", "tokens over units", per_unit=True),
    "avg_tokens_per_word": Metric(
        "Tokens per unit", ".2f", "lower", "mean tokens of a unit on its own", per_unit=True
    ),
    "fragmented_word_ratio": Metric(
        "Units split", ".1%", "lower", "share of units with two or more tokens", per_unit=True
    ),
    "continued_word_rate": Metric(
        "Continuing tokens", ".1%", "lower", "share of tokens that continue a unit", per_unit=True
    ),
    "partial_char_rate": Metric(
        "Partial characters", ".1%", "lower", "share of tokens that are not whole characters"
    ),
    "lost_rate": Metric(
        "Text lost", ".1%", "lower", "share of characters that become unknown or are dropped"
    ),
    "renyi_efficiency": Metric("Rényi efficiency", ".3f", "higher", "how evenly tokens are used"),
    "unique_tokens": Metric("Distinct tokens", ",.0f", None, "distinct tokens in the sample"),
    "vocab_used": Metric("Vocabulary used", ".2%", None, "distinct tokens over vocabulary size"),
    "cost_per_mb": Metric("Cost per MB", ",.3f", "lower", "the price of a megabyte of content"),
    "context_characters": Metric(
        "Characters in context", ",.0f", "higher", "characters that fit in the context"
    ),
}
