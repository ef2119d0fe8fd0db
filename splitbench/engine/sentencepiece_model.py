"""What SentencePiece's two models share: typed entries, word cuts and unknown text."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from splitbench.engine.byte_alphabet import BYTE_TOKENS
from splitbench.engine.cutting import NOT_TEXT
from splitbench.engine.model import Model, Placement
from splitbench.engine.regex import escape
from splitbench.engine.sentencepiece_normalizer import Whitespace
from splitbench.engine.splitters import Matches


class Role(IntEnum):
    """The type of a vocabulary entry, numbered as in the file."""

    NORMAL = 1
    UNKNOWN = 2
    CONTROL = 3
    USER_DEFINED = 4
    UNUSED = 5
    BYTE = 6


class Entry(NamedTuple):
    """What SentencePiece calls a piece. Its id is its place in the list."""

    token: str
    score: float
    role: Role


def tokens_with(entries: Iterable[Entry], *roles: Role) -> list[str]:
    return [token for token, _, role in entries if role in roles]


class SentencePieceModel(Model):
    """Only normal and user-defined entries are ever found in text."""

    def __init__(self, entries: Sequence[Entry], whitespace: Whitespace) -> None:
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
        can_cut = whitespace.marker in self._found
        self.words = _word_splitter(self._tokens, whitespace) if can_cut else None

    def tokens(self) -> dict[int, str]:
        return dict(enumerate(self._tokens))

    def _ids_of(self, parts: list[str]) -> list[int]:
        try:
            return [*map(self._found.__getitem__, parts)]
        except KeyError:
            return [id_ for id_, _, _ in self._placed(parts)]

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


def _word_splitter(tokens: Iterable[str], whitespace: Whitespace) -> Matches:
    """Cuts beside each run of markers, unless some token spans such a place."""
    marker, joined = whitespace.marker, NOT_TEXT.join(tokens)
    letter, other = f"([^{marker}{NOT_TEXT}])", f"[^{marker}]"
    if whitespace.as_suffix:
        glue = re.findall(f"{marker}{letter}", joined)
        word, look = f"(?:{other}+{marker}*|{marker}+)", "?="
    else:
        glue = re.findall(f"{marker}(?<={letter}{marker})", joined)
        word, look = f"(?:{marker}+{other}*|{other}+)", "?<="
    glued = f"(?:({look}[{escape(''.join(sorted(set(glue))))}]){word})*" if glue else ""
    return Matches("Words", word + glued)
