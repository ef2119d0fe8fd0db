"""What a model takes in of a row that holds several texts or chats."""

from collections.abc import Iterable


def inputs_of(lengths: Iterable[int], *, separate: bool) -> tuple[int, ...]:
    """The lengths of its inputs, the longest first. Contents that aren't `separate` add up.

    >>> inputs_of([3, 5], separate=True), inputs_of([3, 5], separate=False)
    ((5, 3), (8,))
    """
    return tuple(sorted(lengths, reverse=True)) if separate else (sum(lengths),)
