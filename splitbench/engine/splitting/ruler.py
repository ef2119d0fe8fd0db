"""How much of each model's input a chunk would take."""

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import add
from typing import NamedTuple

from splitbench.engine.added_tokens import longest_of
from splitbench.errors import SplitbenchError
from splitbench.tokenizer import SEAM, Prepared

# `re` goes back to a literal character, such as this space, far quicker than to a class.
_LAST_SEAM = re.compile(f".* ..(?<=({SEAM}))", re.DOTALL)

_any_of = lru_cache(32)(longest_of)


class Reading(NamedTuple):
    """The `counts` of some text that stops at `end`, and the largest `share` of a room in them."""

    end: int
    counts: list[int]
    share: float


class _Scale(NamedTuple):
    """With no text, an input has `fixed` tokens, of which those `around` it are special."""

    tokenizer: Prepared
    around: int
    fixed: int
    room: int
    special: re.Pattern[str] | None


class Ruler:
    """Each tokenizer's count of the prefix and a text, against its own limit.

    Without `match_special` a special token's spelling is ordinary text. As most programs match it
    all the same, a text must then fit in both ways.
    """

    def __init__(
        self, limits: Sequence[tuple[Prepared, int]], prefix: str, match_special: bool
    ) -> None:
        self.prefix, self._match_special = prefix, match_special
        self._scales = [self._scale(*limit) for limit in limits]
        self._tokenizers = [scale.tokenizer for scale in self._scales]
        self._around = [scale.around for scale in self._scales]
        self._quick_characters = min(one.quick_characters for one in self._tokenizers)
        self.tightest = min(self._scales, key=lambda scale: scale.room)

    def _scale(self, tokenizer: Prepared, max_length: int) -> _Scale:
        around = tokenizer.tokens_around
        # Its last space may become a part of the text's first token.
        prefix = tokenizer.count(self.prefix.removesuffix(" "), match_special=self._match_special)
        if around + prefix >= max_length:
            takers = [f"its special tokens take {around}"] if around else []
            takers += [f"the prefix takes {prefix}"] if prefix else []
            raise SplitbenchError(
                f"{tokenizer.name}: a maximum length of {max_length:,} leaves no room for text, as "
                f"{' and '.join(takers)}."
            )
        spellings = () if self._match_special else frozenset(tokenizer.special_spellings)
        special = _any_of(spellings) if spellings else None
        return _Scale(tokenizer, around, around + prefix, max_length - around - prefix, special)

    def read(self, text: str, start: int, end: int, near: Reading | None = None) -> Reading:
        """Of `text[start:end]`. Given a reading from the same start, it counts what differs."""
        whole, match_special = self.prefix + text[start:end], self._match_special
        seam = (
            near and len(whole) > self._quick_characters and self._seam(text, start, end, near.end)
        )
        counts, share = [], 0.0
        for at, (tokenizer, around, fixed, room, special) in enumerate(self._scales):
            if near and seam:
                count = near.counts[at]
                count += tokenizer.count(text[seam:end], match_special=match_special)
                count -= tokenizer.count(text[seam : near.end], match_special=match_special)
            else:
                count = tokenizer.count(whole, match_special=match_special)
            counts.append(count)
            if special and special.search(whole):
                count = max(count, tokenizer.count(whole))
            share = max(share, (count + around - fixed) / room)
        return Reading(end, counts, share)

    def counts(self, text: str) -> list[int]:
        return [one.count(text, match_special=self._match_special) for one in self._tokenizers]

    def tokens(self, reading: Reading) -> int:
        """The length of the whole input, under the tokenizer that makes it longest."""
        return int(max(map(add, reading.counts, self._around)))

    def _seam(self, text: str, start: int, end: int, other: int) -> int | None:
        """One before both ends, from which it is quicker to count than from the start."""
        found = _LAST_SEAM.match(text, (start + other) // 2 + 2, min(end, other))
        holds = found and all(one.is_seam(found[1]) for one in self._tokenizers)
        return found.start(1) if found and holds else None

    def no_fit(self, char: str) -> SplitbenchError:
        counts = self.counts(self.prefix + char)
        scale, count = max(
            zip(self._scales, counts, strict=True),
            key=lambda pair: pair[1] + pair[0].around - pair[0].fixed - pair[0].room,
        )
        return SplitbenchError(
            f"{scale.tokenizer.name}: the character {char!r} (U+{ord(char):04X}) can't fit. An "
            f"input with only that has {count + scale.around} tokens, and the maximum length is "
            f"{scale.fixed + scale.room}."
        )
