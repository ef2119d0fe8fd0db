"""Unigram: of all ways to cover a piece with tokens, the one whose scores add up highest."""

from collections.abc import Sequence
from itertools import compress, repeat

from splitbench.engine.byte_alphabet import BYTE_TOKENS
from splitbench.engine.memo import Memo
from splitbench.engine.models.base import Model, Placement
from splitbench.engine.models.trie import ROOT, ScoredTrie
from splitbench.engine.pre_tokenizers.cutting import NOT_TEXT

UNKNOWN_PENALTY = 10.0
_NO_PATH = float("-inf")


class Unigram(Model):
    kind = "Unigram"

    def __init__(
        self,
        tokens: list[str],
        scores: Sequence[float],
        unknown_id: int | None,
        *,
        byte_fallback: bool = False,
        found: dict[str, int] | None = None,
        unknown_score: float | None = None,
    ) -> None:
        """`found` are the tokens that may cover text, if not all."""
        self._tokens = tokens
        self.scores_by_id = scores
        self.ids = dict(zip(tokens, range(len(tokens)), strict=True))
        self.unknown_id = unknown_id
        lowest = min(scores, default=0.0)
        self.unknown_score = lowest - UNKNOWN_PENALTY if unknown_score is None else unknown_score
        self.byte_fallback = byte_fallback
        self.trie = ScoredTrie(self.ids if found is None else found, scores, self.unknown_score)
        self._strangers_fuse = found is None and not byte_fallback and unknown_id is not None
        self._before_strangers = Memo(self._best_ids)
        # How many characters each node's token has, or 0 if it is unknown.
        self._lengths = [*map(len, tokens), *repeat(0, len(self.trie.scores) - len(tokens))]
        if unknown_id is not None:
            self._lengths[unknown_id] = 0

    @property
    def size(self) -> int:
        return len(self._tokens)

    def tokens(self) -> dict[int, str]:
        return dict(enumerate(self._tokens))

    def clear_cache(self) -> None:
        self._before_strangers.clear()
        self.trie.build()  # timings start here

    def _viterbi(self, piece: str) -> list[int]:
        """For each place, the node of the last token on the best path to it.

        Only a strictly better sum replaces a path, so the longer last token wins a tie.
        """
        steps = self.trie.over(piece)
        scores, stranger = self.trie.scores, self.trie.stranger
        best = [_NO_PATH] * len(steps)
        last = [stranger] * len(steps)
        best[0], after = 0.0, 0
        node: int | None
        for table in steps[:-1]:
            node, base = table.get(ROOT, stranger), best[after]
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
            for char in compress(piece, map(stranger.__le__, last[1:])):
                self.require_unknown(char)
        return last

    def encode(self, piece: str) -> Sequence[int]:
        characters, rest = self.trie.characters, piece[1:]
        if self._strangers_fuse and characters.isdisjoint(rest) and characters and rest:
            # A run of unknown characters is one token, whichever and however many they are.
            return self._before_strangers[piece[0] + NOT_TEXT]
        return self._best_ids(piece)

    def _best_ids(self, piece: str) -> Sequence[int]:
        last, lengths = self._viterbi(piece), self._lengths
        ids = []
        end = len(piece)
        while end:
            id_ = last[end]
            if size := lengths[id_]:
                ids.append(id_)
                end -= size
            else:
                start = self._unknown_from(last, end)
                for id_, _, _ in self._stand_ins(piece, start, end)[::-1]:
                    ids.append(id_)
                end = start
        ids.reverse()
        return ids

    def place(self, piece: str) -> list[Placement]:
        last = self._viterbi(piece)
        placed: list[Placement] = []
        end = len(piece)
        while end:
            if size := self._lengths[last[end]]:
                placed.append((last[end], end - size, end))
            else:
                placed += reversed(self._stand_ins(piece, self._unknown_from(last, end), end))
            end = placed[-1][1]
        return placed[::-1]

    def count_unknown(self, piece: str, ids: Sequence[int], skip: int) -> int:
        if self.byte_fallback or self._lengths[ids[0]] < skip:
            return super().count_unknown(piece, ids, skip)
        return len(piece) - sum(map(self._lengths.__getitem__, ids))

    def _unknown_from(self, last: list[int], end: int) -> int:
        """Where the run of unknown tokens starts that ends at `end`. Such neighbours fuse."""
        lengths, unknown = self._lengths, self.unknown_id
        while end and not lengths[node := last[end]]:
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
