"""Models that look words up: WordPiece by longest matches, WordLevel whole."""

from collections.abc import Iterable, Sequence
from operator import itemgetter

from splitbench.engine.model import Model, Placement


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
        self._firsts = ids, _longest(ids)
        self._others = continuations, _longest(continuations)

    def encode(self, piece: str) -> Sequence[int]:
        ids = []
        table, longest = self._firsts
        rest = piece if len(piece) <= self.max_word_length else ""
        while rest:
            token = rest[: longest.get(rest[:2], 1)]
            while token not in table:
                if not (token := token[:-1]):
                    return (self.require_unknown(piece),)
            ids.append(table[token])
            rest = rest[len(token) :]
            table, longest = self._others
        return ids or (self.require_unknown(piece),)

    def place(self, piece: str) -> list[Placement]:
        placed: list[Placement] = []
        (table, longest), start = self._firsts, 0
        while len(piece) <= self.max_word_length:
            token = piece[start : start + longest.get(piece[start : start + 2], 1)]
            while token and token not in table:
                token = token[:-1]
            if not token:
                break
            placed.append((table[token], start, start + len(token)))
            (table, longest), start = self._others, start + len(token)
            if start == len(piece):
                return placed
        return [(self.require_unknown(piece), 0, len(piece))]


def _longest(tokens: Iterable[str]) -> dict[str, int]:
    """How long a token can be, by its first two characters. Longer ones are written last."""
    by_length = sorted(tokens, key=len)
    return dict(zip(map(itemgetter(slice(2)), by_length), map(len, by_length), strict=True))
