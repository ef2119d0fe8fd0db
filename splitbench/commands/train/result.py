"""What a training gives."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splitbench.commands.train.rows import (
    CurvePoint,
    EarlyMerge,
    Measured,
    TrainedLanguage,
    texts_of,
)
from splitbench.document.display import Display
from splitbench.document.grouping import grouped
from splitbench.jobs.records import stored
from splitbench.jobs.result import Result, rows_field
from splitbench.sources.tokenizers.folder import TRAINING_RECORD

if TYPE_CHECKING:
    from splitbench.document.blocks import Block
    from splitbench.engine.pretrained import PretrainedTokenizer


@dataclass(frozen=True, repr=False, kw_only=True)
class Training(Result):
    """`rows` has the curve and the other tokenizers' points, and `merges` the first hundred.

    The site can take a tokenizer from part of the way up a curve. `larger` is then the rest of it.

    `languages` describes each language's texts. The signature has the SHA-256 of the other `files`
    in the training's folder.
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

    def texts(self) -> list[list[Measured]]:
        """Those of each language that has any. Claims rest on its first."""
        points = sorted(
            (*self.rows, *self.larger), key=lambda p: (not p.trained, p.trained and p.vocab_size)
        )
        by_language = grouped(points, lambda point: point.language)
        texts = ([*texts_of(one, by_language[one.language])] for one in self.languages)
        return [*filter(None, texts)]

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
        from splitbench.commands.train.chart import curve_chart, panels_of

        return {"curve": partial(curve_chart, self)} if panels_of(self) else {}


@dataclass(frozen=True, repr=False, kw_only=True)
class Trained(Training):
    """A training that still has its `tokenizer`, as `load` would give it, and can `save` it.

    `rows` has the curve and the other tokenizers' points, `languages` describes each language's
    texts, and `merges` has the first hundred.
    """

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
