"""Byte-pair encoding on characters: keep merging the most frequent pair of neighbours."""

from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import chain, islice
from typing import NamedTuple

from splitbench.teaching.base import TrainableTokenizer
from splitbench.teaching.simple import RUN, blocks_of_runs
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

    def _learn(self, corpus: str) -> Iterator[None]:
        frequencies: Counter[str] = Counter()
        for block in blocks_of_runs(corpus):
            frequencies.update(WORD.findall(block))
            yield
        words = Words()
        for word, frequency in frequencies.items():
            words.add(word, frequency)
            yield
        merges = []
        for merge in islice(_best_merges(words), min(self.num_merges, len(corpus))):
            merges.append(merge)
            yield
        self.merges = tuple(merges)
        self._ranks = {merge[:2]: rank for rank, merge in enumerate(merges)}

    def _encode(self, text: str) -> list[str]:
        runs = RUN.findall(text)
        tokens_of = {run: [run] for run in dict.fromkeys(runs)}
        distinct = [run for run in tokens_of if run[0] not in WHITESPACE]
        tokens_of.update(zip(distinct, self.cut_words(distinct), strict=True))
        return list(chain.from_iterable(map(tokens_of.__getitem__, runs)))

    def cut_words(self, distinct: Iterable[str]) -> Iterator[list[str]]:
        """Each word's tokens, once trained. Each merge is made in all of the words at once."""
        words = Words()
        for word in distinct:
            words.add(word)
        self._apply_merges(words)
        return ([*symbols, last.removesuffix(END_OF_WORD)] for *symbols, last in words)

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
