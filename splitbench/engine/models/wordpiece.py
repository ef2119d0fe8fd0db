"""Models that look words up: WordPiece by longest matches, WordLevel whole."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter

from splitbench.engine.models.base import Model, Placement

_FEW = 10  # so few ASCII characters are tried sooner than it is looked up how many could match
_GIANT = 100  # a longer token is tried whole: to shorten a match of its length takes too long


class WordLevel(Model):
    """A piece is one token, or unknown."""

    kind = "WordLevel"

    def __init__(self, ids: dict[str, int], unknown_token: str) -> None:
        self.ids = ids
        self.unknown_id = ids.get(unknown_token)

    def encode(self, piece: str) -> Sequence[int]:
        return (self.ids[piece] if piece in self.ids else self.require_unknown(piece),)

    def place(self, piece: str) -> list[Placement]:
        return [(self.encode(piece)[0], 0, len(piece))]


class WordPiece(Model):
    """Takes the longest token at each step. If none fits somewhere, the whole word is unknown."""

    kind = "WordPiece"

    def __init__(
        self, ids: dict[str, int], unknown_token: str, prefix: str, max_word_length: int
    ) -> None:
        self.ids = ids
        self.unknown_id = ids.get(unknown_token)
        self.prefix = prefix
        self.max_word_length = max_word_length
        cut = len(prefix)
        continuations = {t[cut:]: id_ for t, id_ in ids.items() if t.startswith(prefix)}
        self._firsts = _indexed(ids)
        self._others = _indexed(continuations)

    def encode(self, piece: str, edges: list[int] | None = None) -> Sequence[int]:
        """If `edges` is given as [0], the end of each token that is found is added to it."""
        table, longest, giants = self._firsts
        if (size := len(piece)) > self.max_word_length:
            return (self.require_unknown(piece),)
        ids, start, few = [], 0, _FEW if piece.isascii() else 2
        while start < size:
            if size - start <= few:
                token = piece[start:]
            else:
                if (length := longest.get(piece[start : start + 2], 1)) > _GIANT:
                    length = next((len(t) for t in giants if piece.startswith(t, start)), _GIANT)
                token = piece[start : start + length]
            while token not in table:
                if not (token := token[:-1]):
                    return (self.require_unknown(piece),)
            ids.append(table[token])
            start += len(token)
            table, longest, giants = self._others
            if edges:
                edges.append(start)
        return ids

    def place(self, piece: str) -> list[Placement]:
        edges = [0]
        ids = self.encode(piece, edges)
        return [*zip(ids, edges, [*edges[1 : len(ids)], len(piece)], strict=False)]


def _indexed(ids: dict[str, int]) -> tuple[dict[str, int], dict[str, int], list[str]]:
    """Adds how long a token can be by its first two characters, and the giants, longest first."""
    by_length = sorted(ids, key=len)  # so that longer ones are written last
    longest = dict(zip(map(itemgetter(slice(2)), by_length), map(len, by_length), strict=True))
    return ids, longest, by_length[bisect_right(by_length, _GIANT, key=len) :][::-1]
