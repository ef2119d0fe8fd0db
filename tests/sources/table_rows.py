"""A table's rows, straight from its kind."""

from pathlib import Path

import pytest

from splitbench.sources.texts.documents.file import BadRow, DamagedError, InputFile
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.tables import kind_of


def saved(path: Path, content: str | bytes) -> Path:
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def numbered_rows(path: Path, *columns: str, **options) -> list[tuple[int, object]]:
    """Each row with its number, which must be the same in spans of any size."""
    file, reading = InputFile.at(path, path.name), Reading(columns, **options)
    kind = kind_of(file, reading)
    whole = list(kind.rows(file, None, reading))
    for size in (1, 150) if kind.spans and file.can_split(reading.encoding) else ():
        spans = list(kind.spans(file, Reading(columns, **options, part_bytes=size)))
        assert [row for span in spans for row in kind.rows(file, span, reading)] == whole
        assert sum(span.size for span in spans) == file.size
    return whole


def rows_of(path: Path, *columns: str, **options) -> list[object]:
    return [row for _, row in numbered_rows(path, *columns, **options)]


def texts_of(path: Path, **options) -> list[object]:
    """Each row's text, or None for a broken one."""
    return [None if is_broken(row) else row["text"] for row in rows_of(path, **options)]


def is_broken(row: object) -> bool:
    return isinstance(row, BadRow)


def refused_as_damaged(match: str):
    return pytest.raises(DamagedError, match=match)
