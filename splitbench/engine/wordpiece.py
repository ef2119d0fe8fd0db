"""Models that look words up: WordPiece by longest matches, WordLevel whole."""

from collections.abc import Sequence

from splitbench.engine.model import Model, Placement

_SHORT = 6  # a token of up to this length is always tried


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
        self._continuations = {t[cut:]: id_ for t, id_ in ids.items() if t[:cut] == prefix}
        # By its first two characters, how long a token can be. Longer ones are written last.
        by_length = sorted([t for t in (*ids, *self._continuations) if len(t) > _SHORT], key=len)
        self._longest = {token[:2]: len(token) for token in by_length}

    def encode(self, piece: str) -> Sequence[int]:
        ids = []
        table, rest = self.ids, piece if len(piece) <= self.max_word_length else ""
        while rest:
            if rest in table:
                ids.append(table[rest])
                return ids
            token = rest[: self._longest.get(rest[:2], _SHORT)]
            while token and token not in table:
                token = token[:-1]
            if not token:
                break
            ids.append(table[token])
            table, rest = self._continuations, rest[len(token) :]
        return (self.require_unknown(piece),)

    def place(self, piece: str) -> list[Placement]:
        size = len(piece)
        placed: list[Placement] = []
        table, start = self.ids, 0
        while size <= self.max_word_length:
            rest = piece[start : start + self._longest.get(piece[start : start + 2], _SHORT)]
            while rest and rest not in table:
                rest = rest[:-1]
            if not rest:
                break
            placed.append((table[rest], start, start + len(rest)))
            table, start = self._continuations, start + len(rest)
            if start == size:
                return placed
        return [(self.require_unknown(piece), 0, size)]
