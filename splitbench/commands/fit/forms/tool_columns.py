"""Columns with tools or calls, as Arrow's JSON type, which `datasets` decodes as it loads them.

A struct would pad each call with the others' keys as nulls, and put the keys in one order. A
template would then write more than was counted, and a row that was fitted could be over the limit.
"""

import json
from collections.abc import Iterable
from typing import Any

import pyarrow

from splitbench.sources.texts.documents.arrow_values import python_rows

JSON = pyarrow.json_()


def holds_tools(cell: object) -> bool:
    """Whether something in it has a name beside arguments or parameters, in any dialect."""
    if isinstance(cell, list):
        return any(map(holds_tools, cell))
    if not isinstance(cell, dict):
        return False
    keys = ("arguments", "input", "parameters", "input_schema")
    is_one = "name" in cell and any(isinstance(cell.get(key), dict) for key in keys)
    return is_one or any(map(holds_tools, cell.values()))


def json_column(cells: Iterable[object]) -> Any:
    texts = [None if cell is None else json.dumps(cell, ensure_ascii=False) for cell in cells]
    return pyarrow.array(texts, JSON)


def as_json(table: Any, name: str) -> Any:
    """One of its columns, as `count` reads it."""
    return json_column(row[name] for row in python_rows(table.select([name])))  # type: ignore[index]


def without_padded_tools(table: Any) -> Any:
    for at, name in enumerate(table.column_names):
        if any(map(_is_padded, table.column(at).chunks)):
            table = table.set_column(at, name, as_json(table, name))
    return table


def _is_padded(values: Any, name: str = "") -> bool:
    """Whether some call's arguments or tool's parameters have a null in a field of their struct."""
    if pyarrow.types.is_list(values.type) or pyarrow.types.is_large_list(values.type):
        return _is_padded(values.flatten())
    if not pyarrow.types.is_struct(values.type):
        return False
    fields = values.flatten()
    if name in ("arguments", "properties"):
        return any(field.null_count > values.null_count for field in fields)
    return any(map(_is_padded, fields, (field.name for field in values.type)))
