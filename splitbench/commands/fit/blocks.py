"""How the summary of a `fit` is shown."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from splitbench.document.blocks import Block, Paragraph
from splitbench.document.figures import counted
from splitbench.document.table import Column, Record, Table

if TYPE_CHECKING:
    from splitbench.commands.fit.result import FitLimit, FitResult

_COLUMNS = [
    Column("outcome", ""),
    Column("rows", "rows", ",", missing=""),
    Column("tokens", "tokens", ","),
]


def summary(result: "FitResult") -> Iterator[Block]:
    yield Paragraph(_answer(result))
    yield Table(_COLUMNS, [*_outcomes(result)], title="What became of the rows")
    for limit in result.rows:
        if limit.source:
            length = f"The length of {limit.tokenizer}, {limit.max_length:,}"
            yield Paragraph(f"{length}, is from {limit.source}.")
    if result.rows[1:]:
        yield Paragraph("Each row's tokens are those of the tokenizer that gives it the most.")


def _answer(result: "FitResult") -> str:
    totals = result.totals
    limits = " and ".join(map(_limit, result.rows))
    clauses = [f"{totals.whole_rows:,} kept whole"]
    if totals.cut_rows and result.option("over") == "split":
        clauses.append(f"{totals.cut_rows:,} split into {counted(totals.chunks, 'chunk')}")
    elif totals.cut_rows:
        clauses.append(f"{totals.cut_rows:,} truncated")
    clauses.append(f"{totals.dropped_rows:,} dropped" if totals.dropped_rows else "none dropped")
    read, written = counted(totals.rows_read, "row"), counted(totals.rows_written, "row")
    return f"{read} became {written} within {limits}: {', '.join(clauses)}."


def _limit(limit: "FitLimit") -> str:
    return f"{counted(limit.max_length, 'token')} of {limit.tokenizer}"


def _outcomes(result: "FitResult") -> Iterator[Record]:
    totals, over = result.totals, result.option("over")
    yield {"outcome": "kept whole", "rows": totals.whole_rows, "tokens": totals.whole_tokens}
    if over == "split":
        yield {"outcome": "chunks", "rows": totals.chunks, "tokens": totals.cut_tokens}
    if over == "truncate":
        yield {"outcome": "truncated", "rows": totals.cut_rows, "tokens": totals.cut_tokens}
        yield {"outcome": "cut off", "tokens": totals.removed_tokens}
    if over != "split" or totals.dropped_rows:
        yield {"outcome": "dropped", "rows": totals.dropped_rows, "tokens": totals.dropped_tokens}
