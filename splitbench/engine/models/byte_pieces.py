"""The quick ways from text to ids for byte-level BPE: one for each kind of merger."""

from codecs import charmap_decode
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from operator import add

from splitbench.engine.byte_alphabet import ALPHABET, spell
from splitbench.engine.memo import Memo
from splitbench.engine.models.merging import LONG, NO_RANK, Merger, PairMerger

_SPELLED = [*ALPHABET]
_LEADS = frozenset(ALPHABET[0xC0:])
_AFTER_NOTHING = [NO_RANK] * 256
_EARLY = 8192  # by this rank, nearly every byte has some other merge
_MOST_APART = 256  # or Chinese would fill the memory with pairs

# A character's ids, its first and last token, and which tokens are known to stay apart from that.
_Character = tuple[list[int], str, str, set[str]]


class BytePairs:
    """For a list of merges. Every byte must be a token, and `whole` has the pieces to look up."""

    def __init__(self, merger: PairMerger, ids: Mapping[str, int], whole: Container[str]) -> None:
        self._merger, self._ids, self._whole = merger, ids, whole
        self._bytes = [*map(ids.__getitem__, ALPHABET)]
        rows = map(merger.rows.__getitem__, self._bytes)
        # The rank of each pair of bytes. It saves a twelfth of a first pass.
        self._rows = [[*map(row.get, self._bytes, repeat(NO_RANK))] for row in rows]

    def encode(self, text: str) -> Sequence[int]:
        data = text.encode()
        if self._whole and (piece := spell(data)) in self._whole:
            return (self._ids[piece],)
        if len(data) > LONG:  # Its ranks would only take memory.
            return self._merger.merge([*map(self._bytes.__getitem__, data)])
        ids, rows, row, parts, ranks = self._bytes, self._rows, _AFTER_NOTHING, [], []
        for byte in data:
            parts.append(ids[byte])
            ranks.append(row[byte])
            row = rows[byte]
        return self._merger.merge(parts, ranks)


class BytePieces:
    """For merging by token, as a pack does. Outside ASCII most merges only put characters together,
    and two short cuts spare many of those.

    Every byte must be a token, and a piece that `merger` ranks must be that token. Ranks are
    ids, but for the tokens in `odd`. `encode_spelled` is the plain way to the same ids.
    """

    def __init__(
        self,
        merger: Merger,
        ids: Mapping[str, int],
        odd: frozenset[str],
        encode_spelled: Callable[[str], Sequence[int]],
    ) -> None:
        self._merger = merger
        self._ids = ids
        self._odd = odd
        self._encode_spelled = encode_spelled
        self._rows = Memo(self._ranks_after)
        self._characters = Memo(self._study)
        self._apart: dict[str, set[str]] = {}

    def encode(self, text: str) -> Sequence[int]:
        data, table, odd = text.encode(), self._merger.ranks, self._odd
        piece = charmap_decode(data, "strict", ALPHABET)[0]
        if piece in odd or len(data) > LONG:
            return self._encode_spelled(piece)
        if (id_ := table.get(piece)) is not None:
            return (id_,)
        if len(data) == len(text):
            rows, row, ranks = self._ascii_rows, _AFTER_NOTHING, []
            for byte in data:
                ranks.append(row[byte])
                row = rows[byte]
            parts = [*piece]
        elif len(data) > len(text) + 2 and (ids := self._unjoined(text)):
            return ids
        else:
            parts, ranks = self._with_sure_pairs(data)
        ids = []
        for part in self._merger.merge_ranked(parts, ranks):
            ids.append(self._ids[part] if part in odd else table[part])
        return ids

    @cached_property
    def _ascii_rows(self) -> list[list[int]]:
        """The rank of each pair of ASCII characters. It saves English a twentieth of its time."""
        get, spelled = self._merger.ranks.get, ALPHABET[:128]
        return [[get(left + right, NO_RANK) for right in spelled] for left in spelled]

    def _with_sure_pairs(self, data: bytes) -> tuple[list[str], list[int]]:
        """What merging starts from, and the rank of each part with the one before it."""
        table, rows = self._merger.ranks, self._rows
        row: Sequence[int | None] = _AFTER_NOTHING
        parts: list[str] = []
        ranks: list[int] = []
        for byte in data:
            part = _SPELLED[byte]
            if (rank := row[byte]) is None:
                part = parts[-1] = parts[-1] + part
                if len(parts) > 1:
                    ranks[-1] = table.get(parts[-2] + part, NO_RANK)
            else:
                parts.append(part)
                ranks.append(rank)
            row = rows[part]
        return parts, ranks

    def _ranks_after(self, left: str) -> list[int | None]:
        """The rank of `left` with each byte, or None if the two may be merged at once."""
        get, sure = self._merger.ranks.get, self._sure_pairs if left in _LEADS else ()
        return [None if left + byte in sure else get(left + byte, NO_RANK) for byte in _SPELLED]

    @cached_property
    def _sure_pairs(self) -> set[str]:
        """Pairs of bytes that merge whatever is around them: no token of a lower rank ends with
        the first, starts with the second or has both. Most Indic letters begin with one."""
        ranks = self._merger.ranks
        early = [token for token, rank in ranks.items() if rank < _EARLY and len(token) > 1]
        sure, starts, ends, inside = set(), set(), set(), set[str]()
        for token in sorted(early, key=ranks.__getitem__):
            if token[0] not in ends and token[1] not in starts and token not in inside:
                sure.add(token)
            starts.add(token[0])
            ends.add(token[-1])
            inside.update(map(add, token, token[1:]))
        return sure

    def _unjoined(self, text: str) -> list[int] | None:
        """The ids of each character in turn, if nothing can merge across two, as in a script that
        the vocabulary lacks. A leading space counts as part of the first."""
        characters, head = self._characters, 2 if text[0] == " " else 1
        ids, _, last, apart = characters[text[:head]]
        ids = ids.copy()
        for char in text[head:]:
            more, first, next_last, next_apart = characters[char]
            if first not in apart:
                if self._may_join(last, first):
                    return None
                if len(apart) < _MOST_APART:
                    apart.add(first)
            ids += more
            last, apart = next_last, next_apart
        return ids

    def _may_join(self, left: str, right: str) -> bool:
        """The first merge across two tokens would join an end of one to a start of the other."""
        table = self._merger.ranks
        while left:
            joined = left + right
            while len(joined) > len(left):
                if joined in table:
                    return True
                joined = joined[:-1]
            left = left[1:]
        return False

    def _study(self, char: str) -> _Character:
        tokens = self._merger.merge_text(spell(char.encode()))
        table, ids = self._merger.ranks, []
        for token in tokens:
            ids.append(self._ids[token] if token in self._odd else table[token])
        return ids, tokens[0], tokens[-1], self._apart.setdefault(tokens[-1], set())

    def clear_cache(self) -> None:
        self._characters.clear()
        self._apart.clear()
