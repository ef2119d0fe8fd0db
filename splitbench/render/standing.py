"""Where each stripe stands among the others: its rank, and how far it trails the best."""

from collections.abc import Sequence
from typing import NamedTuple

from splitbench.render.boxes import Box, text_of

# The survey's limit. Importing it from there would add the whole survey to the site's start.
LOSS_LIMIT = 0.01


class Score(NamedTuple):
    """A count, and the share of the text's non-whitespace characters that are lost in it."""

    tokens: int
    lost_rate: float = 0.0

    @property
    def lossy(self) -> bool:
        return self.lost_rate > LOSS_LIMIT


class Standing(NamedTuple):
    """`length` is the count over the largest count, from 0 to 1."""

    score: Score
    rank: int
    length: float
    remark: str


def standings(scores: Sequence[Score]) -> list[Standing]:
    """Fewest tokens first, but losing text is no way to win. Equal scores share a rank."""
    order = sorted((score.lossy, score.tokens) for score in scores)
    longest = max((score.tokens for score in scores), default=0)
    return [
        Standing(
            score,
            rank=order.index((score.lossy, score.tokens)) + 1,
            length=score.tokens / longest if longest else 0.0,
            remark=_remark(score, order[0][1], alone=len(scores) == 1),
        )
        for score in scores
    ]


def lost_rate(boxes: Sequence[Box]) -> float:
    """The share of the boxes' text that is unknown or dropped, whitespace aside."""
    losing = {box for box in set(boxes) if box.kind in ("unknown", "dropped") and box.text.strip()}
    if not losing:
        return 0.0
    lost = text_of(filter(losing.__contains__, boxes))
    return visible_length(lost) / visible_length(text_of(boxes))


def visible_length(text: str) -> int:
    return sum(map(len, text.split()))


def _remark(score: Score, fewest: int, *, alone: bool) -> str:
    if score.lossy:
        return f"loses {score.lost_rate:.0%} of the text"
    loss = f"loses {max(score.lost_rate, 0.001):.1%}" if score.lost_rate else ""
    return ", ".join(filter(None, ["" if alone else _gap(score, fewest), loss]))


def _gap(score: Score, fewest: int) -> str:
    if not fewest:
        return ""
    if score.tokens == fewest:
        return "fewest"
    ratio = score.tokens / fewest
    return f"{ratio:.1f}×" if ratio >= 2 else f"+{ratio - 1:.{1 if ratio < 1.01 else 0}%}"
