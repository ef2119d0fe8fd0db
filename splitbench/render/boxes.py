"""Cells as a picture needs them: no letter or emoji is torn apart, and nothing holds a position.

Without positions, equal boxes are equal wherever they stand, so their markup can be cached and
an edit changes only the boxes that it touches.
"""

import zlib
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise
from typing import Literal, NamedTuple

from splitbench.engine.regex import Pattern
from splitbench.engine.unicode import GRAPHEME
from splitbench.render.cells import Cell, Kind, hex_bytes

COLOURS = 6
# No character below this one continues a cluster, CR LF aside.
_FIRST_COMBINING = "\u0300"


class Token(NamedTuple):
    string: str
    id: int | None


class Box(NamedTuple):
    """Some text and its tokens. `split` is a shared box's bytes, as in `e6 97|a5`."""

    kind: Kind | Literal["special"]
    text: str
    tokens: tuple[Token, ...]
    split: str = ""

    @property
    def colour(self) -> int:
        """Set by the text, so that a word keeps its colour from row to row and while typing."""
        return zlib.crc32(self.text.strip().lower().encode("utf-8", "surrogatepass")) % COLOURS

    @property
    def hex(self) -> str:
        return self.split or self.text.encode("utf-8", "surrogatepass").hex(" ")


def boxes_of(cells: Iterable[Cell]) -> list[Box]:
    """One box for each cell, or for each run of cells that cut through a grapheme cluster."""
    boxes = [
        token_box(cell.text, cell.spans[0].token, cell.spans[0].id)
        if cell.kind == "token"
        else _other_box(cell)
        for cell in cells
    ]
    return keep_clusters_whole(boxes, "".join([box.text for box in boxes]))


@lru_cache(maxsize=1 << 14)
def token_box(text: str, string: str, id_: int | None = None) -> Box:
    return Box("token", text, (Token(string, id_),))


def keep_clusters_whole(boxes: list[Box], text: str) -> list[Box]:
    """Join the boxes of `text` that a cluster spans: a vowel sign alone is a dotted circle."""
    inside = _inside_clusters(text)
    if not inside:
        return boxes
    starts = accumulate([len(box.text) for box in boxes], initial=0)
    cuts = [index for index, start in enumerate(starts) if start not in inside]
    return [
        boxes[first] if last - first == 1 else _joined(boxes[first:last])
        for first, last in pairwise(cuts)
    ]


def _other_box(cell: Cell) -> Box:
    tokens = tuple([Token(span.token, span.id) for span in cell.spans])
    return Box(cell.kind, cell.text, tokens, hex_bytes(cell))


def _joined(boxes: Sequence[Box]) -> Box:
    tokens = tuple(chain.from_iterable(box.tokens for box in boxes))
    kinds = {box.kind for box in boxes}
    kind: Kind = "unknown" if "unknown" in kinds else "shared" if tokens else "dropped"
    split = "|".join([box.hex for box in boxes if box.text])
    return Box(kind, "".join([box.text for box in boxes]), tokens, split)


@cache
def _graphemes() -> Pattern:
    return Pattern(GRAPHEME)


# Every row of a comparison asks about the same text.
@lru_cache(maxsize=2)
def _inside_clusters(text: str) -> frozenset[int]:
    """The offsets at which a cut would go through a cluster."""
    if text.isascii() or max(text) < _FIRST_COMBINING:
        return frozenset()
    inside: list[int] = []
    start = 0
    for cluster in _graphemes().findall(text):
        end = start + len(cluster)
        # A mark on a space has no letter to stay with, and CR LF reads well apart.
        if end - start > 1 and not cluster[0].isspace():
            inside += range(start + 1, end)
        start = end
    return frozenset(inside)
