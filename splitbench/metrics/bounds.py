"""Find which tokens lie before and after some places in a text, without a span for every token."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from splitbench.metrics.running_count import find_seam
from splitbench.tokenizer import Bounds, Prepared

SEAM_LENGTH = 5
_REACHES = (16, 64, 1024)  # how far from a place to look for a seam
_LONGEST_GAP = 1 << 16  # so that no more than this is encoded at once
_SHORTEST_GAP = 128  # for less, its two seams cost more than the spans would


def bounds_around(tokenizer: Prepared, text: str, places: Iterable[int]) -> Bounds:
    """Bounds for each token that lie on the same side of each place as its true ones.

    Text far from any place is only counted, and each of its tokens is said to cover all of it.
    """
    places = sorted(places)
    if len(text) <= _LONGEST_GAP and (bounds := tokenizer.quick_bounds(text, places)):
        return bounds
    starts: list[int] = []
    ends: list[int] = []

    def place(start: int, end: int) -> None:
        part = text[start:end]
        bounds = tokenizer.quick_bounds(part, range(len(part))) or Bounds.of(tokenizer.spans(part))
        starts.extend(map(start.__add__, bounds.starts))
        ends.extend(map(start.__add__, bounds.ends))

    done, stops = 0, sorted({*places, *range(0, len(text), _LONGEST_GAP), len(text)})
    for start, end in _gaps(tokenizer, text, stops):
        # The text on either side of the gap keeps its seam.
        seams = text[start : start + SEAM_LENGTH], text[end - SEAM_LENGTH : end]
        if (tokens := tokenizer.count(text[start:end]) - sum(map(tokenizer.count, seams))) >= 0:
            place(done, start + SEAM_LENGTH)
            starts += [start] * tokens
            ends += [end] * tokens
            done = end - SEAM_LENGTH
    place(done, len(text))
    return Bounds(starts, ends)


def _gaps(tokenizer: Prepared, text: str, stops: list[int]) -> Iterator[tuple[int, int]]:
    """Most of each long stretch between two stops, with a seam at either end."""
    for start, end in pairwise(stops):
        first = end - start >= _SHORTEST_GAP and find_seam([tokenizer], text[start:end])
        if first and (last := seam_before(tokenizer, text, start + first.end(), end)):
            yield start + first.start(), last + SEAM_LENGTH


def seam_before(tokenizer: Prepared, text: str, start: int, end: int) -> int | None:
    """Where a seam near the end of `text[start:end]` begins."""
    for reach in _REACHES:
        near_end = max(start, end - reach)
        if seam := find_seam([tokenizer], text[near_end:end]):
            return near_end + seam.start()
    return None
