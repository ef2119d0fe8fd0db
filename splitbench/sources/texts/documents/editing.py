"""Change what a column holds, wherever `cells.cell` would find it, in a copy of the row."""

from collections.abc import Callable
from typing import Any

from splitbench.chat.messages import plain
from splitbench.sources.texts.documents.api_rows import turns_key
from splitbench.sources.texts.documents.cells import is_empty, key_for, parsed
from splitbench.sources.texts.documents.exact_json import Numeral, as_json, from_json

Edit = Callable[[Any], object]


def edited(holder: Any, column: str, edit: Edit) -> Any:
    """A copy in which `edit` has changed the value at a dotted name.

    >>> edited({"id": 1, "Meta": '{"body": "ab"}'}, "meta.body", str.upper)
    {'id': 1, 'Meta': '{"body": "AB"}'}
    """
    if isinstance(holder, str):
        return through_json(holder, lambda value: edited(value, column, edit))
    holder = as_container(holder)
    head, dot, rest = column.partition(".")
    inner = (lambda value: edited(value, rest, edit)) if dot else edit
    if isinstance(holder, dict):
        if (key := key_for(column, holder)) is not None:
            return holder | {key: edit(holder[key])}
        if dot and (key := key_for(head, holder)) is not None:
            return holder | {key: inner(holder[key])}
    elif isinstance(holder, list):
        if head.isdecimal():
            return [inner(item) if at == int(head) else item for at, item in enumerate(holder)]
        return [edited(item, column, edit) for item in holder]
    return holder


def through_json(cell: str, edit: Edit) -> str:
    """Edit the list or object that a cell spells, and spell it again. Other text stays."""
    value = parsed(cell, from_json)
    return cell if isinstance(value, str) else as_json(edit(value))


def with_text(value: Any, text: str | None) -> object:
    """`text` in the place of the one text that a cell holds, perhaps inside a list."""
    value = as_container(value)
    if isinstance(value, list):
        return [with_text(item, text) for item in value]
    return value if is_empty(value) else text


def first_turns(value: Any, turns: int) -> object:
    """The start of the messages that a cell holds, or of those of a request."""
    if isinstance(value, str):
        return through_json(value, lambda found: first_turns(found, turns))
    value = as_container(value)
    if isinstance(value, dict):
        key = turns_key(value)
        return value | {key: first_turns(value[key], turns)}
    return value[:turns]


def as_container(value: Any) -> Any:
    """A program may hand over a tuple, an array or a dataclass in the place of a list or a dict."""
    return value if isinstance(value, dict | list | Numeral) else plain(value)
