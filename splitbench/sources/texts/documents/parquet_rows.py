"""The rows of a Parquet file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from splitbench.sources.texts.documents.arrow_rows import (
    BATCH_ROWS,
    check_version,
    needed_columns,
    outline_of,
    row_spans,
    sources_in,
)
from splitbench.sources.texts.documents.arrow_values import python_rows
from splitbench.sources.texts.documents.file import FileRange, InputFile, library
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.textfile import MIB

# To reach the middle of a row group, a worker must decode all that is before it.
_MOST_PARTS_OF_A_GROUP = 8


def parquet_rows(
    file: InputFile, span: FileRange | None, reading: Reading, *, as_sources: bool = False
) -> Iterator[tuple[int, object]]:
    """Each row with its number: a `SourceRow`, or only the columns that `reading` needs."""
    with _opened(file) as table:
        start, stop = span[:2] if span else (0, table.metadata.num_rows)
        groups = [
            (index, at)
            for index, (at, rows, _) in enumerate(_groups(table))
            if at < stop and at + rows > start
        ]
        columns = None if as_sources else needed_columns(table.schema_arrow, reading)
        for index, at in groups:
            for batch in table.iter_batches(BATCH_ROWS, [index], columns, use_threads=False):
                if (skip := max(0, start - at)) < len(batch):
                    rows = batch.slice(skip, stop - at - skip)
                    if as_sources:
                        yield from enumerate(sources_in(rows, file, reading), at + skip + 1)
                    else:
                        yield from enumerate(python_rows(rows, reading.wanted), at + skip + 1)
                if (at := at + len(batch)) >= stop:
                    return


def parquet_spans(file: InputFile, reading: Reading) -> Iterator[FileRange]:
    """Small row groups together, and a large one in a few parts."""
    with _opened(file) as table:
        total, groups = table.metadata.num_rows, list(_groups(table))
    stops, weight = [], 0
    for at, rows, size in groups:
        if (weight := weight + size) >= reading.part_bytes:
            pieces = max(1, min(size // reading.part_bytes, _MOST_PARTS_OF_A_GROUP))
            stops += [at + rows * (piece + 1) // pieces for piece in range(pieces)]
            weight = 0
    return row_spans(file, [*stops, total])


def parquet_outline(file: InputFile, reading: Reading) -> dict[str, object]:
    """A row with every column and no values."""
    with _opened(file) as table:
        return outline_of(table.schema_arrow)


def _groups(table: Any) -> Iterator[tuple[int, int, int]]:
    """Each row group's first row, rows, and bytes when unpacked."""
    at = 0
    for group in map(table.metadata.row_group, range(table.metadata.num_row_groups)):
        yield at, group.num_rows, group.total_byte_size
        at += group.num_rows


@contextmanager
def _opened(file: InputFile) -> Iterator[Any]:
    parquet, arrow = library("pyarrow.parquet", file.name), library("pyarrow", file.name)
    with file.open() as stream:
        try:
            # With a buffer pyarrow reads page by page; without, it reads a whole row group.
            table = parquet.ParquetFile(stream, buffer_size=MIB, pre_buffer=False)
            check_version(table.schema_arrow, file)
            yield table
        except (arrow.ArrowException, OSError) as error:
            raise file.damaged(error) from error
