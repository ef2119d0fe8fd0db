"""The units of a text by rank, the largest first, and the whitespace between them."""

import re

from splitbench.engine import unicode

TEXT = 0
# Ranks 1 to 6 are sections, by the depth of the heading that follows.
PARAGRAPH = 7
CODE_PARAGRAPH = 8  # inside a fence, so that a block of code stays whole if it can
LINE = 9
SENTENCE = 10
WORD = 11
GRAPHEME = 12
CHARACTER = 13

LINE_BREAKS = "\n\v\f\r\x85\u2028\u2029"
# Whitespace, less the spaces that forbid a break.
BLANKS = re.sub("[\xa0\u2007\u202f]", "", unicode.WHITESPACE)

_BLANK_RUN = re.compile(f"[{BLANKS}]*+")
_STEP = 64


def after_blanks(text: str, at: int) -> int:
    return _BLANK_RUN.match(text, at).end()  # type: ignore[union-attr]


def before_blanks(text: str, at: int) -> int:
    """Where the text before `at` ends. A space stays if it is one grapheme with what precedes."""
    end = at
    while end and text[end - 1] in BLANKS:
        near = max(end - _STEP, 0)
        end = near + len(text[near:end].rstrip(BLANKS))
    if 0 < end < len(text) and text[end - 1] >= "\u0600" and _is_space(text[end]):
        return end + unicode.contains("grapheme_prepend", text[end - 1])
    return end


def next_start(text: str, end: int) -> int:
    """Where the text after `end` goes on. A space that carries a mark is a part of it."""
    start = after_blanks(text, end)
    if end < start < len(text) and text[start] >= "\u0300" and _is_space(text[start - 1]):
        return start - unicode.contains("grapheme_joiner", text[start])
    return start


def with_indentation(text: str, end: int, start: int) -> int:
    """The start of the line of `start`, if that line begins between the two."""
    gap = text[end:start]
    lines = gap.rstrip(" \t")
    return end + len(lines) if lines and lines[-1] in LINE_BREAKS else start


def _is_space(char: str) -> bool:
    return char in BLANKS and char != "\t" and char not in LINE_BREAKS
