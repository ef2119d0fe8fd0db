"""Rows that hold a request to Gemini or to OpenAI's Responses API, or OpenAI's preference pair.

Many tables have a column `contents` or `input`, so these rows are told by what their cells hold.
"""

from collections.abc import Mapping
from typing import Any

from splitbench.chat import apis
from splitbench.chat.fields import listed
from splitbench.chat.requests import is_message
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.cell_contents import BadRowError, Cells, request_of
from splitbench.sources.texts.documents.cells import is_empty, parsed
from splitbench.sources.texts.documents.file import BadRow

# A batch file has its request under one of these.
WRAPPERS = ("body", "request")
_SIDES = {"chosen": "preferred_output", "rejected": "non_preferred_output"}
TELLING_KEYS = ("contents", "input", *WRAPPERS)
API_KEYS = frozenset([*apis.FIELDS, *WRAPPERS, *_SIDES.values()])
_OF_EMBEDDINGS = {"model", "input", "user"}
# The parameters of the Responses API that add nothing to a prompt, and the names of rows.
_UNCOUNTED = {
    *("background", "include", "max_output_tokens", "max_tool_calls", "metadata", "model"),
    *("parallel_tool_calls", "prompt_cache_key", "prompt_cache_retention", "reasoning"),
    *("safety_identifier", "service_tier", "store", "stream", "stream_options", "temperature"),
    *("tool_choice", "top_logprobs", "top_p", "truncation", "user"),
    *("id", "custom_id", "", "unnamed: 0", "__index_level_0__"),
}
_NO_REQUEST = (
    "Only a list of messages in {key!r} is read as a request, and only if no other column may hold "
    "a part of it."
)


def api_key(cells: Cells, known: frozenset[str]) -> str | None:
    """The column that has such a request. Beside a filled one of the `known`, none does."""
    for key in TELLING_KEYS:
        if key in cells and _is_request(cells, key, known) and is_alone(cells, key, known):
            return key
    return None


def is_alone(cells: Cells, key: str, known: frozenset[str]) -> bool:
    """Whether none of the `known` columns has a text or an answer that would be left out."""
    others = known.intersection(cells) - {key, *apis.SETTINGS}
    return all(is_empty(cells[other]) or _is_setting(other, cells[other]) for other in others)


def standard_row(cells: Cells, key: str) -> dict[str, Any]:
    """With `messages`, and for a pair `chosen` and `rejected`."""
    if key in WRAPPERS:
        body = _object_in(cells[key])
        return body if "messages" in body else standard_row(body, turns_key(body))
    if key == "input" and _is_pair(cells):
        asked = _object_in(cells[key]) or {"messages": cells[key]}
        settings = {name: cells.get(name) for name in apis.SETTINGS}
        return settings | asked | {side: cells[name] for side, name in _SIDES.items()}
    structured = (key, "tools", "config", "text", "prompt")
    body = {**cells, **{name: parsed(cells[name]) for name in structured if name in cells}}
    for name in apis.INSTRUCTIONS:
        if (content := _object_in(cells.get(name))).keys() & {"parts", "text"}:
            body[name] = content
    try:
        return apis.with_messages(body, key)
    except SplitbenchError as error:
        raise BadRowError(BadRow("is not a chat", error.message)) from None


def turns_key(body: Mapping[str, Any]) -> str:
    """Where a request of any API has its turns."""
    keys = ("messages", "contents", "input")
    return next((key for key in keys if not is_empty(body.get(key))), "messages")


def needs_rewriting(cells: Cells, key: str) -> bool:
    """Whether a column that was asked for by name has more to it than a list of messages."""
    if key not in ("contents", "input", *WRAPPERS):
        return False
    if key in WRAPPERS:
        return not request_of(cells.get(key)) and _is_request(cells, key, frozenset())
    turns = listed(parsed(cells.get(key)))
    if key == "contents":
        return any(map(apis.is_content, turns))
    is_plain = all(map(is_message, turns)) and is_empty(cells.get("instructions"))
    return not is_plain and any(map(apis.is_item, turns))


def why_no_request(cells: Cells) -> list[str]:
    """For a row that could not be read, but looks as if it were meant as a request."""
    for body in (cells, *(_object_in(cells.get(key)) for key in WRAPPERS)):
        is_meant = not body.keys().isdisjoint(("model", "instructions", *apis.INSTRUCTIONS))
        for key in "contents", "input":
            if key in body and (is_meant or isinstance(parsed(body[key]), list)):
                return [_NO_REQUEST.format(key=key)]
    return []


def _is_request(cells: Cells, key: str, known: frozenset[str]) -> bool:
    value = parsed(cells.get(key))
    if key in WRAPPERS:
        body = _object_in(value)
        if isinstance(body.get("input"), str):  # A batch of embeddings has a text there too.
            return _is_all_responses(body, known) and not body.keys() <= _OF_EMBEDDINGS
        return _has_messages(body) or api_key(body, known) in ("contents", "input")
    if key == "contents":
        return any(map(apis.is_content, listed(value)))
    if _is_pair(cells):
        return any(map(is_message, listed(parsed(cells[_SIDES["chosen"]]))))
    is_items = isinstance(value, list) and any(map(apis.is_item, value))
    return is_items and _is_all_responses(cells, known)


def _has_messages(body: Cells) -> bool:
    return any(map(is_message, listed(parsed(body.get("messages")))))


def _is_all_responses(cells: Cells, known: frozenset[str]) -> bool:
    """An evaluation has messages in `input` too, and their answer in a column of any name."""
    return cells.keys() <= _UNCOUNTED | API_KEYS | known


def _is_pair(cells: Cells) -> bool:
    return all(not is_empty(cells.get(name)) for name in _SIDES.values())


def _is_setting(key: str, value: object) -> bool:
    """The Responses API has objects under two names that tables have for texts."""
    names = {"text": {"format", "verbosity"}, "prompt": {"id", "version", "variables"}}
    found = parsed(value) if key in names else None
    return isinstance(found, dict) and found.keys() <= names[key]


def _object_in(value: object) -> dict[str, Any]:
    return found if isinstance(found := parsed(value), dict) else {}
