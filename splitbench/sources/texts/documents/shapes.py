"""What a row says: its texts and chats, found by its keys or in the columns that are named."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from splitbench.chat.messages import Chat, texts_of
from splitbench.chat.requests import chat_from, is_message, role_of
from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.documents.cells import (
    ABSENT,
    UNDECODED,
    cell,
    column_names,
    is_empty,
    is_encodable,
    lacking,
    parsed,
    turns_in,
)
from splitbench.sources.texts.documents.file import BadRow

Cells = Mapping[str, Any]  # a row, with its keys in lower case
Turns = list[Any]

_CHATS = ("messages", "conversations")
_REQUESTS = ("body", "params")
_PROMPTS = ("prompt", *_CHATS, "question", "input")
_STRUCTURED_SETTINGS = ("tools", "functions", "chat_template_kwargs")
_BESIDE_A_CHAT = (
    "system",
    *_STRUCTURED_SETTINGS,
    "add_generation_prompt",
    "continue_final_message",
)
NO_OBJECT = BadRow("is not an object", 'A record looks like {"text": "..."}.')
_DEEPEST = 100
_TOO_DEEP = BadRow("is nested too deeply", f"A cell may be {_DEEPEST} lists deep.")


@dataclass(frozen=True)
class Instruction(Chat):
    """A chat made of a row's strings. A model with no template learns them as one `text`."""

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (message["content"] for message in self.messages)))


class Contents(NamedTuple):
    """A row's texts and chats. If `separate`, a model takes each as an input of its own."""

    items: list[str | Chat]
    separate: bool = False
    empty_cells: int = 0


class Shape(NamedTuple):
    """A row that has all of `keys` is read by `read`."""

    keys: tuple[str, ...]
    read: Callable[[Cells], Contents]


class _BadRowError(Exception):
    """Carries a `BadRow` up from the cell that is at fault."""


def contents_of(row: object, columns: Sequence[str] = ()) -> Contents | BadRow:
    """With no `columns`, an object is read by its shape, and any other value as one cell."""
    if isinstance(row, BadRow):
        return row
    if columns and not isinstance(row, dict):
        return NO_OBJECT
    try:
        if not isinstance(row, dict):
            return _gathered([("", row, {})])
        return _in_columns(row, columns) if columns else _by_shape(row)
    except _BadRowError as error:
        bad: BadRow = error.args[0]
        return bad
    except RecursionError:
        return _TOO_DEEP


def shape_of(row: Mapping[Any, Any]) -> Shape | None:
    """The first that has something to read, since a table gives every row every column."""
    cells = _folded(row)
    shapes = [shape for shape in SHAPES if all(key in cells for key in shape.keys)]
    shapes = [s for s in shapes if s.keys[0] not in _REQUESTS or _request(cells[s.keys[0]])]
    filled = (shape for shape in shapes if not all(is_empty(cells[key]) for key in shape.keys))
    return next(filled, shapes[0] if shapes else None)


def shapeless(row: object) -> BadRow:
    return lacking(("text", "messages"), row)


def _by_shape(row: Mapping[Any, Any]) -> Contents:
    if not (shape := shape_of(row)):
        raise _BadRowError(shapeless(row))
    cells = _folded(row)
    if all(is_empty(cells[key]) for key in shape.keys):
        return Contents([], empty_cells=1)
    return shape.read(cells)


def _in_columns(row: Mapping[Any, Any], columns: Sequence[str]) -> Contents:
    """Columns add up, unless they are a prompt and its answers."""
    found = [(column, cell(row, column), _around(row, column)) for column in columns]
    if all(value is ABSENT for _, value, _ in found):
        raise _BadRowError(lacking(columns, row))
    found = [(name, None if value is ABSENT else value, around) for name, value, around in found]
    named = _folded({name.rpartition(".")[2]: value for name, value, _ in found})
    is_pair = {"chosen", "rejected"} <= named.keys() <= {"chosen", "rejected", *_PROMPTS, "system"}
    if len(named) == len(found) and (is_pair or named.keys() == {"prompt", "completion"}):
        return _by_shape({key: found[0][2].get(key) for key in _BESIDE_A_CHAT} | named)
    return _gathered(found)


