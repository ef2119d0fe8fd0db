"""Rows as Arrow tables. Those from Arrow keep their schema, and the others' is inferred.

Either way, `tool_columns` may give a column another type.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import pyarrow

from splitbench.commands.fit.changes import (
    Cells,
    Chunked,
    Edited,
    Notes,
    OutputRow,
    as_row,
    without_text,
)
from splitbench.commands.fit.forms.tool_columns import (
    holds_tools,
    json_column,
    without_padded_tools,
)
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.cells import key_for
from splitbench.sources.texts.documents.source_row import ArrowRow

TO_JSON_LINES = "Write a .jsonl file, which keeps any value."
MISFITS = (pyarrow.ArrowException, OverflowError, UnicodeError, TypeError)


def tables_of(rows: Sequence[OutputRow], notes: Notes) -> Iterator[Any]:
    for _, group in groupby(rows, _table_id):
        run = [*group]
        originals = [row.source.original for row in run]
        if places := [one for one in originals if isinstance(one, ArrowRow)]:
            table = _taken(pyarrow.table(places[0].table), [one.place for one in places])
            yield without_padded_tools(_changed(table, run, notes))
        else:
            cells = [row.cells(as_row(row.source.value), notes) for row in run]
            yield _inferred(cells, run[0].document.file)


def _table_id(row: OutputRow) -> int | None:
    original = row.source.original
    return id(original.table) if isinstance(original, ArrowRow) else None


def _taken(table: Any, places: list[int]) -> Any:
    try:
        return table.take(places)
    except pyarrow.ArrowNotImplementedError:  # as for a string view
        return pyarrow.concat_tables(table.slice(place, 1) for place in places)


def _changed(table: Any, rows: Sequence[OutputRow], notes: Notes) -> Any:
    """`table` has the source of each row."""
    chunks = [row.change for row in rows if isinstance(row.change, Chunked)]
    if not chunks:
        return _edited(
            table, [row.change if isinstance(row.change, Edited) else None for row in rows]
        )
    # pandas would give the added columns the types of those that had their names.
    metadata = table.schema.metadata or {}
    table = table.replace_schema_metadata({k: v for k, v in metadata.items() if k != b"pandas"})
    if (key := key_for(chunks[0].column, table.column_names)) is None:
        table = _edited(table, [Edited(chunk.column, without_text) for chunk in chunks])
    else:
        table = table.drop_columns(key)
    names = chunks[0].names_for(table.column_names, notes)
    fields = [field.with_name(name) for field, name in zip(table.schema, names, strict=True)]
    added = pyarrow.Table.from_pylist([chunk.added for chunk in chunks])
    schema = pyarrow.schema([*fields, *added.schema], table.schema.metadata or None)
    return pyarrow.Table.from_arrays([*table.columns, *added.columns], schema=schema)


def _edited(table: Any, changes: Sequence[Edited | None]) -> Any:
    names = table.column_names
    for column in dict.fromkeys(change.column for change in changes if change):
        key = key_for(column, names) or key_for(column.partition(".")[0], names) or column
        values = table[key].to_pylist()
        for at, change in enumerate(changes):
            if change and change.column == column:
                values[at] = change.applied({key: values[at]}, {})[key]
        field = table.field(key)
        table = table.set_column(names.index(key), field, array_of(values, field.type))
    return table


def array_of(values: list[Any], kind: Any) -> Any:
    """pyarrow builds no extension type, such as JSON, inside a list or a struct."""
    return pyarrow.array(values, _stored(kind)).cast(kind)


def _stored(kind: Any) -> Any:
    if pyarrow.types.is_struct(kind):
        return pyarrow.struct(field.with_type(_stored(field.type)) for field in kind)
    if pyarrow.types.is_list(kind) or pyarrow.types.is_large_list(kind):
        return pyarrow.list_(kind.value_field.with_type(_stored(kind.value_type)))
    return getattr(kind, "storage_type", kind)


def _inferred(rows: list[Cells], file: str) -> Any:
    columns = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [row.get(name) for row in rows]
        try:
            if holds_tools(values):
                columns[name] = json_column(values)
                continue
            columns[name] = pyarrow.array(values)
            if _has_truth_among_numbers(values):
                raise TypeError("true or false stands among numbers")
        except MISFITS as error:
            raise SplitbenchError(
                f"Parquet has no one type for the column {name!r} of {file} ({error!s:.150}).",
                TO_JSON_LINES,
            ) from None
    return pyarrow.table(columns)


def _has_truth_among_numbers(values: list[Any]) -> bool:
    """pyarrow would make 1.0 of true."""
    kinds = {*map(type, values)}
    if list in kinds:
        return _has_truth_among_numbers([item for value in values for item in value or ()])
    if dict in kinds:
        objects = [*filter(None, values)]
        keys = {key for one in objects for key in one}
        return any(_has_truth_among_numbers([one.get(key) for one in objects]) for key in keys)
    return bool in kinds and not kinds.isdisjoint((int, float))
