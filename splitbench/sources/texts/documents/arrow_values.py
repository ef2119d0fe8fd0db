"""Arrow's values as JSON has them, so that the way in which rows are stored changes no count."""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date, datetime, time
from functools import partial
from typing import Any, NamedTuple

from splitbench.chat.messages import plain
from splitbench.sources.texts.documents.cells import UNDECODED, key_for

Restore = Callable[[Any], object]
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_OF_GEMINI = ("args", "response", "parametersJsonSchema", "parameters_json_schema")
# Where a call or a tool, in any dialect, has an object whose keys are its own.
OF_ANY_KEYS = ("arguments", "parameters", "input", "input_schema", *_OF_GEMINI)


class _Rules(NamedTuple):
    """Which nulls stay below some place in a row, and what reads the JSON there."""

    columns: Sequence[str]  # dotted, from that place on
    has_json: bool  # anywhere in the table
    from_json: Restore
    all_stay: bool = False

    def inside(self, name: str) -> "_Rules":
        """Where `datasets` makes JSON of all objects whose keys vary, it pads no struct.

        The fields of a message may have been declared instead. Those of a tool's call never are.
        """
        parts = (column.partition(".") for column in self.columns)
        columns = [rest for head, _, rest in parts if rest and key_for(head, [name]) is not None]
        all_stay = self.all_stay or (self.has_json and name in OF_ANY_KEYS)
        return self._replace(columns=columns, all_stay=all_stay)

    def in_items(self) -> "_Rules":
        return self._replace(columns=[re.sub(r"^\d+\.", "", column) for column in self.columns])


def python_rows(
    table: Any, columns: Sequence[str] = (), from_json: Restore = json.loads
) -> list[object]:
    """The rows of a Table or a RecordBatch. One with bytes that don't decode is `UNDECODED`.

    A null in a struct stands for a key that the row lacked, and is dropped. It stays in a whole
    column, and in the dotted `columns`, where it is an empty cell.
    """
    try:
        rows = table.to_pylist()
    except UnicodeDecodeError:
        if len(table) == 1:
            return [UNDECODED]
        singles = (table.slice(at, 1) for at in range(len(table)))
        return [row for one in singles for row in python_rows(one, columns, from_json)]
    has_json = any("arrow.json" in str(kind) for kind in table.schema.types)
    rules = _Rules(columns, has_json, from_json)
    for field in table.schema:
        if restore := _restorer(field.type, field.name, rules.inside(field.name)):
            for row in rows:
                if (value := row[field.name]) is not None:
                    row[field.name] = restore(value)
    return list(rows)


def without_padding(value: object) -> object:
    """As `plain`, less the nulls in structs, for a cell from Arrow by way of another library.

    With the schema gone, a null that was written can't be told from one that was added.
    """
    if isinstance(value, Mapping):
        stay = _content_keys(value)
        fields = ((key, without_padding(item)) for key, item in value.items())
        return {key: item for key, item in fields if item is not None or key in stay}
    if isinstance(value, list | tuple) or getattr(value, "shape", None):  # pandas gives arrays
        return [without_padding(item) for item in value]  # type: ignore[attr-defined]
    if isinstance(value, date | time):
        return time_text(value) if value == value else None  # pandas has NaT for a missing one
    return plain(value)


def time_text(value: date | time) -> str:
    """Arrow makes a timestamp of a string in ISO 8601, and of a bare date one at midnight."""
    if isinstance(value, datetime) and not value.tzinfo and value.time() == time():
        return value.date().isoformat()
    return value.isoformat()


def _restorer(kind: Any, name: str, rules: _Rules) -> Restore | None:
    """What mends a value of this type, which is not null. None if it needs nothing."""
    from pyarrow import types

    if getattr(kind, "extension_name", None) == "arrow.json":
        return partial(_content if name == "content" else _decoded, rules.from_json)
    if types.is_struct(kind):
        return _struct_restorer(list(kind), rules)
    if types.is_map(kind):
        item = _restorer(kind.item_type, "", rules._replace(columns=()))
        return lambda pairs: {key: _restored(item, value) for key, value in pairs}
    if types.is_dictionary(kind):
        return _restorer(kind.value_type, name, rules)
    if hasattr(kind, "value_field"):
        item = _restorer(kind.value_type, "", rules.in_items())
        return item and (lambda values: list(map(partial(_restored, item), values)))
    if types.is_timestamp(kind) or types.is_date(kind) or types.is_time(kind):
        return time_text
    return float if types.is_decimal(kind) else None


def _struct_restorer(fields: list[Any], rules: _Rules) -> Restore:
    names = [field.name for field in fields]
    inner = {f.name: _restorer(f.type, f.name, rules.inside(f.name)) for f in fields}
    asked = {key_for(column.partition(".")[0], names) for column in rules.columns}
    kept = set(names) if rules.all_stay else asked | _content_keys(names)
    # A field with no value in any row exists only because a row spelled out its null, as in
    # `"default": null`. That is taken to be so of each row which has all the other fields.
    spelled = {field.name for field in fields if str(field.type) == "null"}

    def restore(struct: dict[str, object]) -> object:
        gaps = {name for name, value in struct.items() if value is None}
        dropped = gaps - kept if gaps != spelled or len(gaps) == len(names) else ()
        found = {k: _restored(inner[k], value) for k, value in struct.items() if k not in dropped}
        if found.get("role") in ("user", "assistant") and _is_data(found.get("content")):
            found["content"] = struct["content"]  # Only a tool answers with an object.
        return found

    return restore


def _content_keys(keys: Collection[str]) -> set[str]:
    """A message whose content is null is empty, where one with no content would be refused."""
    return {"content"} if "role" in keys else {"value"} if "from" in keys else set()


def _restored(restore: Restore | None, value: object) -> object:
    return restore(value) if restore and value is not None else value


def _decoded(from_json: Restore, text: str) -> object:
    """Arrow does not check that JSON is JSON, and `datasets` takes the rest for plain text."""
    try:
        return from_json(text)
    except (ValueError, RecursionError):
        return text


def _content(from_json: Restore, text: str) -> object:
    """`datasets` stores a string that happens to be JSON, as a tool's result is, without quotes.

    A message's content is text or a list of parts. An object that `datasets` encoded has no spaces.
    """
    value = _decoded(from_json, text)
    if _is_data(value):
        return text if re.search(r"\s", _STRING.sub("", text)) else value
    return value if value is None or isinstance(value, str | list) else text


def _is_data(content: object) -> bool:
    """Whether it is an object, or a list of anything but parts."""
    if isinstance(content, list):
        return not all(isinstance(part, dict) and "type" in part for part in content)
    return isinstance(content, dict)
