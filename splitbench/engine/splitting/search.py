"""Find the last end of the largest unit that fits, with few counts.

Counts don't add up across a cut, so a cut is taken only on a count of the very text before it.
"""

from sys import maxsize
from typing import NamedTuple

from splitbench.engine.splitting.boundaries import LONGEST_WORD, whole_unit_end
from splitbench.engine.splitting.ruler import Reading, Ruler
from splitbench.engine.splitting.units import after_blanks
from splitbench.engine.splitting.window import Window

_BYTES_IN_A_TOKEN = 4  # a first guess
_MOST_GROWTH = 4
_BEYOND = 1.06  # Aiming past the limit shows in one count that no more would fit.
_ESTIMATES = 5  # After so many, every other step halves the range.


class Cut(NamedTuple):
    rank: int
    reading: Reading


class Search:
    """For one text. It remembers about how many characters fill the room."""

    def __init__(self, window: Window, ruler: Ruler) -> None:
        self._window, self._ruler = window, ruler
        self._span = usual_span(window.read(0), ruler)

    def cut(self, start: int, after: int, ranks: range) -> Cut | None:
        """For a chunk from `start` that ends beyond `after`, at one of these units."""
        window, ruler = self._window, self._ruler
        best: Cut | None = None
        under: Reading | None = None  # the longest text known to fit
        over: Reading | None = None  # the shortest known not to
        for step in range(maxsize):
            aim = self._aim(start, after, under, over, step)
            text = window.read(aim + LONGEST_WORD)
            aim = whole_unit_end(text, start, min(aim, len(text)), over.end if over else maxsize)
            if not over and window.is_last and after_blanks(text, aim) == len(text):
                aim = len(text)
            # With no unit's end up to the aim, a count there rules out those beyond it, or doesn't.
            end, rank = window.last_end(start, after, aim, ranks) or (aim, None)
            is_near_over = over and (not under or over.end - end < end - under.end)
            reading = ruler.read(text, start, end, over if is_near_over else under)
            if reading.share > 1:
                over = reading
            else:
                under, after = reading, end
                if rank is not None:
                    best, ranks = Cut(rank, reading), range(ranks.start, rank + 1)
                if end == len(text):
                    break
            if over and not window.last_end(start, after, over.end - 1, ranks):
                self._span = _span(start, over)
                break
        return best

    def _aim(
        self, start: int, after: int, under: Reading | None, over: Reading | None, step: int
    ) -> int:
        """Where the room may run out: beyond `after`, and short of what is `over`."""
        if not over:
            span = self._span
            if under:
                rest = (_BEYOND - under.share) * min(_span(start, under), _MOST_GROWTH * span)
                span = after - start + max(rest, (after - start) * (step - 2) / 4)
            return max(start + int(span), after + 1)
        low_end, low_share = (under.end, under.share) if under else (start, 0.0)
        half_a_token = 0.5 / self._ruler.tightest.room
        part = (1 + half_a_token - low_share) / (over.share - low_share)
        if step > _ESTIMATES and step % 2:
            part = 0.5
        return min(max(low_end + int(part * (over.end - low_end)), after + 1), over.end - 1)


def _span(start: int, reading: Reading) -> float:
    return (reading.end - start) / max(reading.share, 1 / _MOST_GROWTH)


def usual_span(text: str, ruler: Ruler) -> float:
    """A guess at how many characters fill the room."""
    sample = text[:LONGEST_WORD]
    width = 1 if sample.isascii() else len(sample.encode("utf-8", "replace")) / len(sample)
    return ruler.tightest.room * _BYTES_IN_A_TOKEN / width
