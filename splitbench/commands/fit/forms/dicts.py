"""Rows for a program, whose cells are its own objects or what pyarrow makes of a column."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from splitbench.commands.fit.changes import Cells, Change, Notes, OutputRow, as_row
from splitbench.sources.texts.documents.arrow_values import python_rows
from splitbench.sources.texts.documents.source_row import ArrowRow, CellsAsWritten, SourceRow

# A source row by its place among the `originals` of its batch, or else itself, and the change.
_Encoded = list[tuple[int | SourceRow, Change | None]]


class Dicts:
    def encode(self, rows: Sequence[OutputRow], notes: Notes) -> _Encoded:
        return [
            (source.original if isinstance(source.original, int) else source, change)
            for _, source, change in rows
        ]

    def outline(self, row: OutputRow) -> None:
        return None


def decoded(encoded: _Encoded, originals: Sequence[SourceRow], notes: Notes) -> Iterator[Cells]:
    table, converted = None, []
    for source, change in encoded:
        value, original, _ = originals[source] if isinstance(source, int) else source
        if isinstance(original, ArrowRow):
            if original.table is not table:
                table, converted = original.table, _python_rows(original.table)
            cells = converted[original.place]
        elif isinstance(original, Mapping) and not isinstance(original, CellsAsWritten):
            cells = dict(original)
        else:
            cells = as_row(value)
        yield change.applied(cells, notes) if change else cells


def _python_rows(table: Any) -> list[Cells]:
    """JSON is decoded, as `datasets` does it."""
    rows: list[Cells] = table.to_pylist()
    if names := [field.name for field in table.schema if "arrow.json" in str(field.type)]:
        for row, decoded_cells in zip(rows, python_rows(table.select(names)), strict=True):
            row |= as_row(decoded_cells)
    return rows
