"""Where the mark of a limit stands in a row, and what it says, in any medium."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from splitbench.metrics.cells import Cut


class Mark(NamedTuple):
    """A row's first `whole` items are kept, and those from `place` on are cut off.

    An item between the two has tokens on both sides. With no `label`, the limit is out of sight.
    """

    whole: int
    place: int
    label: str

    def cut_of(self, index: int) -> Cut:
        if index < self.whole:
            return ""
        return "cut-off" if index >= self.place else "partly-cut-off"


def mark_among(token_counts: Iterable[int], kept: int, limit: int) -> Mark:
    """For items with so many tokens each, of which the first `kept` tokens fit."""
    passed = [*accumulate(token_counts, initial=0)]
    if kept < 0:
        return Mark(0, 0, "")
    if kept >= passed[-1]:
        return Mark(len(passed) - 1, len(passed) - 1, "")
    place, label = bisect_left(passed, kept), f"cut off at {limit:,}"
    if passed[place] == kept:
        return Mark(place, place, label)
    share = f"{kept - passed[place - 1]} of these {passed[place] - passed[place - 1]}"
    return Mark(place - 1, place, f"{label}, after {share}")
