"""The kinds of table."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.arrow_rows import arrow_outline, arrow_rows
from splitbench.sources.texts.documents.cells import key_for
from splitbench.sources.texts.documents.csv_rows import csv_rows, csv_spans, header_of
from splitbench.sources.texts.documents.file import FileRange, InputFile
from splitbench.sources.texts.documents.json_rows import (
    holds_lines,
    line_rows,
    line_spans,
    value_rows,
)
from splitbench.sources.texts.documents.parquet_rows import (
    parquet_outline,
    parquet_rows,
    parquet_spans,
)
from splitbench.sources.texts.documents.reading import Reading


class TableKind(NamedTuple):
    """How to read a kind's rows, how to divide them if that can be done, and what numbers them."""

    rows: Callable[[InputFile, FileRange | None, Reading], Iterator[tuple[int, object]]]
    spans: Callable[[InputFile, Reading], Iterator[FileRange]] | None
    unit: str = "line"
    # A row with every column and no values, for a kind whose rows all have the same columns.
    outline: Callable[[InputFile, Reading], dict[str, object]] | None = None


def _csv_outline(file: InputFile, reading: Reading) -> dict[str, object]:
    names = header_of(file, reading).names
    for column in reading.wanted:
        if (key := key_for(column, names)) is not None and names.count(key) > 1:
            raise SplitbenchError(f"{file.name} has two columns named {key!r}. Rename one.")
    return dict.fromkeys(names, "")


JSON_LINES = TableKind(line_rows, line_spans)
JSON = TableKind(value_rows, None)
CSV = TableKind(csv_rows, csv_spans, "line", _csv_outline)
PARQUET = TableKind(parquet_rows, parquet_spans, "row", parquet_outline)
ARROW = TableKind(arrow_rows, None, "row", arrow_outline)
KINDS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".jsonlines"), JSON_LINES),
    **dict.fromkeys((".csv", ".tsv"), CSV),
    ".json": JSON,
    ".parquet": PARQUET,
    **dict.fromkeys((".arrow", ".feather"), ARROW),
}


def kind_of(file: InputFile, reading: Reading) -> TableKind:
    """By the suffix. What has none, as a pipe, goes by how it begins."""
    if (kind := KINDS.get(file.suffix)) is None:
        with file.text(reading.encoding) as reader:
            head = reader.head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
        kind = PARQUET if head[:4] == b"PAR1" else JSON if head[:1] in (b"{", b"[") else CSV
    return JSON_LINES if kind is JSON and holds_lines(file, reading) else kind
