"""Parquet. Its schema is that of all rows, so they wait in a spool until the last has come."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import IO, Any

import pyarrow
from pyarrow import ipc, parquet

from splitbench.commands.fit.changes import Notes, OutputRow
from splitbench.commands.fit.forms.arrow_tables import MISFITS, TO_JSON_LINES, array_of, tables_of
from splitbench.commands.fit.forms.base import NewFile, Spool
from splitbench.commands.fit.forms.tool_columns import JSON, as_json
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.textfile import MIB

_ROW_GROUP_BYTES = 16 * MIB

_Packed = tuple[Any, int, bytes]  # a schema, a number of rows, and those in Arrow's stream format


class Parquet:
    def encode(self, rows: Sequence[OutputRow], notes: Notes) -> list[_Packed]:
        runs = groupby(tables_of(rows, notes), lambda table: table.schema)
        with _refusing_misfits():
            return [_packed(pyarrow.concat_tables(tables)) for _, tables in runs]

    def outline(self, row: OutputRow) -> list[_Packed]:
        return [(table.schema, 0, b"") for table in tables_of([row], {})]

    def writer(self, stream: IO[bytes], new_file: NewFile) -> "_Writer":
        return _Writer(stream, Spool(new_file()))


@contextmanager
def _refusing_misfits() -> Iterator[None]:
    try:
        yield
    except pyarrow.ArrowException as error:
        cause = f"Parquet can't hold these rows ({error!s:.200})."
        raise SplitbenchError(cause, TO_JSON_LINES) from None


def _packed(table: Any) -> _Packed:
    """Its size in this form decides where row groups end, and is the same in any process."""
    with ipc.new_stream(sink := pyarrow.BufferOutputStream(), table.schema) as writer:
        writer.write(table)
    return table.schema, len(table), sink.getvalue().to_pybytes()


class _Writer:
    def __init__(self, stream: IO[bytes], spool: Spool) -> None:
        self._stream, self._spool = stream, spool
        self._schema: Any = None
        self._outline: Any = None
        self._notes: Notes = {}

    def add(self, encoded: list[_Packed]) -> None:
        for schema, rows, data in encoded:
            if rows:
                self._schema = _united(self._schema or schema, schema, self._notes)
                self._spool.add(data)
            else:
                self._outline = self._outline or schema

    def finishing(self, notes: Notes) -> Iterator[None]:
        notes |= self._notes
        schema = self._schema or self._outline or pyarrow.schema([])
        with _refusing_misfits(), parquet.ParquetWriter(self._stream, schema) as writer:
            for group in self._row_groups():
                writer.write_table(pyarrow.concat_tables(group))
                yield

    def _row_groups(self) -> Iterator[list[Any]]:
        tables, size = [], 0
        for data in self._spool:
            tables.append(_with_schema(ipc.open_stream(data).read_all(), self._schema))
            if (size := size + len(data)) >= _ROW_GROUP_BYTES:
                yield tables
                tables, size = [], 0
        if tables:
            yield tables


def _united(first: Any, later: Any, notes: Notes) -> Any:
    """A schema for the rows of both. A type may be widened, as from whole numbers to fractions."""
    if first.equals(later):
        return first
    fields = []
    for name in dict.fromkeys([*first.names, *later.names]):
        found = [schema.field(name) for schema in (first, later) if name in schema.names]
        if any(field.type == JSON for field in found):  # Only some of the rows have tools.
            fields.append(pyarrow.field(name, JSON))
            continue
        kinds = [*dict.fromkeys(str(one.type) for one in found if str(one.type) != "null")]
        try:
            alone = [pyarrow.schema([field]) for field in found]
            [field] = pyarrow.unify_schemas(alone, promote_options="permissive")
        except MISFITS:
            cause = f"Parquet has no one type for the column {name!r}, which holds both"
            raise SplitbenchError(f"{cause} {' and '.join(kinds):.300}.", TO_JSON_LINES) from None
        if kinds[1:] and not field.type.num_fields:
            notes[f"The column {name!r} has several types, and is written as {field.type}."] = None
        fields.append(field if found[1:] else field.with_nullable(True))
    return pyarrow.schema(fields)


def _with_schema(table: Any, schema: Any) -> Any:
    columns = []
    for field in schema:
        if field.name not in table.column_names:
            columns.append(pyarrow.nulls(len(table), field.type))
        elif (column := table[field.name]).type == field.type:
            columns.append(column)
        elif field.type == JSON:
            columns.append(as_json(table, field.name))
        elif field.type.num_fields:  # Not every pyarrow casts to a struct with more fields.
            columns.append(array_of(column.to_pylist(), field.type))
        else:
            columns.append(column.cast(field.type))
    return pyarrow.Table.from_arrays(columns, schema=schema)
