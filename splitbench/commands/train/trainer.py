"""The trainer. A merge visits only the pieces that hold its pair, and recounts only beside it.

A piece is a string with an id in each character, so that `str.replace` does the merging.
"""

from collections import defaultdict
from collections.abc import Generator, Mapping
from heapq import heapify, heappop, heappush
from operator import add

from splitbench.commands.train.merges import Merges

_EDGE = "\U0010ffff"  # stands at both ends of a piece, so that every token has two neighbours
_PIECES_IN_A_STEP = 2000


def learn(pieces: Mapping[str, int], merges: Merges, wanted: int) -> Generator[None, None, None]:
    """Add merges until there are `wanted`, or no pair is left.

    Each joins the commonest pair that `merges` allows. Of equally common pairs, the one with the
    lowest left id wins, and then that with the lowest right id. `aaa` has its pair twice.
    """
    table = _Pairs()
    yield from table.fill(pieces)
    while len(merges) < wanted and (pair := table.take_commonest()):
        new = merges.add(ord(pair[0]), ord(pair[1]), table.counts[pair])
        if new is not None:
            table.merge(pair, chr(new))
            yield


class _Pairs:
    """How often each pair occurs, and in which pieces. A pair's count only ever falls."""

    def __init__(self) -> None:
        self.counts: dict[str, int] = {}
        self._pieces: list[str] = []
        self._weights: list[int] = []
        self._holders: dict[str, list[int]] = {}  # may name pieces that no longer hold the pair
        self._heap: list[tuple[int, str]] = []  # may have a count that has since fallen

    def fill(self, pieces: Mapping[str, int]) -> Generator[None, None, None]:
        holders = defaultdict(list)
        for at, piece in enumerate(pieces):
            for pair in map(add, piece, piece[1:]):
                holders[pair].append(at)
            self._pieces.append(f"{_EDGE}{piece}{_EDGE}")
            if not at % _PIECES_IN_A_STEP:
                yield
        self._weights, self._holders = [*pieces.values()], dict(holders)
        weight = self._weights.__getitem__
        self.counts = {pair: sum(map(weight, numbers)) for pair, numbers in holders.items()}
        self._heap = [(-count, pair) for pair, count in self.counts.items()]
        heapify(self._heap)

    def take_commonest(self) -> str | None:
        """No pair is given twice."""
        while self._heap:
            negative, pair = heappop(self._heap)
            count = self.counts.get(pair)
            if count == -negative:
                return pair
            if count:
                heappush(self._heap, (-count, pair))
        return None

    def merge(self, pair: str, new: str) -> None:
        pieces = self._pieces
        before: dict[str, list[int]] = defaultdict(list)
        after: dict[str, list[int]] = defaultdict(list)
        for number in self._holders[pair]:
            if pair in (piece := pieces[number]):
                piece = pieces[number] = piece.replace(pair, new)
                at = piece.find(new)
                while at > 0:
                    before[piece[at - 1]].append(number)
                    after[piece[at + 1]].append(number)
                    at = piece.find(new, at + 1)
        left, right = pair[0], pair[1]
        for other, numbers in before.items():
            if other != _EDGE:
                self._move((right if other == new else other) + left, other + new, numbers)
        for other, numbers in after.items():
            if other not in (_EDGE, new):
                self._move(right + other, new + other, numbers)
        del self.counts[pair], self._holders[pair]

    def _move(self, old: str, new: str, numbers: list[int]) -> None:
        """The pair `old` has become `new`, once for each of these `numbers` of pieces."""
        count = self.counts[new] = sum(map(self._weights.__getitem__, numbers))
        self._holders[new] = numbers
        heappush(self._heap, (-count, new))
        if left := self.counts[old] - count:
            self.counts[old] = left
        else:
            del self.counts[old], self._holders[old]
