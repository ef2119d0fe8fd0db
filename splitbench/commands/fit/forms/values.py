"""A source row's cells in JSON's types, for the forms that are text."""

from collections.abc import Iterable, Iterator
from typing import Any

from splitbench.commands.fit.changes import Cells, Notes, OutputRow, as_row
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.arrow_values import python_rows
from splitbench.sources.texts.documents.exact_json import from_json
from splitbench.sources.texts.documents.source_row import ArrowRow, JsonText

_TO_PARQUET = "Write a .parquet file, which keeps it."


def with_cells(rows: Iterable[OutputRow], notes: Notes) -> Iterator[tuple[OutputRow, Cells]]:
    """Each row with its source's cells. Some JSON or a table is converted once for all its rows."""
    text, exact = None, None
    table, converted = None, []
    for row in rows:
        value, original, _ = row.source
        if isinstance(original, JsonText):
            if original is not text:
                text, exact = original, from_json(original)
            value = exact
        if not isinstance(original, ArrowRow):
            yield row, as_row(value)
            continue
        if original.table is not table:
            table = original.table
            converted = _json_rows(table, row.document.file, notes)
        if not isinstance(cells := converted[original.place], dict):
            raise SplitbenchError(f"A column in {row.document.place} does not decode.")
        yield row, cells


def _json_rows(table: Any, file: str, notes: Notes) -> list[Any]:
    from pyarrow import types

    for at, field in enumerate(table.schema):
        kind = field.type
        if types.is_decimal(kind) or types.is_timestamp(kind) or types.is_time(kind):
            table = table.set_column(at, field.name, table.column(at).cast("string"))
        elif lost := next((str(one) for one in _leaves(kind) if not _has_json_form(one)), None):
            cause = f"The column {field.name!r} of {file} holds {lost}, which a text file can't."
            raise SplitbenchError(cause, _TO_PARQUET)
        if any(types.is_temporal(one) or types.is_decimal(one) for one in _leaves(kind)):
            notes[f"The column {field.name!r} is written as text. {_TO_PARQUET}"] = None
    return python_rows(table, from_json=from_json)


def _leaves(kind: Any) -> Iterator[Any]:
    kind = getattr(kind, "storage_type", kind)
    if hasattr(kind, "index_type"):  # a dictionary
        yield from _leaves(kind.value_type)
    elif kind.num_fields:
        for field in map(kind.field, range(kind.num_fields)):
            yield from _leaves(field.type)
    else:
        yield kind


def _has_json_form(kind: Any) -> bool:
    return not any(word in str(kind) for word in ("binary", "decimal", "duration", "interval"))
