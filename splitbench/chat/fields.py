"""The fields of a request, as JSON, a data frame or a table's cell keeps them."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from math import isfinite
from typing import Any

from splitbench.chat.messages import plain
from splitbench.errors import SplitbenchError

_AS_JSON = json.JSONEncoder(ensure_ascii=False)  # `dumps` would make one for each call


class SeveralValuesError(SplitbenchError):
    """JSON text goes on after its first value, as JSON Lines does."""


def parse_json(text: str, name: str) -> Any:
    """NaN, which pandas has for a missing value, is read as null."""
    try:
        return json.loads(text, parse_float=_finite, parse_constant=_constant)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        reason = error.msg.removesuffix(" at").removesuffix(" starting")
        message = f"{name} is not valid JSON at {place}: {reason}."
        if follows_a_value(error):
            more = "It must hold one list or object, not one to a line."
            raise SeveralValuesError(f"{message} {more}") from None
        raise SplitbenchError(message) from None
    except (ValueError, RecursionError):
        raise SplitbenchError(
            f"{name} is nested too deeply, or holds a number that is out of range."
        ) from None


def follows_a_value(error: json.JSONDecodeError) -> bool:
    """Whether the parser had read one whole value, and stopped only because more came."""
    try:
        json.loads(error.doc[: error.pos])
    except (ValueError, RecursionError):
        return False
    return True


def ends_in_a_string(error: json.JSONDecodeError) -> bool:
    """Whether the parser stopped at a string that the text never closes."""
    open_string = re.compile(r'"(?:[^"\\]++|\\.)*+\\?\Z', re.DOTALL)
    return bool(open_string.match(error.doc, error.pos))


def given(value: Any) -> Any:
    """The value, or None for any way to write that there is none: NaN, "" and [] too.

    A list or an object is not looked into, since it may hold a picture's bytes.
    """
    if not isinstance(value, (dict, list, str)):
        value = plain(value)
    return None if value in ("", []) or value != value else value


def filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are `given`. Arrow pads each object with the keys of all the others."""
    return {key: found for key, value in fields.items() if (found := given(value)) is not None}


def structured(value: Any) -> Any:
    """As `given`, with JSON text parsed: CSV has no lists, and Parquet none of mixed types."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{", "null")):
        with suppress(SplitbenchError):
            value = parse_json(value, "")
    return given(value)


def objects(value: Any) -> list[dict[str, Any]] | None:
    """A list of objects, or a lone one, in any of these forms. None if it is something else."""
    value = structured(value)
    items = [*map(structured, value)] if isinstance(value, list) else [value]
    items = [item for item in items if item is not None]
    return items if all(isinstance(item, dict) for item in items) else None


def listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def as_json(value: object) -> str:
    """As a template's `tojson` writes it."""
    return _AS_JSON.encode(value)


def _constant(literal: str) -> float | None:
    return None if literal == "NaN" else _finite(literal)


def _finite(literal: str) -> float:
    if not isfinite(number := float(literal)):
        raise ValueError(literal)
    return number
