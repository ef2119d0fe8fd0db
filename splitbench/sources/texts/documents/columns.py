"""Which columns of a table to read."""

from collections.abc import Generator
from itertools import islice

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.cells import ABSENT, DEFAULT_COLUMNS, cell, key_for, lacking
from splitbench.sources.texts.documents.file import BadRow, InputFile
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.tables import CSV, TableKind

FIRST_ROWS = 100  # enough to tell what a table holds, though some are broken


class NoColumnError(SplitbenchError):
    """A table lacks a column."""


def columns_of(file: InputFile, kind: TableKind, reading: Reading) -> tuple[str, ...]:
    """Those asked for, once each is seen, or else the usual one. None if a row is one value."""
    unseen, example, are_values = list(reading.columns), None, False
    for row in islice(_outlines(file, kind, reading), None if unseen else FIRST_ROWS):
        are_values |= isinstance(row, str | list) and not example
        if not isinstance(row, dict):
            continue
        example = example or row
        if not reading.columns:
            usual = [key for name in DEFAULT_COLUMNS if (key := key_for(name, row)) is not None]
            if usual:
                return (usual[0],)
        elif not (unseen := [name for name in unseen if cell(row, name, ABSENT) is ABSENT]):
            return reading.columns
    if are_values and not reading.columns:
        return ()
    if example is None:  # It is empty, or reading it will tell what is wrong.
        return reading.columns or DEFAULT_COLUMNS[:1]
    cause, advice = lacking(unseen or DEFAULT_COLUMNS, example)
    title = " The header must be the first row, with no title above it." * (kind is CSV)
    raise NoColumnError(f"{file.name} {cause}. {advice}{title}")


def _outlines(file: InputFile, kind: TableKind, reading: Reading) -> Generator[object, None, None]:
    if not kind.outline:
        yield from (row for _, row in kind.rows(file, None, reading) if not isinstance(row, BadRow))
    elif outline := kind.outline(file, reading):
        yield outline
