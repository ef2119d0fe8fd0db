"""A survey's rows, the standings that follow from them, and its vocabularies' make-up.

Every record is flat, so a list of them loads straight into a data frame. Shares run from 0 to 1.
The field names are a stored format: add to them, never rename them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from splitbench.metrics.round_trip import LOSS_LIMIT

Scope = Literal["vocabulary", "used"]

_WIDEST_SHOWN = 20
# A row's fields that quote its sample, and the one that quotes a file of morphemes.
QUOTING_SAMPLE = ("preview", "lexeme_examples", "identifier_examples", "operator_examples")
QUOTING_MORPHEMES = "morpheme_examples"


@dataclass(frozen=True)
class Row:
    """One tokenizer on one language of one corpus. A failed row has an `error` and no figures.

    `content_bytes` is what the sample is worth beside others: the reference language's bytes in a
    parallel corpus, and its own `bytes` elsewhere. `batch_tokens` and `batch_bytes` share out the
    tokens and that content among batches of documents, `packed` so that the row stays flat.
    docs/results.md defines the rest.
    """

    tokenizer: str
    corpus: str
    language: str
    language_name: str
    unit: str | None = None
    documents: int | None = None
    characters: int | None = None
    units: int | None = None
    bytes: int | None = None
    content_bytes: int | None = None
    full_bytes: int | None = None
    tokens: int | None = None
    bytes_per_token: float | None = None
    unique_tokens: int | None = None
    vocab_size: int | None = None
    vocab_used: float | None = None
    subword_fertility: float | None = None
    avg_tokens_per_word: float | None = None
    fragmented_word_ratio: float | None = None
    continued_word_rate: float | None = None
    reference: str | None = None
    premium: float | None = None
    premium_low: float | None = None
    premium_high: float | None = None
    partial_char_rate: float | None = None
    lost_rate: float | None = None
    round_trip_loss: float | None = None
    round_trip_lost: str | None = None
    round_trip_changes: str | None = None
    renyi_efficiency: float | None = None
    cost_per_mb: float | None = None
    context_characters: int | None = None
    morpheme_words: int | None = None
    whole_words: int | None = None
    morpheme_recall: float | None = None
    morpheme_precision: float | None = None
    morpheme_examples: str | None = None
    lexemes: int | None = None
    lexeme_alignment: float | None = None
    identifier_split_rate: float | None = None
    operator_split_rate: float | None = None
    lexeme_examples: str | None = None
    identifier_examples: str | None = None
    operator_examples: str | None = None
    batch_tokens: str | None = None
    batch_bytes: str | None = None
    preview: str | None = None
    teaching: bool = False
    error: str | None = None

    @property
    def is_counted(self) -> bool:
        return self.error is None and self.tokens is not None

    @property
    def loss(self) -> float:
        """The share that a round trip loses, or failing that the unknown characters."""
        return (self.lost_rate or 0.0) if self.round_trip_loss is None else self.round_trip_loss

    @property
    def lossy(self) -> bool:
        """Whether so much text is lost that the token count flatters the tokenizer."""
        return self.loss > LOSS_LIMIT


@dataclass(frozen=True)
class Standing:
    """A tokenizer's place over a choice of languages. docs/results.md defines the fields."""

    rank: int
    tokenizer: str
    languages: int
    tokens_per_mb: float
    relative_tokens: float
    worst_language: str
    worst_language_name: str
    worst_relative_tokens: float
    worst_premium: float | None
    gini: float | None
    lost_rate: float | None
    lossy_languages: int
    round_trip_loss: float
    worst_round_trip_loss: float
    round_trip_lost: str
    round_trip_changes: str
    round_trip_measured: bool
    teaching: bool
    cost_per_mb: float | None = None
    context_bytes: int | None = None
    relative_tokens_low: float | None = None
    relative_tokens_high: float | None = None

    @property
    def is_vague(self) -> bool:
        """Whether its interval is too wide for its ends to be worth showing."""
        return (self.relative_tokens_high or 0) > _WIDEST_SHOWN * (self.relative_tokens_low or 0)


@dataclass(frozen=True)
class Composition:
    """What a set of tokens is made of: a whole vocabulary, or the distinct tokens that were used.

    `scripts` gives each class's share, largest first, and sums to 1.
    """

    tokenizer: str
    scope: Scope
    size: int
    scripts: dict[str, float]
    leading_space: float
    inner_space: float
    mixed_script: float


def packed(counts: Iterable[int]) -> str:
    return " ".join(map(str, counts))


def unpacked(counts: str | None) -> list[int]:
    return [*map(int, (counts or "").split())]
