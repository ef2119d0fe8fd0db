"""The stripes that the Compare view shows, kept so that a redraw sends only what changed."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, count, repeat
from typing import Any, NotRequired, TypedDict

from splitbench.commands.compare.page.cutting import Cutting, common_ends
from splitbench.document.stripes.boxes import Box, edges_of, marked_boxes, shared_box
from splitbench.document.stripes.differences import cut_alike
from splitbench.document.stripes.html import Look, box_drawer, row_html
from splitbench.document.stripes.standing import Score, standings
from splitbench.tokenizer import Prepared

# The characters that are drawn at a time.
WINDOW = 4000
# A keystroke moves the mark of a limit by fewer boxes than this.
_MARK_MOVES = 32

_versions = count(1)
on_show: dict[str, "Strip"] = {}


class RowEdit(TypedDict):
    """Keep the row's first `head` and last `tail` boxes, and put `html` between them.

    `next` is a second edit, to be made after this one.
    """

    version: int
    head: int
    tail: int
    html: str
    next: NotRequired["RowEdit"]


@dataclass
class Strip:
    """One tokenizer's boxes for the window that begins at `start`.

    `faded` says of each box whether all rows cut it alike, and is empty if nobody asks.
    `cut_at` is the character at which the text is cut off, in this window or another.
    """

    boxes: list[Box]
    start: int
    version: int = field(default_factory=lambda: next(_versions))
    look: Look = field(default_factory=Look)
    faded: list[bool] = field(default_factory=list)
    own_text: bool = False  # as a chat's prompt is, so that no other row has the same places
    cut_at: int | None = None

    @cached_property
    def edges(self) -> list[int]:
        return edges_of(self.boxes, self.start)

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

    def edit_from(self, shown: "Strip | None") -> RowEdit:
        old, new = shown._marked() if shown and shown.look == self.look else [], self._marked()
        head, tail = common_ends(old, new)
        # Typing moves the mark too. All that lies between the two can stay.
        split = self._mark_index() - _MARK_MOVES
        rest = len(new) - split
        if not (head < split and tail < rest <= len(old) - head):
            return self._edit(head, tail)
        head, between = common_ends(old[:-rest], new[:split])
        same, tail = common_ends(old[-rest:], new[split:])
        edit = self._edit(head, between + rest)
        edit["next"] = self._edit(split + same, tail)
        return edit

    def _mark_index(self) -> int:
        boxes = self.boxes if self.cut_at is not None else ()
        return next((index for index, box in enumerate(boxes) if box.kind == "limit"), 0)

    def _edit(self, head: int, tail: int) -> RowEdit:
        drawers = [box_drawer(self.look._replace(faded=faded)) for faded in (False, True)]
        changed = slice(head, len(self.boxes) - tail)
        boxes = zip(self.boxes[changed], self.faded[changed] or repeat(False), strict=False)
        html = "".join([drawers[faded](box) for box, faded in boxes])
        return {"version": self.version, "head": head, "tail": tail, "html": html}

    def _marked(self) -> Sequence[object]:
        return [*zip(self.boxes, self.faded, strict=True)] if self.faded else self.boxes


def window_of(whole: Cutting, start: int, lost: int = 0, limit: int = 0) -> Strip:
    """The boxes that touch the window from `start`. A `limit` cuts off the last `lost` tokens."""
    edges = whole.edges
    first = bisect_right(edges, start) - 1 if start else 0
    end = edges[min(len(edges) - 1, bisect_left(edges, start + WINDOW))]
    boxes = whole.row.boxes[first : bisect_right(edges, end) - 1]
    if not lost:
        return Strip(boxes, edges[first])
    passed = [*accumulate(whole.row.token_counts, initial=0)]
    kept = passed[-1] - lost
    cut_at = edges[bisect_right(passed, kept) - 1]
    return Strip(marked_boxes(boxes, kept - passed[first], limit), edges[first], cut_at=cut_at)


def with_special_tokens(strip: Strip, tokenizer: Prepared, text_length: int) -> Strip:
    before, after = _special_boxes(tokenizer)
    boxes = strip.boxes
    if strip.start == 0:
        boxes = before + boxes
    if strip.edges[-1] == text_length:
        boxes = boxes + after
    return Strip(boxes, strip.start, cut_at=strip.cut_at)


def _special_boxes(tokenizer: Prepared) -> tuple[list[Box], list[Box]]:
    """The tokens that a model's input has before and after the text."""
    tokens = tokenizer.vocabulary.tokens if tokenizer.vocabulary else {}
    before, after = (
        [shared_box("special", "", (tokens[id_],), (id_,)) for id_ in ids]
        for ids in tokenizer.special_ids_around
    )
    return before, after


def paint(strips: Collection[Strip], look: Look) -> None:
    """Give each strip its look, and say which boxes that fades."""
    rows = [(strip.boxes, strip.start) for strip in strips]
    for strip, faded in zip(strips, cut_alike(rows) if look.faded else repeat([]), strict=False):
        strip.look, strip.faded = look, faded


def redrawn_rows(
    keys: list[str], strips: dict[str, Strip], scores: dict[str, Score], versions: dict[str, int]
) -> list[dict[str, Any]]:
    places = dict(zip(scores, standings(list(scores.values())), strict=True))
    before = {key: strip for key, strip in on_show.items() if versions.get(key) == strip.version}
    on_show.clear()
    on_show.update(strips)
    return [
        {
            "key": key,
            "counted": key in places,
            "cutAt": strips[key].cut_at if key in strips else None,
            "frame": row_html(key, places.get(key)),
            "edit": strips[key].edit_from(before.get(key)) if key in strips else None,
        }
        for key in sorted(keys, key=lambda key: places[key].rank if key in places else len(keys))
    ]
