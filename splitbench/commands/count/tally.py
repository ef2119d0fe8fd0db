"""What is kept of the documents that are counted. Tallies merge by addition, so exactly."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import add
from typing import NamedTuple

from splitbench.commands.count.index import DocumentIndex
from splitbench.commands.count.options import WorkerSetup
from splitbench.commands.count.rows import DocumentTokens
from splitbench.commands.count.training import Training, TrainingTally
from splitbench.metrics.inputs import inputs_of
from splitbench.sources.texts.documents import Diagnostics, Document

_LONGEST_KEPT = 5


class DocumentSize(NamedTuple):
    """One document's tokens, and its `length`: the same, or that of the longer of two sequences.

    `inputs` are the lengths of what a model takes in, special tokens and all, the longest first.
    """

    tokens: int
    length: int
    inputs: tuple[int, ...]
    dropped: int | None = None  # of a chat, by its template
    training: Training | None = None  # of a chat or a completion

    @classmethod
    def of_text(cls, tokens: int, around: int, setup: WorkerSetup) -> "DocumentSize":
        """A model puts so many special tokens `around` it."""
        counted = tokens + around if setup.options.special_tokens else tokens
        return cls(counted, counted, (tokens + around,))

    @classmethod
    def of_row(cls, contents: Sequence["DocumentSize"], *, separate: bool) -> "DocumentSize":
        tokens = sum(one.tokens for one in contents)
        inputs = inputs_of((one.inputs[0] for one in contents), separate=separate)
        chats = [one.dropped for one in contents if one.dropped is not None]
        dropped = sum(chats) if chats else None
        trained = [one.training for one in contents if one.training]
        training = Training.of_row(trained, separate=separate) if trained else None
        length = max(one.length for one in contents) if separate else tokens
        return cls(tokens, length, inputs, dropped, training)


@dataclass
class LengthTally:
    """One tokenizer's: how many documents have each length, and the first of the `longest`.

    Each document's longest input is among `inputs`, and any other among `shorter_inputs`.
    """

    tokens: int = 0
    bytes: int = 0
    lengths: Counter[int] = field(default_factory=Counter)
    inputs: Counter[int] = field(default_factory=Counter)
    shorter_inputs: Counter[int] = field(default_factory=Counter)
    longest: list[DocumentTokens] = field(default_factory=list)
    roles: Counter[str] = field(default_factory=Counter)
    overhead: int | None = None
    dropped: Counter[str] = field(default_factory=Counter)
    estimate: str = ""
    training: TrainingTally | None = None

    @property
    def sequences(self) -> Counter[int]:
        """How many of all the inputs have each length."""
        return self.inputs + self.shorter_inputs

    def too_long(self, limit: int) -> int:
        """How many documents have an input that is longer."""
        return sum(documents for longest, documents in self.inputs.items() if longest > limit)

    def add(self, document: Document, size: DocumentSize, text_bytes: int) -> bool:
        """Take in a document. True if it is long enough to be given to `keep` too."""
        tokens, length, inputs, _, training = size
        self.tokens += tokens
        self.bytes += text_bytes
        self.lengths[length] += 1
        self.inputs[inputs[0]] += 1
        if len(inputs) > 1:
            self.shorter_inputs.update(inputs[1:])
        if training:
            self.training = self.training or TrainingTally()
            self.training.add(training, str(document.place))
        return len(self.longest) < _LONGEST_KEPT or inputs[0] > (self.longest[-1].input_length or 0)

    def keep(self, *documents: DocumentTokens) -> None:
        ranked = sorted([*self.longest, *documents], key=lambda one: -(one.input_length or 0))
        self.longest = ranked[:_LONGEST_KEPT]

    def add_chat(
        self, roles: Counter[str], overhead: int, dropped: Counter[str], estimate: str
    ) -> None:
        self.roles.update(roles)
        self.overhead = (self.overhead or 0) + overhead
        self.dropped.update(dropped)
        self.estimate = self.estimate or estimate

    def update(self, later: "LengthTally") -> None:
        self.tokens += later.tokens
        self.bytes += later.bytes
        self.lengths.update(later.lengths)
        self.inputs.update(later.inputs)
        self.shorter_inputs.update(later.shorter_inputs)
        self.keep(*later.longest)
        if later.overhead is not None:
            self.add_chat(later.roles, later.overhead, later.dropped, later.estimate)
        if later.training:
            self.training = self.training or TrainingTally()
            self.training.update(later.training)


def _row(name: str, document: Document, size: DocumentSize, text_bytes: int) -> DocumentTokens:
    number = document.number
    place = "" if number is None else f"{document.unit} {number}"
    figures = size.tokens, text_bytes, number, size.inputs[0], size.dropped
    row = DocumentTokens(name, document.file, place, *figures)
    if not (training := size.training):
        return row
    return replace(
        row,
        trained_tokens=training.tokens,
        trained_from=training.start,
        no_mask=training.no_mask or None,
        control_tokens=" ".join(training.control_tokens or ()) or None,
    )


class Subtotal:
    """What some documents came to, with no text in it. A worker hands one back for each part.

    `tallies` are by file, or all under None, and then by tokenizer. Of the `sampled` characters,
    each tokenizer has `lost` some. A stretch, which is only some of a document, is in no tally:
    it leaves its tokens under each tokenizer in `stretch_tokens`.
    """

    def __init__(self, setup: WorkerSetup) -> None:
        self._names = [tokenizer.name for tokenizer in setup.tokenizers]
        self._by = setup.options.by
        self.tallies: dict[str | None, dict[str, LengthTally]] = defaultdict(
            partial(defaultdict, LengthTally)
        )
        self.rows: list[DocumentTokens] = []
        self._keeps_index = setup.keeps_index
        self.index = DocumentIndex(self._names)
        self.diagnostics = Diagnostics()
        self.text_bytes = self.sampled = 0
        self.lost: dict[str, float] = defaultdict(float)
        self.stretch_tokens = [0] * len(self._names)

    def of(self, file: str) -> dict[str, LengthTally]:
        return self.tallies[file if self._by == "file" else None]

    def add(self, document: Document, sizes: Iterable[DocumentSize], text_bytes: int) -> None:
        tallies = self.of(document.file)
        if self._keeps_index:
            sizes = [*sizes]
            self.index.add(document, [size.inputs[0] for size in sizes])
        for name, size in zip(self._names, sizes, strict=True):
            is_long = tallies[name].add(document, size, text_bytes)
            if is_long or self._by == "document":
                row = _row(name, document, size, text_bytes)
                if is_long:
                    tallies[name].keep(row)
                if self._by == "document":
                    self.rows.append(row)

    def update(self, later: "Subtotal") -> None:
        """Take in all but its diagnostics."""
        self.text_bytes += later.text_bytes
        self.sampled += later.sampled
        self.stretch_tokens = [*map(add, self.stretch_tokens, later.stretch_tokens)]
        self.rows += later.rows
        self.index.update(later.index)
        for name, lost in later.lost.items():
            self.lost[name] += lost
        for file, tallies in later.tallies.items():
            for name, tally in tallies.items():
                self.tallies[file][name].update(tally)
