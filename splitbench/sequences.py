"""What texts and lists of tokens or turns have in common."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq


def shared_length(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items the two have alike at their start.

    >>> shared_length("ferry", "fern"), shared_length([1, 2], [1, 2, 3])
    (3, 2)
    """
    return sum(takewhile(bool, map(eq, one, other)))
