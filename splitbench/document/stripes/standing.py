"""Where each stripe stands among the others: its rank, and how far it trails the best."""

from collections.abc import Sequence
from typing import NamedTuple

from splitbench.metrics.round_trip import LOSS_LIMIT, precedence


class Score(NamedTuple):
    """A count, and the share of the text that a round trip loses."""

    tokens: int
    loss: float = 0.0
    teaching: bool = False
    note: str = ""

    @property
    def lossy(self) -> bool:
        return self.loss > LOSS_LIMIT

    @property
    def precedence(self) -> tuple[float, ...]:
        return precedence(self.tokens, self.loss, lossy=self.lossy, teaching=self.teaching)


class Placing(NamedTuple):
    """`length` is the count over the largest count, from 0 to 1."""

    score: Score
    rank: int
    length: float
    remark: str


def standings(scores: Sequence[Score]) -> list[Placing]:
    """In the order of `precedence`. Equal scores share a rank."""
    order = sorted(score.precedence for score in scores)
    best = min(scores, key=lambda score: score.precedence, default=Score(0))
    longest = max((score.tokens for score in scores), default=0)
    return [
        Placing(
            score,
            rank=order.index(score.precedence) + 1,
            length=score.tokens / longest if longest else 0.0,
            remark=_remark(score, best, alone=len(scores) == 1),
        )
        for score in scores
    ]


def _remark(score: Score, best: Score, *, alone: bool) -> str:
    if score.lossy:
        return f"loses {score.loss:.0%} of the text"
    if score.teaching and not best.teaching:
        return "for teaching"
    loss = f"loses {max(score.loss, 0.001):.1%}" if score.loss else ""
    return ", ".join(filter(None, ["" if alone else _gap(score, best.tokens), loss]))


def _gap(score: Score, fewest: int) -> str:
    if not fewest:
        return ""
    if score.tokens == fewest:
        return "fewest"
    ratio = score.tokens / fewest
    return f"{ratio:.1f}×" if ratio >= 2 else f"+{ratio - 1:.{1 if ratio < 1.01 else 0}%}"
