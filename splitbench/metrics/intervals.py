"""95% intervals for a ratio of counts, by the jackknife: leave out each batch of text in turn.

Unlike a bootstrap it needs no seed, and only a few numbers of a sample, which a result can store.
With documents of very unequal sizes the plain standard error covers the true value as little as
80% of the time. This stays near 95%, because it also counts such a sample as fewer documents.
"""

import re
from collections.abc import Iterable, Sequence, Sized
from itertools import pairwise
from math import exp, fsum, log, sqrt
from typing import NamedTuple

MOST_BATCHES = 30
# Few and long, since a text keeps to one subject for a while. More would be surer than is true.
STRETCHES = 5

_LEAST_BYTES_TO_STRETCH = 4000
_NEXT_SPACE = re.compile(r"\S{0,100}")
_NORMAL_QUANTILE = 1.959963984540054
# Student's t at 97.5%, where the series in `_t_quantile` is too coarse.
_T_QUANTILES = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764, 5: 2.5706, 6: 2.4469, 7: 2.3646}

Interval = tuple[float, float]


class Spread(NamedTuple):
    """What one independent sample adds to the variance of a ratio's logarithm."""

    variance: float
    freedom: float


def batches(documents: Sized) -> list[slice]:
    """Neighbours share a batch, since they are often alike. Translations get the same batches.

    >>> [(batch.start, batch.stop) for batch in batches(range(70))][:3]
    [(0, 2), (2, 4), (4, 7)]
    """
    count = min(len(documents), MOST_BATCHES)
    ends = (len(documents) * at // count for at in range(1, count + 1))
    return [slice(*edges) for edges in pairwise([0, *ends])]


def stretches(text: str) -> list[str]:
    """One text as `STRETCHES` batches that end with a word, or as none if it is too short."""
    if len(text[:_LEAST_BYTES_TO_STRETCH].encode()) < _LEAST_BYTES_TO_STRETCH:
        return []
    aims = (len(text) * at // STRETCHES for at in range(1, STRETCHES))
    cuts = (word.end() for aim in aims if (word := _NEXT_SPACE.match(text, aim)))
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def without_each(counts: Sequence[int], bases: Sequence[int]) -> list[float] | None:
    """sum(counts) / sum(bases) less each batch in turn, unless one batch is all that there is."""
    total, base_total = sum(counts), sum(bases)
    if total == max(counts, default=0) or base_total == max(bases):
        return None
    return [(total - n) / (base_total - base) for n, base in zip(counts, bases, strict=True)]


def spread(ratios: Sequence[float], sizes: Sequence[int]) -> Spread:
    """From what a ratio becomes without each batch, and the batches' sizes."""
    n, logs = len(ratios), [*map(log, ratios)]
    mean = fsum(logs) / n
    variance = fsum((one - mean) ** 2 for one in logs) * (n - 1) / n
    # Kish's effective number: batches of unequal sizes tell as much as this many equal ones.
    effective = sum(sizes) ** 2 / sum(size * size for size in sizes)
    return Spread(variance, min(n - 1, effective))


def interval(ratio: float, spreads: Iterable[Spread]) -> Interval:
    """With Student's t on the log scale, at Satterthwaite's degrees of freedom."""
    varying = [one for one in spreads if one.variance]
    if not varying:
        return ratio, ratio
    variance = fsum(one.variance for one in varying)
    freedom = 1 / fsum((one.variance / variance) ** 2 / one.freedom for one in varying)
    # Rounded, since the last digits of a logarithm differ from one machine to another.
    factor = float(f"{exp(_t_quantile(freedom) * sqrt(variance)):.10g}")
    return ratio / factor, ratio * factor


def ratio_interval(counts: Sequence[int], bases: Sequence[int]) -> Interval | None:
    """For sum(counts) / sum(bases), where each pair is of one batch of a sample."""
    ratios = without_each(counts, bases)
    return interval(sum(counts) / sum(bases), [spread(ratios, bases)]) if ratios else None


def _t_quantile(freedom: float) -> float:
    """Student's t at 97.5%, by the Cornish-Fisher series or between the table's values."""
    whole = max(1, int(freedom))
    if whole + 1 in _T_QUANTILES:
        lower, upper = _T_QUANTILES[whole], _T_QUANTILES[whole + 1]
        # Its logarithm is close to a straight line in 1 / freedom.
        along = (1 / whole - 1 / freedom) * whole * (whole + 1)
        return lower * exp(along * log(upper / lower))
    z = _NORMAL_QUANTILE
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return fsum(term / freedom**power for power, term in enumerate(terms))
