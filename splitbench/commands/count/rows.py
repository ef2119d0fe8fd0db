"""A count's rows: a tokenizer's figures, those at one length, one document's, and the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from splitbench.jobs.records import stored
from splitbench.metrics.round_trip import LOSS_LIMIT
from splitbench.tokenizer import MODEL


def _where_it_applies() -> Any:
    """A row that has no such figure has no key for it."""
    return stored(default=None, optional=True)


def _where_there_is_a_mask() -> Any:
    """Plain texts have no key for it, and chats whose mask can't be told have null."""
    return stored(default=None, optional=True, why_null="no_mask")


@dataclass(frozen=True, kw_only=True)
class TokenStats:
    """One tokenizer's figures for all the documents or, if it has a `file`, for that file's.

    The `documents` have so many `tokens` and `bytes` of text. `bytes_per_token` is given only where
    there is no chat. `cost` is the price of them all, and `cost_per_1000` that of 1,000 documents.
    `mean`, `median`, `p95`, `p99` and `max` are of their lengths in tokens. The percentiles are
    exact, by nearest rank.

    `too_long` documents have an input, special tokens and all, that exceeds the maximum length, by
    `truncated` tokens in all. A chat's tokens are its `roles`' and the template's `overhead`,
    without the `dropped_tokens`, which `dropped` has by kind. `estimate` says why the count is not
    exact. `round_trip_loss` is the share that is lost of a sample.

    The loss falls on `trained_tokens`, of which `untrained_documents` have none. Neither takes in
    the `no_mask_documents`, for the first of which `no_mask` says why that can't be told. The
    messages of `control_token_documents` spell a control token. `padding` is its share of batches
    with no truncation, where each side of a preference is a sequence.

    `at` has the figures of each `AtLength`, under keys such as "2048_too_long" or "model_packed".
    With several lengths, `too_long` and `truncated` are only there. A file spreads `roles`,
    `dropped` and `at` out, as `role_user`, `dropped_reasoning` and `at_2048_too_long`.
    """

    tokenizer: str
    file: str | None = _where_it_applies()
    tokens: int
    documents: int
    bytes: int
    bytes_per_token: float | None = _where_it_applies()
    mean: float
    median: int
    p95: int
    p99: int
    max: int
    too_long: int | None = _where_it_applies()
    truncated: int | None = _where_it_applies()
    cost: float | None = _where_it_applies()
    cost_per_1000: float | None = _where_it_applies()
    overhead: int | None = _where_it_applies()
    roles: dict[str, int] = stored(prefix="role_")
    dropped_tokens: int | None = _where_it_applies()
    dropped: dict[str, int] = stored(prefix="dropped_")
    round_trip_loss: float | None = _where_it_applies()
    estimate: str | None = _where_it_applies()
    trained_tokens: int | None = _where_there_is_a_mask()
    untrained_documents: int | None = _where_there_is_a_mask()
    no_mask_documents: int | None = _where_it_applies()
    no_mask: str | None = _where_it_applies()
    control_token_documents: int | None = _where_it_applies()
    padding: float | None = _where_it_applies()
    at: dict[str, int | float | None] = stored(prefix="at_")

    @property
    def lossy(self) -> bool:
        return (self.round_trip_loss or 0) > LOSS_LIMIT


@dataclass(frozen=True, kw_only=True)
class AtLength:
    """What truncation to `max_length` does. A model's own length has the `source` that states it.

    `too_long` documents lose `truncated` tokens, of which `trained_truncated` are trained. Then
    `untrained_documents` have no trained token, counting those that never had one. What is left
    makes batches with that share of `padding`, or so many `packed` sequences. Where no trained
    token can be told, `no_mask` says why.
    """

    tokenizer: str
    max_length: int
    source: str | None = _where_it_applies()
    too_long: int
    truncated: int
    trained_truncated: int | None = _where_there_is_a_mask()
    untrained_documents: int | None = _where_there_is_a_mask()
    no_mask: str | None = _where_it_applies()
    padding: float | None = _where_it_applies()
    packed: int | None = _where_it_applies()

    @property
    def label(self) -> str:
        """The length as it was asked for."""
        return MODEL if self.source else str(self.max_length)


@dataclass(frozen=True, kw_only=True)
class Flagged:
    """Documents to look at, and the places of the `first` few.

    By `kind`, the `documents` are "untrained" as they stand, or are "left-untrained" by truncation
    to `max_length`, or have "no-mask", or spell the "control-token" `token`.
    """

    tokenizer: str
    kind: Literal["untrained", "left-untrained", "no-mask", "control-token"]
    max_length: int | None = _where_it_applies()
    token: str | None = _where_it_applies()
    documents: int
    first: Sequence[str]


@dataclass(frozen=True)
class DocumentTokens:
    """One document's `tokens` and `bytes`, and the `file` that has it.

    `place` is its line, row or item, and `row` the number of that. `input_length` is that of the
    longest input that a model makes of it, special tokens and all, to which a limit applies.

    The loss falls on its `trained_tokens`, or `no_mask` says why that can't be told. `trained_from`
    tokens stand before the first trained one, so a maximum length must be greater to keep any. The
    template leaves out its `dropped_tokens`. `control_tokens` are those that its messages spell,
    with spaces between.
    """

    tokenizer: str
    file: str
    place: str
    tokens: int
    bytes: int
    row: int | None = _where_it_applies()
    input_length: int | None = _where_it_applies()
    dropped_tokens: int | None = _where_it_applies()
    trained_tokens: int | None = _where_there_is_a_mask()
    trained_from: int | None = _where_it_applies()
    no_mask: str | None = _where_it_applies()
    control_tokens: str | None = _where_it_applies()


@dataclass(frozen=True)
class LengthBin:
    """How many documents have from `least` to `most` tokens."""

    tokenizer: str
    least: int
    most: int
    documents: int
