"""Byte-pair encoding on characters: keep merging the most frequent pair of neighbours."""

from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import chain, islice
from typing import NamedTuple

from splitbench.teaching.base import TrainableTokenizer
from splitbench.teaching.simple import RUN
from splitbench.teaching.words import END_OF_WORD, Pair, Words
from splitbench.tokenizer import WHITESPACE, WORD, require_at_least


class Merge(NamedTuple):
    """Two symbols to join, and how often they stood side by side when they were chosen.

    `right` ends in END_OF_WORD if the pair ends a word.
    """

    left: str
    right: str
    frequency: int


class NaiveBpeTokenizer(TrainableTokenizer):
    """Learns up to `num_merges` merges inside words. An unmerged end of word is the token "".

    >>> NaiveBpeTokenizer(num_merges=2).encode("low lower")
    ['low', '', ' ', 'low', 'e', 'r', '']
    """

    name = "naive-bpe"

    def __init__(self, num_merges: int = 100) -> None:
        self.num_merges = require_at_least(0, num_merges, "num_merges")
        self.merges: tuple[Merge, ...] = ()

    @property
    def options(self) -> dict[str, int]:
        return {"num_merges": self.num_merges}

    def fingerprint(self) -> str:
        return ascii([merge[:2] for merge in self.merges])

    def _learn(self, corpus: str) -> None:
        words = Words(Counter(match[0] for match in WORD.finditer(corpus)))
        self.merges = tuple(islice(_best_merges(words), min(self.num_merges, len(corpus))))
        self._ranks = {merge[:2]: rank for rank, merge in enumerate(self.merges)}

    def _encode(self, text: str) -> list[str]:
        runs = RUN.findall(text)
        tokens_of = {run: [run] for run in dict.fromkeys(runs)}
        distinct = {run: 1 for run in tokens_of if run[0] not in WHITESPACE}
        words = Words(distinct)
        self._apply_merges(words)
        for word, (*symbols, last) in zip(distinct, words, strict=True):
            tokens_of[word] = [*symbols, last.removesuffix(END_OF_WORD)]
        return list(chain.from_iterable(map(tokens_of.__getitem__, runs)))

    def _apply_merges(self, words: Words) -> None:
        """In the order learned, passing over those whose pair is in none of the words."""
        due = sorted(self._ranks[pair] for pair in words.counts if pair in self._ranks)
        while due:
            for pair in words.merge(self.merges[heappop(due)][:2]):
                if pair in self._ranks:
                    heappush(due, self._ranks[pair])


def _best_merges(words: Words) -> Iterator[Merge]:
    """Merge the most frequent pair again and again, until no pair occurs twice."""
    queue = sorted(_priority(pair, count) for pair, count in words.counts.items() if count > 1)
    while queue:
        negative_count, _, pair = heappop(queue)
        if words.counts[pair] != -negative_count:
            continue  # A merge has changed this count since it was queued.
        yield Merge(*pair, words.counts[pair])
        for changed in words.merge(pair):
            if words.counts[changed] > 1:
                heappush(queue, _priority(changed, words.counts[changed]))


def _priority(pair: Pair, count: int) -> tuple[int, Pair, Pair]:
    """Most frequent first, then the smallest pair, with the end of a word before any character.

    Of two pairs that are equal without their END_OF_WORD, the one that lacks it is the smaller.
    """
    left, right = pair
    return -count, (left, right.removesuffix(END_OF_WORD)), pair
