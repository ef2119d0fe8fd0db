"""The rows of Arrow data: a file in the stream or the file format, or a table in memory."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.arrow_values import python_rows
from splitbench.sources.texts.documents.cells import key_for
from splitbench.sources.texts.documents.file import FileRange, InputFile, library
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.source_row import ArrowRow, SourceRow

BATCH_ROWS = 256
# To reach its rows, a worker passes over all before them, which takes time if they are compressed.
_MOST_PARTS = 64


def dataset_rows(
    dataset: Any, columns: tuple[str, ...] = (), *, as_sources: bool = False
) -> Iterator[object]:
    """The rows of a `datasets.Dataset`, a Table or a RecordBatch, as its file would give them.

    Pictures and sound are not decoded, and a format or a transform that is set has no effect.
    """
    if hasattr(dataset, "with_format"):
        batches = dataset.with_format("arrow").iter(BATCH_ROWS)
    else:
        batches = (dataset.slice(at, BATCH_ROWS) for at in range(0, len(dataset), BATCH_ROWS))
    for batch in batches:
        rows = python_rows(batch, columns)
        yield from _sources(rows, batch) if as_sources else rows


def sources_in(table: Any, file: InputFile, reading: Reading) -> Iterator[SourceRow]:
    """Each row of a small table that has every column. Only the needed ones are converted."""
    names = table.schema.names
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise SplitbenchError(f"{file.name} has two columns named {twice!r}. Rename one.")
    needed = table.select(needed_columns(table.schema, reading))
    return _sources(python_rows(needed, reading.wanted), table)


def _sources(rows: list[object], table: Any) -> Iterator[SourceRow]:
    size = table.nbytes // max(len(rows), 1)
    return (SourceRow(row, ArrowRow(table, place), size) for place, row in enumerate(rows))


def _copy_of(batch: Any) -> Any:
    """A slice keeps all of its batch alive, and takes it along to a worker."""
    from pyarrow import BufferOutputStream, ipc

    with ipc.new_stream(sink := BufferOutputStream(), batch.schema) as writer:
        writer.write(batch)
    return ipc.open_stream(sink.getvalue()).read_next_batch()


def arrow_rows(
    file: InputFile, span: FileRange | None, reading: Reading, *, as_sources: bool = False
) -> Iterator[tuple[int, object]]:
    """Each row with its number: a `SourceRow`, or only the columns that `reading` needs."""
    at = 0
    with _opened(file) as (schema, batches):
        columns = [schema.names.index(name) for name in needed_columns(schema, reading)]
        for batch in batches:
            start, stop = (span.start - at, span.stop - at) if span else (0, len(batch))
            if firsts := range(max(start, 0), min(stop, len(batch)), BATCH_ROWS):
                needed = batch if as_sources else batch.select(columns)
                needed.validate(full=True)  # Arrow trusts a file's offsets, and would crash.
            for first in firsts:
                rows = needed.slice(first, min(BATCH_ROWS, stop - first))
                if as_sources:
                    yield from enumerate(sources_in(_copy_of(rows), file, reading), at + first + 1)
                else:
                    yield from enumerate(python_rows(rows, reading.wanted), at + first + 1)
            at += len(batch)
            if span and at >= span.stop:
                return


def arrow_spans(file: InputFile, reading: Reading) -> Iterator[FileRange]:
    """Equal shares of the rows."""
    with _opened(file) as (_, batches):
        total = sum(map(len, batches))
    parts = min(file.size // reading.part_bytes + 1, _MOST_PARTS)
    return row_spans(file, (total * (part + 1) // parts for part in range(parts)))


def row_spans(file: InputFile, stops: Iterable[int]) -> Iterator[FileRange]:
    """The rows up to each stop, of which the greatest is their number, with shares of the size."""
    bounds = sorted({0, *stops})
    for start, stop in pairwise(bounds):
        size = file.size * stop // bounds[-1] - file.size * start // bounds[-1]
        yield FileRange(start, stop, start + 1, size)


def arrow_outline(file: InputFile, reading: Reading) -> dict[str, object]:
    with _opened(file) as (schema, _):
        return outline_of(schema)


def check_version(schema: Any, file: InputFile) -> None:
    """Before version 21, pyarrow gives what `datasets` stored as JSON as bytes or text."""
    version = library("pyarrow", file.name).__version__
    features = (schema.metadata or {}).get(b"huggingface", b"")
    if int(version.partition(".")[0]) < 21 and b'"_type": "Json"' in features:
        raise SplitbenchError(
            f"{file.name} has JSON columns, which pyarrow {version} may misread. "
            "Install a newer pyarrow."
        )


def needed_columns(schema: Any, reading: Reading) -> list[str]:
    keys = {key_for(name, schema.names) for name in reading.needed}
    return [name for name in dict.fromkeys(schema.names) if name in keys]


def outline_of(schema: Any) -> dict[str, object]:
    """A row with every column and no values."""
    return {field.name: _outline(field.type) for field in schema}


def _outline(kind: Any) -> object:
    if hasattr(kind, "value_field"):
        return [_outline(kind.value_type)]
    return outline_of(map(kind.field, range(kind.num_fields))) or ""


@contextmanager
def _opened(file: InputFile) -> Iterator[tuple[Any, Iterator[Any]]]:
    """The schema and the batches."""
    arrow = library("pyarrow", file.name)
    with file.open() as stream, ExitStack() as cleanup:
        is_stream = stream.read(6) != b"ARROW1"
        stream.seek(0)
        try:
            if file.can_split("utf-8"):  # Mapped, a batch that is passed over is never read.
                stream = cleanup.enter_context(arrow.memory_map(file.place))
            if is_stream:
                reader = arrow.ipc.open_stream(stream)
                batches = iter(reader)
            else:
                reader = arrow.ipc.open_file(stream)
                batches = map(reader.get_batch, range(reader.num_record_batches))
            check_version(reader.schema, file)
            yield reader.schema, batches
        except (arrow.ArrowException, OSError) as error:
            raise file.damaged(error) from error
