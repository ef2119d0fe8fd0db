"""What a count gives, and how it is read back from a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from splitbench.metrics.round_trip import LOSS_LIMIT
from splitbench.result import Result, Saved, Signature, damaged

GROUPINGS = ("total", "file", "document")
TOO_LONG = "too-long"
# A row's mappings, and what their keys begin with once it is flat.
_PREFIXES = {"roles": "role_", "dropped": "dropped_"}


@dataclass(frozen=True)
class Counted:
    """One tokenizer's figures for all the documents or, if it has a `file`, for that file's.

    Lengths are in tokens. `too_long` documents have an input, special tokens and all, that exceeds
    the maximum length, by `truncated` tokens in all. A chat's tokens are its `roles`' and the
    template's `overhead`, without the `dropped_tokens`, which `dropped` has by kind. `estimate`
    says why the count is not exact. `round_trip_loss` is the share that is lost of a sample.
    """

    tokenizer: str
    file: str | None
    tokens: int
    documents: int
    bytes: int
    bytes_per_token: float | None
    mean: float
    median: int
    p95: int
    p99: int
    max: int
    too_long: int | None = None
    truncated: int | None = None
    cost: float | None = None
    cost_per_1000: float | None = None
    overhead: int | None = None
    roles: dict[str, int] = field(default_factory=dict)
    round_trip_loss: float | None = None
    dropped_tokens: int | None = None
    dropped: dict[str, int] = field(default_factory=dict)
    estimate: str | None = None

    @property
    def lossy(self) -> bool:
        return (self.round_trip_loss or 0) > LOSS_LIMIT


@dataclass(frozen=True)
class CountedDocument:
    """One document's tokens. `place` is its line, row or item, and `row` the number of that.

    `input_length` is that of the longest input that a model makes of it, special tokens and all.
    """

    tokenizer: str
    file: str
    place: str
    tokens: int
    bytes: int
    row: int | None = None
    input_length: int | None = None
    dropped_tokens: int | None = None


@dataclass(frozen=True)
class LengthBin:
    """How many documents have from `least` to `most` tokens."""

    tokenizer: str
    least: int
    most: int
    documents: int


@dataclass(frozen=True, repr=False)
class Count(Result):
    """`totals` has a row for each tokenizer. So has `rows`, or for each file or document too.

    `unmeasured` are those of the warnings that tell of input that the figures lack.
    """

    kind = "count"
    signature: Signature
    rows: Sequence[Counted] | Sequence[CountedDocument]
    totals: Sequence[Counted]
    histogram: Sequence[LengthBin]
    longest: Sequence[CountedDocument]
    warnings: Sequence[str] = ()
    unmeasured: Sequence[str] = ()

    def option(self, name: str) -> Any:
        return self.signature.get("options", {}).get(name)

    @property
    def tokens(self) -> dict[str, int]:
        """Each tokenizer's total."""
        return {total.tokenizer: total.tokens for total in self.totals}

    @property
    def over_budget(self) -> list[Counted]:
        budget = self.option("budget")
        return [total for total in self.totals if budget is not None and total.tokens > budget]

    @property
    def over_length(self) -> list[Counted]:
        """The totals with a document that is too long, if that is a reason to fail."""
        return [total for total in self.totals if self.option("fail_on") and total.too_long]

    @property
    def is_unproved(self) -> bool:
        """Whether a limit was to hold, and some of the input was not measured against it."""
        has_gate = self.option("budget") is not None or self.option("fail_on")
        return bool(has_gate and self.unmeasured)

    @property
    def failed(self) -> Sequence[Counted]:
        """The totals for which the budget or the maximum length is not shown to hold."""
        over = [*self.over_budget, *self.over_length]
        return [total for total in self.totals if self.is_unproved or total in over]

    def to_rows(self) -> list[dict[str, Any]]:
        return [*map(flat, self.rows)]

    def _beside_rows(self) -> dict[str, Any]:
        lists = {key: [*map(flat, vars(self)[key])] for key in ("totals", "histogram", "longest")}
        unmeasured = {"unmeasured": [*self.unmeasured]} if self.unmeasured else {}
        return lists | unmeasured | super()._beside_rows()


def flat(row: object) -> dict[str, Any]:
    """A row with a key for each role and each kind that is dropped. What is None is left out."""
    values = {key: value for key, value in vars(row).items() if value is not None}
    for name, prefix in _PREFIXES.items():
        values |= {prefix + key: tokens for key, tokens in values.pop(name, {}).items()}
    return values


def count_of(saved: Saved) -> Count:
    """A saved count, checked."""
    options = saved.signature.get("options", {})
    limits = (options.get(name) for name in ("budget", "max_length"))
    if options.get("by") not in GROUPINGS or {*map(type, limits)} - {int, type(None)}:
        raise damaged(saved.name, "its options are not those of a count")
    totals = _figures(saved, saved.more.get("totals"))
    if not totals or min(total.documents for total in totals) < 1:
        raise damaged(saved.name, "it has no totals")
    unmeasured = saved.more.get("unmeasured", [])
    if not isinstance(unmeasured, list) or not all(isinstance(one, str) for one in unmeasured):
        raise damaged(saved.name, "what it left unmeasured is no list of texts")
    by_document = options["by"] == "document"
    return Count(
        saved.signature,
        saved.records(CountedDocument) if by_document else _figures(saved, saved.rows),
        totals,
        saved.records(LengthBin, "histogram"),
        saved.records(CountedDocument, "longest"),
        saved.warnings,
        unmeasured,
    )


def _figures(saved: Saved, rows: Any) -> tuple[Counted, ...]:
    def nested(row: Any) -> Any:
        if not isinstance(row, dict):
            return row
        keys = [key for key in row if key != "dropped_tokens"]
        return row | {
            name: {key.removeprefix(prefix): row[key] for key in keys if key.startswith(prefix)}
            for name, prefix in _PREFIXES.items()
        }

    return replace(saved, rows=[*map(nested, rows)] if isinstance(rows, list) else rows).records(
        Counted
    )
