"""Words as rows of symbols, laid out so that a merge visits only the places that it changes.

Scanning every word for every merge would take minutes on a text without spaces.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

# A word ends in a space here. No word holds one, so no input can be mistaken for it.
END_OF_WORD = " "

Pair = tuple[str, str]


class Words:
    """Distinct words, each with its frequency, that start as characters and an END_OF_WORD.

    >>> words = Words()
    >>> words.add("aaab", 2)
    >>> words.counts["a", "a"]
    4
    >>> _ = words.merge(("a", "a"))
    >>> list(words)
    [['aa', 'a', 'b', ' ']]
    """

    def __init__(self) -> None:
        # One position for each character, with "" between words and inside merged symbols.
        self._starts_at = [""]
        self._ends_before = ["", ""]
        self._weights = [0]
        self._positions: defaultdict[Pair, array[int]] = defaultdict(lambda: array("i"))
        self.counts: defaultdict[Pair, int] = defaultdict(int)

    def add(self, word: str, frequency: int = 1) -> None:
        """Take in a word, before the first merge."""
        start, symbols = len(self._starts_at), (*word, END_OF_WORD, "")
        self._starts_at += symbols
        self._ends_before += symbols
        self._weights += [frequency] * len(symbols)
        for position, pair in enumerate(pairwise(symbols[:-1]), start):
            self._count(pair, position)

    def merge(self, pair: Pair) -> set[Pair]:
        """Join `pair` everywhere, from left to right. Return the pairs whose count has changed."""
        left, right = pair
        joined = left + right
        changed: set[Pair] = set()
        for start in self._positions.pop(pair, ()):
            middle, end = start + len(left), start + len(joined)
            if self._starts_at[start] != left or self._starts_at[middle] != right:
                continue  # Another merge has taken one of the two.
            self._starts_at[start] = self._ends_before[end] = joined
            self._starts_at[middle] = ""
            if before := self._ends_before[start]:
                changed.update(self._replace((before, left), (before, joined), start - len(before)))
            if after := self._starts_at[end]:
                changed.update(self._replace((right, after), (joined, after), start))
        self.counts[pair] = 0
        return changed

    def __iter__(self) -> Iterator[list[str]]:
        """Each word's symbols, in the order in which the words were given."""
        symbols: list[str] = []
        for symbol in filter(None, self._starts_at):
            symbols.append(symbol)
            if symbol.endswith(END_OF_WORD):
                yield symbols
                symbols = []

    def _count(self, pair: Pair, position: int) -> None:
        self._positions[pair].append(position)
        self.counts[pair] += self._weights[position]

    def _replace(self, old: Pair, new: Pair, position: int) -> tuple[Pair, Pair]:
        self.counts[old] -= self._weights[position]
        self._count(new, position)
        return old, new
