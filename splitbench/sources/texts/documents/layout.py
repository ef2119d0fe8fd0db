"""The one rule for whether a file is a table, and the columns that it is read by."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from splitbench.chat.requests import is_message
from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.documents.cells import ABSENT, cell, lacking
from splitbench.sources.texts.documents.file import BadRow, DamagedError, InputFile, NotHeldError
from splitbench.sources.texts.documents.reading import Reading, names_in
from splitbench.sources.texts.documents.shapes import shape_of, shapeless
from splitbench.sources.texts.documents.tables import (
    CSV,
    JSON,
    JSON_LINES,
    KINDS,
    XLSX,
    TableKind,
    kind_of,
)
from splitbench.sources.texts.textfile import NotTextError

_FIRST_ROWS = 100  # enough to tell what a table holds, though some are broken
_WRAPPERS = ("data", "rows", "records", "instances")
TEXT_KINDS = (CSV, JSON, JSON_LINES)
_UNTELLING = ("", ".jl")  # The latter is JSON Lines, or Julia.
_OF_A_ROW = re.compile(
    rb'"(text|messages|conversations|chosen|completion|instruction)"\s*:\s*["\[]'
)


class NoColumnError(SplitbenchError):
    """A table lacks a column."""


class Layout(NamedTuple):
    """A table's kind, how to read it, and what is read of its first row, if that is an object."""

    kind: TableKind
    reading: Reading
    what: str


def is_table(file: InputFile, reading: Reading) -> bool:
    """Its suffix decides, however it was come by.

    A .json file, and a pipe or a file with no suffix, go by what they hold.
    """
    return _is_named_a_table(file, reading) or _kind_by_content(file, reading) is not None


def may_be_table(file: InputFile) -> bool:
    """By its name alone."""
    return file.suffix in (*KINDS, *_UNTELLING)


def layout_of(file: InputFile, reading: Reading) -> Layout | None:
    """None for a file that is no table."""
    is_named = _is_named_a_table(file, reading)
    kind = kind_of(file, reading) if is_named else _kind_by_content(file, reading)
    if kind is None:
        return None
    if by := reading.language_column:
        columns_of(file, kind, replace(reading, columns=(by,)))
    if not reading.columns:
        return Layout(kind, reading, _shape_name(file, kind, reading))
    columns = columns_of(file, kind, reading)
    return Layout(kind, replace(reading, columns=columns), " + ".join(columns))


def _is_named_a_table(file: InputFile, reading: Reading) -> bool:
    return not reading.whole_files and KINDS.get(file.suffix) not in (None, JSON)


def _kind_by_content(file: InputFile, reading: Reading) -> TableKind | None:
    """For a file whose name leaves it open."""
    if reading.whole_files or file.suffix not in (".json", *_UNTELLING):
        return None
    try:
        kind = kind_of(file, reading)
        return kind if _holds_rows(file, kind, reading) else None
    except (NotTextError, NotHeldError, DamagedError):
        return None


def columns_in(row: object, names: Sequence[str]) -> tuple[str, ...]:
    """Commas separate columns, unless one column has them in its name."""
    columns: list[str] = []
    for name in names:
        parts = names_in(name)
        columns += parts if parts and cell(row, name, ABSENT) is ABSENT else [name]
    return tuple(dict.fromkeys(columns))


def _holds_rows(file: InputFile, kind: TableKind, reading: Reading) -> bool:
    """JSON does if it is a run of objects, texts or chats, or one object with something to read.

    What may be CSV does only if its header has the columns, since any text would parse.
    """
    if kind not in TEXT_KINDS:
        return True
    if kind is CSV:
        try:
            header = kind.outline(file, reading) if kind.outline else {}
        except SplitbenchError:
            return False
        if not _has_columns(header, reading):
            return False
    rows = _first_rows(file, kind, reading)
    with file.text(reading.encoding) as reader:
        head = reader.head.replace(b"\0", b"")  # which makes ASCII of UTF-16
    is_array = b"[" in head.partition(b"{")[0]
    if kind is not CSV and not is_array and len(rows) == 1 and isinstance(rows[0], dict):
        return _has_columns(rows[0], reading) or _wraps_rows(rows[0], reading)
    records = sum(map(_is_record, rows))
    if file.suffix in _UNTELLING:
        return 2 * records > len(rows)
    values = sum(row is not None and not isinstance(row, BadRow) for row in rows)
    # Rows that are broken, or that stand in a fence or among numbers, are still no prose.
    return 0 < records == values or ((records > 0 or not values) and bool(_OF_A_ROW.search(head)))


