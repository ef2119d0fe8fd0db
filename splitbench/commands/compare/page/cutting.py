"""A text's boxes, cut again only around a keystroke.

Finding the tokens of a whole text is quick; placing them in it is what takes the time. So the
boxes near an edit are spliced into the old ones, and the result is used if its tokens are right.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from splitbench.document.stripes.boxes import Box, boxes_of, edges_of, plain_boxes, tokens_of
from splitbench.document.stripes.standing import Score
from splitbench.jobs import session
from splitbench.jobs.session import edition_of, learns_from_text
from splitbench.metrics.cells import text_cells
from splitbench.metrics.round_trip import loss_of
from splitbench.tokenizer import Prepared

# The longest change that counts as typing.
_KEYSTROKE = 32
# So much text is cut again on each side of a change.
_MARGIN = 16
# So much further text gives the tokenizer its context. Its boxes are thrown away.
_CONTEXT = 4
# Learning from a text of up to this many characters fits between two keystrokes.
_QUICKLY_LEARNED = 400


class BoxRow(NamedTuple):
    """Boxes, with what is asked of each at every keystroke. Plain lists are quick to splice."""

    boxes: list[Box]
    lengths: list[int]
    token_counts: list[int]
    tokens: list[str]

    @classmethod
    def of(cls, boxes: list[Box]) -> "BoxRow":
        lengths, counts = [len(box.text) for box in boxes], [len(box.tokens) for box in boxes]
        return cls(boxes, lengths, counts, tokens_of(boxes))

    def replaced(self, first: int, end: int, middle: "BoxRow") -> "BoxRow":
        """With `middle` in place of the boxes from `first` up to `end`."""
        row = BoxRow(self.boxes[:], self.lengths[:], self.token_counts[:], self.tokens[:])
        token_start = sum(self.token_counts[:first])
        row.tokens[token_start : token_start + sum(self.token_counts[first:end])] = middle.tokens
        row.boxes[first:end], row.lengths[first:end], row.token_counts[first:end], _ = middle
        return row


@dataclass(frozen=True)
class Cutting:
    """`provisional` means that the tokenizer learned from the text as it was some keys ago."""

    edition: str
    tokenizer: Prepared
    text: str
    row: BoxRow
    provisional: bool = False

    @cached_property
    def edges(self) -> list[int]:
        return [*accumulate(self.row.lengths, initial=0)]

    @cached_property
    def score(self) -> Score:
        teaching = self.tokenizer.teaching
        loss = 0.0 if teaching else loss_of(self.tokenizer, self.text).rate
        return Score(len(self.row.tokens), loss, teaching)


def cut(key: str, text: str, before: Cutting | None, *, typing: bool) -> Cutting:
    """The boxes of all of `text`. Only while `typing` may they be provisional."""
    edition, learns = edition_of(key), learns_from_text(key)
    if before and before.edition == edition:
        if before.text == text and (typing or not before.provisional):
            return before
        hurried = typing and len(text) > _QUICKLY_LEARNED
        row = _spliced(before, text) if hurried or not learns else None
        if row and (learns or row.tokens == before.tokenizer.encode(text)):
            return Cutting(edition, before.tokenizer, text, row, provisional=learns)
    tokenizer = session.tokenizer(key, text)
    return Cutting(edition, tokenizer, text, BoxRow.of(_boxes(tokenizer, text)))


def common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many items the two share at the start, and how many others at the end."""
    head = _agreeing(old, new)
    return head, _agreeing(old[head:][::-1], new[head:][::-1])


def _agreeing(old: Sequence[object], new: Sequence[object]) -> int:
    """By halving: comparing two slices is far quicker than comparing their items in turn."""
    low, high = 0, min(len(old), len(new))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if old[low:middle] == new[low:middle] else (low, middle - 1)
    return low


_common_text = lru_cache(maxsize=1)(common_ends)


def _boxes(tokenizer: Prepared, text: str) -> list[Box]:
    if tokenizer.teaching:
        return plain_boxes(tokenizer.encode(text))
    return boxes_of(text_cells(tokenizer, text))


def _spliced(before: Cutting, text: str) -> BoxRow | None:
    """None if the change is large, or the new boxes do not meet the old ones."""
    head, tail = _common_text(before.text, text)
    if max(len(before.text), len(text)) - head - tail > _KEYSTROKE:
        return None
    edges, growth = before.edges, len(text) - len(before.text)
    start, end = _widened(edges, head, len(before.text) - tail, _MARGIN)
    outer_start, outer_end = _widened(edges, start, end, _CONTEXT)
    near = _boxes(before.tokenizer, text[outer_start : outer_end + growth])
    near_edges = edges_of(near, outer_start)
    if start not in near_edges or end + growth not in near_edges:
        return None
    middle = near[_ending_by(near_edges, start) : _ending_by(near_edges, end + growth)]
    return before.row.replaced(_ending_by(edges, start), _ending_by(edges, end), BoxRow.of(middle))


def _widened(edges: list[int], start: int, end: int, margin: int) -> tuple[int, int]:
    """The nearest edges that lie a margin outside `start` and `end`."""
    first = max(0, bisect_right(edges, start - margin) - 1)
    return edges[first], edges[min(len(edges) - 1, bisect_left(edges, end + margin))]


def _ending_by(edges: list[int], edge: int) -> int:
    """How many boxes come before `edge`. One without text goes with the box before it."""
    return bisect_right(edges, edge) - 1 if edge else 0
