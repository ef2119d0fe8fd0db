"""Find columns in a row, and read the lists and objects that a cell holds as text."""

import json
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from splitbench.errors import Message, Remedy
from splitbench.sources.texts.documents.file import BadRow

ABSENT = object()
UNDECODED = BadRow("holds bytes that don't decode, or half a surrogate pair", Remedy.ENCODING)
# In what Python prints: a string, NumPy's wrapping, its NaN, or the end of an item with no comma.
_PRINTED = re.compile(
    r"""(?P<item>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[\]})])(?P<gap>\s+(?=['"\[{a]))?"""
    r"|(?P<wrapping>\barray(?=\()|,\s*dtype=\w+)|\bnan\b"
)


def key_for(name: str, keys: Mapping[Any, object] | Sequence[str]) -> str | None:
    """`name` as it is spelled in `keys`, where its case may differ and spaces stand around it."""
    if name in keys:
        return name
    folded = name.strip().casefold()
    return next((key for key in keys if str(key).strip().casefold() == folded), None)


def cell(row: object, column: str, in_null: object = None) -> object:
    """The value at a dotted name, or ABSENT. In a list, a number picks and a name takes all."""
    if isinstance(row, dict) and (key := key_for(column, row)) is not None:
        return row[key]
    head, dot, rest = column.partition(".")
    if isinstance(row, dict):
        key = key_for(head, row) if dot else None
        return ABSENT if key is None else cell(parsed(row[key]), rest, in_null)
    if is_empty(row):
        return in_null
    if not isinstance(row, list):
        return ABSENT
    if head.isdecimal():
        item = row[int(head)] if int(head) < len(row) else None
        return cell(item, rest, in_null) if dot else item
    try:
        return [v for item in row if (v := cell(item, column, in_null)) is not ABSENT] or ABSENT
    except RecursionError:
        return ABSENT


def column_names(row: object, depth: int = 3) -> Iterator[str]:
    """The dotted names in a row."""
    while isinstance(row, list) and row:
        row = row[0]
    if isinstance(row, dict) and depth:
        for key, value in row.items():
            yield str(key)
            yield from (f"{key}.{inner}" for inner in column_names(value, depth - 1))


def lacking(columns: Sequence[str], row: object) -> BadRow:
    listed = ", ".join(f'"{name}"' if "," in name else name for name in column_names(row)) or "none"
    if len(listed) > 400:
        listed = listed[:400] + "..."
    wanted = " or ".join(map(repr, columns))
    return BadRow(f"has no column {wanted}", Message(f"Its columns: {listed}.", Remedy.COLUMN))


def label_in(row: object, column: str) -> str:
    value = cell(row, column)
    if not isinstance(value, str | int):
        return ""
    return str(value).encode("utf-8", "backslashreplace").decode().strip()


def is_empty(value: object) -> bool:
    """pandas writes NaN for a missing value, and CSV an empty string."""
    if isinstance(value, str | list):
        return not value
    return value is None or (isinstance(value, float) and value != value)


def is_encodable(text: str) -> bool:
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def parsed(value: object, from_json: Callable[[str], object] = json.loads) -> object:
    """CSV has no lists or objects, so programs write them as JSON, or as Python prints them."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return from_json(value)
        import ast  # rarely needed, and slow to import

        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            literal = _PRINTED.sub(_as_literal, value.strip())
            with warnings.catch_warnings(action="ignore"):  # of a prose's stray backslash
                return json.loads(json.dumps(ast.literal_eval(literal)))
    return value


def _as_literal(match: re.Match[str]) -> str:
    if match["item"]:
        return match["item"] + ("," if match["gap"] else "")
    return "" if match["wrapping"] else "None"
