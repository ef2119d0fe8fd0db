"""The stripes that the Compare view shows, kept so that a redraw sends only what changed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, compress, count, repeat
from operator import ne
from typing import TypedDict

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.render.boxes import Box, Token, boxes_of, keep_clusters_whole, token_box
from splitbench.render.cells import window_cells
from splitbench.render.html import Look, box_html
from splitbench.teaching.base import TeachingTokenizer
from splitbench.tokenizer import Tokenizer

# The characters that are drawn at a time.
WINDOW = 4000

_versions = count(1)


class Edit(TypedDict):
    """Keep the row's first `head` and last `tail` boxes, and put `html` between them."""

    version: int
    head: int
    tail: int
    html: str


@dataclass
class Strip:
    """One tokenizer's boxes for the window that begins at `start`."""

    boxes: list[Box]
    start: int
    version: int = field(default_factory=lambda: next(_versions))
    markup: list[str] = field(default_factory=list)

    @cached_property
    def edges(self) -> list[int]:
        """Box `i` covers the text from `edges[i]` to `edges[i + 1]`."""
        return list(accumulate([len(box.text) for box in self.boxes], initial=self.start))

    def core(self, index: int) -> tuple[int, int]:
        """A box's place without its outer spaces, which tokenizers attach to different sides."""
        text, start = self.boxes[index].text, self.edges[index]
        if text.isspace():
            return start, start + len(text)
        return start + len(text) - len(text.lstrip()), start + len(text.rstrip())

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The range of the boxes that hold some of the text from `start` to `end`."""
        if start == end:
            return 0, 0
        first = max(0, bisect_right(self.edges, start) - 1)
        return first, min(len(self.boxes), bisect_left(self.edges, end))

    def edit_from(self, shown: "Strip | None") -> Edit:
        old, new = shown.markup if shown else [], self.markup
        most = min(len(old), len(new))
        head = _agreeing(old, new, most)
        tail = _agreeing(reversed(old), reversed(new), most)
        tail = min(tail, most - head)
        html = "".join(new[head : len(new) - tail])
        return {"version": self.version, "head": head, "tail": tail, "html": html}


def cut(tokenizer: Tokenizer, text: str, start: int, *, special: bool) -> Strip:
    """The window of `text` that begins at `start`."""
    if isinstance(tokenizer, TeachingTokenizer) and len(text) <= WINDOW:
        # These tokens are the text that they cover, so spans and cells can be skipped.
        tokens = tokenizer.encode(text)
        return Strip(keep_clusters_whole(list(map(token_box, tokens, tokens)), text), 0)
    window = window_cells(tokenizer, text, start, WINDOW)
    boxes = boxes_of(window.cells)
    if special:
        before, after = special_boxes(tokenizer)
        boxes = before * (window.start == 0) + boxes + after * (window.end == len(text))
    return Strip(boxes, window.start)


def special_boxes(tokenizer: Tokenizer) -> tuple[list[Box], list[Box]]:
    """The tokens that a model's input has before and after the text."""
    if not isinstance(tokenizer, PretrainedTokenizer):
        return [], []
    token = tokenizer.pipeline.vocabulary.token
    before, after = (
        [Box("special", "", (Token(token(id_), id_),)) for id_ in ids]
        for ids in tokenizer.pipeline.template
    )
    return before, after


def paint(strips: Mapping[str, Strip], look: Look, *, differences: bool) -> None:
    """Give each strip its markup. With `differences`, what all of them cut alike is faded."""
    if not differences:
        for strip in strips.values():
            strip.markup = list(map(box_html, strip.boxes, repeat(look)))
        return
    cuts = [_cuts(strip) for strip in strips.values()]
    alike = {None, *set.intersection(*map(set, cuts))} if cuts else set()
    faded = look._replace(faded=True)
    for strip, own in zip(strips.values(), cuts, strict=True):
        looks = [faded if one in alike else look for one in own]
        strip.markup = list(map(box_html, strip.boxes, looks))


def _cuts(strip: Strip) -> Sequence[tuple[object, ...] | None]:
    """What makes each box the same as one in another row. Whitespace alone never differs."""
    return [
        (strip.core(index), len(box.tokens), box.kind == "unknown") if box.text.strip() else None
        for index, box in enumerate(strip.boxes)
    ]


def _agreeing(old: Iterable[str], new: Iterable[str], most: int) -> int:
    return next(compress(count(), map(ne, old, new)), most)
