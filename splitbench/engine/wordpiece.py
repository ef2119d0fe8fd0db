"""Models that look words up: WordPiece by longest matches, WordLevel whole."""

from collections.abc import Sequence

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
        self._continuations = {t[cut:]: id_ for t, id_ in ids.items() if t.startswith(prefix)}
        self._longest = max(map(len, ids), default=0)

    def encode(self, piece: str) -> Sequence[int]:
        if piece in self.ids and len(piece) <= self.max_word_length:
            return (self.ids[piece],)
        return [id_ for id_, _, _ in self.place(piece)]

    def place(self, piece: str) -> list[Placement]:
        size = len(piece)
        placed: list[Placement] = []
        table, start = self.ids, 0
        while size <= self.max_word_length:
            rest = piece[start : start + self._longest]
            while rest and rest not in table:
                rest = rest[:-1]
            if not rest:
                break
            placed.append((table[rest], start, start + len(rest)))
            table, start = self._continuations, start + len(rest)
            if start == size:
                return placed
        return [(self.require_unknown(piece), 0, size)]
