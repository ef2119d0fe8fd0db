"""Sets of code points, kept as ranges."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, compress
from operator import lt

CODE_POINTS = 0x110000


@dataclass(frozen=True)
class CharSet:
    """`edges` ascends and lists where membership changes: (97, 123) is a to z."""

    edges: tuple[int, ...] = ()

    @staticmethod
    def of(chars: Iterable[str]) -> "CharSet":
        """The set of these characters."""
        return CharSet.from_ranges((code, code) for code in map(ord, chars))

    @staticmethod
    def from_ranges(ranges: Iterable[tuple[int, int]]) -> "CharSet":
        """The union of pairs of first and last code point, in any order."""
        return _joined([edge for first, last in ranges for edge in (first, last + 1)])

    @staticmethod
    def union(sets: Iterable["CharSet"]) -> "CharSet":
        """Everything that is in any of the sets."""
        distinct = {*filter(None, sets)}
        if len(distinct) == 1:
            return distinct.pop()
        return _joined([*chain.from_iterable(chars.edges for chars in distinct)])

    def ranges(self) -> Iterator[tuple[int, int]]:
        """Ascending pairs of first and last code point."""
        return zip(self.edges[::2], [edge - 1 for edge in self.edges[1::2]], strict=True)

    def between(self, start: int, stop: int) -> "CharSet":
        """The members from `start` up to, but without, `stop`."""
        low, high = bisect_right(self.edges, start), bisect_left(self.edges, stop)
        edges = self.edges[low:high]
        if low % 2:  # `start` is inside a range
            edges = (start, *edges)
        if high % 2:
            edges = (*edges, stop)
        return CharSet(edges)

    def size(self) -> int:
        """The number of members."""
        return sum(self.edges[1::2]) - sum(self.edges[::2])

    def bracket_body(self) -> str:
        """What stands between [ and ] for this set in Python's `re`."""
        return "".join(
            re.escape(chr(first)) + ("" if first == last else "-" + re.escape(chr(last)))
            for first, last in self.ranges()
        )

    def __contains__(self, code: int) -> bool:
        return bisect_right(self.edges, code) % 2 == 1

    def __bool__(self) -> bool:
        return bool(self.edges)

    def __invert__(self) -> "CharSet":
        edges = self.edges[1:] if self.edges[:1] == (0,) else (0, *self.edges)
        return CharSet(edges[:-1] if edges[-1:] == (CODE_POINTS,) else (*edges, CODE_POINTS))

    def __or__(self, other: "CharSet") -> "CharSet":
        return CharSet.union((self, other))

    def __and__(self, other: "CharSet") -> "CharSet":
        return ~(~self | ~other)

    def __sub__(self, other: "CharSet") -> "CharSet":
        return ~(~self | other)


def _joined(edges: list[int]) -> CharSet:
    """Of ranges that may overlap. Sort starts and stops apart: a gap is where n ranges have
    stopped before the next one starts."""
    starts, stops = sorted(edges[::2]), sorted(edges[1::2])
    gaps = [*map(lt, stops, starts[1:])]
    kept = [*compress(starts, [True, *gaps]), *compress(stops, [*gaps, True])]
    return CharSet(tuple(sorted(kept)))


NOTHING = CharSet()
EVERYTHING = ~NOTHING
