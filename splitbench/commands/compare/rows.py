"""A comparison's rows: one tokenizer's figures for a text, or one model's for a chat."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from splitbench.jobs.records import stored
from splitbench.metrics.cells import tokens_cut_off
from splitbench.metrics.round_trip import Difference
from splitbench.metrics.words import Fragmentation

# With a role after it, the key of that role's tokens in a stored row.
ROLE_KEY = "role_"


@dataclass(frozen=True)
class EncodeTiming:
    """The time of all passes and of one. The rate is None if the clock did not move."""

    total_ms: float
    mean_ms: float
    chars_per_second: float | None


@dataclass(frozen=True)
class DecodeTiming:
    """The time of all passes and of one. The rate is None if the clock did not move."""

    total_ms: float
    mean_ms: float
    tokens_per_second: float | None


@dataclass(frozen=True)
class ChunkPlace:
    """A chunk is `text[start:end]`. Its `tokens` include the special ones around it."""

    start: int
    end: int
    tokens: int


@dataclass(frozen=True, kw_only=True)
class TextRow:
    """The fields are flat, as in a result file. The properties give the same figures in groups.

    `lost_characters` counts what a pretrained tokenizer drops or turns into its unknown token,
    whitespace aside. For any other it is 0 if the round trip holds, and otherwise None.
    `round_trip_loss` is the share of the text that decoding does not give back, for any tokenizer,
    or None if that was not measured.

    A context must hold the `input_tokens`, which include the special ones around the text. If it
    does not, the text makes so many `chunks`, or `no_chunks` says why it makes none.
    """

    tokenizer: str
    tokens: int
    word_count: int
    avg_tokens_per_word: float
    fragmented_word_ratio: float
    continued_word_rate: float
    lost_characters: int | None
    correct_round_trip: bool
    encode_total_ms: float
    encode_mean_ms: float
    encode_chars_per_second: float | None
    decode_total_ms: float
    decode_mean_ms: float
    decode_tokens_per_second: float | None
    round_trip_loss: float | None = None
    round_trip_lost: str = ""
    round_trip_changes: str = ""
    difference_position: int | None = stored(default=None, key="first_difference")
    went_in: str | None = None
    came_back: str | None = None
    teaching: bool = False
    cost: float | None = stored(default=None, optional=True)
    context_used: float | None = stored(default=None, optional=True)
    fits_context: bool | None = stored(default=None, optional=True)
    input_tokens: int | None = stored(default=None, optional=True)
    cut_off_tokens: int | None = stored(default=None, optional=True)
    chunks: int | None = stored(default=None, optional=True)
    no_chunks: str | None = stored(default=None, optional=True)

    @property
    def name(self) -> str:
        return self.tokenizer

    @property
    def token_count(self) -> int:
        return self.tokens

    @property
    def fragmentation(self) -> Fragmentation:
        return Fragmentation(
            self.word_count,
            self.avg_tokens_per_word,
            self.fragmented_word_ratio,
            self.continued_word_rate,
        )

    @property
    def encode(self) -> EncodeTiming:
        return EncodeTiming(self.encode_total_ms, self.encode_mean_ms, self.encode_chars_per_second)

    @property
    def decode(self) -> DecodeTiming:
        return DecodeTiming(
            self.decode_total_ms, self.decode_mean_ms, self.decode_tokens_per_second
        )

    @property
    def first_difference(self) -> Difference | None:
        if self.difference_position is None:
            return None
        return Difference(self.difference_position, self.went_in or "", self.came_back or "")


@dataclass(frozen=True, kw_only=True)
class ChatRow:
    """A model that makes no prompt has only its `error`. The `method` "text" is for no chat.

    `trained_tokens` are those that the loss falls on. Where that can't be told, `no_mask` says why.
    """

    tokenizer: str
    tokens: int | None = None
    content_tokens: int | None = None
    overhead: int | None = None
    trained_tokens: int | None = None
    roles: Mapping[str, int] = stored(prefix=ROLE_KEY)
    cost: float | None = stored(default=None, optional=True)
    context_used: float | None = stored(default=None, optional=True)
    fits_context: bool | None = stored(default=None, optional=True)
    input_tokens: int | None = stored(default=None, optional=True)
    cut_off_tokens: int | None = stored(default=None, optional=True)
    method: Literal["template", "published rule", "text"] | None = None
    exact: bool | None = None
    estimate: str | None = None
    unmeasured: str | None = None
    no_mask: str | None = None
    dropped_tokens: int | None = None
    dropped: str | None = None
    ignores_tools: bool | None = None
    ignores_roles: str | None = None
    round_trip_loss: float | None = None
    teaching: bool | None = None
    error: str | None = None
    sides: str | None = stored(default=None, optional=True)


_Row = TypeVar("_Row", TextRow, ChatRow)


def with_cost(row: _Row, price: float | None) -> _Row:
    """With what its tokens cost at `price` a million."""
    if not price or row.tokens is None:
        return row
    return replace(row, cost=row.tokens * price / 1_000_000)


def with_context(row: _Row, context: int | None, added: int) -> _Row:
    """With what its tokens take of `context`, beside the special ones that are `added` to them."""
    if not context or row.tokens is None:
        return row
    whole = row.tokens + added
    return replace(
        row,
        context_used=whole / context,
        fits_context=whole <= context,
        input_tokens=whole,
        cut_off_tokens=tokens_cut_off(row.tokens, added, context),
    )