def _around(row: Mapping[Any, Any], column: str) -> Cells:
    """Where a chat's tools may stand: in its row or, for `body.messages`, in the `body`."""
    holder = parsed(cell(row, column.rpartition(".")[0])) if "." in column else None
    return _folded(row) | (_folded(holder) if isinstance(holder, dict) else {})


def _gathered(found: Sequence[tuple[str, object, Cells]]) -> Contents:
    """Messages that end in no answer are the prompt for those in the columns that follow."""
    items: list[str | Chat] = []
    prompt: Turns = []
    unanswered: list[Chat] = []
    empty = 0
    for column, value, around in found:
        leaves = list(_leaves(value, column))
        empty += not leaves
        for leaf in leaves:
            if isinstance(leaf, str):
                items.append(leaf)
            elif isinstance(leaf, dict):
                items += _by_shape(leaf).items
            elif len(leaves) == 1 and role_of(leaf[-1]) != "assistant":
                prompt = _continued(prompt, leaf)
                unanswered = [_chat(prompt, around)]
            else:
                items.append(_chat(_continued(prompt, leaf), around))
                unanswered = []
    items += unanswered
    return Contents(items, sum(isinstance(item, Chat) for item in items) > 1, empty)


def _leaves(value: object, column: str, depth: int = 0) -> Iterator[str | Turns | dict[str, Any]]:
    """The texts, lists of messages and requests in a cell."""
    if depth > _DEEPEST:
        raise _BadRowError(_TOO_DEEP)
    if is_empty(value):
        return
    if isinstance(value, str) and column.strip().casefold() in ("text", ""):
        yield _string(value, column)
    elif turns := _turns(value):
        yield turns
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, column, depth + 1)
    elif request := _request(value):
        yield request
    else:
        yield _string(value, column)


def _text(cells: Cells) -> Contents:
    """Beside messages, a text is the prompt that was made of them, unless it is too short."""
    contents = _gathered([("text", cells["text"], cells)])
    for key in _CHATS:
        if isinstance(cells["text"], str) and (turns := _turns(cells.get(key))):
            places = (at for message in _chat(turns, {}).messages for at in texts_of(message))
            if any(len(holder[at].strip()) > len(cells["text"]) for holder, at in places):
                raise _BadRowError(BadRow(f"has both a text and {key}", Remedy.COLUMN))
    return contents


def _conversation(key: str) -> Shape:
    return Shape((key,), lambda cells: _gathered([(key, parsed(cells[key]), cells)]))


def _batched(key: str) -> Shape:
    return Shape((key,), lambda cells: _by_shape(_request(cells[key])))


def _completion(cells: Cells) -> Contents:
    return Contents([_answered(cells, "prompt", "completion")])


def _preference(cells: Cells) -> Contents:
    keys = (key for key in ("instruction", *_PROMPTS) if not is_empty(cells.get(key)))
    prompt = "prompt" if not is_empty(cells.get("prompt")) else next(keys, "prompt")
    return Contents([_answered(cells, prompt, key) for key in ("chosen", "rejected")], True)


def _alpaca(cells: Cells) -> Contents:
    return Contents([_answered(cells, "instruction", "output")])


def _answered(cells: Cells, prompt_key: str, answer_key: str) -> str | Chat:
    """A prompt and one answer, as the one sequence that a model learns."""
    prompt, answer = (_said(cells, key) for key in (prompt_key, answer_key))
    are_strings = isinstance(prompt, str) and isinstance(answer, str)
    is_alpaca = prompt_key == "instruction"
    if are_strings and not is_alpaca and is_empty(cells.get("system")):
        return f"{prompt}{answer}"
    if isinstance(answer, str):
        answer = [{"role": "assistant", "content": answer}]
    if isinstance(prompt, list):
        turns = _continued(prompt, answer)
    elif role_of(answer[0]) in ("system", "user") or not (prompt or is_alpaca):
        turns = answer  # It is the whole conversation, and the string only repeats its start.
    else:
        more = _string(cells.get("input"), "input") if is_alpaca else ""
        question = "\n".join(filter(None, [prompt, more]))
        turns = [*_history(cells), {"role": "user", "content": question}, *answer]
    chat = _chat(turns, cells)
    return Instruction(**vars(chat)) if are_strings else chat


