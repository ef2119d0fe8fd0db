"""Unigram: of all ways to cover a piece with tokens, the one whose scores add up highest."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count, repeat
from operator import itemgetter, setitem

from splitbench.engine.byte_alphabet import BYTE_TOKENS
from splitbench.engine.model import Model, Placement

NO_TOKEN = float("-inf")  # the score of a string that only begins a token: it never wins
UNKNOWN_PENALTY = 10.0
_ROOT = -1
_NO_STEPS: dict[int, int] = {}


def with_prefixes(scores: dict[str, float]) -> dict[str, float]:
    """Add every proper prefix of a token, so that a search can stop at the first miss."""
    level: list[str] | set[str] = [*scores]
    while level := {prefix for token in level if (prefix := token[:-1]) not in scores}:
        scores.update(dict.fromkeys(level, NO_TOKEN))
    return scores


def _trie(ids: dict[str, int], spare: Iterator[int]) -> dict[str, dict[int, int]]:
    """`steps[char][node]` is the next node. A token's node is its id, any other's one of `spare`.

    A table for each character takes far less memory than one for each node. It is built from the
    longest tokens down, since one length's table is small enough to stay in the processor's cache.
    """
    levels: dict[int, dict[str, int]] = defaultdict(dict)
    for token, id_ in ids.items():
        levels[len(token)][token] = id_
    levels[0] = {"": _ROOT}
    steps: dict[str, dict[int, int]] = defaultdict(dict)
    for size in range(max(levels), 0, -1):
        level = levels.pop(size)
        parents = map(levels[size - 1].setdefault, map(itemgetter(slice(-1)), level), spare)
        tables = map(steps.__getitem__, map(itemgetter(-1), level))
        deque(map(setitem, tables, parents, level.values()), maxlen=0)
    return dict(steps)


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
        self.unknown_id = unknown_id
        self.unknown_score = min(scores, default=0.0) - UNKNOWN_PENALTY
        self.byte_fallback = byte_fallback
        self._stranger = len(tokens)  # the node of a character that begins no token
        self._steps = _trie(self.ids, count(self._stranger + 1))
        self._first = {char: table[_ROOT] for char, table in self._steps.items() if _ROOT in table}
        # Of the nodes that are no token, only a single character's is ever scored: as unknown.
        spare = max([self._stranger, *self._first.values()]) + 1 - len(tokens)
        self._scores = [*scores, *repeat(self.unknown_score, spare)]
        # How many characters each node's token keeps: none if it is unknown.
        self._kept = [*map(len, tokens), *repeat(0, spare)]
        if unknown_id is not None:
            self._kept[unknown_id] = 0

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
        """For each place, the node of the last token on the best path to it.

        Only a strictly better sum replaces a path, so the longer last token wins a tie.
        """
        steps = [*map(self._steps.get, piece, repeat(_NO_STEPS)), _NO_STEPS]
        scores, stranger = self._scores, self._stranger
        best = [NO_TOKEN] * len(steps)
        last = [stranger] * len(steps)
        best[0], after = 0.0, 0
        node: int | None
        nodes = map(self._first.get, piece, repeat(stranger))
        for node, base in zip(nodes, best):  # noqa: B905 (a keyword is dear on a short word)
            end = after = after + 1
            if (total := base + scores[node]) > best[end]:
                best[end] = total
                last[end] = node
            while (node := steps[end].get(node)) is not None:
                end += 1
                if node < stranger and (total := base + scores[node]) > best[end]:
                    best[end] = total
                    last[end] = node
        if self.unknown_id is None:  # the reference fails even where the best path avoids these
            for char in compress(piece, map(self._stranger.__le__, last[1:])):
                self.require_unknown(char)
        return last

    def encode(self, piece: str) -> Sequence[int]:
        last, kept = self._viterbi(piece), self._kept
        ids = []
        end = len(piece)
        while end:
            id_ = last[end]
            if size := kept[id_]:
                ids.append(id_)
                end -= size
            else:
                start = self._unknown_from(last, end)
                ids += [id_ for id_, _, _ in reversed(self._stand_ins(piece, start, end))]
                end = start
        ids.reverse()
        return ids

    def place(self, piece: str) -> list[Placement]:
        last = self._viterbi(piece)
        placed: list[Placement] = []
        end = len(piece)
        while end:
            if size := self._kept[last[end]]:
                placed.append((last[end], end - size, end))
            else:
                placed += reversed(self._stand_ins(piece, self._unknown_from(last, end), end))
            end = placed[-1][1]
        return placed[::-1]

    def count_unknown(self, piece: str, ids: Sequence[int], skip: int) -> int:
        if self.byte_fallback or self._kept[ids[0]] < skip:
            return super().count_unknown(piece, ids, skip)
        return len(piece) - sum(map(self._kept.__getitem__, ids))

    def _unknown_from(self, last: list[int], end: int) -> int:
        """Where the run of unknown tokens starts that ends at `end`. Such neighbours fuse."""
        kept, unknown = self._kept, self.unknown_id
        while end and not kept[node := last[end]]:
            end -= len(self._tokens[node]) if node == unknown else 1
        return end

    def _stand_ins(self, piece: str, start: int, end: int) -> list[Placement]:
        """What a fused run becomes: a token if it spells one, else bytes or the unknown token."""
        if (id_ := self.ids.get(piece[start:end])) is not None:
            return [(id_, start, end)]
        if self.byte_fallback:
            spelling = [
                (BYTE_TOKENS[b], at) for at in range(start, end) for b in piece[at].encode()
            ]
            if all(token in self.ids for token, _ in spelling):
                return [(self.ids[token], at, at + 1) for token, at in spelling]
        return [(self.require_unknown(piece[start:end]), start, end)]
