"""Where a chunk starts that repeats the end of the one before."""

import re
from bisect import bisect_left
from collections.abc import Callable

from splitbench.engine.splitting.boundaries import grapheme_start
from splitbench.engine.splitting.ruler import Ruler
from splitbench.engine.splitting.units import (
    BLANKS,
    SENTENCE,
    TEXT,
    WORD,
    before_blanks,
    next_start,
    with_indentation,
)
from splitbench.engine.splitting.window import Window

_GAP = re.compile(f"[{BLANKS}]+")
_LONGEST_TOKEN = 32  # Beyond so many characters for each token, the overlap is only shorter.
_UNSPACED = 24  # A longer run between spaces is taken for text that has none, such as Chinese.


def overlap_starts(window: Window, ruler: Ruler, start: int, end: int, overlap: int) -> list[int]:
    """A start inside that chunk with at most `overlap` tokens after it, if there is one.

    It is that of the largest unit which leaves at least half of what could be repeated.
    """
    if not overlap or not window.has_more(end):
        return []
    text = window.text

    def fits(at: int) -> bool:
        return max(ruler.counts(text[at:end])) <= overlap

    floor = max(start, end - overlap * _LONGEST_TOKEN)
    earliest, is_word = _earliest(text, start, floor, end, fits)
    after = max(before_blanks(text, earliest) - 1, start)
    ranks = range(TEXT, (SENTENCE if is_word else WORD) + 1)
    upto, better = min((earliest + end) // 2, end - 1), []
    while found := window.last_end(start, after, upto, ranks):
        unit_end, rank = found
        bare = next_start(text, unit_end)
        better = [with_indentation(text, unit_end, bare), bare]
        upto, ranks = unit_end - 1, range(TEXT, rank + 1)
    return next(([at] for at in (*better, earliest) if start < at < end and fits(at)), [])


def _earliest(
    text: str, start: int, floor: int, end: int, fits: Callable[[int], bool]
) -> tuple[int, bool]:
    """The first start from `floor` on that fits, or `end`, and whether it is a word's."""
    gaps = [gap.start() for gap in _GAP.finditer(text, floor, end)]
    first = bisect_left(gaps, True, key=lambda gap: fits(next_start(text, gap)))
    word = next_start(text, gaps[first]) if first < len(gaps) else end
    run = range(next_start(text, gaps[first - 1]) if first else floor, before_blanks(text, word))
    if len(run) <= _UNSPACED and gaps:
        return word, True
    starts = bisect_left(run, True, key=lambda at: fits(grapheme_start(text, start, at)))
    return (grapheme_start(text, start, run[starts]), False) if starts < len(run) else (word, True)
