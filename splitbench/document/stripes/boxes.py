"""Cells as a picture needs them: no letter or emoji is torn apart, and nothing holds a position.

Without positions one box serves wherever its text and tokens recur. Boxes are therefore shared
and hashed by identity, which keeps a pass over thousands of them inside C code.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Literal

from splitbench.engine.regex import Pattern
from splitbench.engine.unicode import GRAPHEME
from splitbench.metrics.cells import Cell, Cut, Kind, Stripe, Training, hex_bytes, training_of

if TYPE_CHECKING:
    from splitbench.metrics.cutoff import Cutoff

COLOURS = 6
# No character below this one continues a cluster, CR LF aside.
_FIRST_COMBINING = "\u0300"


@dataclass(frozen=True, eq=False, slots=True)
class Box:
    """Some text and its tokens. `ids` is empty for a tokenizer that has none.

    `split` is a shared box's bytes with a bar between tokens, as in `e6 97|a5`. `template` and
    `trained` are as in a cell. A "limit" box has neither text nor tokens: it marks where a model's
    input ends, and `says` so. The boxes that don't fit that input are `cut`.
    """

    kind: Kind | Literal["special", "limit"]
    text: str
    tokens: tuple[str, ...]
    ids: tuple[int, ...] = ()
    split: str = ""
    template: bool = False
    trained: tuple[bool, ...] = ()
    cut: Cut = ""
    says: str = ""

    @property
    def label(self) -> str:
        """What is drawn in place of a text."""
        return "" if self.text else self.says or self.tokens[0]

    @property
    def training(self) -> Training:
        return training_of(self.trained)

    @property
    def colour(self) -> int:
        """Set by the text, so that a word keeps its colour from row to row and while typing."""
        return zlib.crc32(self.text.strip().lower().encode("utf-8", "surrogatepass")) % COLOURS

    @property
    def hex(self) -> str:
        return self.split or self.text.encode("utf-8", "surrogatepass").hex(" ")


shared_box = lru_cache(maxsize=1 << 14)(Box)


def boxes_of(cells: Iterable[Cell]) -> list[Box]:
    """One box for each cell, or for each run of cells that cut through a grapheme cluster."""
    return _keep_clusters_whole(list(map(_box_of, cells)))


def stripe_boxes(stripe: Stripe) -> list[Box]:
    before, after = (
        [shared_box("special", "", (token,), (id_,)) for token, id_ in side]
        for side in (stripe.before, stripe.after)
    )
    return before + window_boxes(stripe.cells, stripe.cutoff) + after


def window_boxes(cells: Sequence[Cell], cutoff: "Cutoff | None") -> list[Box]:
    if cutoff is None:
        return boxes_of(cells)
    return marked_boxes(boxes_of(cells), cutoff.kept_of(cells), cutoff.limit)


def marked_boxes(boxes: Sequence[Box], kept: int, limit: int) -> list[Box]:
    """With a box for the mark, and those that are cut off set apart."""
    from splitbench.document.stripes.limit import mark_among

    whole, place, label = mark_among([len(box.tokens) for box in boxes], kept, limit)
    return [
        *boxes[:whole],
        *[_cut(box, "partly-cut-off") for box in boxes[whole:place]],
        *([_mark_box(label)] if label else []),
        *[_cut(box, "cut-off") for box in boxes[place:]],
    ]


def plain_boxes(tokens: Iterable[str]) -> list[Box]:
    """The quick way for tokens that are the very text that they cover."""
    return _keep_clusters_whole(list(map(_plain_box, tokens)))


def text_of(boxes: Iterable[Box]) -> str:
    return "".join(map(attrgetter("text"), boxes))


def tokens_of(boxes: Iterable[Box]) -> list[str]:
    return list(chain.from_iterable(map(attrgetter("tokens"), boxes)))


def edges_of(boxes: Iterable[Box], start: int = 0) -> list[int]:
    """Box `i` covers the text from `edges[i]` to `edges[i + 1]`."""
    return list(accumulate(map(len, map(attrgetter("text"), boxes)), initial=start))


@lru_cache(maxsize=1 << 12)
def _plain_box(token: str) -> Box:
    return shared_box("token", token, (token,), (), "")


# Boxes are compared by identity, so these give the same one again.
@lru_cache(maxsize=1 << 14)
def _cut(box: Box, cut: Cut) -> Box:
    return replace(box, cut=cut)


@lru_cache(maxsize=64)
def _mark_box(label: str) -> Box:
    return Box("limit", "", (), says=label)


def _in_prompt(box: Box, template: bool, trained: tuple[bool, ...]) -> Box:
    if not (template or trained):
        return box
    return shared_box(box.kind, box.text, box.tokens, box.ids, box.split, template, trained)


def _box_of(cell: Cell) -> Box:
    if cell.template or cell.trained:
        bare = _box_of(cell._replace(template=False, trained=()))
        return _in_prompt(bare, cell.template, cell.trained)
    if cell.kind == "token":
        token, _, _, _, id_ = cell.spans[0]
        return shared_box("token", cell.text, (token,), () if id_ is None else (id_,), "")
    tokens = tuple([span.token for span in cell.spans])
    ids = tuple([span.id for span in cell.spans if span.id is not None])
    return shared_box(cell.kind, cell.text, tokens, ids, hex_bytes(cell))


def _keep_clusters_whole(boxes: list[Box]) -> list[Box]:
    """Join the boxes that a cluster spans: a vowel sign alone would show on a dotted circle."""
    inside = _inside_clusters(text_of(boxes))
    if not inside:
        return boxes
    cuts = [index for index, edge in enumerate(edges_of(boxes)) if edge not in inside]
    return [
        boxes[first] if last - first == 1 else _joined(boxes[first:last])
        for first, last in pairwise(cuts)
    ]


def _joined(boxes: Sequence[Box]) -> Box:
    trained = tuple([flag for box in boxes for flag in box.trained])
    return _in_prompt(_joined_tokens(boxes), all(box.template for box in boxes), trained)


def _joined_tokens(boxes: Sequence[Box]) -> Box:
    tokens = tuple(tokens_of(boxes))
    ids = tuple([id_ for box in boxes for id_ in box.ids])
    kinds = {box.kind for box in boxes}
    if "unknown" in kinds:
        return shared_box("unknown", text_of(boxes), tokens, ids, "")
    if "damaged" in kinds:
        return shared_box("damaged", text_of(boxes), tokens, ids, "")
    if len(tokens) <= 1:
        return shared_box("token" if tokens else "dropped", text_of(boxes), tokens, ids, "")
    split = "|".join([box.hex for box in boxes if box.text])
    return shared_box("shared", text_of(boxes), tokens, ids, split)


@cache
def _graphemes() -> Pattern:
    return Pattern(GRAPHEME)


# Every row of a comparison asks about the same text.
@lru_cache(maxsize=1)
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
