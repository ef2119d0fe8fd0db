"""What `explain` returns."""

from dataclasses import dataclass

from splitbench.measure.notebook import ShownAsHtml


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
    """What the model was given, or an added token. `source` is the same in the original text."""

    text: str
    source: str
    steps: tuple[Step, ...]
    added: bool = False
    candidates: tuple[Candidate, ...] = ()
    runner_up: Step | None = None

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


@dataclass(frozen=True)
class Explanation(ShownAsHtml):
    """The way from `text` to `tokens`. `ids` is None for a tokenizer that has none."""

    _renderer = "explain_html:notebook_html"

    tokenizer: str
    model: str
    text: str
    pieces: tuple[Piece, ...]
    changes: tuple[Change, ...] = ()
    training: tuple[TrainingMerge, ...] = ()
    ids: tuple[int, ...] | None = None
    byte_level: bool = False

    @property
    def tokens(self) -> list[str]:
        """The last step of every piece, which is what `encode` gives."""
        return [token for piece in self.pieces for token in piece.tokens]

    @property
    def normalized(self) -> str:
        """The text with its `changes`."""
        parts: list[str] = []
        done = 0
        for change in self.changes:
            parts += self.text[done : change.start], change.new
            done = change.end
        return "".join(parts) + self.text[done:]
