"""What `explain` gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from reprlib import repr as short
from typing import TYPE_CHECKING

from splitbench.commands.explain.explanation import Change, Explanation, Piece, TrainingMerge
from splitbench.commands.explain.moves import listed
from splitbench.document.display import Display
from splitbench.document.walkthrough.blocks import boxes
from splitbench.jobs.records import stored
from splitbench.jobs.result import Result, rows_field

if TYPE_CHECKING:
    from splitbench.document.blocks import Block


@dataclass(frozen=True, kw_only=True)
class StepRow:
    """One `step` of the `piece` at `piece_number`. Both numbers count from 0.

    `note` says what is done, with a merge's `rank` or a path's `score`. In a tiktoken rank file, a
    merge's rank is the id of the token that it makes. `state` has the tokens after the step, as the
    vocabulary spells them. `piece_stands_for` and `state_stands_for` have their bytes as text.
    """

    tokenizer: str
    piece_number: int
    piece: str
    step: int
    note: str
    rank: int | None
    score: float | None
    state: str
    piece_stands_for: str | None = stored(default=None, optional=True)
    state_stands_for: str | None = stored(default=None, optional=True)


def step_rows(explanation: Explanation) -> Iterator[StepRow]:
    for number, piece in enumerate(explanation.pieces):
        piece_text = explanation.text_of(piece)
        for at, move in enumerate(listed(explanation, piece)):
            yield StepRow(
                tokenizer=explanation.tokenizer,
                piece_number=number,
                piece=piece.text,
                step=at,
                note=move.step.note,
                rank=move.step.rank,
                score=move.step.score,
                state=boxes(move.spellings, *move.more),
                piece_stands_for=piece_text,
                state_stands_for=boxes(move.texts, *move.more),
            )


@dataclass(frozen=True, repr=False, kw_only=True)
class Explanations(Result):
    """`explanations` has one for each tokenizer, with its pieces, and `rows` has each step.

    The library explains one tokenizer at a time, so the first one's attributes are also its own.
    """

    kind = "explain"
    title = "From text to tokens"

    rows: Sequence[StepRow] = rows_field()
    explanations: Sequence[Explanation]

    @property
    def tokenizer(self) -> str:
        return self.explanations[0].tokenizer

    @property
    def model(self) -> str:
        return self.explanations[0].model

    @property
    def text(self) -> str:
        return self.explanations[0].text

    @property
    def normalized(self) -> str:
        return self.explanations[0].normalized

    @property
    def changes(self) -> tuple[Change, ...]:
        return self.explanations[0].changes

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return self.explanations[0].pieces

    @property
    def training(self) -> tuple[TrainingMerge, ...]:
        return self.explanations[0].training

    @property
    def tokens(self) -> list[str]:
        return self.explanations[0].tokens

    @property
    def stands_for(self) -> list[str]:
        return self.explanations[0].stands_for

    @property
    def ids(self) -> tuple[int, ...] | None:
        return self.explanations[0].ids

    def flaws(self) -> Iterator[str]:
        """It may have no rows: a text of spaces can come to no piece at all."""
        if not self.explanations:
            yield "it holds no explanation"
        for one in self.explanations:
            if not all(map(_is_sound, one.pieces)):
                yield "the steps of a piece are missing or don't fit its tokens"
            elif one.ids is not None and len(one.ids) != len(one.tokens):
                yield "its ids don't match its tokens"

    def blocks(self, display: Display) -> Iterator["Block"]:
        from splitbench.commands.explain.blocks import stages

        for explanation in self.explanations:
            yield from stages(explanation)

    def __repr__(self) -> str:
        tokens = short(self.stands_for)
        return f"<Explanation of {short(self.text)} by {self.tokenizer!r}: {tokens}>"


def _is_sound(piece: Piece) -> bool:
    if not piece.steps or (piece.added and not piece.tokens):
        return False
    steps = filter(None, (*piece.search, *piece.steps, piece.runner_up))
    return all(step.focus is None or 0 <= step.focus < len(step.tokens) for step in steps)


RESULT = Explanations
