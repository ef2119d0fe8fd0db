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
    """One tokenizer's figures for a whole text, flat as in a file. The properties group them.

    - `tokens` includes the special ones around the text only if they were asked for. `cost` is
      their price, and `teaching` marks a teaching tokenizer.
    - Each of the `word_count` words is also encoded alone. `avg_tokens_per_word` is then the mean,
      `fragmented_word_ratio` the share of words with several tokens, and `continued_word_rate` the
      share of tokens that continue a word.
    - `lost_characters` counts what a pretrained tokenizer drops or turns into its unknown token,
      whitespace aside. For any other it is 0 if the round trip holds, and otherwise None.
    - `correct_round_trip` says whether decoding gives back exactly the text. If not, they part at
      the character `difference_position`, which a file calls `first_difference`, and go on as
      `went_in` and `came_back`.
    - `round_trip_loss` is the share of the text that decoding does not give back, or None if that
      was not measured. `round_trip_lost` names what that is: "characters", "marks" of letters that
      are kept, or the "layout" of code. `round_trip_changes` names what is no loss, such as "case",
      "normalization" or "spacing".
    - `encode_total_ms` and `decode_total_ms` are the times of all passes, `encode_mean_ms` and
      `decode_mean_ms` of one, and `encode_chars_per_second` and `decode_tokens_per_second` their
      rates. Each pass starts with an empty cache. They are only a quick look; `speed` is careful.
    - A context must hold the `input_tokens`, which always include the special ones. They take the
      share `context_used` of it, and unless `fits_context` they lose `cut_off_tokens`. The command
      then says how many `chunks` the text makes, or in `no_chunks` why it makes none.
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
    """One model's figures for a chat. A model that makes no prompt has only its `error`.

    - Its `tokens` are the `content_tokens`, which hold some of a message's text, reasoning or
      calls, and the `overhead`. `roles` has the content by role, which a file has as `role_user`
      and so on. `cost` is the price of them all.
    - `trained_tokens` are those that the loss falls on. Where that can't be told, `no_mask` says
      why.
    - The `method` of counting is the model's "template", OpenAI's "published rule", or "text" for a
      row that is no chat. Unless the count is `exact`, `estimate` says why not.
    - `dropped_tokens` counts what the template leaves out, with tools and calls as their JSON, and
      `dropped` has that by kind. `ignores_tools` says whether the tools are among it, and
      `ignores_roles` names the roles of which nothing is left.
    - `unmeasured` names what is meant for the model and has no tokens in the count, such as a
      picture or a message whose role the template does not know.
    - Of a preference, the figures are of the longer side, and `sides` has the lengths of both.
    - `round_trip_loss`, `teaching`, `input_tokens`, `context_used`, `fits_context` and
      `cut_off_tokens` are as for a text.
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
