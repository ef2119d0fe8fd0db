"""A piece's steps in a reader's terms, for its rows and for its blocks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from splitbench.commands.explain.explanation import Explanation, Piece, Step
from splitbench.commands.explain.searches import merge_note

# A character has at most this many other bytes, and so lies in no more other tokens.
_CONTEXT = 3
# A piece of up to this many tokens is shown whole. One Hindi word easily has 40 bytes.
_WHOLE = 64
# Of a longer piece, so many tokens are shown on each side of the change.
_AROUND = 8


class Move(NamedTuple):
    """A step as it is shown: the `texts` of its tokens at `places`, and its note in their terms.

    If it `has_rest`, the last of the step's tokens is the text that is still to be cut.
    """

    step: Step
    places: range
    texts: Sequence[str]
    note: str
    has_rest: bool

    @property
    def spellings(self) -> Sequence[str]:
        return self.step.tokens[self.places.start : self.places.stop]

    @property
    def more(self) -> tuple[bool, bool]:
        """Whether tokens are left out before those shown, and after them."""
        return self.places.start > 0, self.places.stop < len(self.step.tokens)


def walk(explanation: Explanation, piece: Piece) -> Iterator[Move]:
    """What a reader follows, which ends on the tokens: the search, the runner-up, the steps."""
    runner_up = [piece.runner_up] if piece.runner_up else []
    return _moves(explanation, piece, [*piece.search, *runner_up, *piece.steps])


def listed(explanation: Explanation, piece: Piece) -> Iterator[Move]:
    """What the rows hold. Programs find a Unigram's best path at step 0, and its runner-up at 1."""
    first, *later = piece.steps
    runner_up = [piece.runner_up] if piece.runner_up else []
    return _moves(explanation, piece, [first, *runner_up, *later])


def _moves(explanation: Explanation, piece: Piece, steps: Iterable[Step]) -> Iterator[Move]:
    def texts(tokens: Sequence[str], start: int, stop: int) -> Sequence[str]:
        first = max(start - _CONTEXT, 0)
        near = tokens[first : stop + _CONTEXT]
        return (near if piece.added else explanation.as_text(near))[start - first : stop - first]

    before = piece.steps[0]
    for step in steps:
        is_last = step is piece.steps[-1]
        places, note = _window(step, is_last=is_last), step.note
        if explanation.has_bytes and step.rank is not None and step.focus is not None:
            note = merge_note(texts(before.tokens, step.focus, step.focus + 2))
        # Only a search from the left has a focus and no rank.
        has_rest = not is_last and step.focus is not None and step.rank is None
        yield Move(step, places, texts(step.tokens, places.start, places.stop), note, has_rest)
        before = step


def _window(step: Step, *, is_last: bool) -> range:
    if is_last or step.focus is None or len(step.tokens) <= _WHOLE:
        return range(len(step.tokens))
    return range(max(step.focus - _AROUND, 0), min(step.focus + _AROUND + 1, len(step.tokens)))
