"""BPE's merge loop: join the neighbours with the lowest rank, leftmost first, until none is left.

Three ways give the same tokens, and each is the fastest at some length: a list of ranks, a heap,
and windows. Each table has its own copy of the first two, as a call for each look-up would double
their time.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from itertools import compress
from operator import add
from typing import Generic, TypeVar

Symbol = TypeVar("Symbol", str, int)

NO_RANK = 1 << 29  # above every rank, and still a one-digit int
_SHORT = 22
_WINDOW = 256
_OVERLAP = 2  # tokens at the end of a window that are merged again with the next


class _Merging(ABC, Generic[Symbol]):
    @abstractmethod
    def merge_in_place(self, symbols: Sequence[Symbol]) -> list[Symbol | None]:
        """Each token where its first symbol stood, and None elsewhere. It takes O(n log n), with
        a heap of rank and place packed into one int."""

    def _merge_long(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        if len(symbols) > 2 * _WINDOW:
            return self._by_windows(tuple(symbols))
        return [token for token in self.merge_in_place(symbols) if token is not None]

    def _by_windows(self, symbols: tuple[Symbol, ...]) -> list[Symbol]:
        """Merge a window at a time, so that repeats are free and the heap is small.

        Two merged stretches are the merging of their sum exactly if the two tokens at the seam,
        merged on their own, stay as they are: the first merge across the seam would happen in
        that pair too. Where a seam fails, ever more tokens are taken back and merged again.
        """
        known: dict[tuple[Symbol, ...], tuple[list[Symbol], list[int]]] = {}

        def merged(start: int, end: int) -> tuple[list[Symbol], list[int]]:
            """The tokens of a stretch, and where in it each ends."""
            window: tuple[Symbol, ...] = symbols[start:end]
            if (found := known.get(window)) is None:
                if len(known) > 256:
                    known.clear()
                placed = self.merge_in_place(window)
                begins: list[bool] = [token is not None for token in placed]
                ends = [*compress(range(1, len(window)), begins[1:]), len(window)]
                found = known[window] = [token for token in placed if token is not None], ends
            return found

        tokens: list[Symbol] = []
        edges = [0]
        for end in range(_WINDOW, len(symbols) + _WINDOW, _WINDOW):
            back = _OVERLAP
            while True:
                del tokens[-back:], edges[len(tokens) + 1 :]
                start = edges[-1]
                new, ends = merged(start, end)
                if not tokens or merged(edges[-2], start + ends[0])[0] == [tokens[-1], new[0]]:
                    break
                back *= 2
            tokens += new
            edges += [start + at for at in ends]
        return tokens


class Merger(_Merging[str]):
    """Merges by the rank of the merged token, as in a tiktoken file. It needs no other table."""

    def __init__(self, ranks: dict[str, int]) -> None:
        self.ranks = ranks

    def rank(self, token: str) -> int | None:
        """The rank, as its file gives it, of the merge that makes `token`."""
        return self.ranks.get(token)

    def merge_text(self, text: Sequence[str]) -> list[str]:
        """Merge the characters of a string, or a list of tokens. It must not be empty."""
        if len(text) > _SHORT:
            return self._merge_long(text)
        get = self.ranks.get
        parts = [*text]
        ranks = []
        left = parts[0]
        for right in text[1:]:
            ranks.append(get(left + right, NO_RANK))
            left = right
        last = len(ranks)
        while last and (best := min(ranks)) != NO_RANK:
            at = ranks.index(best)
            merged = parts[at] = parts[at] + parts[at + 1]
            del ranks[at], parts[at + 1]
            last -= 1
            if at:
                ranks[at - 1] = get(parts[at - 1] + merged, NO_RANK)
            if at < last:
                ranks[at] = get(merged + parts[at + 1], NO_RANK)
        return parts

    def merge_in_place(self, symbols: Sequence[str]) -> list[str | None]:
        get, size = self.ranks.get, len(symbols)
        shift = size.bit_length()
        mask = (1 << shift) - 1
        parts = [*symbols]
        ranks = [*map(get, map(add, symbols, symbols[1:])), None]
        heap = [rank << shift | at for at, rank in enumerate(ranks) if rank is not None]
        heapify(heap)
        following, preceding = [*range(1, size + 1)], [*range(-1, size)]
        while heap:
            key = heappop(heap)
            at = key & mask
            if ranks[at] != key >> shift:
                continue
            right = following[at]
            merged = parts[at] = parts[at] + parts[right]
            parts[right] = ranks[right] = ranks[at] = None  # type: ignore[call-overload]
            after = following[at] = following[right]
            if after < size:
                preceding[after] = at
                rank = ranks[at] = get(merged + parts[after])
                if rank is not None:
                    heappush(heap, rank << shift | at)
            if at:
                before = preceding[at]
                rank = ranks[before] = get(parts[before] + merged)
                if rank is not None:
                    heappush(heap, rank << shift | before)
        return parts  # type: ignore[return-value]


class PairMerger(_Merging[int]):
    """Merges ids by a list of pairs: `rows[left][right]` is a rank, and `made[rank]` its result.

    Building no strings makes it about 1.5 times as fast as a table keyed by text.
    """

    def __init__(self, rows: dict[int, dict[int, int]] | list[dict[int, int]], made: list[int]):
        self.rows = rows
        self.made = made

    def merge(self, parts: list[int]) -> list[int]:
        """Merge a list of one or more ids, which is used up."""
        if len(parts) > _SHORT:
            return self._merge_long(parts)
        rows, made = self.rows, self.made
        ranks = []
        left = parts[0]
        for right in parts[1:]:
            ranks.append(rows[left].get(right, NO_RANK))
            left = right
        last = len(ranks)
        while last and (best := min(ranks)) != NO_RANK:
            at = ranks.index(best)
            merged = parts[at] = made[best]
            del ranks[at], parts[at + 1]
            last -= 1
            if at:
                ranks[at - 1] = rows[parts[at - 1]].get(merged, NO_RANK)
            if at < last:
                ranks[at] = rows[merged].get(parts[at + 1], NO_RANK)
        return parts

    def merge_in_place(self, symbols: Sequence[int]) -> list[int | None]:
        rows, made, size = self.rows, self.made, len(symbols)
        shift = size.bit_length()
        mask = (1 << shift) - 1
        parts = [*symbols]
        # The key that is due at each place. One in the heap that is not this very object is stale.
        due: list[int | None] = [None] * size
        heap = []
        for at in range(size - 1):
            if (key := rows[parts[at]].get(parts[at + 1])) is not None:
                key = due[at] = key << shift | at
                heap.append(key)
        heap.sort()
        following, preceding = [*range(1, size + 1)], [*range(-1, size)]
        while heap:
            key = heappop(heap)
            at = key & mask
            if due[at] is not key:
                continue
            right = following[at]
            merged = parts[at] = made[key >> shift]
            parts[right] = due[right] = due[at] = None  # type: ignore[call-overload]
            after = following[at] = following[right]
            if after < size:
                preceding[after] = at
                if (key := rows[merged].get(parts[after])) is not None:
                    key = due[at] = key << shift | at
                    heappush(heap, key)
            if at:
                before = preceding[at]
                if (key := rows[parts[before]].get(merged)) is not None:
                    key = key << shift | before
                    heappush(heap, key)
                due[before] = key
        return parts  # type: ignore[return-value]
