"""Byte-pair encoding: a piece starts as its characters, which then merge by rank."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate

from splitbench.engine.byte_alphabet import BYTE_TOKENS
from splitbench.engine.merging import Merger
from splitbench.engine.model import Model, Placement
from splitbench.engine.regex import escape
from splitbench.engine.splitters import Matches
from splitbench.engine.stage import Stage

NOT_TEXT = "\ud800"  # in no token and no piece, so it can separate them
_MARKER = "▁"

_Symbol = tuple[str, int, int]  # a token, and its start and end in the piece


class BPE(Model):
    """For a table of ranks by token, as tiktoken has: `BPE(ids, Merger(ids), whole_pieces=True)`.

    With `whole_pieces`, a piece that is a token is that token, whatever merging would make of it.
    """

    kind = "BPE"

    def __init__(
        self,
        ids: dict[str, int],
        merger: Merger,
        *,
        whole_pieces: bool = False,
        unknown_token: str | None = None,
        fuse_unknown: bool = False,
        byte_fallback: bool = False,
        prefix: str = "",
        suffix: str = "",
    ) -> None:
        self.ids = ids
        self.merger = merger
        self.whole_pieces = whole_pieces
        self.unknown_token = unknown_token
        self.unknown_id = None if unknown_token is None else ids.get(unknown_token)
        self.fuse_unknown = fuse_unknown
        self.byte_fallback = byte_fallback
        self.prefix = prefix
        self.suffix = suffix
        self._marked = bool(prefix or suffix)
        # What can be looked up whole. A pack knows the tokens that merging is sure to reach.
        self.shortcuts = ids if whole_pieces else {}

    def encode(self, piece: str) -> Sequence[int]:
        ids = self.ids
        if piece in self.shortcuts:
            return (ids[piece],)
        if not self._marked:
            parts = self.merger.merge_text(piece)
            try:
                return [*map(ids.__getitem__, parts)]
            except KeyError:
                if self.stand_ins_never_merge and not self.dropped(piece):
                    return [ids[token] for token, _, _ in self._symbols(parts, map(len, parts))]
        return [id_ for id_, _, _ in self._place_slowly(piece)]

    def place(self, piece: str) -> list[Placement]:
        if piece in self.shortcuts:
            return [(self.ids[piece], 0, len(piece))]
        if not self._marked and all(map(self.ids.__contains__, set(piece))):
            parts = self.merger.merge_text(piece)
            ends = accumulate(map(len, parts))
            return [(self.ids[p], end - len(p), end) for p, end in zip(parts, ends, strict=True)]
        return self._place_slowly(piece)

    def _place_slowly(self, piece: str) -> list[Placement]:
        symbols = self.symbols(piece)
        merged = self.merger.merge_in_place([token for token, _, _ in symbols])
        placed: list[Placement] = []
        for token, (_, start, end) in zip(merged, symbols, strict=True):
            if token:
                placed.append((self.ids[token], start, end))
            else:
                id_, first, last = placed[-1]
                placed[-1] = id_, min(first, start), max(last, end)
        return placed

    def symbols(self, piece: str) -> list[_Symbol]:
        """The tokens that merging starts from."""
        return self._symbols(self._marked_chars(piece), [1] * len(piece))

    def _marked_chars(self, piece: str) -> list[str]:
        chars = [piece[0], *(self.prefix + char for char in piece[1:])]
        chars[-1] += self.suffix
        return chars

    def _symbols(self, parts: list[str], lengths: Iterable[int]) -> list[_Symbol]:
        """Put bytes or the unknown token in place of each part that is no token, or drop it."""
        symbols: list[_Symbol] = []
        # As in the reference, an unknown token waits for a known one, even behind later bytes.
        waiting: list[_Symbol] = []
        start = 0
        for part, end in zip(parts, accumulate(lengths), strict=True):
            if part in self.ids:
                symbols += [*waiting, (part, start, end)]
                waiting = []
            elif spelling := self._as_bytes(part):
                symbols += [(token, start, end) for token in spelling]
            elif self.unknown_token is not None:
                self.require_unknown(part)
                if waiting and self.fuse_unknown:
                    start = waiting.pop()[1]
                symbols += waiting
                waiting = [(self.unknown_token, start, end)]
            start = end
        return symbols + waiting

    def _as_bytes(self, part: str) -> list[str]:
        spelling = [BYTE_TOKENS[byte] for byte in part.encode()] if self.byte_fallback else []
        return spelling if all(map(self.ids.__contains__, spelling)) else []

    def dropped(self, piece: str) -> list[int]:
        if self.unknown_token is not None:
            return []
        chars = self._marked_chars(piece) if self._marked else piece
        missing = {char for char in set(chars) if char not in self.ids and not self._as_bytes(char)}
        return [at for at, char in enumerate(chars) if char in missing] if missing else []

    @cached_property
    def stand_ins_never_merge(self) -> bool:
        """Whether no longer token holds a byte token or the unknown token."""
        stand_ins = {*(BYTE_TOKENS if self.byte_fallback else ()), self.unknown_token or ""}
        joined = NOT_TEXT.join(self.ids)
        found = len(re.findall("<0x[0-9A-F]{2}>", joined)) if self.byte_fallback else 0
        found += joined.count(self.unknown_token) if self.unknown_token else 0
        return found == sum(token in self.ids for token in stand_ins if token)

    def cutter(self) -> Stage | None:
        """Cut before each run of `▁`, unless some token has the character before it there too."""
        if self._marked or self.whole_pieces or _MARKER not in self.ids:
            return None
        if not self.stand_ins_never_merge or (self.unknown_token is None and not self._spells_all):
            return None
        before_marker = f"{_MARKER}(?<=([^{_MARKER}{NOT_TEXT}]){_MARKER})"
        glue = "".join(sorted(set(re.findall(before_marker, NOT_TEXT.join(self.ids)))))
        word = f"[^{_MARKER}]"
        glued = f"(?:(?<=[{escape(glue)}]){_MARKER}+{word}*)*" if glue else ""
        return Matches("Words", f"(?:{_MARKER}+{word}*|{word}+){glued}")

    @property
    def _spells_all(self) -> bool:
        return self.byte_fallback and all(map(self.ids.__contains__, BYTE_TOKENS))