def _is_record(row: object) -> bool:
    if isinstance(row, list):
        return any(map(is_message, row[:2]))
    return isinstance(row, dict | str)


def _has_columns(row: dict[str, Any], reading: Reading) -> bool:
    if reading.columns:
        return any(cell(row, name) is not ABSENT for name in columns_in(row, reading.columns))
    if not (shape := shape_of(row)):
        return False
    # Settings have objects under "messages" and "text". So has what pandas saves, but by number.
    value = cell(row, shape.keys[0])
    if not isinstance(value, dict) or is_message(value):
        return isinstance(value, str | list | dict)
    return shape.name == "request" or "messages" in value or all(key.isdecimal() for key in value)


def _wraps_rows(row: dict[str, Any], reading: Reading) -> bool:
    """As in {"data": [...]} or {"0": {"text": ...}}, which is no row and not meant as one text."""
    for key, value in row.items() if not reading.columns else ():
        first = value[0] if isinstance(value, list) and value else None
        if isinstance(first, dict | list) and key in _WRAPPERS:
            return True
        if isinstance(first, dict) and (shape_of(first) or first.keys() >= {"role", "content"}):
            return True
        # Settings have a "text" here and there, but no chat, and no numbers for keys.
        if isinstance(value, dict) and (shape := shape_of(value)):
            messages = cell(value, shape.keys[0])
            if key.isdecimal() or (isinstance(messages, list) and any(map(is_message, messages))):
                return True
    return False


def _first_rows(file: InputFile, kind: TableKind, reading: Reading) -> list[object]:
    rows, reading = [], replace(reading, keep_rows=False)
    try:
        for _, row in islice(kind.rows(file, None, reading), _FIRST_ROWS):
            rows.append(row)
    except (DamagedError, NotHeldError):
        if not rows and KINDS.get(file.suffix) not in (None, JSON):
            raise
    return rows


def _shape_name(file: InputFile, kind: TableKind, reading: Reading) -> str:
    outline = kind.outline(file, reading) if kind.outline else None
    rows = [row for row in _first_rows(file, kind, reading) if not isinstance(row, BadRow)]
    objects = [row for row in rows if isinstance(row, dict)]
    # Of a table with a schema only some columns are read, but the others may rule a shape out.
    whole = (dict.fromkeys(outline or ()) | row for row in objects)
    if shape := next(filter(None, map(shape_of, whole)), None):
        return shape.name
    example = outline or (objects[0] if objects else None)
    if example is None or (not objects and shape_of(example)) or (rows and rows[0] not in objects):
        return ""  # It is empty or holds bare values, or reading it will tell what is wrong.
    as_text = [Remedy.WHOLE_FILES] if kind in TEXT_KINDS else []
    raise _no_column(file, kind, shapeless(example | objects[0] if objects else example), *as_text)


def columns_of(file: InputFile, kind: TableKind, reading: Reading) -> tuple[str, ...]:
    """The named ones, once each is seen. JSON may lack a key in any row, so all may be read."""
    example, unseen, columns = None, [*reading.columns], reading.columns
    for row in _examples(file, kind, reading):
        if example is None:
            example, columns = row, columns_in(row, columns)
            unseen = [*columns]
        if not (unseen := [name for name in unseen if cell(row, name, ABSENT) is ABSENT]):
            return columns
    if example is None:
        return columns
    raise _no_column(file, kind, lacking(unseen, example))


def _examples(file: InputFile, kind: TableKind, reading: Reading) -> Iterator[dict[str, Any]]:
    if not kind.outline:
        yield from (row for _, row in kind.rows(file, None, reading) if isinstance(row, dict))
    elif outline := kind.outline(file, reading):
        yield outline
        # A column may hold JSON, whose keys no header or schema has.
        yield from (row for row in _first_rows(file, kind, reading) if isinstance(row, dict))


def _no_column(file: InputFile, kind: TableKind, bad: BadRow, *more: str) -> NoColumnError:
    is_sheet = kind in (CSV, XLSX)
    title = ["The header must be the first row, with no title above it."] if is_sheet else []
    return NoColumnError(f"{file.name} {bad.cause}.", bad.advice, *more, *title)
