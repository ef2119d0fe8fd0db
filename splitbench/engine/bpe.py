"""Byte-pair encoding: a piece starts as its characters, which then merge by rank."""

import re
from collections.abc import Container, Mapping, Sequence
from functools import cached_property
from itertools import chain

from splitbench.engine.byte_alphabet import BYTE_TOKENS, spell
from splitbench.engine.cutting import MARKER, NOT_TEXT, word_pattern
from splitbench.engine.head_start import HeadStart
from splitbench.engine.memo import Memo
from splitbench.engine.merging import Merger, PairMerger
from splitbench.engine.model import Model, Placement
from splitbench.engine.splitters import Matches
from splitbench.engine.stage import Stage

_Symbol = tuple[str, int, int]  # a token, and its start and end in the piece


class BPE(Model):
    """For a table of ranks by token, as tiktoken has: `BPE(ids, Merger(ids), whole_pieces=True)`.

    With `whole_pieces`, a piece that is a token is that token, whatever merging would make of it.
    """

    kind = "BPE"

    def __init__(
        self,
        ids: Mapping[str, int],
        merger: Merger | PairMerger,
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
        self._spells_all = byte_fallback and all(map(ids.__contains__, BYTE_TOKENS))
        self._spelled = Memo(self._spell)
        # What can be looked up whole. A pack knows the tokens that merging is sure to reach.
        self.shortcuts: Container[str] = ids if whole_pieces else {}
        self.head_start: HeadStart | None = None

    def encode(self, piece: str) -> Sequence[int]:
        ids, merger = self.ids, self.merger
        if piece in self.shortcuts:
            return (ids[piece],)
        if isinstance(merger, Merger):
            parts = merger.merge_text(piece)
            try:
                return [*map(ids.__getitem__, parts)]
            except KeyError:
                if self._spells_all:
                    return [*chain.from_iterable(map(self._spelled.__getitem__, parts))]
        elif not self._marked:
            try:
                return merger.merge([*map(ids.__getitem__, piece)])
            except KeyError:
                if self._spells_all:
                    return merger.merge(
                        [*chain.from_iterable(map(self._spelled.__getitem__, piece))]
                    )
        return [id_ for id_, _, _ in self.place(piece)]

    def encode_bytes(self, text: str) -> Sequence[int]:
        piece, merger = spell(text.encode()), self.merger
        if piece in self.shortcuts:
            return (self.ids[piece],)
        # With few characters of several bytes, a head start costs more than it saves.
        if self.head_start and 2 * len(piece) > 3 * len(text) and isinstance(merger, Merger):
            parts = merger.merge_text(self.head_start.symbols(text))
            try:
                return [*map(self.ids.__getitem__, parts)]
            except KeyError:
                pass  # the vocabulary lacks one of the bytes
        return self.encode(piece)

    def clear_cache(self) -> None:
        if self.head_start:
            self.head_start.clear_cache()

    def _spell(self, part: str) -> list[int]:
        return [self.ids[token] for token in ([part] if part in self.ids else self._as_bytes(part))]

    def place(self, piece: str) -> list[Placement]:
        if piece in self.shortcuts:
            return [(self.ids[piece], 0, len(piece))]
        symbols = self.symbols(piece)
        merged: Sequence[int | None]
        if isinstance(self.merger, Merger):
            tokens = self.merger.merge_in_place([token for token, _, _ in symbols])
            merged = [None if token is None else self.ids[token] for token in tokens]
        else:
            merged = self.merger.merge_in_place([self.ids[token] for token, _, _ in symbols])
        placed: list[Placement] = []
        for id_, (_, start, end) in zip(merged, symbols, strict=True):
            if id_ is None:
                id_, first, last = placed.pop()
                start, end = min(first, start), max(last, end)
            placed.append((id_, start, end))
        return placed

    def rank(self, left: str, right: str) -> int | None:
        """The rank of the merge of two tokens, if there is one."""
        if isinstance(self.merger, Merger):
            return self.merger.rank(left + right)
        return self.merger.rows[self.ids[left]].get(self.ids[right])

    def _marked_chars(self, piece: str) -> list[str]:
        chars = [piece[0], *(self.prefix + char for char in piece[1:])]
        chars[-1] += self.suffix
        return chars

    def symbols(self, piece: str) -> list[_Symbol]:
        """What merging starts from. A character that is no token becomes bytes or the unknown
        token, or else is dropped."""
        symbols: list[_Symbol] = []
        # As in the reference, an unknown token waits for a known one, even behind later bytes.
        waiting: list[_Symbol] = []
        for start, part in enumerate(self._marked_chars(piece)):
            end = start + 1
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
        return Matches("Words", self.word_pattern) if self.word_pattern else None

    @cached_property
    def word_pattern(self) -> str | None:
        """What `cutter` matches. Finding it reads the whole vocabulary, so a pack stores it."""
        if self._marked or self.whole_pieces or MARKER not in self.ids:
            return None
        if not self.stand_ins_never_merge or (self.unknown_token is None and not self._spells_all):
            return None
        is_made = self._is_made if self._spells_all else None
        return word_pattern(NOT_TEXT.join(self.ids), is_made=is_made)

    def _is_made(self, token: str) -> bool:
        """False only if no merge has `token` as its result."""
        if isinstance(self.merger, Merger):
            return token in self.merger.ranks
        return self.ids[token] in self._made

    @cached_property
    def _made(self) -> frozenset[int]:
        return frozenset(() if isinstance(self.merger, Merger) else self.merger.made)
