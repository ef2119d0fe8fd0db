"""The kinds of table."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from splitbench.sources.texts import file_types
from splitbench.sources.texts.documents.arrow_rows import arrow_outline, arrow_rows, arrow_spans
from splitbench.sources.texts.documents.csv_rows import (
    csv_outline,
    csv_rows,
    csv_sources,
    csv_spans,
)
from splitbench.sources.texts.documents.file import FileRange, InputFile, file_type
from splitbench.sources.texts.documents.json_rows import (
    holds_lines,
    line_rows,
    line_spans,
    value_rows,
    value_sources,
)
from splitbench.sources.texts.documents.parquet_rows import (
    parquet_outline,
    parquet_rows,
    parquet_spans,
)
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.source_row import SourceRow
from splitbench.sources.texts.documents.xlsx_rows import xlsx_outline, xlsx_rows
from splitbench.sources.texts.textfile import NotTextError

_RowReader = Callable[[InputFile, FileRange | None, Reading], Iterator[tuple[int, object]]]


class TableKind(NamedTuple):
    """How to read a kind's rows, how to divide them if that can be done, and what numbers them."""

    rows: _RowReader
    source_rows: _RowReader  # the same, each as a `SourceRow`
    spans: Callable[[InputFile, Reading], Iterator[FileRange]] | None
    unit: str = "line"
    # A row with every column and no values, for a kind whose rows all have the same columns.
    outline: Callable[[InputFile, Reading], dict[str, object]] | None = None


def _xlsx_sources(
    file: InputFile, span: FileRange | None, reading: Reading
) -> Iterator[tuple[int, object]]:
    """The values say all that there is to a sheet's rows."""
    return ((number, SourceRow.of(row)) for number, row in xlsx_rows(file, span, reading))


JSON_LINES = TableKind(line_rows, partial(line_rows, as_sources=True), line_spans)
JSON = TableKind(value_rows, value_sources, None, "item")
CSV = TableKind(csv_rows, csv_sources, csv_spans, "row", csv_outline)
XLSX = TableKind(xlsx_rows, _xlsx_sources, None, "row", xlsx_outline)
PARQUET = TableKind(
    parquet_rows, partial(parquet_rows, as_sources=True), parquet_spans, "row", parquet_outline
)
ARROW = TableKind(
    arrow_rows, partial(arrow_rows, as_sources=True), arrow_spans, "row", arrow_outline
)
KINDS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".jsonlines"), JSON_LINES),
    **dict.fromkeys((".csv", ".tsv"), CSV),
    **dict.fromkeys((".xlsx", ".xlsm"), XLSX),
    ".json": JSON,
    ".parquet": PARQUET,
    **dict.fromkeys((".arrow", ".feather"), ARROW),
}
_BY_TYPE = {file_types.XLSX: XLSX, file_types.PARQUET: PARQUET, file_types.ARROW: ARROW}


def kind_of(file: InputFile, reading: Reading) -> TableKind:
    """By its signature, or else by the suffix. Text with none, as a pipe, goes by how it begins.

    What is known to be something else, such as a PDF, raises `NotTextError`, which names it.
    """
    found = file_type(file, reading.encoding)
    if found in _BY_TYPE:
        return _BY_TYPE[found]
    kind = KINDS.get(file.suffix)
    if found and not (kind and found is file_types.BINARY):  # That one is a damaged table.
        raise NotTextError(found.refusal(file.name))
    if kind is None:
        with file.text(reading.encoding) as reader:
            head = reader.head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
        kind = JSON if head[:1] in (b"{", b"[") else CSV
    return JSON_LINES if kind is JSON and holds_lines(file, reading) else kind
