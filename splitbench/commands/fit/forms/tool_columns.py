"""Columns with tools or calls, as Arrow's JSON type, which `datasets` decodes as it loads them.

A struct would pad each call with the others' keys as nulls, and put the keys in one order. A
template would then write more than was counted, and a row that was fitted could be over the limit.
"""

import json
from collections.abc import Iterable
from typing import Any

import pyarrow

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.arrow_values import OF_ANY_KEYS, python_rows

JSON = pyarrow.json_()


def holds_tools(cell: object) -> bool:
    """Whether something in it has a name beside arguments or parameters, in any dialect."""
    if isinstance(cell, list):
        return any(map(holds_tools, cell))
    if not isinstance(cell, dict):
        return False
    is_one = "name" in cell and any(isinstance(cell.get(key), dict) for key in OF_ANY_KEYS)
    # The Responses API has its calls among its messages, and their fields differ in type.
    is_item = cell.get("type") == "function_call" and "call_id" in cell
    return is_one or is_item or any(map(holds_tools, cell.values()))


def json_column(cells: Iterable[object]) -> Any:
    texts = [None if cell is None else json.dumps(cell, ensure_ascii=False) for cell in cells]
    return pyarrow.array(texts, JSON)


def as_json(table: Any, name: str) -> Any:
    """One of its columns, as `count` reads it."""
    rows = python_rows(table.select([name]))
    try:
        return json_column(row[name] for row in rows)  # type: ignore[index]
    except TypeError as error:
        raise SplitbenchError(
            f"Parquet keeps the tools or calls of the column {name!r} only as JSON, which can't "
            f"hold all that is beside them ({error!s:.150}). Write a .jsonl file."
        ) from None


def without_padded_tools(table: Any) -> Any:
    for at, name in enumerate(table.column_names):
        if any(map(_is_padded, table.column(at).chunks)):
            table = table.set_column(at, name, as_json(table, name))
    return table


def _is_padded(values: Any, *, in_tool: bool = False) -> bool:
    """Whether a struct, at any depth of a call's arguments or a tool's parameters, has a gap."""
    if pyarrow.types.is_list(values.type) or pyarrow.types.is_large_list(values.type):
        return _is_padded(values.flatten(), in_tool=in_tool)
    if not pyarrow.types.is_struct(values.type):
        return False
    fields = dict(zip((field.name for field in values.type), values.flatten(), strict=True))
    if in_tool and any(field.null_count > values.null_count for field in fields.values()):
        return True
    return any(
        _is_padded(field, in_tool=in_tool or ("name" in fields and key in OF_ANY_KEYS))
        for key, field in fields.items()
    )
