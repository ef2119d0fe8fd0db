"""The survey's statistics, as functions of plain counts."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import exp, fsum, log2, sqrt
from statistics import NormalDist

RENYI_ALPHA = 2.5

# Student's t at 97.5%, where the series in `_t_quantile` is too coarse.
_T_QUANTILES = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764, 5: 2.5706, 6: 2.4469, 7: 2.3646}


def renyi_efficiency(counts: Collection[int]) -> float | None:
    """How evenly tokens are used, from 0 to 1; undefined with fewer than two distinct tokens.

    >>> round(renyi_efficiency([3, 2, 1, 1]), 6)
    0.826506
    """
    if len(counts) < 2:
        return None
    total = sum(counts)
    power = fsum(times * (n / total) ** RENYI_ALPHA for n, times in Counter(counts).items())
    return log2(power) / (1 - RENYI_ALPHA) / log2(len(counts))


def gini(values: Sequence[int]) -> float:
    """Inequality: 0 when all values are equal, and towards 1 as one of them dwarfs the rest.

    >>> gini([1, 3])
    0.25
    """
    n, total = len(values), sum(values)
    # In sorted order the value at i is above i others and below n - 1 - i.
    spread = sum((2 * i - n + 1) * value for i, value in enumerate(sorted(values)))
    return spread / (n * total) if total else 0.0


def ratio_interval(counts: Sequence[int], bases: Sequence[int]) -> tuple[float, float] | None:
    """A 95% interval for sum(counts) / sum(bases), the pairs being a sample of documents.

    This is the ratio estimator's standard error with Student's t, taken on the log scale so that
    the bounds stay positive. Unlike a bootstrap it needs no seed and one pass.
    """
    n, total, base_total = len(counts), sum(counts), sum(bases)
    if n < 2 or not total or not base_total:
        return None
    ratio = total / base_total
    squares = fsum((count - ratio * base) ** 2 for count, base in zip(counts, bases, strict=True))
    factor = exp(_t_quantile(n - 1) * sqrt(squares * n / (n - 1)) / total)
    return ratio / factor, ratio * factor


def _t_quantile(freedom: int) -> float:
    """Student's t at 97.5%, to three decimals, by the Cornish-Fisher series."""
    z = NormalDist().inv_cdf(0.975)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return _T_QUANTILES.get(freedom) or fsum(t / freedom**power for power, t in enumerate(terms))
