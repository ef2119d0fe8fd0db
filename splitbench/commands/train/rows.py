"""The rows of a training, and the same figures gathered by the text that they are of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from splitbench.metrics.round_trip import LOSS_LIMIT

HELD_OUT = "held-out"


class Figure(NamedTuple):
    """A tokenizer on one text, with a 95% interval if that text allows one."""

    tokens: int | None
    bytes: int | None
    bytes_per_token: float | None
    bytes_per_token_low: float | None
    bytes_per_token_high: float | None
    round_trip_loss: float | None

    @property
    def lossy(self) -> bool:
        return (self.round_trip_loss or 0) > LOSS_LIMIT


@dataclass(frozen=True)
class CurvePoint:
    """A tokenizer on a language: the `trained` one at some size, or another.

    `tokens`, `bytes`, `bytes_per_token` and `round_trip_loss` are of the held-out text, at that
    `vocab_size`. With `eval_` before them, they are of the text from another source that
    `eval_text` names. Either text may be missing. `_low` and `_high` end a figure's 95% interval.

    The rest sets the trained tokenizer against this other one, on the text `compared_on`.
    `relative_tokens` is its tokens over this one's, and `matched_at` the least size at which it
    needs no more. That size's interval runs from where it is no longer surely worse to where it is
    surely better. The size, or an end of its interval, is None if it lies beyond the curve.
    """

    tokenizer: str
    trained: bool
    language: str
    vocab_size: int | None
    tokens: int | None = None
    bytes: int | None = None
    bytes_per_token: float | None = None
    round_trip_loss: float | None = None
    matched_at: int | None = None
    bytes_per_token_low: float | None = None
    bytes_per_token_high: float | None = None
    eval_text: str | None = None
    eval_tokens: int | None = None
    eval_bytes: int | None = None
    eval_bytes_per_token: float | None = None
    eval_bytes_per_token_low: float | None = None
    eval_bytes_per_token_high: float | None = None
    eval_round_trip_loss: float | None = None
    compared_on: str | None = None
    matched_at_low: int | None = None
    matched_at_high: int | None = None
    relative_tokens: float | None = None
    relative_tokens_low: float | None = None
    relative_tokens_high: float | None = None

    @property
    def lossy(self) -> bool:
        """On the text that claims rest on."""
        return self.figure(is_eval=bool(self.eval_text)).lossy

    def figure(self, *, is_eval: bool) -> Figure:
        prefix = "eval_" if is_eval else ""
        return Figure(*(getattr(self, prefix + name) for name in Figure._fields))


@dataclass(frozen=True)
class TrainedLanguage:
    """A language's `trained_bytes`, and its `share` of the training text, weights included.

    It is measured on `held_out_documents`, which have `held_out_bytes`. Their `ceiling` is their
    bytes over their pieces, which no vocabulary with this split pattern can pass, and
    `eval_ceiling` is the same for the text from another source.

    The rest is of the text `compared_on`. `gain` is the share of its tokens that an extension's new
    merges save, with a 95% interval from `gain_low` to `gain_high`. `mark_cut_rate` is the share of
    its pieces that begin with a combining mark.
    """

    language: str
    trained_bytes: int
    share: float
    held_out_bytes: int
    held_out_documents: int
    gain: float | None
    gain_low: float | None = None
    gain_high: float | None = None
    compared_on: str | None = None
    ceiling: float | None = None
    eval_ceiling: float | None = None
    mark_cut_rate: float | None = None


class Measured(NamedTuple):
    """All the points on one of a language's texts. The trained ones come first, by size."""

    language: TrainedLanguage
    name: str
    ceiling: float | None
    points: Sequence[tuple[CurvePoint, Figure]]

    def own(self, size: int) -> list[Figure]:
        """The trained tokenizer's curve as far as `size`."""
        return [one for p, one in self.points if p.trained and (p.vocab_size or 0) <= size]

    def is_above_ceiling(self, figure: Figure) -> bool:
        return not figure.lossy and (figure.bytes_per_token or 0) > (self.ceiling or inf)


@dataclass(frozen=True)
class EarlyMerge:
    """Two tokens in the byte alphabet. `count` is how often they were neighbours, if known."""

    left: str
    right: str
    count: float | None


def texts_of(language: TrainedLanguage, points: Sequence[CurvePoint]) -> Iterator[Measured]:
    for is_eval in (True, False):
        figures = [(point, point.figure(is_eval=is_eval)) for point in points]
        if figures[0][1].tokens is not None:
            name = (points[0].eval_text or "") if is_eval else HELD_OUT
            ceiling = language.eval_ceiling if is_eval else language.ceiling
            yield Measured(language, name, ceiling, figures)
