"""A head start for byte-level BPE: begin from merged characters, where that changes nothing.

In Hindi or Thai most merges only put a character together from its bytes. They can be made once
and for all, unless a token that crosses one of the character's edges ranks as early as they do.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise, repeat
from operator import add

from splitbench.engine.byte_alphabet import ALPHABET, spell, unspell
from splitbench.engine.memo import Memo
from splitbench.engine.merging import NO_RANK

# In the byte alphabet, a character or what a token has of one.
_FOLLOWERS = re.escape(ALPHABET[0x80:0xC0])
_CHARACTER = re.compile(f"[^{_FOLLOWERS}][{_FOLLOWERS}]*|[{_FOLLOWERS}]+")

_Neighbours = dict[str, list[tuple[str, int]]]


@dataclass(slots=True)
class _Character:
    """`heads` and `tails` are what a token can have of it. It must start from its bytes after one
    of `bad_tails` or before one of `bad_heads`."""

    spelled: str
    tokens: list[str]
    heads: list[str]
    tails: list[str]
    bad_heads: set[str]
    bad_tails: set[str]


_EDGE = _Character("", [], [], [], set(), set())


class HeadStart:
    """`early` is what `early_tokens(ranks)` gives. Finding them is slow, so a pack stores them."""

    def __init__(self, ranks: Mapping[str, int], early: list[str]) -> None:
        self._ranks = ranks
        self._early = early
        self._characters = Memo(self._study)

    def symbols(self, text: str) -> list[str]:
        """What merging may start from in place of the text's bytes."""
        symbols: list[str] = []
        before, this = _EDGE, self._characters[text[0]]
        for after in [*map(self._characters.__getitem__, text[1:]), _EDGE]:
            if (this.bad_tails and not this.bad_tails.isdisjoint(before.tails)) or (
                this.bad_heads and not this.bad_heads.isdisjoint(after.heads)
            ):
                symbols += this.spelled
            else:
                symbols += this.tokens
            before, this = this, after
        return symbols

    def clear_cache(self) -> None:
        self._characters.clear()

    @cached_property
    def _neighbours(self) -> tuple[_Neighbours, _Neighbours]:
        """What early tokens have after each tail, and before each head, with their ranks."""
        heads_after: _Neighbours = {}
        tails_before: _Neighbours = {}
        for token in self._early:
            for tail, head in pairwise(_CHARACTER.findall(token)):
                heads_after.setdefault(tail, []).append((head, self._ranks[token]))
                tails_before.setdefault(head, []).append((tail, self._ranks[token]))
        return heads_after, tails_before

    def _study(self, char: str) -> _Character:
        spelled = spell(char.encode())
        tokens, latest = _merge_alone(spelled, self._ranks)
        heads = [*accumulate(spelled)]
        tails = [spelled[start:] for start in range(len(spelled))]
        heads_after, tails_before = self._neighbours
        following = chain.from_iterable(filter(None, map(heads_after.get, tails)))
        preceding = chain.from_iterable(filter(None, map(tails_before.get, heads)))
        bad_heads = {head for head, rank in following if rank <= latest}
        bad_tails = {tail for tail, rank in preceding if rank <= latest}
        return _Character(spelled, tokens, heads, tails, bad_heads, bad_tails)


def early_tokens(ranks: Mapping[str, int]) -> Iterator[str]:
    """The tokens across characters that may be made while one of those is still in parts."""
    latest = Memo[str, int](
        lambda part: _merge_alone(part, ranks)[1] if _is_whole(part) else NO_RANK
    )
    for token, rank in ranks.items():
        parts = _CHARACTER.findall(token)
        if len(parts) > 1 and rank <= max(map(latest.__getitem__, parts)):
            yield token


def _is_whole(part: str) -> bool:
    return unspell(part).decode(errors="ignore").encode() == unspell(part)


def _merge_alone(spelled: str, ranks: Mapping[str, int]) -> tuple[list[str], int]:
    """One character's tokens, and the highest rank among the merges that made them."""
    tokens, latest = [*spelled], -NO_RANK
    while pairs := [*map(ranks.get, map(add, tokens, tokens[1:]), repeat(NO_RANK))]:
        if (rank := min(pairs)) == NO_RANK:
            break
        at, latest = pairs.index(rank), max(latest, rank)
        tokens[at : at + 2] = [tokens[at] + tokens[at + 1]]
    return tokens, latest
