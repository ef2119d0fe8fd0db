"""A count's rows: a tokenizer's figures, one document's, and a bar of the histogram."""

from dataclasses import dataclass
from typing import Any

from splitbench.jobs.records import stored
from splitbench.metrics.round_trip import LOSS_LIMIT


def _where_it_applies() -> Any:
    """A row that has no such figure has no key for it."""
    return stored(default=None, optional=True)


@dataclass(frozen=True, kw_only=True)
class TokenStats:
    """One tokenizer's figures for all the documents or, if it has a `file`, for that file's.

    Lengths are in tokens. `too_long` documents have an input, special tokens and all, that exceeds
    the maximum length, by `truncated` tokens in all. A chat's tokens are its `roles`' and the
    template's `overhead`, without the `dropped_tokens`, which `dropped` has by kind. `estimate`
    says why the count is not exact. `round_trip_loss` is the share that is lost of a sample.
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

    @property
    def lossy(self) -> bool:
        return (self.round_trip_loss or 0) > LOSS_LIMIT


@dataclass(frozen=True)
class DocumentTokens:
    """One document's tokens. `place` is its line, row or item, and `row` the number of that.

    `input_length` is that of the longest input that a model makes of it, special tokens and all.
    """

    tokenizer: str
    file: str
    place: str
    tokens: int
    bytes: int
    row: int | None = _where_it_applies()
    input_length: int | None = _where_it_applies()
    dropped_tokens: int | None = _where_it_applies()


@dataclass(frozen=True)
class LengthBin:
    """How many documents have from `least` to `most` tokens."""

    tokenizer: str
    least: int
    most: int
    documents: int
