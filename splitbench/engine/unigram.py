"""Unigram: of all ways to cover a piece with tokens, the one whose scores add up highest."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, repeat

from splitbench.engine.byte_alphabet import BYTE_TOKENS
from splitbench.engine.model import Model, Placement

NO_TOKEN = float("-inf")  # the score of a string that only begins a token: it never wins
UNKNOWN_PENALTY = 10.0
_NO_STEPS: dict[int, int] = {}


def with_prefixes(scores: dict[str, float]) -> dict[str, float]:
    """Add every proper prefix of a token, so that a search can stop at the first miss."""
    level: list[str] | set[str] = [*scores]
    while level := {prefix for token in level if (prefix := token[:-1]) not in scores}:
        scores.update(dict.fromkeys(level, NO_TOKEN))
    return scores


def _trie(
    tokens: list[str], scores: Sequence[float]
) -> tuple[dict[str, dict[int, int]], list[float]]:
    """Numbered nodes: `steps[char][node]` is the next one, and each has a score. The root is 0.

    A table for each character takes far less memory than one for each node.
    """
    steps: dict[str, dict[int, int]] = {char: {} for char in set("".join(tokens))}
    node_scores = [NO_TOKEN]
    for token, score in zip(tokens, scores, strict=True):
        node = 0
        for char in token:
            if not (following := steps[char].get(node)):
                following = steps[char][node] = len(node_scores)
                node_scores.append(NO_TOKEN)
            node = following
        node_scores[node] = score
    node_scores[0] = NO_TOKEN
    return steps, node_scores


class Unigram(Model):
    kind = "Unigram"

    def __init__(
        self,
        tokens: list[str],
        scores: Sequence[float],
        unknown_id: int | None,
        *,
        byte_fallback: bool = False,
    ) -> None:
        self._tokens = tokens
        self.scores_by_id = scores
        self.ids = dict(zip(tokens, range(len(tokens)), strict=True))
        self._steps, self._node_scores = _trie(tokens, scores)
        self.unknown_id = unknown_id
        self.unknown_score = min(scores, default=0.0) - UNKNOWN_PENALTY
        self.byte_fallback = byte_fallback

    @property
    def size(self) -> int:
        return len(self._tokens)

    def tokens(self) -> dict[int, str]:
        return dict(enumerate(self._tokens))

    @cached_property
    def scores(self) -> dict[str, float]:
        """The score of each token and prefix, by its text."""
        return with_prefixes(dict(zip(self._tokens, self.scores_by_id, strict=True)))

    def _viterbi(self, piece: str) -> list[int]:
        """For each place, where the last token of the best path to it starts.

        Only a strictly better sum replaces a path, so the longer last token wins a tie.
        """
        steps = [*map(self._steps.get, piece, repeat(_NO_STEPS)), _NO_STEPS]
        scores = self._node_scores
        best = [NO_TOKEN] * len(steps)
        starts = [0] * len(steps)
        best[0] = 0.0
        for start in range(len(piece)):
            base, end = best[start], start + 1
            node = steps[start].get(0, 0)
            if scores[node] == NO_TOKEN and base + self.unknown_score > best[end]:
                self.require_unknown(piece[start])
                best[end], starts[end] = base + self.unknown_score, start
            while node:
                if (total := base + scores[node]) > best[end]:
                    best[end] = total
                    starts[end] = start
                node = steps[end].get(node, 0)
                end += 1
        return starts

    def encode(self, piece: str) -> Sequence[int]:
        starts = self._viterbi(piece)
        get, unknown = self.ids.get, self.unknown_id
        ids = []
        end = len(piece)
        while end:
            start = starts[end]
            id_ = get(piece[start:end], unknown)
            if id_ == unknown or id_ is None:
                return [id_ for id_, _, _ in self._read_path(piece, starts)]
            ids.append(id_)
            end = start
        ids.reverse()
        return ids

    def place(self, piece: str) -> list[Placement]:
        return self._read_path(piece, self._viterbi(piece))

    def _read_path(self, piece: str, starts: list[int]) -> list[Placement]:
        """The best path's tokens. Unknown neighbours fuse, then fall back to bytes if they can."""
        cuts = [len(piece)]
        end, after_unknown = len(piece), False
        while end:
            start = starts[end]
            unknown = self.ids.get(piece[start:end], self.unknown_id) == self.unknown_id
            if unknown and after_unknown:
                cuts.pop()
            cuts.append(start)
            end, after_unknown = start, unknown
        placed: list[Placement] = []
        for start, end in pairwise(reversed(cuts)):
            id_ = self.ids.get(piece[start:end])
            placed += self._stand_ins(piece, start, end) if id_ is None else [(id_, start, end)]
        return placed

    def _stand_ins(self, piece: str, start: int, end: int) -> list[Placement]:
        if self.byte_fallback:
            spelling = [
                (BYTE_TOKENS[b], at) for at in range(start, end) for b in piece[at].encode()
            ]
            if all(token in self.ids for token, _ in spelling):
                return [(self.ids[token], at, at + 1) for token, at in spelling]
        return [(self.require_unknown(piece[start:end]), start, end)]
