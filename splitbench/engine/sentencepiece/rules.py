"""SentencePiece's character rules: at each place, the longest rule that matches applies.

A *unit* is what one rule, one user-defined piece or one unmatched character covers.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import compress, count
from operator import add

from splitbench.engine.added_tokens import longest_of
from splitbench.engine.memo import Memo
from splitbench.engine.normalizers.charsmap import Charsmap
from splitbench.engine.pre_tokenizers.cutting import MARKER
from splitbench.engine.stage import TextEdit

# Stands for a space that follows another in the same unit. No text has a surrogate by now.
BOUND_SPACE = "\ud800"
_WORD = re.compile(rf"[^\s{MARKER}]+|.", re.DOTALL)


class CharacterRules:
    """A character map, and the user-defined pieces that it must leave as they are."""

    def __init__(self, charsmap: Charsmap | None, user_defined: Iterable[str] = ()) -> None:
        self._charsmap = charsmap
        self._user_defined = sorted(user_defined)
        self._user_defined_pattern = longest_of(self._user_defined)
        self._longest_user_defined = max(map(len, self._user_defined), default=0)
        self._chars = Memo(self._map_char)
        self._kept: set[str] = set()
        self._pairs = Memo(self._may_join)
        # True if each character is left as it is, and no space is in a unit with another.
        self.are_idle = charsmap is None and " " not in "".join(self._user_defined)

    def units(self, text: str) -> Iterator[TextEdit]:
        """Every unit of `text`, with what it becomes. A word that is kept may come as one."""
        done = 0
        for start, end, new in self._long_units(text):
            yield from self._short_units(text, done, start)
            yield start, end, _bind_spaces(new)
            done = end
        yield from self._short_units(text, done, len(text))

    def apply(self, text: str) -> str:
        """What the units become, joined."""
        if self.are_idle:
            return text
        parts: list[str] = []
        done = 0
        for start, end, new in self._long_units(text):
            parts += text[done:start].translate(self._chars), _bind_spaces(new)
            done = end
        return "".join(parts) + text[done:].translate(self._chars)

    def settled(self, text: str) -> int:
        """Where the first unit starts that more text could change."""
        done = 0
        for start, end, _ in self._long_units(text):
            if self._is_open(text, start):
                return start
            done = end
        last = len(text) - 1
        return last if done <= last and self._is_open(text, last) else len(text)

    def _short_units(self, text: str, start: int, end: int) -> Iterator[TextEdit]:
        for word in _WORD.finditer(text, start, end):
            if self._kept.issuperset(word[0]):
                yield word.start(), word.end(), word[0]
            else:
                yield from ((at, at + 1, self._chars[ord(text[at])]) for at in range(*word.span()))

    def _long_units(self, text: str) -> Iterator[TextEdit]:
        """The units that begin with two characters of some rule. Most text has none."""
        done = 0
        for start in compress(count(), map(self._pairs.__getitem__, map(add, text, text[1:]))):
            if start >= done:
                done, new = self._unit_at(text, start)
                yield start, done, new

    def _unit_at(self, text: str, start: int) -> tuple[int, str]:
        if piece := self._user_defined_pattern.match(text, start):
            return piece.end(), piece[0]
        unit = start + 1, text[start]
        for length, new in self._walk(text, start):
            if new is not None:
                unit = start + length, new
        return unit

    def _is_open(self, text: str, start: int) -> bool:
        """Whether all the rest of `text` is how some rule or user-defined piece begins."""
        size = len(text) - start
        if size < self._longest_user_defined:
            pieces, rest = self._user_defined, text[start:]
            following = bisect_right(pieces, rest)
            if following < len(pieces) and pieces[following].startswith(rest):
                return True
        return any(length == size for length, _ in self._walk(text, start))

    def _walk(self, text: str, start: int) -> Iterable[tuple[int, str | None]]:
        if self._charsmap is None:
            return ()
        return self._charsmap.matches(map(text.__getitem__, range(start, len(text))))

    def _map_char(self, code: int) -> str:
        if (new := _bind_spaces(self._unit_at(chr(code), 0)[1])) == chr(code):
            self._kept.add(new)
        return new

    def _may_join(self, pair: str) -> bool:
        return self._is_open(pair, 0) or self._unit_at(pair, 0)[0] == 2


def _bind_spaces(unit: str) -> str:
    return re.sub("(?<= ) ", BOUND_SPACE, unit) if "  " in unit else unit
