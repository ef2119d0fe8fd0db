"""Where a text's sections and paragraphs end, found in one pass as the text arrives.

A heading is Markdown's, after `#` signs, or a line with a rule under it, as reStructuredText has.
"""

import re
from bisect import bisect_right

from splitbench.engine.splitting.units import CODE_PARAGRAPH, PARAGRAPH, TEXT, before_blanks

LOOK = 1024  # No heading or fence is recognized by more characters than these.

_RULE = r"(?:={3,200}|-{3,200}|~{3,200}|\^{3,200}|\*{3,200}|\+{3,200}|#{3,200}|\"{3,200})"
_END = r"[ \t\r]{0,9}"
_MARKED = r"(?P<signs>#{1,6})[ \t]"
_RULED = rf"(?:{_RULE}{_END}\n)? ?\S[^\n]{{0,200}}+\n(?P<rule>{_RULE}){_END}"
_FENCE = r"[ ]{0,8}(?P<fence>`{3,20}+(?![^\n]{0,200}`)|~{3,20}(?=[a-z]))"
_HEADING = re.compile(rf"{_MARKED}[^\n]{{0,200}}|{_RULED}")
_WHAT_FOLLOWS = rf"(?={_FENCE}|{_MARKED}|(?(blank){_RULED}(?![^\n])|(?!)))"
# The line breaks before a paragraph, a heading or a fence.
# The first look only spares most lines the rest.
_BREAK = re.compile(
    rf"\n(?=[ \t\r\f]*+[\n#`~])(?P<blank>(?:[ \t\r\f]*+\n)++)?+(?:{_WHAT_FOLLOWS}|(?(blank)|(?!)))",
)
_COMMENT_BLOCK = re.compile(r"[^\n]{0,200}+\n#[ \t\r\n]")
_DEPTH_OF_RULE = {"=": 1, "-": 2}


def is_heading(text: str, start: int, end: int) -> bool:
    return _HEADING.fullmatch(text, start, end) is not None


class Outline:
    """Each of `ends` closes a unit of that one of `ranks`. They are complete before `known`."""

    def __init__(self) -> None:
        self.ends: list[int] = []
        self.ranks: list[int] = []
        self.known = 0
        self._scanned = 0
        self._fence = ""
        self._is_new = True

    def scan(self, text: str, final: bool) -> None:
        """Go on through a text that has grown."""
        horizon = len(text) if final else before_blanks(text, len(text)) - LOOK
        if self._is_new and horizon > 0:
            self._is_new = False
            self._fence = opening["fence"] if (opening := re.match(_FENCE, text)) else ""
        for found in _BREAK.finditer(text, self._scanned):
            if found.end() > horizon:
                horizon = min(horizon, found.start())
                break
            if rank := self._rank(text, found):
                self.ends.append(before_blanks(text, found.start()))
                self.ranks.append(rank)
        self._scanned = max(self._scanned, horizon)
        self.known = before_blanks(text, self._scanned)
        if final:  # With its last whitespace if that fits, or else without.
            self.ends += self.known, len(text)
            self.ranks += TEXT, TEXT

    def _rank(self, text: str, found: re.Match[str]) -> int | None:
        blank, fence, signs, rule = found.groups()
        in_code = bool(self._fence)
        if fence and not in_code:
            self._fence = fence
        elif fence and fence.startswith(self._fence):
            self._fence = ""
        if in_code:
            return CODE_PARAGRAPH if blank else None
        if rule:
            return _DEPTH_OF_RULE.get(rule[0], 3)
        if signs and not (signs == "#" and _is_comment(text, found)):
            return len(signs)
        return PARAGRAPH if blank else None

    def last(self, after: int, upto: int, least: int) -> tuple[int, int] | None:
        """The last end of the largest unit in that range, and its rank, `least` at most."""
        first, stop = bisect_right(self.ends, after), bisect_right(self.ends, upto)
        if first == stop or (rank := min(ranks := self.ranks[first:stop])) > least:
            return None
        ranks.reverse()
        return self.ends[stop - 1 - ranks.index(rank)], rank

    def forget(self, characters: int) -> None:
        """So many have gone from the start of the text."""
        gone = bisect_right(self.ends, characters)
        self.ends = [end - characters for end in self.ends[gone:]]
        del self.ranks[:gone]
        self.known -= characters
        self._scanned -= characters


def _is_comment(text: str, found: re.Match[str]) -> bool:
    """Several lines in a row that start with one `#` are a comment in code."""
    if _COMMENT_BLOCK.match(text, found.end()):
        return True
    above = text[max(found.start() - 200, 0) : found.start()].rpartition("\n")[2]
    return not found["blank"] and above[:2].rstrip() == "#"
