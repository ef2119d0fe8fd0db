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
    """One tokenizer on one language of one `corpus`. A failed row has an `error` and no figures.

    `language` is a key such as "hin_Deva", and `language_name` its English name. `teaching` marks a
    teaching tokenizer. Each document is encoded on its own, with no special tokens.

    The sample:
    - `documents`, `characters`, `bytes`, `units` and `tokens` are its size. The `unit` is "word",
      "character" or "syllable", and figures for each unit compare only within one kind.
    - `full_bytes` is the size of all your files for the language, of which the sample may be a
      part.
    - `content_bytes` is what it is worth beside other samples: the `reference` language's bytes in
      a parallel corpus, and its own `bytes` elsewhere.
    - `batch_tokens` and `batch_bytes` divide the tokens and that content among the batches that
      intervals rest on. They are numbers with spaces between, so that the row stays flat.

    What it costs:
    - `bytes_per_token` favours scripts with several bytes to a character, so compare it only within
      a language. `subword_fertility` is `tokens / units`.
    - `premium` is its tokens over the reference language's for the same content, with a 95%
      interval from `premium_low` to `premium_high`. Only a parallel corpus has one.
    - `cost_per_mb` is the price of a million `content_bytes`, and `context_characters` the number
      of characters that fit the context.
    - With each unit encoded alone, `avg_tokens_per_word` is the mean, `fragmented_word_ratio` the
      share of units with several tokens, and `continued_word_rate` the share of tokens that
      continue a unit.

    The tokens that it uses:
    - `unique_tokens` is the number of distinct ones, and `vocab_used` their share of `vocab_size`.
      Both grow with the sample.
    - `renyi_efficiency` is the Rényi entropy of their frequencies at order 2.5, over
      `log2(vocab_size)`. It is None where there is no fixed vocabulary.
    - `partial_char_rate` is the share of tokens that are not whole UTF-8 characters.

    What is lost:
    - `lost_rate` is the share of characters, whitespace aside, that become unknown or are dropped.
    - `round_trip_loss` is the share of the text that decoding does not give back. `round_trip_lost`
      names what that is: "characters", "marks" of letters that are kept, or the "layout" of code.
    - `round_trip_changes` names what is no loss: "case", "normalization", "spacing", "line breaks
      in prose", "invisible characters", or "other" for text that is added or reordered.

    Where the cuts fall:
    - `morpheme_words` were scored, and `whole_words` were left out because they are one token.
      `morpheme_recall` is the share of boundaries between morphemes that are cut, and
      `morpheme_precision` the share of cuts that are at one. Both are sums over all words, with no
      weight for a word's frequency. A cut inside a character is at no boundary.
    - `lexemes` counts the names, operators and other lexemes of code. `lexeme_alignment` is the
      share whose tokens hold nothing else, but for whitespace before them.
    - `identifier_split_rate` and `operator_split_rate` are the shares of identifiers, and of
      operators of several characters, that take two or more tokens.

    `preview` has the first 16 tokens, joined by "│". `morpheme_examples`, `lexeme_examples`,
    `identifier_examples` and `operator_examples` have up to four each, joined by " · ". None of
    these quotes your own files unless the option `preview` is set.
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
    """A tokenizer's `rank`, from 1, over the number of `languages` that count.

    - `tokens_per_mb` is the weighted mean of its tokens for a million bytes of content.
      `cost_per_mb` is their price, and `context_bytes` the content that fits the context.
    - `relative_tokens` is that mean over the first's, with a 95% interval from
      `relative_tokens_low` to `relative_tokens_high`.
    - In `worst_language`, which is called `worst_language_name`, it is furthest behind that
      language's first. It needs `worst_relative_tokens` times as many tokens there, and has the
      premium `worst_premium`.
    - `gini` is `sum(|a - b|) / (2 * n**2 * mean)` over all ordered pairs of the n token counts in
      the parallel corpus with the most languages. Weights play no part in it.
    - `round_trip_loss` is the weighted mean of its rows', and `worst_round_trip_loss` and
      `lost_rate` are their highest. `lossy_languages` counts those in which it loses over 1%.
      `round_trip_lost` and `round_trip_changes` have all that any row names.
    - `round_trip_measured` is false if a row was saved without a round trip. That row's `lost_rate`
      then stands for its loss.
    - `teaching` marks a teaching tokenizer, which ranks after all real ones.
    """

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
    """What a set of tokens is made of. The `scope` is a whole "vocabulary", or the tokens "used".

    `size` counts the distinct tokens. `scripts` gives each script's share of them, largest first,
    and sums to 1. The other shares are of tokens with a `leading_space`, with an `inner_space`, and
    in a `mixed_script`, as Han with Hiragana is.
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
