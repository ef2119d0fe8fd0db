"""BPE's merge loop: join the neighbours with the lowest rank, leftmost first, until none is left.

Three ways give the same tokens, and each is the fastest at some length.
"""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise

NO_RANK = 1 << 29  # above every rank, and still a one-digit int
_SHORT = 40
_WINDOW = 256
_OVERLAP = 2  # tokens at the end of a window that are merged again with the next


class Merger:
    """Merges by a table of ranks, keyed by `left + separator + right`.

    With an empty separator the keys are the merged tokens, as in a tiktoken file. The first
    `prefix_length` characters of a right-hand token are a marker that merging removes.
    """

    def __init__(self, ranks: dict[str, int], separator: str = "", prefix_length: int = 0) -> None:
        self.ranks = ranks
        self.separator = separator
        self.prefix_length = prefix_length

    def merge_text(self, text: str) -> list[str]:
        """Merge the characters of `text`, which bear no marker."""
        if len(text) > _SHORT:
            return self._by_windows(text) if len(text) > 2 * _WINDOW else self.merge(text)
        get, separator = self.ranks.get, self.separator
        parts = [*text]
        ranks = []
        left = parts[0]
        for right in text[1:]:
            ranks.append(get(f"{left}{separator}{right}", NO_RANK))
            left = right
        last = len(ranks)
        while last and (best := min(ranks)) != NO_RANK:
            at = ranks.index(best)
            merged = parts[at] = parts[at] + parts.pop(at + 1)
            del ranks[at]
            last -= 1
            if at:
                ranks[at - 1] = get(f"{parts[at - 1]}{separator}{merged}", NO_RANK)
            if at < last:
                ranks[at] = get(f"{merged}{separator}{parts[at + 1]}", NO_RANK)
        return parts

    def merge(self, symbols: Sequence[str]) -> list[str]:
        """Merge any symbols in O(n log n), with a heap of rank and place packed into one int."""
        return [*filter(None, self.merge_in_place(symbols))]

    def merge_in_place(self, symbols: Sequence[str]) -> list[str]:
        """Like `merge`, but each token stands where its first symbol did, and "" elsewhere."""
        get, separator, cut = self.ranks.get, self.separator, self.prefix_length
        size = len(symbols)
        shift = size.bit_length()
        mask = (1 << shift) - 1
        parts = [*symbols]
        ranks = [*map(get, map(separator.join, pairwise(symbols))), None]
        heap = [rank << shift | at for at, rank in enumerate(ranks) if rank is not None]
        heapify(heap)
        following, preceding = [*range(1, size + 1)], [*range(-1, size)]
        while heap:
            key = heappop(heap)
            at = key & mask
            if ranks[at] != key >> shift:
                continue
            right = following[at]
            merged = parts[at] = parts[at] + (parts[right][cut:] if cut else parts[right])
            parts[right], ranks[right] = "", None
            after = following[at] = following[right]
            if after < size:
                preceding[after] = at
                rank = ranks[at] = get(f"{merged}{separator}{parts[after]}")
                if rank is not None:
                    heappush(heap, rank << shift | at)
            else:
                ranks[at] = None
            if at:
                before = preceding[at]
                rank = ranks[before] = get(f"{parts[before]}{separator}{merged}")
                if rank is not None:
                    heappush(heap, rank << shift | before)
        return parts

    def _by_windows(self, text: str) -> list[str]:
        """Merge a long text a window at a time, so that repeats are free and the heap is small.

        Two merged stretches are the merging of their sum exactly if the two tokens at the seam,
        merged on their own, stay as they are: the first merge across the seam would happen in
        that pair too. Where a seam fails, ever more tokens are taken back and merged again.
        """
        known: dict[str, list[str]] = {}

        def merged(window: str) -> list[str]:
            if window not in known:
                if len(known) > 1024:
                    known.clear()
                known[window] = self.merge(window)
            return known[window]

        tokens: list[str] = []
        for begin in range(0, len(text), _WINDOW):
            start, back = begin, _OVERLAP
            while True:
                start -= sum(map(len, tokens[-back:]))
                del tokens[-back:]
                new = merged(text[start : begin + _WINDOW])
                if not tokens or merged(tokens[-1] + new[0]) == [tokens[-1], new[0]]:
                    break
                back *= 2
            tokens += new
        return tokens
