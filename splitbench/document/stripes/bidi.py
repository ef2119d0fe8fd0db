"""The order in which mixed left-to-right and right-to-left text stands on a line (UAX #9).

Explicit embeddings are left out: a stripe shows the controls that open them as escapes.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

# What stands in for a label or a note, which takes no part in the text's direction.
OBJECT = "\ufffc"

_STRONG = ("L", "R", "AL")
_SIDE = {"L": "L", "R": "R", "EN": "R", "AN": "R"}


def has_right_to_left(text: str) -> bool:
    """Whether any of `text` leaves the order of a left-to-right line."""
    return not {"R", "AL", "AN"}.isdisjoint(map(unicodedata.bidirectional, set(text)))


def paragraph_levels(text: str) -> tuple[int, list[int]]:
    """The paragraph's level and each character's. An odd level runs from right to left.

    >>> paragraph_levels("אב 12.")
    (1, [1, 1, 1, 2, 2, 1])
    """
    classes = [unicodedata.bidirectional(character) or "L" for character in text]
    base = int(next((one for one in classes if one in _STRONG), "L") != "L")
    own = "LR"[base]
    types = _with_numbers(classes, own)
    for opening, closing in sorted(_bracket_pairs(text)):
        if inside := {_SIDE[one] for one in types[opening:closing] if one in _SIDE}:
            before = next((_SIDE[one] for one in reversed(types[:opening]) if one in _SIDE), own)
            types[opening] = types[closing] = own if own in inside else before
    sides = [_SIDE.get(one, "") for one in types]
    for start, end in _runs(sides, ""):
        before, after = sides[start - 1] if start else own, [*sides[end : end + 1], own][0]
        types[start:end] = [before if before == after else own] * (end - start)
    levels = [1 if one == "R" else 2 * base if one == "L" else 2 for one in types]
    # A tab, with the spaces before it, keeps to the paragraph's direction.
    at_tab = False
    for at in reversed(range(len(text))):
        at_tab = classes[at] == "S" or (at_tab and classes[at] == "WS")
        levels[at] = base if at_tab else levels[at]
    return base, levels


def left_to_right(levels: Sequence[int]) -> list[int]:
    """The places of one line's items, in the order in which they stand.

    >>> left_to_right([1, 2, 2, 1])
    [3, 1, 2, 0]
    """
    order = list(range(len(levels)))
    for lowest in (2, 1):
        for start, end in _runs([level >= lowest for level in levels], True):
            order[start:end] = reversed(order[start:end])
    return order


def _with_numbers(classes: Sequence[str], own: str) -> list[str]:
    """Rules W1 to W7: marks follow their letter, and numbers take in the signs around them."""
    types: list[str] = []
    strong, last_strong = own, []
    for one in classes:
        strong = one if one in _STRONG else strong
        last_strong.append(strong)
        if one in ("NSM", "BN"):
            one = types[-1] if types else own
        types.append("R" if one == "AL" else "AN" if (one, strong) == ("EN", "AL") else one)
    for at in range(1, len(types) - 1):
        joins = (types[at - 1], types[at]) in (("EN", "ES"), ("EN", "CS"), ("AN", "CS"))
        if joins and types[at - 1] == types[at + 1]:
            types[at] = types[at - 1]
    for start, end in _runs(types, "ET"):
        if "EN" in types[max(start - 1, 0) : end + 1]:
            types[start:end] = ["EN"] * (end - start)
    pairs = zip(types, last_strong, strict=True)
    return ["L" if (one, strong) == ("EN", "L") else one for one, strong in pairs]


def _bracket_pairs(text: str) -> Iterator[tuple[int, int]]:
    awaited: list[tuple[str, int]] = []
    for at, character in enumerate(text):
        category = unicodedata.category(character) if unicodedata.mirrored(character) else ""
        if category == "Ps":
            # A bracket's partner is the next character, or the next but one as with [ and {.
            following = chr(ord(character) + 1)
            closes = unicodedata.category(following) == "Pe"
            awaited.append((following if closes else chr(ord(character) + 2), at))
        elif category == "Pe" and character in dict(awaited):
            opening = dict(awaited)[character]
            del awaited[awaited.index((character, opening)) :]
            yield opening, at


def _runs(items: Sequence[object], wanted: object) -> Iterator[tuple[int, int]]:
    start = 0
    for item, length in [(item, len(list(run))) for item, run in groupby(items)]:
        if item == wanted:
            yield start, start + length
        start += length
