"""A piece's steps in a reader's terms, for its rows and for its blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from splitbench.commands.explain.explanation import Explanation, Piece, Step
from splitbench.commands.explain.searches import merge_note

# A character has at most this many other bytes, and so lies in no more other tokens.
_CONTEXT = 3
# Of a long piece, so many tokens are shown on each side of the change.
_AROUND = 8


class Move(NamedTuple):
    """A step as it is shown: the `texts` of its tokens at `places`, and its note in their terms."""

    step: Step
    places: range
    texts: Sequence[str]
    note: str

    @property
    def spellings(self) -> Sequence[str]:
        return self.step.tokens[self.places.start : self.places.stop]

    @property
    def more(self) -> tuple[bool, bool]:
        """Whether tokens are left out before those shown, and after them."""
        return self.places.start > 0, self.places.stop < len(self.step.tokens)


def moves(explanation: Explanation, piece: Piece, search: Sequence[Step] = ()) -> Iterator[Move]:
    """The steps, with the runner-up after the path that beat it, and the `search` before."""

    def texts(tokens: Sequence[str], start: int, stop: int) -> Sequence[str]:
        first = max(start - _CONTEXT, 0)
        near = tokens[first : stop + _CONTEXT]
        return (near if piece.added else explanation.as_text(near))[start - first : stop - first]

    first, *later = piece.steps
    runner_up = [piece.runner_up] if piece.runner_up else []
    before = first
    for step in (*search, first, *runner_up, *later):
        places, note = _window(step), step.note
        if explanation.has_bytes and step.rank is not None and step.focus is not None:
            note = merge_note(texts(before.tokens, step.focus, step.focus + 2))
        yield Move(step, places, texts(step.tokens, places.start, places.stop), note)
        before = step


def _window(step: Step) -> range:
    if step.focus is None or len(step.tokens) <= 3 * _AROUND:
        return range(len(step.tokens))
    return range(max(step.focus - _AROUND, 0), min(step.focus + _AROUND + 1, len(step.tokens)))
