"""A text's boxes, cut again only around a keystroke.

Finding the tokens of a whole text is quick; placing them in it is what takes the time. So the
boxes near an edit are spliced into the old ones, and the result is used if its tokens are right.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress, count
from operator import ne

from splitbench.render.boxes import Box, boxes_of, edges_of, plain_boxes, tokens_of
from splitbench.render.cells import text_cells
from splitbench.teaching.base import TeachingTokenizer
from splitbench.tokenizer import Tokenizer
from splitbench.views import session
from splitbench.views._subject import edition_of, learns_from_text

# The longest change that counts as typing, and the text that is cut again on each side of it.
_KEYSTROKE, _MARGIN = 32, 16
# Learning from a text of up to this many characters fits between two keystrokes.
_QUICKLY_LEARNED = 400


@dataclass(frozen=True)
class Cutting:
    """`provisional` means that the tokenizer learned from the text as it was some keys ago."""

    edition: str
    tokenizer: Tokenizer
    text: str
    boxes: list[Box]
    token_count: int
    provisional: bool = False

    @cached_property
    def edges(self) -> list[int]:
        return edges_of(self.boxes)


def cut(key: str, text: str, before: Cutting | None, *, typing: bool) -> Cutting:
    """The boxes of all of `text`. Only while `typing` may they be provisional."""
    edition, learns = edition_of(key), learns_from_text(key)
    if before and before.edition == edition:
        if before.text == text and (typing or not before.provisional):
            return before
        hurried = typing and len(text) > _QUICKLY_LEARNED
        boxes = _spliced(before, text) if hurried or not learns else None
        tokens = tokens_of(boxes or ())
        if boxes and (learns or tokens == before.tokenizer.encode(text)):
            return Cutting(edition, before.tokenizer, text, boxes, len(tokens), provisional=learns)
    tokenizer = session.tokenizer(key, text)
    boxes = _boxes(tokenizer, text)
    return Cutting(edition, tokenizer, text, boxes, len(tokens_of(boxes)))


def common_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many items the two share at the start, and how many others at the end."""
    most = min(len(old), len(new))
    head = _agreeing(old, new, most)
    return head, min(most - head, _agreeing(reversed(old), reversed(new), most))


def _agreeing(old: Iterable[str], new: Iterable[str], most: int) -> int:
    return next(compress(count(), map(ne, old, new)), most)


_common_text = lru_cache(maxsize=1)(common_ends)


def _boxes(tokenizer: Tokenizer, text: str) -> list[Box]:
    if isinstance(tokenizer, TeachingTokenizer):
        return plain_boxes(tokenizer.encode(text))
    return boxes_of(text_cells(tokenizer, text))


def _spliced(before: Cutting, text: str) -> list[Box] | None:
    """None if the change is large, or the new boxes do not meet the old ones."""
    head, tail = _common_text(before.text, text)
    if max(len(before.text), len(text)) - head - tail > _KEYSTROKE:
        return None
    edges, growth = before.edges, len(text) - len(before.text)
    start, end = _widened(edges, head, len(before.text) - tail)
    # A further margin gives the tokenizer its context; those boxes are thrown away.
    outer_start, outer_end = _widened(edges, start, end)
    near = _boxes(before.tokenizer, text[outer_start : outer_end + growth])
    near_edges = edges_of(near, outer_start)
    if start not in near_edges or end + growth not in near_edges:
        return None
    middle = near[_ending_by(near_edges, start) : _ending_by(near_edges, end + growth)]
    return (
        before.boxes[: _ending_by(edges, start)] + middle + before.boxes[_ending_by(edges, end) :]
    )


def _widened(edges: list[int], start: int, end: int) -> tuple[int, int]:
    """The nearest edges that lie a margin outside `start` and `end`."""
    first = max(0, bisect_right(edges, start - _MARGIN) - 1)
    return edges[first], edges[min(len(edges) - 1, bisect_left(edges, end + _MARGIN))]


def _ending_by(edges: list[int], edge: int) -> int:
    """How many boxes come before `edge`. One without text goes with the box before it."""
    return bisect_right(edges, edge) - 1 if edge else 0
