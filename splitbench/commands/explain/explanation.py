"""What `explain` returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from reprlib import repr as short

from splitbench.commands.explain.meaning import bytes_as_text
from splitbench.result import Displayable, PlainResult, Result


@dataclass(frozen=True)
class Step:
    """One move of the model. `tokens` is the piece afterwards, and `tokens[focus]` what is new."""

    note: str
    tokens: tuple[str, ...]
    focus: int | None = None
    rank: int | None = None
    score: float | None = None


@dataclass(frozen=True)
class Candidate:
    """A token that a Unigram model could use for `piece.text[start:end]`."""

    token: str
    start: int
    end: int
    score: float
    chosen: bool


@dataclass(frozen=True)
class Piece:
    """What the model was given, or an added token. `source` is the same in the original text.

    Of a Unigram model, `search` has the best path through each beginning of the piece, and
    `unknown` the characters that are no token, with the score that they count for.
    """

    text: str
    source: str
    steps: tuple[Step, ...]
    added: bool = False
    candidates: tuple[Candidate, ...] = ()
    runner_up: Step | None = None
    search: tuple[Step, ...] = ()
    unknown: tuple[Candidate, ...] = ()

    @property
    def tokens(self) -> tuple[str, ...]:
        return self.steps[-1].tokens


@dataclass(frozen=True)
class Change:
    """Normalizing turned `text[start:end]` into `new`."""

    start: int
    end: int
    new: str


@dataclass(frozen=True)
class TrainingMerge:
    """A pair that naive-bpe learned, and how often it occurred at the time."""

    rank: int
    left: str
    right: str
    ends_word: bool
    count: int


@dataclass(frozen=True, repr=False)
class Explanation(Displayable):
    """The way from `text` to `tokens`. `ids` is None for a tokenizer that has none."""

    tokenizer: str
    model: str
    text: str
    pieces: tuple[Piece, ...]
    changes: tuple[Change, ...] = ()
    training: tuple[TrainingMerge, ...] = ()
    ids: tuple[int, ...] | None = None
    byte_level: bool = False
    byte_fallback: bool = False

    @property
    def tokens(self) -> list[str]:
        """The last step of every piece, which is what `encode` gives."""
        return [token for piece in self.pieces for token in piece.tokens]

    @property
    def stands_for(self) -> list[str]:
        """The `tokens`, with those that are spelled in bytes as the text that they hold."""
        return [
            text
            for piece in self.pieces
            for text in (piece.tokens if piece.added else self.as_text(piece.tokens))
        ]

    def as_text(self, tokens: Sequence[str]) -> list[str]:
        """As `stands_for`, for the tokens of a step."""
        in_bytes = self.byte_level or self.byte_fallback
        return bytes_as_text(tokens, byte_level=self.byte_level) if in_bytes else [*tokens]

    @property
    def normalized(self) -> str:
        """The text with its `changes`."""
        parts: list[str] = []
        done = 0
        for change in self.changes:
            parts += self.text[done : change.start], change.new
            done = change.end
        return "".join(parts) + self.text[done:]

    def as_result(self) -> Result:
        return PlainResult("explain", {}, [self])

    def __repr__(self) -> str:
        tokens = short(self.stands_for)
        return f"<Explanation of {short(self.text)} by {self.tokenizer!r}: {tokens}>"
