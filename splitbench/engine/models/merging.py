"""BPE's merge loop: join the neighbours with the lowest rank, leftmost first, until none is left.

Three ways give the same tokens, and each is the fastest at some length: a list of ranks, a heap,
and windows. Each table has its own copy of the first two, as a call for each look-up would double
their time. A plain loop finds the least of a few ranks sooner than `min` does.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import compress
from typing import Any, Generic, TypeVar

Symbol = TypeVar("Symbol", str, int)

NO_RANK = 1 << 29  # above every rank, and still a one-digit int
_SHORT = 24
_SHORT_PAIRS = 36
_WINDOW = 256
LONG = 2 * _WINDOW
_WIDEST = 16 * _WINDOW  # only a giant token widens a window so, and would again at every seam
_OVERLAP = 2  # tokens at the end of a window that are merged again with the next

_NO_PAIRS: dict[int, int] = {}


class _Merging(ABC, Generic[Symbol]):
    @abstractmethod
    def merge_in_place(self, symbols: Sequence[Symbol]) -> list[Symbol | None]:
        """Each token where its first symbol stood, and None elsewhere. It takes O(n log n), with
        a heap of rank and place packed into one int."""

    def _merge_long(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        if len(symbols) > LONG and (tokens := self._by_windows(tuple(symbols))):
            return tokens
        return [token for token in self.merge_in_place(symbols) if token is not None]

    def _by_windows(self, symbols: tuple[Symbol, ...]) -> list[Symbol] | None:
        """Merge a window at a time, so that repeats are free and the heap is small; or give up.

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
                if end - (start := edges[-1]) > _WIDEST:
                    return None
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

    def merge_text(self, text: str) -> list[str]:
        """Merge the characters of a string. It must not be empty."""
        if len(text) > LONG:
            return self._merge_long(text)
        return self.merge_ranked(*self._ranked(text))

    def _ranked(self, symbols: Sequence[str]) -> tuple[list[str], list[int]]:
        table, parts, ranks = self.ranks, [*symbols], []
        left = ""
        for right in parts:
            ranks.append(table.get(left + right, NO_RANK) if left else NO_RANK)
            left = right
        return parts, ranks

    def merge_ranked(self, parts: list[str], ranks: list[int]) -> list[str]:
        """Merge symbols, given the rank of each with the one before it. Both lists are used up."""
        if (size := len(parts)) > _SHORT:
            return [*filter(None, self._by_heap(parts, ranks))]
        table = self.ranks
        while True:
            best = NO_RANK
            for rank in ranks:
                if rank < best:
                    best = rank
            if best == NO_RANK:
                return parts
            at = ranks.index(best)
            del ranks[at]
            merged = parts[at - 1] = parts[at - 1] + parts.pop(at)
            size -= 1
            if at > 1:
                ranks[at - 1] = table.get(parts[at - 2] + merged, NO_RANK)
            if at < size:
                ranks[at] = table.get(merged + parts[at], NO_RANK)

    def merge_in_place(self, symbols: Sequence[str]) -> list[str | None]:
        return self._by_heap(*self._ranked(symbols))

    def _by_heap(self, parts: list[Any], due: list[Any]) -> list[str | None]:
        """`due` comes as the ranks. It then has each place's key; any other key there is stale."""
        table, size = self.ranks, len(parts)
        mask = (1 << size.bit_length()) - 1
        scale, heap = mask + 1, []
        for at, key in enumerate(due):
            if key != NO_RANK:
                key = due[at] = key * scale + at
                heap.append(key)
        heap.sort()
        following, preceding = [*range(1, size + 1)], [*range(-1, size)]
        while heap:
            key = heappop(heap)
            if due[at := key & mask] is not key:
                continue
            start, end = preceding[at], following[at]
            following[start], preceding[end] = end, start
            merged = parts[start] = parts[start] + parts[at]
            parts[at] = due[at] = None
            if start:
                if (key := table.get(parts[preceding[start]] + merged)) is not None:
                    heappush(heap, key := key * scale + start)
                due[start] = key
            if end < size:
                if (key := table.get(merged + parts[end])) is not None:
                    heappush(heap, key := key * scale + end)
                due[end] = key
        return parts


class PairMerger(_Merging[int]):
    """Merges ids by a list of pairs: `rows[left][right]` is a rank, and `made[rank]` its result.

    Building no strings makes it about 1.5 times as fast as a table keyed by text.
    """

    def __init__(self, rows: dict[int, dict[int, int]] | list[dict[int, int]], made: list[int]):
        self.rows = rows
        self.made = made

    def pairs(self, tokens: dict[int, str]) -> list[tuple[str, str]]:
        """The merges by rank, as a file lists them."""
        rows = ((left, self.rows[at]) for at, left in tokens.items())
        pairs = {rank: (left, tokens[id_]) for left, row in rows for id_, rank in row.items()}
        return [*map(pairs.__getitem__, sorted(pairs))]

    def merge(self, parts: list[int], ranks: list[int] | None = None) -> list[int]:
        """Merge one or more ids, perhaps given the rank of each with the one before it. Both lists
        are used up."""
        if (size := len(parts)) > _SHORT_PAIRS:
            return self._merge_long(parts)
        rows, made = self.rows, self.made
        if ranks is None:
            ranks, row = [], _NO_PAIRS
            for part in parts:
                ranks.append(row.get(part, NO_RANK))
                row = rows[part]
        while True:
            best = NO_RANK
            for rank in ranks:
                if rank < best:
                    best = rank
            if best == NO_RANK:
                return parts
            at = ranks.index(best)
            merged = parts[at - 1] = made[best]
            del ranks[at], parts[at]
            size -= 1
            if at > 1:
                ranks[at - 1] = rows[parts[at - 2]].get(merged, NO_RANK)
            if at < size:
                ranks[at] = rows[merged].get(parts[at], NO_RANK)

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
