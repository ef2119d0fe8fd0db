"""What a diff gives."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from splitbench.commands.diff import blocks
from splitbench.commands.diff.rows import (
    Example,
    FileDifference,
    NotCompared,
    Row,
    SavedCell,
    SavedStripes,
    SettingDifference,
    Tried,
)
from splitbench.document.blocks import Block
from splitbench.document.display import Display
from splitbench.jobs.result import Result, rows_field

_HEX = re.compile("([0-9a-f]{2})*")


@dataclass(frozen=True, repr=False, kw_only=True)
class Diff(Result):
    """How two tokenizers, A and B, differ. Each row has a `kind`:

    - "text": they differ on its `text`, from its `stage` on, giving `ids_a` and `ids_b`;
    - "bos-id", "eos-id", "pad-id", "stop-ids", "saved-truncation" and "saved-padding": a setting
      that changes what a model does is `a` in one and `b` in the other;
    - "tried": `count` texts of some sort were tried, and `differing` of them differ;
    - "not-compared": a file has no place for something;
    - any other names a part of the files that differs, which need not change any id.

    `stripes` has the cells in which A and B draw each example.
    """

    kind = "diff"
    title = "How two tokenizers differ"
    text_width = 80

    rows: Sequence[Row] = rows_field()
    stripes: Sequence[SavedStripes]  # a pair for each example

    @property
    def examples(self) -> list[Example]:
        """The rows of the texts on which they differ."""
        return self._rows_of(Example)

    @property
    def settings(self) -> list[SettingDifference]:
        """The rows of the settings in which they differ."""
        return self._rows_of(SettingDifference)

    @property
    def differs(self) -> bool:
        """Whether such a text or setting was found. Finding no text is no proof."""
        return bool(self.failed)

    @property
    def failed(self) -> list[Example | SettingDifference]:
        return [*self.examples, *self.settings]

    def flaws(self) -> Iterator[str]:
        yield from super().flaws()
        if len(self._names()) != 2:
            yield "it does not name two tokenizers"
        cells = (cell for pair in self.stripes for stripe in pair for cell in stripe)
        if len(self.stripes) != len(self.examples) or not all(map(_is_drawable, cells)):
            yield "its stripes do not fit its rows"

    def headline(self) -> Iterator[Block]:
        yield blocks.verdict(
            self._names(), self._rows_of(Tried), bool(self.examples), self.settings
        )

    def blocks(self, display: Display) -> Iterator[Block]:
        yield from self.headline()
        yield blocks.sides(self._names())
        yield from blocks.settings(self.settings)
        yield from blocks.examples(self.examples, self.stripes)
        yield from blocks.file_differences(self._rows_of(FileDifference), bool(self.examples))
        yield from blocks.not_compared(self._rows_of(NotCompared))
        yield from blocks.tried(self._rows_of(Tried), bool(self.examples))

    def __str__(self) -> str:
        """The examples are the answer, and few enough to print."""
        return self.write("text").removesuffix("\n")

    def _names(self) -> list[str]:
        return [entry["name"] for entry in self.signature.get("tokenizers", ())]


def _is_drawable(cell: SavedCell) -> bool:
    kind, text, tokens, token_bytes = cell
    return bool(tokens or (kind == "dropped" and text)) and all(map(_HEX.fullmatch, token_bytes))


RESULT = Diff
