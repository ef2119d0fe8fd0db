"""The way from a text to its tokens under one tokenizer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from splitbench.commands.explain.meaning import bytes_as_text
from splitbench.jobs.records import Packing, stored
from splitbench.sequences import shared_length


@dataclass(frozen=True)
class Step:
    """One move of the model. `tokens` is the piece afterwards, and `tokens[focus]` what is new."""

    note: str
    tokens: tuple[str, ...]
    focus: int | None = None
    rank: int | None = None
    score: float | None = None


@dataclass(frozen=True)
class _SavedStep:
    """A step as a file holds it: the `new` tokens, between so many that stay as they were.

    Whole steps would take more room than a result may have, as a long piece has thousands.
    """

    note: str
    same_before: int
    new: tuple[str, ...]
    same_after: int
    focus: int | None = stored(default=None, optional=True)
    rank: int | None = stored(default=None, optional=True)
    score: float | None = stored(default=None, optional=True)


def _packed(steps: Sequence[Step]) -> Iterator[_SavedStep]:
    old: tuple[str, ...] = ()
    for step in steps:
        before = shared_length(old, step.tokens)
        after = shared_length(old[before:][::-1], step.tokens[before:][::-1])
        new = step.tokens[before : len(step.tokens) - after]
        yield _SavedStep(step.note, before, new, after, step.focus, step.rank, step.score)
        old = step.tokens


def _unpacked(saved: Sequence[_SavedStep]) -> Iterator[Step]:
    tokens: tuple[str, ...] = ()
    for step in saved:
        tokens = tokens[: step.same_before] + step.new + tokens[len(tokens) - step.same_after :]
        yield Step(step.note, tokens, step.focus, step.rank, step.score)


_AS_CHANGES = Packing(Sequence[_SavedStep], _packed, _unpacked)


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

    stored_properties = ("tokens",)

    text: str
    source: str
    steps: tuple[Step, ...] = stored(packing=_AS_CHANGES)
    added: bool = False
    candidates: tuple[Candidate, ...] = ()
    runner_up: Step | None = None
    search: tuple[Step, ...] = stored(default=(), packing=_AS_CHANGES)
    unknown: tuple[Candidate, ...] = ()

    @property
    def tokens(self) -> tuple[str, ...]:
        return self.steps[-1].tokens

    @property
    def has_end(self) -> bool:
        """Whether each step's last token holds the end of the word, which naive-bpe spells ""."""
        return self.steps[0].tokens[1:][-1:] == ("",)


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


@dataclass(frozen=True)
class Explanation:
    """The way from `text` to `tokens`. `ids` is None for a tokenizer that has none.

    `training_note` says why a teaching tokenizer has learned nothing that helps with this text.
    """

    stored_properties = ("normalized", "tokens", "stands_for")

    tokenizer: str
    model: str
    text: str
    pieces: tuple[Piece, ...]
    changes: tuple[Change, ...] = ()
    training: tuple[TrainingMerge, ...] = ()
    ids: tuple[int, ...] | None = None
    byte_level: bool = False
    byte_fallback: bool = False
    training_note: str | None = stored(default=None, optional=True)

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

    @property
    def has_bytes(self) -> bool:
        """Whether a token may be spelled in bytes."""
        return self.byte_level or self.byte_fallback

    def as_text(self, tokens: Sequence[str]) -> list[str]:
        """As `stands_for`, for the tokens of a step."""
        return bytes_as_text(tokens, byte_level=self.byte_level) if self.has_bytes else [*tokens]

    def text_of(self, piece: Piece) -> str:
        """What a whole piece stands for."""
        is_spelled = self.byte_level and not piece.added
        return self.as_text([piece.text])[0] if is_spelled else piece.text

    @property
    def normalized(self) -> str:
        """The text with its `changes`."""
        return "".join(new for _, new in self.stretches())

    def stretches(self) -> list[tuple[str, str]]:
        """The whole text in stretches, each as it was given and as normalizing left it."""
        stretches = []
        done = 0
        for change in self.changes:
            same = self.text[done : change.start]
            stretches += [(same, same), (self.text[change.start : change.end], change.new)]
            done = change.end
        return [*stretches, (self.text[done:], self.text[done:])]
