"""Exact figures from a table of each length to its number of documents."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate, count, pairwise

_BINS = 12


def percentiles(lengths: Mapping[int, int], *percents: int) -> list[int]:
    """By nearest rank: the least length that so many percent of the documents don't exceed.

    >>> percentiles({10: 3, 20: 1}, 50, 95)
    [10, 20]
    """
    ordered = sorted(lengths)
    reached = [*accumulate(100 * lengths[length] for length in ordered)]
    return [ordered[bisect_left(reached, percent * reached[-1] // 100)] for percent in percents]


def beyond(lengths: Mapping[int, int], limit: int) -> int:
    """How many tokens stand after the first `limit` of each.

    >>> beyond({10: 3, 20: 2}, 15)
    10
    """
    return sum(number * (length - limit) for length, number in lengths.items() if length > limit)


def bin_edges(tables: Iterable[Mapping[int, int]]) -> list[int]:
    """Edges for all the tables, where a bin holds what is over one edge and up to the next.

    Bins are even, unless a long tail would leave most documents in the first. Then they double,
    and the first takes in all that is far shorter than the longest.

    >>> bin_edges([{21: 1, 24: 1}]), bin_edges([{3: 9, 50: 1}])
    ([20, 21, 22, 23, 24], [2, 4, 8, 16, 32, 64])
    """
    lengths = sum(map(Counter, tables), Counter[int]())
    least, median, most = percentiles(lengths, 0, 50, 100)
    if most > _BINS * max(median, 1):
        edges = [-1, 0, *(2**power for power in range((most - 1).bit_length() + 1))]
        first, *others = edges[bisect_left(edges, least) - 1 :]
        return [first, *others[-_BINS:]]
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * _BINS > most - least)
    return [max(-1, edge) for edge in range((least - 1) // step * step, most + step, step)]


def binned(lengths: Mapping[int, int], edges: list[int]) -> list[tuple[int, int, int]]:
    """Each bin's least and greatest length, and its documents."""
    by_edge = Counter[int]()
    for length, documents in lengths.items():
        by_edge[edges[bisect_left(edges, length)]] += documents
    return [(low + 1, high, by_edge[high]) for low, high in pairwise(edges)]
