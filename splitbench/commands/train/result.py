"""What a training gives."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splitbench.document.display import Display
from splitbench.jobs.records import stored
from splitbench.jobs.result import Result, rows_field
from splitbench.metrics.round_trip import LOSS_LIMIT
from splitbench.sources.tokenizers.folder import TRAINING_RECORD

if TYPE_CHECKING:
    from splitbench.document.blocks import Block
    from splitbench.engine.pretrained import PretrainedTokenizer


@dataclass(frozen=True)
class CurvePoint:
    """A tokenizer on a language's held-out text: the `trained` one at some size, or another.

    A language with no held-out text has no figures. `matched_at` is the least size at which the
    trained tokenizer needs no more tokens than this other one.
    """

    tokenizer: str
    trained: bool
    language: str
    vocab_size: int | None
    tokens: int | None = None
    bytes: int | None = None
    bytes_per_token: float | None = None
    round_trip_loss: float | None = None
    matched_at: int | None = None

    @property
    def lossy(self) -> bool:
        return (self.round_trip_loss or 0) > LOSS_LIMIT


@dataclass(frozen=True)
class TrainedLanguage:
    """`share` is its part of the training text, weights included. `gain` is the share of its
    held-out tokens that the new merges save."""

    language: str
    trained_bytes: int
    share: float
    held_out_bytes: int
    held_out_documents: int
    gain: float | None


@dataclass(frozen=True)
class EarlyMerge:
    """Two tokens in the byte alphabet, and how often they were neighbours, if that is known."""

    left: str
    right: str
    count: float | None


@dataclass(frozen=True, repr=False, kw_only=True)
class Training(Result):
    """`rows` has the curve and the other tokenizers' points, and `merges` the first hundred.

    The site can take a tokenizer from part of the way up a curve. `larger` is then the rest of it.
    """

    kind = "train"
    title = "Trained tokenizer"

    rows: Sequence[CurvePoint] = rows_field()
    languages: Sequence[TrainedLanguage]
    merges: Sequence[EarlyMerge]
    larger: Sequence[CurvePoint] = stored(default=(), optional=True)

    @property
    def size(self) -> int:
        """Of the new vocabulary."""
        return max(row.vocab_size or 0 for row in self.rows if row.trained)

    @property
    def extends(self) -> str | None:
        """The name of the tokenizer that was continued."""
        name = self.option("extend")
        return None if name is None else str(name)

    def flaws(self) -> Iterator[str]:
        yield from super().flaws()
        for number, row in enumerate(self.rows, 1):
            if (row.trained or row.vocab_size is not None) and (row.vocab_size or 0) < 1:
                yield f"row {number} has an impossible 'vocab_size': {row.vocab_size}"
        keys = {one.language for one in self.languages}
        if keys != {row.language for row in self.rows}:
            yield "its languages are not those of its rows"
        if keys != {row.language for row in self.rows if row.trained}:
            yield "a language has no curve"
        size = self.size
        for row in self.larger:
            if not row.trained or row.language not in keys or (row.vocab_size or 0) <= size:
                yield "its larger sizes are not on its curves"

    def blocks(self, display: Display) -> Iterable["Block"]:
        from splitbench.commands.train.blocks import all_sections

        return all_sections(self)

    def charts(self, display: Display) -> dict[str, Callable[[], dict[str, Any]]]:
        """An image has every language, where a page has only the first."""
        from splitbench.commands.train.chart import curve_chart, drawn_languages

        return {"curve": partial(curve_chart, self)} if drawn_languages(self) else {}


@dataclass(frozen=True, repr=False, kw_only=True)
class Trained(Training):
    """A training that still has its `tokenizer`, as `load` would give it."""

    _tokenizer: "PretrainedTokenizer"
    _files: Mapping[str, bytes] = field(compare=False)
    _inputs: frozenset[str] = field(default=frozenset(), compare=False)

    @property
    def tokenizer(self) -> "PretrainedTokenizer":
        return self._tokenizer

    def files(self) -> dict[str, bytes]:
        """What `save` writes, by name."""
        return {**self._files, TRAINING_RECORD: self.write("json").encode()}

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the tokenizer and this result to a folder, whole or not at all.

        Only an unchanged earlier training is replaced. A folder with a model, with another
        tokenizer or with an input of this training is refused.
        """
        from splitbench.commands.train.saving import write

        write(Path(folder), self.files(), self._inputs)


RESULT = Training
