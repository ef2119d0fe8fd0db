"""Share out the text between the tokens that were found: whitespace, unknown words, bytes."""

import re
from collections.abc import Iterator, Sequence

from splitbench.alignment.reading import TokenReading
from splitbench.alignment.search import TextRange

_WORD = re.compile(r"\S+")
_CHARACTER = re.compile(r"\S")
# How much dropped text, such as punctuation, may lie before a token's whitespace.
_SPACE_NEARBY = re.compile(r"\S{0,64}(?=\s)")


def close_gaps(
    readings: Sequence[TokenReading], found: list[TextRange | None], text: str
) -> list[TextRange]:
    """A place for every token. One that stands for no text gets an empty place."""
    for indexes, start, end in _gaps(found, len(text)):
        strongest = max(1, *(readings[index].claim for index in indexes))
        if takers := [index for index in indexes if readings[index].claim == strongest]:
            for index, place in zip(takers, _shares(len(takers), text, start, end), strict=False):
                found[index] = place
    places = list(_with_margins(readings, found, text))
    for index in reversed(range(len(places) - 1)):
        if readings[index].ends_inside_character:
            places[index] = _reaching(places[index], places[index + 1], text)
        if places[index][0] > places[index + 1][0]:
            # An empty token between two that share a character shares it too.
            places[index] = places[index + 1][0], places[index][1]
    return places


def _gaps(found: Sequence[TextRange | None], size: int) -> Iterator[tuple[list[int], int, int]]:
    """Each run of tokens without a place, and the stretch of text that it lies in."""
    run: list[int] = []
    start = 0
    for index, place in enumerate([*found, (size, size)]):
        if place is None:
            run.append(index)
            continue
        if run:
            yield run, start, place[0]
        run, start = [], place[1]


def _shares(count: int, text: str, start: int, end: int) -> Iterator[TextRange]:
    """A word each if that comes out even, or else equal shares of the characters."""
    units = [match.span() for match in _WORD.finditer(text, start, end)]
    if len(units) != count:
        units = [match.span() for match in _CHARACTER.finditer(text, start, end)]
    for share in range(count if units else 0):
        first, after = share * len(units) // count, (share + 1) * len(units) // count
        yield units[first][0], units[max(first, after - 1)][1]


def _with_margins(
    readings: Sequence[TokenReading], found: Sequence[TextRange | None], text: str
) -> Iterator[TextRange]:
    """Grow each place over the token's own whitespace and marks, up to its neighbours."""
    ceilings = [len(text)]
    for place in reversed(found[1:]):
        ceilings.append(place[0] if place else ceilings[-1])
    floor = 0
    for reading, place, ceiling in zip(readings, found, reversed(ceilings), strict=False):
        if place:
            start, end = place
            room = text[max(floor, start - len(reading.before)) : start]
            start -= _shared_length(reading.before[::-1], room[::-1])
            after = reading.after
        else:
            space = reading.before and _SPACE_NEARBY.match(text, floor, ceiling)
            start = end = space.end() if space else floor
            after = reading.before
        floor = end + _shared_length(after, text[end : min(ceiling, end + len(after))])
        yield start, floor


def _shared_length(margin: str, text: str) -> int:
    """How many characters the two begin with alike, counting all whitespace as the same."""
    for length, (ours, theirs) in enumerate(zip(margin, text, strict=False)):
        if ours != theirs and not (ours.isspace() and theirs.isspace()):
            return length
    return min(len(margin), len(text))


def _reaching(own: TextRange, following: TextRange, text: str) -> TextRange:
    """Stretch a token's place over the character that it leaves for the next one to finish."""
    shared = next((index for index in range(*following) if not text[index].isascii()), None)
    if shared is None:
        return own
    return (own[0] if own[0] < own[1] else following[0]), shared + 1
