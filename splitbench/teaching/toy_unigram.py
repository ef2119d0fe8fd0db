"""A unigram model: score frequent substrings, then take the cut with the best sum of scores."""

import heapq
import math
from array import array
from collections import Counter
from collections.abc import Sequence

from splitbench.teaching.base import TrainableTokenizer
from splitbench.tokenizer import require_at_least

UNSEEN_SCORE = math.log(1e-6)


class ToyUnigramTokenizer(TrainableTokenizer):
    """Keeps every character and the most frequent substrings, `vocab_size` tokens in all.

    >>> ToyUnigramTokenizer(max_token_length=2, vocab_size=4).encode("banana")
    ['b', 'an', 'an', 'a']
    """

    name = "toy-unigram"

    def __init__(self, max_token_length: int = 5, vocab_size: int = 200) -> None:
        self.max_token_length = require_at_least(1, max_token_length, "max_token_length")
        self.vocab_size = require_at_least(1, vocab_size, "vocab_size")
        self.counts: dict[str, int] = {}
        self.scores: dict[str, float] = {}

    @property
    def options(self) -> dict[str, int]:
        return {"max_token_length": self.max_token_length, "vocab_size": self.vocab_size}

    def fingerprint(self) -> str:
        return ascii(sorted(self.counts.items()))

    def _learn(self, corpus: str) -> None:
        characters = Counter(corpus)
        room = self.vocab_size - len(characters)
        self.counts = {**characters, **_frequent_substrings(corpus, self.max_token_length, room)}
        total = sum(self.counts.values())
        self.scores = {token: math.log(count / total) for token, count in self.counts.items()}
        # With every ending of a token listed too, a failed look-up rules out all longer tokens.
        endings = (token[cut:] for token in self.scores for cut in range(1, len(token)))
        self._endings = dict.fromkeys(endings, -math.inf) | self.scores

    def _encode(self, text: str) -> list[str]:
        starts = self._best_starts(text)
        tokens = []
        end = len(text)
        while end:
            tokens.append(text[starts[end] : end])
            end = starts[end]
        tokens.reverse()
        return tokens

    def _best_starts(self, text: str) -> Sequence[int]:
        """Viterbi: for each prefix of `text`, where the last token of its best cut starts."""
        score_of = self._endings.get
        sums, starts = array("d", [0.0]), array("i", [0])
        for last, character in enumerate(text):
            best_start = start = last
            best_sum = sums[last] + score_of(character, UNSEEN_SCORE)
            while start and (score := score_of(text[start - 1 : last + 1])) is not None:
                start -= 1
                if sums[start] + score >= best_sum:  # On a tie, the longer token wins.
                    best_sum, best_start = sums[start] + score, start
            sums.append(best_sum)
            starts.append(best_start)
        return starts


def _frequent_substrings(corpus: str, max_length: int, room: int) -> dict[str, int]:
    """The `room` best substrings of two or more characters: frequent, then long, then small."""
    best: list[tuple[str, int]] = []
    starts: Sequence[int] = range(len(corpus) - 1)
    for length in range(2, max_length + 1):
        if room <= 0 or not starts:
            break
        counts = Counter(corpus[start : start + length] for start in starts)
        best = heapq.nsmallest(room, [*best, *counts.items()], key=_rank)
        # Growing a substring never makes it more frequent, so those that are too rare are done.
        needed = best[-1][1] if len(best) == room else 1
        growing = (start for start in starts if start + length < len(corpus))
        starts = array("i", (i for i in growing if counts[corpus[i : i + length]] >= needed))
    return dict(best)


def _rank(entry: tuple[str, int]) -> tuple[int, int, str]:
    substring, count = entry
    return -count, -len(substring), substring
