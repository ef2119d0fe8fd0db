"""SentencePiece's Unigram, whose search adds scores in float32 along the whole text.

Far into a text the sum is so large that rounding decides close calls, and a word's tokens depend on
what came before. So the model takes the whole text and carries the sum from word to word. It
caches a word together with the size of sum up to which rounding is sure to make no difference.
"""

from array import array
from collections.abc import Iterable, Sequence
from functools import partial
from math import inf
from typing import NamedTuple

from splitbench.engine.memo import Memo
from splitbench.engine.models.base import IdStream
from splitbench.engine.models.trie import ROOT, ScoredTrie
from splitbench.engine.models.unigram import UNKNOWN_PENALTY
from splitbench.engine.sentencepiece.model import ModelEntry, Role, SentencePieceModel, tokens_with
from splitbench.engine.sentencepiece.normalizer import Whitespace
from splitbench.engine.stage import Stage, WholePieces

_RESET_AT = 100_000.0  # a sum beyond this starts again from zero
_ROUNDING = 2.0**-24  # the most that one float32 addition is off, as a share of its result
_LONGEST_CACHED = 32


class _Path(NamedTuple):
    parts: list[str]
    total: float
    margin: float  # by how much its closest call was won


class _Word(NamedTuple):
    parts: tuple[str, ...]
    scores: tuple[float, ...]
    safe_total: float


class SentencePieceUnigram(SentencePieceModel):
    kind = "Unigram"

    def __init__(self, entries: Sequence[ModelEntry], whitespace: Whitespace) -> None:
        super().__init__(entries, whitespace)
        normal = Role.NORMAL  # which is slow to get from its class
        scores = {token: score for token, score, role in entries if role is normal}
        self.unknown_score = _float32(min(scores.values(), default=inf) - UNKNOWN_PENALTY)
        for token in tokens_with(entries, Role.USER_DEFINED):
            scores[token] = _float32(0.1 * (len(token.encode()) - 1))
        self._steepest = max(map(abs, [self.unknown_score, *scores.values()]))
        self._longest = max(map(len, scores), default=1)
        self.scores = scores
        self.trie = ScoredTrie.of(scores, self.unknown_score)
        self._known = Memo(self._study)

    def stream(self, stages: Sequence[Stage]) -> IdStream:
        """It holds back the last word, and keeps the sum."""
        words = WholePieces([*stages, self.words] if self.words else stages)
        return partial(self._feed, words, array("f", [0]))

    def _feed(
        self, words: WholePieces, running_sum: "array[float]", text: str, final: bool
    ) -> list[int]:
        parts = self._best_parts(words.feed(text, final), running_sum)
        if final:
            running_sum[0] = 0
        return self._ids_of(parts)

    def clear_cache(self) -> None:
        self._known.clear()
        self.trie.build()  # timings start here

    def _parts(self, piece: str) -> list[str]:
        return self._best_parts(self.words.split(piece) if self.words else [piece], array("f", [0]))

    def _best_parts(self, words: Iterable[str], running_sum: "array[float]") -> list[str]:
        """`running_sum` is the score of the text so far, in float32, and is updated here."""
        best: list[str] = []
        known = self._known
        for word in words:
            if len(word) <= _LONGEST_CACHED:
                parts, scores, safe_total = known[word]
                if abs(running_sum[0]) < safe_total:
                    best += parts
                    for score in scores:
                        running_sum[0] += score
                    continue
            path = self._search(word, running_sum[0])
            best += path.parts
            running_sum[0] = path.total
        return best

    def _study(self, word: str) -> _Word:
        parts, _, margin = self._search(word, 0.0)
        scores = [self.scores.get(part, self.unknown_score) for part in parts]
        # Two rival paths, here and in a later search, each round at most once a character. A fifth
        # share covers the rounding of the errors themselves.
        safe_size = min(margin / (5 * len(word) * _ROUNDING), _RESET_AT - 1)
        return _Word(tuple(parts), tuple(scores), safe_size - len(word) * self._steepest)

    def _search(self, word: str, total: float) -> _Path:
        """Viterbi, starting from `total`. Only a strictly better sum replaces a path."""
        steps = self.trie.over(word)
        scores, stranger, size = self.trie.scores, self.trie.stranger, len(word)
        runner_up = array("f", [-inf]) * (size + 1)
        best = array("f", [total]) + runner_up[1:]
        starts = array("i", [-1]) * (size + 1)
        node: int | None
        for start in range(size):
            if abs(base := best[start]) > _RESET_AT:
                for at in range(start + 1, min(start + self._longest, size) + 1):
                    best[at] -= base
                    runner_up[at] = -inf
                base = 0.0
            node = steps[start].get(ROOT, stranger)
            end, score = start + 1, scores[node]
            while True:
                if base + score > runner_up[end]:
                    runner_up[end] = base + score  # storing it rounds it
                    if (total := runner_up[end]) > best[end] or starts[end] < 0:
                        runner_up[end], best[end], starts[end] = best[end], total, start
                if (node := steps[end].get(node)) is None:
                    break
                end, score = end + 1, scores[node] if node < stranger else -inf
        return _read_back(word, starts, best, runner_up)


def _read_back(
    word: str, starts: Sequence[int], best: Sequence[float], runner_up: Sequence[float]
) -> _Path:
    parts, margin, end = [], inf, len(word)
    while end:
        parts.append(word[starts[end] : end])
        margin = min(margin, best[end] - runner_up[end])
        end = starts[end]
    return _Path(parts[::-1], best[-1], margin)


def _float32(value: float) -> float:
    return array("f", [value])[0]
