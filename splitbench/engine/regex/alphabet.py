"""The reduced alphabets that patterns are compiled for.

`re` looks a BMP character up in a bitmap, but tries a class's astral ranges one by one, which
makes it many times slower on any text. So classes are compiled without them, and each astral
character of a text is swapped for a stand-in that the pattern treats alike. The stand-ins are
surrogates, which are swapped out too, so that they can't be mistaken for real text.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, pairwise

from splitbench.engine.unicode.charset import CODE_POINTS, EVERYTHING, CharSet

_SURROGATES = 0xD800
_AFTER_SURROGATES = 0xE000
_ASTRAL = 0x10000
_SWAPPED = r"[\ud800-\udfff\U00010000-\U0010ffff]"
# Written without +, so that `re` scans for the first character in its quick loop.
_SWAPPED_RUN = re.compile(f"({_SWAPPED}{_SWAPPED}*)")
_KEPT = CharSet((0, _SURROGATES, _AFTER_SURROGATES, _ASTRAL))
_MAX_REMEMBERED = 16_384


class AsciiAlphabet:
    """For ASCII text: its classes compile many times quicker than the full ones."""

    end_mark = "\x80"
    members = CharSet((0, 0x81))

    def project(self, chars: CharSet) -> CharSet:
        """The class as it is compiled."""
        return chars.between(0, 0x80)


class FullAlphabet:
    """For any complete text, if the classes are so plain that nothing needs a stand-in."""

    end_mark = ""
    members = EVERYTHING

    @staticmethod
    def suits(chars: CharSet) -> bool:
        """Whether the class or its opposite has no astral member and compiles quickly."""
        return any(part.size() <= 256 and part & _KEPT == part for part in (chars, ~chars))

    def project(self, chars: CharSet) -> CharSet:
        """The class as it is compiled."""
        return chars


class WideAlphabet(dict[int, int]):
    """For all other text. As a dict, it takes a swapped character to its stand-in."""

    end_mark = chr(_SURROGATES)

    def __init__(self, classes: Iterable[CharSet]) -> None:
        self._bits = {chars: 1 << index for index, chars in enumerate(set(classes))}
        changes: dict[int, int] = defaultdict(int, {_SURROGATES: 0})
        for chars, bit in self._bits.items():
            for start, stop in ((_SURROGATES, _AFTER_SURROGATES), (_ASTRAL, CODE_POINTS)):
                for edge in chars.between(start, stop).edges:
                    changes[edge] ^= bit
        self._starts = sorted(changes)
        # A kind has one bit for each class that its characters are in.
        kinds = list(accumulate(map(changes.__getitem__, self._starts), int.__xor__))
        self._stand_ins = {kind: _stand_in(n) for n, kind in enumerate(dict.fromkeys(kinds))}
        self._by_start = [self._stand_ins[kind] for kind in kinds]
        # Every character that a swapped text can hold.
        self.members = _KEPT | CharSet.of([self.end_mark, *map(chr, self._stand_ins.values())])

    def __missing__(self, code: int) -> int:
        stand_in = self._by_start[bisect_right(self._starts, code) - 1]
        if len(self) < _MAX_REMEMBERED:
            self[code] = stand_in
        return stand_in

    def project(self, chars: CharSet) -> CharSet:
        """The class as it is compiled: its BMP members, and the stand-ins of the others."""
        bit = self._bits[chars]
        stand_ins = CharSet.of(chr(code) for kind, code in self._stand_ins.items() if kind & bit)
        return chars.between(0, _ASTRAL) & _KEPT | stand_ins

    def swap(self, text: str) -> tuple[str, list[int]]:
        """The text with stand-ins, and the start and end of each swapped run, in one list."""
        if _is_bmp(text):
            return text, []
        parts = _SWAPPED_RUN.split(text)
        edges = list(accumulate(map(len, parts[:-1])))
        parts[1::2] = [run.translate(self) for run in parts[1::2]]
        return "".join(parts), edges


Alphabet = AsciiAlphabet | FullAlphabet | WideAlphabet


def restore(pieces: list[str], text: str, swapped: list[int]) -> list[str]:
    """Put the original characters back in `pieces`, which cut up the start of the swapped text."""
    edges = list(accumulate(map(len, pieces), initial=0))
    if len(swapped) * 8 > len(pieces):  # in an astral script, to find which pieces costs more
        return [text[start:end] for start, end in pairwise(edges)]
    done = 0
    for start, end in zip(swapped[::2], swapped[1::2], strict=True):
        first = max(done, bisect_right(edges, start) - 1)
        done = min(len(pieces), bisect_left(edges, end))
        for index in range(first, done):
            pieces[index] = text[edges[index] : edges[index + 1]]
    return pieces


def _stand_in(number: int) -> int:
    """A surrogate other than the end mark; should those run out, an astral character."""
    code = _SURROGATES + 1 + number
    return code if code < _AFTER_SURROGATES else code - _AFTER_SURROGATES + _ASTRAL


def _is_bmp(text: str) -> bool:
    # Encoding runs at nearly the speed of a copy, far above that of a search or of max().
    try:
        return len(text.encode("utf-16")) == 2 * len(text) + 2
    except UnicodeEncodeError:
        return False
