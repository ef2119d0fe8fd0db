"""What `fit` says of the data that it wrote."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from splitbench.commands.fit.rows import FitLimit, FitTotals
from splitbench.document.display import Display
from splitbench.jobs.result import Result, rows_field

if TYPE_CHECKING:
    from splitbench.document.blocks import Block
    from splitbench.document.table import Table


@dataclass(frozen=True, repr=False, kw_only=True)
class FitResult(Result):
    """`rows` has the limit of each tokenizer, and `totals` what became of the data.

    Its CSV repeats the totals in each row.
    """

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

        return summary(self.totals, self.rows, self.option("over"))

    def blocks(self, display: Display) -> Iterable["Block"]:
        return self.headline()


RESULT = FitResult
