"""How each of a row's metrics is named and read, and the charts that draw them."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Metric:
    """`key` is a field of a row, and `format` a spec that Python and Vega read alike. `per_unit`
    figures compare only among rows with the same `unit`. `better` is None if neither way is.
    A metric with `examples`, another field, is only for code, or for languages with morphemes."""

    key: str
    label: str
    format: str
    better: Literal["lower", "higher"] | None
    meaning: str
    per_unit: bool = False
    examples: str = ""

    @property
    def of_morphemes(self) -> bool:
        """Whether it is measured on a file of words, and not on the corpus."""
        return self.key.startswith("morpheme")


_METRICS = (
    Metric("tokens", "Tokens", ",.0f", "lower", "tokens for the whole sample"),
    Metric(
        "premium",
        "Premium",
        ".2f",
        "lower",
        "tokens over the reference language's, for the same content",
    ),
    Metric("bytes_per_token", "Bytes per token", ".2f", "higher", "UTF-8 bytes of text in a token"),
    Metric("subword_fertility", "Fertility", ".2f", "lower", "tokens over units", per_unit=True),
    Metric(
        "avg_tokens_per_word",
        "Tokens per unit",
        ".2f",
        "lower",
        "mean tokens of a unit on its own",
        per_unit=True,
    ),
    Metric(
        "fragmented_word_ratio",
        "Units split",
        ".1%",
        "lower",
        "share of units with two or more tokens",
        per_unit=True,
    ),
    Metric(
        "continued_word_rate",
        "Continuing tokens",
        ".1%",
        "lower",
        "share of tokens that continue a unit",
        per_unit=True,
    ),
    Metric(
        "partial_char_rate",
        "Partial characters",
        ".1%",
        "lower",
        "share of tokens that are not whole characters",
    ),
    Metric(
        "lost_rate",
        "Unknown",
        ".1%",
        "lower",
        "share of characters that become unknown or that the model drops",
    ),
    Metric(
        "round_trip_loss",
        "Text lost",
        ".1%",
        "lower",
        "share of the text that decoding does not give back",
    ),
    Metric(
        "renyi_efficiency",
        "Rényi efficiency",
        ".3f",
        "higher",
        "how evenly the whole vocabulary is used",
    ),
    Metric("unique_tokens", "Distinct tokens", ",.0f", None, "distinct tokens in the sample"),
    Metric("vocab_used", "Vocabulary used", ".2%", None, "distinct tokens over vocabulary size"),
    Metric(
        "morpheme_recall",
        "Morpheme recall",
        ".1%",
        None,
        "share of the boundaries between morphemes that are cut",
        examples="morpheme_examples",
    ),
    Metric(
        "morpheme_precision",
        "Morpheme precision",
        ".1%",
        None,
        "share of the cuts in a word that are between morphemes",
        examples="morpheme_examples",
    ),
    Metric(
        "lexeme_alignment",
        "Lexemes aligned",
        ".1%",
        None,
        "share of code's lexemes that are cut at both ends",
        examples="lexeme_examples",
    ),
    Metric(
        "identifier_split_rate",
        "Identifiers split",
        ".1%",
        None,
        "share of identifiers with two or more tokens",
        examples="identifier_examples",
    ),
    Metric(
        "operator_split_rate",
        "Operators split",
        ".1%",
        None,
        "share of operators of several characters with two or more tokens",
        examples="operator_examples",
    ),
    Metric("cost_per_mb", "Cost per MB", ",.3f", "lower", "the price of a megabyte of content"),
    Metric(
        "context_characters",
        "Characters in context",
        ",.0f",
        "higher",
        "characters that fit in the context",
    ),
)
METRICS = {metric.key: metric for metric in _METRICS}

# A premium compares languages under one tokenizer. This compares tokenizers on one language.
RELATIVE_TOKENS = Metric(
    "relative_tokens",
    "Tokens against the best",
    ".2f",
    "lower",
    "tokens over those of the best tokenizer for that language",
)
CHART_METRICS = {RELATIVE_TOKENS.key: RELATIVE_TOKENS, **METRICS}
# The charts that draw any metric, and the one that each draws unless it is told another.
PREFERRED_METRIC = {"heatmap": "relative_tokens", "bars": "premium"}
CHARTS = (*PREFERRED_METRIC, "ranking", "size", "scripts", "scripts-used")