def _history(cells: Cells) -> Iterator[dict[str, str]]:
    pairs = [] if is_empty(cells.get("history")) else parsed(cells["history"])
    if not isinstance(pairs, list) or not all(isinstance(p, list) and len(p) == 2 for p in pairs):
        advice = 'It looks like [["question", "answer"]].'
        raise _BadRowError(BadRow("has a history that is no list of pairs", advice))
    for pair in pairs:
        for role, text in zip(("user", "assistant"), pair, strict=True):
            yield {"role": role, "content": _string(text, "history")}


def _continued(prompt: Turns, answer: Turns) -> Turns:
    """Some data sets repeat the prompt in each answer."""
    return answer if prompt[:1] == answer[:1] else [*prompt, *answer]


def _chat(turns: Turns, around: Cells) -> Chat:
    body = {key: around[key] for key in _BESIDE_A_CHAT if not is_empty(around.get(key))}
    for key in body.keys() & _STRUCTURED_SETTINGS:
        body[key] = parsed(body[key])
    # A request may bring its template. Some data sets have only the name of one there.
    if re.search(r"\{[%{]", str(around.get("chat_template"))):
        body["chat_template"] = around["chat_template"]
    try:
        chat = chat_from({**body, "messages": turns})
    except SplitbenchError as error:
        raise _BadRowError(BadRow("is not a chat", str(error))) from None
    if not is_encodable(json.dumps([chat.messages, chat.tools], ensure_ascii=False)):
        raise _BadRowError(UNDECODED)
    return chat


def _said(cells: Cells, key: str) -> str | Turns:
    return _turns(cells.get(key)) or _string(cells.get(key), key)


def _turns(value: object) -> Turns:
    """The messages that a cell holds, if any. An answer may be one message, with no list."""
    found = turns_in(value) if isinstance(value, str) else value
    if isinstance(found, BadRow):
        raise _BadRowError(found)
    turns = found if isinstance(found, list) else [found]
    if not any(map(is_message, turns[:2])):
        return []
    if not all(map(is_message, turns)):
        _chat(turns, {})  # It says which one is at fault.
    return turns


def _request(value: object) -> dict[str, Any]:
    """The request that a cell holds, if any. The `body` of a letter is none."""
    found = parsed(value)
    return found if isinstance(found, dict) and _turns(found.get("messages")) else {}


def _string(value: object, column: str) -> str:
    if is_empty(value):
        return ""
    if isinstance(value, str):
        if not is_encodable(value):
            raise _BadRowError(UNDECODED)
        return value
    inner = ", ".join(f"{column}.{name}".lstrip(".") for name in column_names(value))
    kinds: dict[type, str] = {dict: "an object", list: "a list"}
    kind = kinds.get(type(value)) or f"the {type(value).__name__} {value!r:.40}"
    advice = f"It holds {kind}{f' with {inner[:400]}' if inner else ''}. {Remedy.COLUMN}"
    cause = f"has no text in {column!r}" if column else "is no text or chat"
    raise _BadRowError(BadRow(cause, advice))


def _folded(row: Mapping[Any, Any]) -> dict[str, Any]:
    """Of keys that differ only in case, the one in lower case wins."""
    return {str(key).strip().casefold(): value for key, value in row.items()} | {
        key: value for key, value in row.items() if key in KEYS
    }


SHAPES = (
    Shape(("chosen", "rejected"), _preference),
    Shape(("text",), _text),
    *map(_conversation, _CHATS),
    Shape(("prompt", "completion"), _completion),
    Shape(("instruction", "output"), _alpaca),
    *map(_batched, _REQUESTS),
)
# A row with a text and none of these is that text.
RIVALS_OF_TEXT = frozenset(("chosen", *_CHATS))
KEYS = frozenset(
    [*(k for s in SHAPES for k in s.keys), *_PROMPTS, *_BESIDE_A_CHAT, "chat_template", "history"]
)
