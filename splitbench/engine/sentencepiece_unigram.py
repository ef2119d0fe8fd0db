"""SentencePiece's Unigram, whose search adds scores in float32 along the whole text.

Far into a text the sum is so large that rounding decides close calls, and a word's tokens depend on
what came before. So the model takes the whole text and carries the sum from word to word. It
caches a word together with the size of sum up to which rounding is sure to make no difference.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain
from math import inf
from typing import NamedTuple

from splitbench.engine.memo import Memo
from splitbench.engine.model import IdStream, Placement
from splitbench.engine.sentencepiece_model import Entry, Role, SentencePieceModel
from splitbench.engine.sentencepiece_normalizer import Whitespace
from splitbench.engine.stage import WholePieces
from splitbench.engine.unigram import UNKNOWN_PENALTY, with_prefixes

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

    def __init__(self, entries: Sequence[Entry], whitespace: Whitespace) -> None:
        super().__init__(entries, whitespace)
        scores = {token: score for token, score, role in entries if role is Role.NORMAL}
        self.unknown_score = _float32(min(scores.values(), default=inf) - UNKNOWN_PENALTY)
        for token, _, role in entries:
            if role is Role.USER_DEFINED:
                scores[token] = _float32(0.1 * (len(token.encode()) - 1))
        self._steepest = max(map(abs, [self.unknown_score, *scores.values()]))
        self._longest = max(map(len, scores), default=1)
        self.scores = with_prefixes(scores)
        self._known = Memo(self._study)

    def encode(self, piece: str) -> Sequence[int]:
        return self.encode_words(self._split(piece), 0.0)[0]

    def place(self, piece: str) -> list[Placement]:
        return self._placed(chain.from_iterable(self._paths(self._split(piece), 0.0)[0]))

    def stream(self) -> IdStream:
        return _CarryingStream(self)

    def clear_cache(self) -> None:
        self._known.clear()

    def encode_words(self, words: Iterable[str], total: float) -> tuple[list[int], float]:
        """The ids of words that follow a text whose sum is `total`, and the sum after them."""
        paths, total = self._paths(words, total)
        return self._ids_of([*chain.from_iterable(paths)]), total

    def _split(self, text: str) -> list[str]:
        return self.words.split(text) if self.words else [text]

    def _paths(self, words: Iterable[str], total: float) -> tuple[list[Sequence[str]], float]:
        paths: list[Sequence[str]] = []
        carried, known = array("f", [total]), self._known
        for word in words:
            if len(word) <= _LONGEST_CACHED:
                parts, scores, safe_total = known[word]
                if abs(carried[0]) < safe_total:
                    paths.append(parts)
                    for score in scores:
                        carried[0] += score
                    continue
            path = self._search(word, carried[0])
            paths.append(path.parts)
            carried[0] = path.total
        return paths, carried[0]

    def _study(self, word: str) -> _Word:
        parts, _, margin = self._search(word, 0.0)
        scores = [self.scores[p] if p in self._found else self.unknown_score for p in parts]
        # Two rival paths, here and in a later search, each round at most once a character. A fifth
        # share covers the rounding of the errors themselves.
        safe_size = min(margin / (5 * len(word) * _ROUNDING), _RESET_AT - 1)
        return _Word(tuple(parts), tuple(scores), safe_size - len(word) * self._steepest)

    def _search(self, word: str, total: float) -> _Path:
        """Viterbi, starting from `total`. Only a strictly better sum replaces a path."""
        get, size = self.scores.get, len(word)
        runner_up = array("f", [-inf]) * (size + 1)
        best = array("f", [total]) + runner_up[1:]
        starts = array("i", [-1]) * (size + 1)
        for start, char in enumerate(word):
            if abs(base := best[start]) > _RESET_AT:
                for at in range(start + 1, min(start + self._longest, size) + 1):
                    best[at] -= base
                    runner_up[at] = -inf
                base = 0.0
            end = start + 1
            score = get(char) if char in self._found else self.unknown_score
            while score is not None:
                # A mere prefix of a token scores minus infinity, and so never passes this test.
                if base + score > runner_up[end]:
                    runner_up[end] = base + score  # storing it rounds it
                    if (total := runner_up[end]) > best[end] or starts[end] < 0:
                        runner_up[end], best[end], starts[end] = best[end], total, start
                end += 1
                score = get(word[start:end]) if end <= size else None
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


class _CarryingStream:
    """Holds back the last word, and keeps the sum."""

    def __init__(self, model: SentencePieceUnigram) -> None:
        self._model = model
        self._words = WholePieces([model.words] if model.words else [])
        self._total = 0.0

    def feed(self, text: str, final: bool) -> list[int]:
        ids, total = self._model.encode_words(self._words.feed(text, final), self._total)
        self._total = 0.0 if final else total
        return ids
