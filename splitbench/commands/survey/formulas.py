"""The survey's statistics, as functions of plain counts."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import fsum, log2

RENYI_ALPHA = 2.5


def renyi_efficiency(counts: Collection[int], vocab_size: int | None) -> float | None:
    """How evenly a text uses a whole vocabulary, from 0 to 1 (Zouhar et al. 2023).

    >>> renyi_efficiency([5, 5, 5, 5], 16)
    0.5
    """
    if not counts or not vocab_size or vocab_size < 2:
        return None
    total = sum(counts)
    power = fsum(times * (n / total) ** RENYI_ALPHA for n, times in Counter(counts).items())
    return abs(log2(power) / (1 - RENYI_ALPHA)) / log2(vocab_size)


def gini(values: Sequence[int]) -> float:
    """Inequality: 0 when all values are equal, and towards 1 as one of them dwarfs the rest.

    >>> gini([1, 3])
    0.25
    """
    n, total = len(values), sum(values)
    # In sorted order the value at i is above i others and below n - 1 - i.
    spread = sum((2 * i - n + 1) * value for i, value in enumerate(sorted(values)))
    return spread / (n * total) if total else 0.0
