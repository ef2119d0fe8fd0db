"""What one cell holds: a text, messages or a request."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from splitbench.chat.messages import Chat
from splitbench.chat.requests import chat_from, is_message
from splitbench.errors import Message, Remedy, SplitbenchError
from splitbench.sources.texts.documents.cells import (
    UNDECODED,
    column_names,
    is_empty,
    is_encodable,
    parsed,
)
from splitbench.sources.texts.documents.file import BadRow

Cells = Mapping[str, Any]  # a row, with its keys in lower case
Turns = list[Any]

_STRUCTURED = ("tools", "functions", "chat_template_kwargs", "response_format")
_SWITCHES = ("add_generation_prompt", "continue_final_message")
BESIDE_A_CHAT = ("system", "system_prompt", "chat_template", "toolconfig", *_STRUCTURED, *_SWITCHES)
_DEEPEST = 100
TOO_DEEP = BadRow("is nested too deeply", f"A cell may be {_DEEPEST} lists deep.")
NOT_JSON = BadRow("is not a chat", "In a cell, the messages must be written as JSON.")
_OPENS_AN_OBJECT = re.compile(r"""\s*(\[\s*['"]?)?\{""")
_MESSAGE_KEYS = [
    [re.compile(rf"""["']({names})\\?["']\s*:""") for names in pair]
    for pair in (("role", "content|tool_calls"), ("from", "value"))
]


class BadRowError(Exception):
    """Carries a `BadRow` up from the cell that is at fault."""


def leaves_of(value: object, column: str, depth: int = 0) -> Iterator[str | Turns | dict[str, Any]]:
    """The texts, lists of messages and requests in a cell."""
    if depth > _DEEPEST:
        raise BadRowError(TOO_DEEP)
    if is_empty(value):
        return
    if isinstance(value, str) and is_plain(value, column.strip().casefold()):
        yield string_of(value, column)
    elif turns := turns_of(value):
        yield turns
    elif isinstance(value, list):
        for item in value:
            yield from leaves_of(item, column, depth + 1)
    elif request := request_of(value):
        yield request
    else:
        yield string_of(value, column)


def is_plain(text: str, column: str) -> bool:
    """Whether a string is a text at first sight, and can't be JSON for messages or a request."""
    return column in ("text", "") or not _OPENS_AN_OBJECT.match(text)


def turns_of(value: object) -> Turns:
    """The messages that a cell holds, if any. An answer may be one message, with no list."""
    found = _spelled(value)
    turns = found if isinstance(found, list) else [found]
    if turns and isinstance(turns[0], str) and is_message(_spelled(turns[0])):
        turns = [*map(_spelled, turns)]  # `datasets` keeps each as JSON if their keys vary.
    if not any(map(is_message, turns[:2])):
        return []
    if not all(map(is_message, turns)):
        chat_of(turns, {})  # It says which one is at fault.
    return turns


def request_of(value: object) -> dict[str, Any]:
    """The request that a cell holds, if any. The `body` of a letter is none."""
    found = parsed(value)
    return found if isinstance(found, dict) and turns_of(found.get("messages")) else {}


def string_of(value: object, column: str) -> str:
    if is_empty(value):
        return ""
    if isinstance(value, BadRow):  # in the place of an object that JSON has no type for
        raise BadRowError(value)
    if isinstance(value, str):
        if not is_encodable(value):
            raise BadRowError(UNDECODED)
        return value
    inner = ", ".join(f"{column}.{name}".lstrip(".") for name in column_names(value))
    kinds: dict[type, str] = {dict: "an object", list: "a list"}
    kind = kinds.get(type(value)) or f"the {type(value).__name__} {value!r:.40}"
    advice = f"It holds {kind} with {inner[:400]}." if inner else f"It holds {kind}."
    cause = f"has no text in {column!r}" if column else "is no text or chat"
    raise BadRowError(BadRow(cause, Message(advice, Remedy.COLUMN)))


def chat_of(turns: Turns, around: Cells) -> Chat:
    """With the tools, the system prompt and the settings that stand `around` the messages."""
    body = {
        key: around[key] for key in BESIDE_A_CHAT if key in around and not is_empty(around[key])
    }
    for key in body.keys() & _STRUCTURED:
        body[key] = parsed(body[key])
    if "system_prompt" in body:
        body.setdefault("system", body["system_prompt"])
    # A request may bring its template. Some data sets have only the name of one there.
    if not re.search(r"\{[%{]", str(body.get("chat_template"))):
        body.pop("chat_template", None)
    try:
        chat = chat_from({**body, "messages": turns})
    except SplitbenchError as error:
        raise BadRowError(BadRow("is not a chat", error.message)) from None
    if not _is_encodable([chat.messages, chat.tools]):
        raise BadRowError(UNDECODED)
    return chat


def _is_encodable(value: object) -> bool:
    """Of all the strings in it. To spell a chat as JSON takes longer than to parse it."""
    if isinstance(value, str):
        return is_encodable(value)
    if isinstance(value, dict):
        value = [*value, *value.values()]
    return not isinstance(value, list) or all(map(_is_encodable, value))


def spelling_of(content: str | Chat) -> str:
    if isinstance(content, str):
        return content
    return json.dumps([content.messages, content.tools], ensure_ascii=False)


def _spelled(value: object) -> object:
    """What a string spells, if it looks like messages. JSON that merely has a role is text."""
    if not isinstance(value, str) or not _OPENS_AN_OBJECT.match(value):
        return value
    if not any(all(key.search(value) for key in keys) for keys in _MESSAGE_KEYS):
        return value
    if isinstance(found := parsed(value), str) and value.lstrip().startswith("["):
        raise BadRowError(NOT_JSON)
    return found
