"""How the summary of a `fit` is shown."""

from collections.abc import Iterator, Sequence

from splitbench.commands.fit.rows import FitLimit, FitTotals
from splitbench.document.blocks import Block, Paragraph
from splitbench.document.figures import counted, listed
from splitbench.document.table import Column, Record, Table

_COLUMNS = [
    Column("outcome", ""),
    Column("rows", "rows", ",", missing=""),
    Column("tokens", "tokens", ","),
]


def summary(totals: FitTotals, limits: Sequence[FitLimit], over: str) -> Iterator[Block]:
    yield Paragraph(_answer(totals, limits, over))
    yield Table(_COLUMNS, [*_outcomes(totals, over)], title="What became of the rows")
    for limit in limits:
        if limit.source:
            length = f"The length of {limit.tokenizer}, {limit.max_length:,}"
            yield Paragraph(f"{length}, is from {limit.source}.")
    if limits[1:]:
        yield Paragraph("Each row's tokens are those of the tokenizer that gives it the most.")


def _answer(totals: FitTotals, limits: Sequence[FitLimit], over: str) -> str:
    lengths = ", and ".join(_lengths(limits))
    clauses = [f"{totals.whole_rows:,} kept whole"]
    if totals.cut_rows and over == "split":
        clauses.append(f"{totals.cut_rows:,} split into {counted(totals.chunks, 'chunk')}")
    elif totals.cut_rows:
        clauses.append(f"{totals.cut_rows:,} truncated")
    clauses.append(f"{totals.dropped_rows:,} dropped" if totals.dropped_rows else "none dropped")
    read, written = counted(totals.rows_read, "row"), counted(totals.rows_written, "row")
    return f"{read} became {written} within {lengths}: {', '.join(clauses)}."


def _lengths(limits: Sequence[FitLimit]) -> Iterator[str]:
    for length in dict.fromkeys(limit.max_length for limit in limits):
        names = [limit.tokenizer for limit in limits if limit.max_length == length]
        yield f"{counted(length, 'token')} of {listed(names)}"


def _outcomes(totals: FitTotals, over: str) -> Iterator[Record]:
    yield {"outcome": "kept whole", "rows": totals.whole_rows, "tokens": totals.whole_tokens}
    if over == "split":
        yield {"outcome": "chunks", "rows": totals.chunks, "tokens": totals.cut_tokens}
    if over == "truncate":
        yield {"outcome": "truncated", "rows": totals.cut_rows, "tokens": totals.cut_tokens}
        yield {"outcome": "cut off", "tokens": totals.removed_tokens}
    if over != "split" or totals.dropped_rows:
        yield {"outcome": "dropped", "rows": totals.dropped_rows, "tokens": totals.dropped_tokens}
