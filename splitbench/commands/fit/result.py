"""What `fit` says of the data that it wrote."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from splitbench.document.display import Display
from splitbench.jobs.result import Result, rows_field

if TYPE_CHECKING:
    from splitbench.document.blocks import Block
    from splitbench.document.table import Table


@dataclass(frozen=True)
class FitLimit:
    """A tokenizer's maximum length. A model's own has the `source` that states it."""

    tokenizer: str
    max_length: int
    source: str | None = None


@dataclass
class FitTotals:
    """Source rows by what became of them, and their tokens as a model's whole input.

    The cut rows were written as `chunks` rows, which have `cut_tokens`. Truncation took away
    `removed_tokens`. Of several tokenizers, each row has the tokens of the one that gives most.
    """

    whole_rows: int = 0
    whole_tokens: int = 0
    cut_rows: int = 0
    chunks: int = 0
    cut_tokens: int = 0
    removed_tokens: int = 0
    dropped_rows: int = 0
    dropped_tokens: int = 0

    @property
    def rows_read(self) -> int:
        return self.whole_rows + self.cut_rows + self.dropped_rows

    @property
    def rows_written(self) -> int:
        return self.whole_rows + self.chunks


@dataclass(frozen=True, repr=False, kw_only=True)
class FitResult(Result):
    """`rows` has the limit of each tokenizer, and `totals` what became of the data."""

    kind = "fit"
    title = "Fitted data"

    rows: Sequence[FitLimit] = rows_field()
    totals: FitTotals

    def flaws(self) -> Iterator[str]:
        yield from super().flaws()
        if self.option("over") not in ("split", "drop", "truncate"):
            yield "it does not say what was done with rows that are too long"

    def table(self) -> "Table":
        from splitbench.document.table import data_table

        return data_table([row | asdict(self.totals) for row in self.to_rows()])

    def headline(self) -> Iterable["Block"]:
        from splitbench.commands.fit.blocks import summary

        return summary(self)

    def blocks(self, display: Display) -> Iterable["Block"]:
        return self.headline()


RESULT = FitResult
