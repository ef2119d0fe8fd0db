"""Which boxes all the rows of a comparison cut alike."""

from collections.abc import Iterable, Sequence

from splitbench.document.stripes.boxes import Box, edges_of

_LOSING = ("unknown", "damaged")
# The mark of a limit stands out even where all rows have one.
_LIMIT = (-1, 0, 0, False)


def cut_alike(rows: Iterable[tuple[Sequence[Box], int]]) -> list[list[bool]]:
    """An answer for each box. A row is its boxes, and where in the text they begin."""
    cuts = [_cuts(boxes, start) for boxes, start in rows]
    alike = {None, *set.intersection(*map(set, cuts))} - {_LIMIT} if cuts else set()
    return [[*map(alike.__contains__, own)] for own in cuts]


def _cuts(boxes: Sequence[Box], first: int) -> list[tuple[int, int, int, bool] | None]:
    """What makes each box the same as one in another row. Whitespace alone never differs."""
    return [
        (start + box.text.index(core), len(core), len(box.tokens), box.kind in _LOSING)
        if (core := box.text.strip()) or box.kind == "special"
        else (_LIMIT if box.kind == "limit" else None)
        for box, start in zip(boxes, edges_of(boxes, first), strict=False)
    ]
