"""What SentencePiece's two models share: typed entries, word cuts and unknown text."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from splitbench.engine.byte_alphabet import BYTE_TOKENS
from splitbench.engine.models.base import Model, Placement
from splitbench.engine.pre_tokenizers.cutting import NOT_TEXT, suffixed_word_pattern, word_pattern
from splitbench.engine.pre_tokenizers.splitters import Matches
from splitbench.engine.sentencepiece.normalizer import Whitespace


class Role(IntEnum):
    """The type of a vocabulary entry, numbered as in the file."""

    NORMAL = 1
    UNKNOWN = 2
    CONTROL = 3
    USER_DEFINED = 4
    UNUSED = 5
    BYTE = 6


class ModelEntry(NamedTuple):
    """What SentencePiece calls a piece. Its id is its place in the list."""

    token: str
    score: float
    role: Role


def tokens_with(entries: Iterable[ModelEntry], *roles: Role) -> list[str]:
    return [token for token, _, role in entries if role in roles]


class SentencePieceModel(Model):
    """Only normal and user-defined entries are ever found in text."""

    file = b""  # the .model that it was read from, for `sentencepiece` to read too

    def __init__(self, entries: Sequence[ModelEntry], whitespace: Whitespace) -> None:
        self._tokens = [entry.token for entry in entries]
        self._found: dict[str, int] = {}
        self._reserved: dict[str, int] = {}
        found_roles = Role.NORMAL, Role.USER_DEFINED
        for id_, (token, _, role) in enumerate(entries):
            (self._found if role in found_roles else self._reserved)[token] = id_
        self.ids = self._reserved | self._found
        roles = [entry.role for entry in entries]
        self.unknown_id = roles.index(Role.UNKNOWN) if Role.UNKNOWN in roles else None
        self.byte_fallback = Role.BYTE in roles
        # Without a token for the marker, a run of unknown text could cross from word to word.
        self.words: Matches | None = None
        if whitespace.marker in self._found:
            pattern = suffixed_word_pattern if whitespace.as_suffix else word_pattern
            self.words = Matches("Words", pattern(NOT_TEXT.join(self._tokens), whitespace.marker))

    def tokens(self) -> dict[int, str]:
        return dict(enumerate(self._tokens))

    def encode(self, piece: str) -> Sequence[int]:
        return self._ids_of(self._parts(piece))

    @abstractmethod
    def _parts(self, piece: str) -> list[str]:
        """The piece, cut into tokens and the characters that are none."""

    def _ids_of(self, parts: list[str]) -> list[int]:
        try:
            return [*map(self._found.__getitem__, parts)]
        except KeyError:
            return [id_ for id_, _, _ in self._placed(parts)]

    def place(self, piece: str) -> list[Placement]:
        return self._placed(self._parts(piece))

    def _placed(self, parts: Iterable[str]) -> list[Placement]:
        """A part that is no token becomes its bytes or else, with its like, one unknown token."""
        placed: list[Placement] = []
        start = 0
        for part in parts:
            end = start + len(part)
            if part in self._found:
                placed.append((self._found[part], start, end))
            elif self.byte_fallback:
                placed += [(self._reserved[BYTE_TOKENS[b]], start, end) for b in part.encode()]
            else:
                if placed and placed[-1][0] == self.unknown_id:
                    start = placed.pop()[1]
                placed.append((self.require_unknown(part), start, end))
            start = end
        return placed


class Renumbered(Model):
    """A model whose pieces get their ids from another vocabulary, as Marian's do.

    Text that is unknown to `cutting` is looked up as it stands: the other side may know it.
    """

    unknown_id: int

    def __init__(self, cutting: Model, ids: Mapping[str, int], unknown_id: int) -> None:
        self.kind, self.byte_fallback = cutting.kind, cutting.byte_fallback
        self.ids, self.unknown_id = ids, unknown_id
        self._cutting = cutting
        self._pieces = cutting.tokens()
        self._pieces.pop(-1 if cutting.unknown_id is None else cutting.unknown_id, None)

    def encode(self, piece: str) -> Sequence[int]:
        return [id_ for id_, _, _ in self.place(piece)]

    def place(self, piece: str) -> list[Placement]:
        return [
            (self.ids.get(self._pieces.get(id_) or piece[start:end], self.unknown_id), start, end)
            for id_, start, end in self._cutting.place(piece)
        ]

    def clear_cache(self) -> None:
        self._cutting.clear_cache()
