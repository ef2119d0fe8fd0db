"""Byte-pair encoding: a piece starts as its characters, which then merge by rank."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from splitbench.engine.byte_alphabet import ALPHABET, BYTE_TOKENS
from splitbench.engine.memo import Memo
from splitbench.engine.models.base import Model, Placement
from splitbench.engine.models.byte_pieces import BytePairs, BytePieces
from splitbench.engine.models.merging import Merger, PairMerger
from splitbench.engine.pre_tokenizers.cutting import MARKER, NOT_TEXT, word_pattern
from splitbench.engine.pre_tokenizers.splitters import Matches
from splitbench.engine.stage import Stage

_PlacedToken = tuple[str, int, int]  # a token, and its start and end in the piece


class Precomputed(NamedTuple):
    """What takes a pass over the whole vocabulary to find, and so is stored in a pack."""

    reached: Container[str]  # the tokens that their own text merges into
    odd: frozenset[str]  # the tokens whose id is not their rank in the merger
    word_pattern: str | None


class BPE(Model):
    """For a table of ranks by token, as tiktoken has: `BPE(ids, Merger(ids), ignore_merges=True)`.

    With `ignore_merges`, a piece that is a token is that token, whatever merging would make of it.
    """

    kind = "BPE"

    def __init__(
        self,
        ids: Mapping[str, int],
        merger: Merger | PairMerger,
        *,
        ignore_merges: bool = False,
        unknown_token: str | None = None,
        fuse_unknown: bool = False,
        byte_fallback: bool = False,
        prefix: str = "",
        suffix: str = "",
        precomputed: Precomputed | None = None,
    ) -> None:
        self.ids = ids
        self.merger = merger
        self.ignore_merges = ignore_merges
        self.unknown_token = unknown_token
        self.unknown_id = None if unknown_token is None else ids.get(unknown_token)
        self.fuse_unknown = fuse_unknown
        self.byte_fallback = byte_fallback
        self.prefix = prefix
        self.suffix = suffix
        self._marked = bool(prefix or suffix)
        self._spells_all = byte_fallback and all(map(ids.__contains__, BYTE_TOKENS))
        self._spelled = Memo(self._spell)
        self._precomputed = precomputed
        self._taken_whole: Container[str] = (
            ids if ignore_merges else precomputed.reached if precomputed else {}
        )
        self._byte_pieces = None
        if isinstance(merger, Merger) and merger.ranks.keys() >= {*ALPHABET}:
            if precomputed:
                self._byte_pieces = BytePieces(merger, ids, precomputed.odd, self.encode)
            elif ignore_merges and merger.ranks is ids:
                self._byte_pieces = BytePieces(merger, ids, frozenset(), self.encode)

    def encode(self, piece: str) -> Sequence[int]:
        ids, merger = self.ids, self.merger
        if piece in self._taken_whole:
            return (ids[piece],)
        found: list[int] = []  # On a word's few items, a loop beats `map` and a comprehension.
        if not isinstance(merger, PairMerger):  # a miss against an ABC is the slower
            parts = merger.merge_text(piece)
            if self._precomputed and self._precomputed.odd.isdisjoint(parts):
                ids = merger.ranks  # a pack's `ids` takes several times as long to ask
            for part in parts:
                if (id_ := ids.get(part)) is not None:
                    found.append(id_)
                elif self._spells_all:
                    found += self._spelled[part]
                else:
                    return self._placed_ids(piece)
            return found
        if self._marked:
            return self._placed_ids(piece)
        try:
            for char in piece:
                found.append(ids[char])
        except KeyError:
            return self._with_strangers(piece, merger)
        return merger.merge(found)

    def _with_strangers(self, piece: str, merger: PairMerger) -> list[int]:
        """Bytes that stand in for a character stay out of merging, and part what is around them."""
        if not (self._spells_all and self.stand_ins_never_merge):
            return self._placed_ids(piece)
        ids, spelled = self.ids, self._spelled
        found: list[int] = []
        run: list[int] = []
        for char in piece:
            if char in ids:
                run.append(ids[char])
            elif run:
                found += merger.merge(run) if len(run) > 1 else run
                found += spelled[char]
                run = []
            else:
                found += spelled[char]
        return found + merger.merge(run) if run else found

    def bytes_encoder(self) -> Callable[[str], Sequence[int]]:
        ids, merger = self.ids, self.merger
        is_plain = not self._marked and all(map(ids.__contains__, ALPHABET))
        if isinstance(merger, PairMerger) and is_plain:
            return BytePairs(merger, ids, self._taken_whole).encode
        return self._byte_pieces.encode if self._byte_pieces else super().bytes_encoder()

    def clear_cache(self) -> None:
        if self._byte_pieces:
            self._byte_pieces.clear_cache()

    def _placed_ids(self, piece: str) -> list[int]:
        return [id_ for id_, _, _ in self.place(piece)]

    def takes_whole(self, piece: str) -> bool:
        """Whether `piece` is looked up, and not merged."""
        return piece in self._taken_whole

    def _spell(self, part: str) -> list[int]:
        return [self.ids[token] for token in ([part] if part in self.ids else self._as_bytes(part))]

    def place(self, piece: str) -> list[Placement]:
        if piece in self._taken_whole:
            return [(self.ids[piece], 0, len(piece))]
        return self.merged(piece)

    def merged(self, piece: str) -> list[Placement]:
        """What merging makes of `piece`, even if it is a token."""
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

    def symbols(self, piece: str) -> list[_PlacedToken]:
        """What merging starts from. A character that is no token becomes bytes or the unknown
        token, or else is dropped."""
        symbols: list[_PlacedToken] = []
        # As in the reference, an unknown token waits for a known one, even behind later bytes.
        waiting: list[_PlacedToken] = []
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
        return self._cutter

    @cached_property
    def _cutter(self) -> Stage | None:
        """Each seam asks for it, and its pattern takes 3 ms to parse."""
        return Matches("Words", self.word_pattern) if self.word_pattern else None

    @cached_property
    def word_pattern(self) -> str | None:
        """What `cutter` matches."""
        if self._precomputed:
            return self._precomputed.word_pattern
        if self._marked or self.ignore_merges or MARKER not in self.ids:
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
