"""What a row holds: its texts and chats, found by its keys or in the columns that are named."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from typing import Any, NamedTuple

from splitbench.chat.messages import Chat, texts_of
from splitbench.chat.requests import role_of
from splitbench.errors import Message, Remedy
from splitbench.sequences import shared_length
from splitbench.sources.texts.documents import api_rows
from splitbench.sources.texts.documents.answers import (
    Completion,
    with_prompt,
    with_shared_prompt,
)
from splitbench.sources.texts.documents.cell_contents import (
    BESIDE_A_CHAT,
    NOT_JSON,
    TOO_DEEP,
    BadRowError,
    Cells,
    Turns,
    chat_of,
    leaves_of,
    request_of,
    spelling_of,
    string_of,
    turns_of,
)
from splitbench.sources.texts.documents.cells import ABSENT, cell, is_empty, lacking, parsed
from splitbench.sources.texts.documents.file import BadRow

NO_OBJECT = BadRow("is not an object", 'A record looks like {"text": "..."}.')
_CHATS = ("messages", "conversations")
_REQUESTS = ("body", "params")
_QUESTIONS = ("instruction", "question", "query", "input")  # what a user says, as a string
_PROMPTS = ("prompt", *_QUESTIONS[:1], *_CHATS, *_QUESTIONS[1:], "context")
_ANSWERS = ("completion", "output", "response")
_MEDIA = ("images", "videos", "audios")
_START = 40  # characters enough to find a column's text again


@dataclass(frozen=True)
class Instruction(Chat):
    """A chat made of a row's strings. A model with no template learns them as one `text`."""

    @property
    def text(self) -> Completion:
        """Its answer is the last message, if that is the assistant's."""
        text = "\n".join(filter(None, (message["content"] for message in self.messages)))
        last = self.messages[-1]
        answer = last["content"] if last["role"] == "assistant" else ""
        return Completion.of(text.removesuffix(answer), answer)


class Contents(NamedTuple):
    """A row's texts and chats. If `separate`, a model takes each as an input of its own."""

    items: list[str | Chat]
    separate: bool = False
    empty_cells: int = 0


class Shape(NamedTuple):
    """A row that has all of `keys` is read by `read`. Notes call what it has `name`."""

    keys: tuple[str, ...]
    read: Callable[[Cells], Contents]
    name: str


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
    except BadRowError as error:
        bad: BadRow = error.args[0]
        return bad
    except RecursionError:
        return TOO_DEEP


def shape_of(row: Mapping[Any, Any]) -> Shape | None:
    """The first that has something to read, since a table gives every row every column."""
    cells = _folded(row)
    shapes = [shape for shape in SHAPES if all(map(cells.__contains__, shape.keys))]
    with suppress(BadRowError):  # Reading the row will tell of it.
        shapes = [s for s in shapes if s.keys[0] not in _REQUESTS or request_of(cells[s.keys[0]])]
    filled = (shape for shape in shapes if not all(is_empty(cells[key]) for key in shape.keys))
    found = next(filled, None)
    if (found is None or found.keys == ("text",)) and (key := api_rows.api_key(cells, KEYS)):
        return _API_SHAPES[key]
    return found or (shapes[0] if shapes else None)


def shapeless(row: object) -> BadRow:
    bad = lacking(("text", "messages"), row)
    why = api_rows.why_no_request(_folded(row)) if isinstance(row, dict) else []
    return BadRow(bad.cause, Message(*why, bad.advice)) if why else bad


def has_media(row: object) -> bool:
    """Whether pictures or sound stand beside its messages, which only mark their places."""
    return isinstance(row, dict) and any(not is_empty(row.get(key)) for key in (*_MEDIA, "image"))


def _by_shape(row: Mapping[Any, Any]) -> Contents:
    if not (shape := shape_of(row)):
        raise BadRowError(shapeless(row))
    cells = _folded(row)
    if all(is_empty(cells[key]) for key in shape.keys):
        return Contents([], empty_cells=1)
    contents = shape.read(cells)
    if shape is _API_SHAPES.get(shape.keys[0]):  # Nothing stands beside one of these.
        return contents
    for key in _left_out(cells, shape, contents):
        cause = f"has {key!r} beside {shape.keys[0]!r}, and either may be meant"
        raise BadRowError(BadRow(cause, Remedy.COLUMN))
    return contents


def _left_out(cells: Cells, shape: Shape, contents: Contents) -> Iterator[str]:
    """The columns of prompts and answers that can't be mere copies of some of what was read."""
    is_text = shape.keys == ("text",)
    others: Iterable[str] = (*_PROMPTS, *_ANSWERS)
    copied = ["context"] if len(shape.keys) > 1 else []  # what must be in it to be a copy
    if is_text:  # Only a whole other shape rivals a text, which is often made of it.
        rivals = [one.keys for one in SHAPES if cells.keys() >= {*one.keys} - {"text"}]
        rivals = [keys for keys in rivals if keys[0] not in _REQUESTS]
        others, copied = [key for keys in rivals for key in keys], [keys[0] for keys in rivals]
    if others := [key for key in others if key not in shape.keys and not is_empty(cells.get(key))]:
        read = "".join(map(spelling_of, contents.items))
        for key in others:
            texts = [text.strip() for text in _texts_in(cells[key])]
            is_longer = any(len(text) > len(read) for text in texts)
            if is_longer or (texts and key in copied and not any(_is_in(t, read) for t in texts)):
                yield key


def _is_in(text: str, read: str) -> bool:
    """Whether its start is there, as it is or as JSON spells it."""
    return text[:_START] in read or json.dumps(text[:_START], ensure_ascii=False)[1:-1] in read


def _texts_in(value: object) -> list[str]:
    if turns := turns_of(value):
        messages = chat_of(turns, {}).messages
        return [holder[key] for message in messages for holder, key in texts_of(message)]
    return [value] if isinstance(value, str) else []


def _in_columns(row: Mapping[Any, Any], columns: Sequence[str]) -> Contents:
    """Columns add up, unless they are a prompt and its answers."""
    selected = [(column, cell(row, column), _around(row, column)) for column in columns]
    if all(value is ABSENT for _, value, _ in selected):
        raise BadRowError(lacking(columns, row))
    selected = [
        (name, None if value is ABSENT else value, around) for name, value, around in selected
    ]
    if len(selected) == 1:
        [(name, value, around)] = selected
        key = name.rpartition(".")[2].strip().casefold()
        if key in _API_SHAPES and api_rows.needs_rewriting(request := {**around, key: value}, key):
            return _API_SHAPES[key].read(request)
    named = _folded({name.rpartition(".")[2]: value for name, value, _ in selected})
    rest = [key for key in named if key not in ("chosen", "rejected", "system")]
    is_pair = named.keys() >= {"chosen", "rejected"} and len(rest) <= 1
    if len(named) == len(selected) and (is_pair or named.keys() == {"prompt", "completion"}):
        if is_pair and rest and rest[0] not in _PROMPTS:
            named["prompt"] = named.pop(rest[0])
        return _by_shape({key: selected[0][2].get(key) for key in BESIDE_A_CHAT} | named)
    return _gathered(selected)


def _around(row: Mapping[Any, Any], column: str) -> Cells:
    """Where a chat's tools may stand: in its row or, for `body.messages`, in the `body`."""
    holder = parsed(cell(row, column.rpartition(".")[0])) if "." in column else None
    return _folded(row) | (_folded(holder) if isinstance(holder, dict) else {})


def _gathered(selected: Sequence[tuple[str, object, Cells]]) -> Contents:
    """Messages that end in no answer are the prompt for those in the columns that follow."""
    items: list[str | Chat] = []
    prompt: Turns = []
    unanswered: list[Chat] = []
    empty = 0
    for column, value, around in selected:
        leaves = list(leaves_of(value, column))
        empty += not leaves
        for leaf in leaves:
            if isinstance(leaf, str):
                items.append(leaf)
            elif isinstance(leaf, dict):
                items += _by_shape(leaf).items
            elif len(leaves) == 1 and role_of(leaf[-1]) != "assistant":
                prompt = _continued(prompt, leaf)
                unanswered = [chat_of(prompt, around)]
            else:
                items.append(_after_prompt(prompt, leaf, around))
                unanswered = []
    items += unanswered
    return Contents(items, sum(isinstance(item, Chat) for item in items) > 1, empty)


def _text(cells: Cells) -> Contents:
    return _gathered([("text", cells["text"], cells)])


def _conversation(key: str) -> Shape:
    def read(cells: Cells) -> Contents:
        value = parsed(cells[key])
        if isinstance(value, str) and value.startswith(("[{", "['", '["')):
            raise BadRowError(NOT_JSON)
        if turns := turns_of(value):
            if role_of(turns[-1]) != "assistant" and not is_empty(cells.get("completion")):
                return Contents([_answered(cells, key, "completion")])
            return Contents([chat_of(turns, cells)])
        if key == "conversations" and isinstance(value, list) and isinstance(value[0], str):
            return Contents([Instruction(**vars(chat_of([*_in_turn(value, key)], cells)))])
        return _gathered([(key, value, cells)])

    return Shape((key,), read, key)


def _batched(key: str) -> Shape:
    return Shape((key,), lambda cells: _by_shape(request_of(cells[key])), "request")


def _of_an_api(key: str) -> Shape:
    return Shape((key,), lambda cells: _by_shape(api_rows.standard_row(cells, key)), "request")


def _completion(cells: Cells) -> Contents:
    return Contents([_answered(cells, "prompt", "completion")])


def _preference(cells: Cells) -> Contents:
    prompt = next((key for key in _PROMPTS if not is_empty(cells.get(key))), "prompt")
    sides = [_answered(cells, prompt, key) for key in ("chosen", "rejected")]
    stated = _text_or_turns(cells, prompt)
    # A string beside whole conversations only repeats their start.
    is_stated = stated and (isinstance(stated, list) or isinstance(sides[0], str))
    return Contents(sides if is_stated else with_shared_prompt(*sides), True)


def _alpaca(cells: Cells) -> Contents:
    return Contents([_answered(cells, "instruction", "output")])


def _answered(cells: Cells, prompt_key: str, answer_key: str) -> str | Chat:
    """A prompt and one answer, as the one sequence that a model learns."""
    prompt, answer = (_text_or_turns(cells, key) for key in (prompt_key, answer_key))
    are_strings = isinstance(prompt, str) and isinstance(answer, str)
    is_question = prompt_key in _QUESTIONS
    if are_strings and not is_question:
        system = _text_or_turns(cells, "system") or _text_or_turns(cells, "system_prompt")
        text = "\n".join(str(one) for one in (system, f"{prompt}{answer}") if one)
        return Completion.of(text.removesuffix(str(answer)), str(answer))
    if isinstance(answer, str):
        answer = [{"role": "assistant", "content": answer}]
    if isinstance(prompt, list):
        return _after_prompt(prompt, answer, cells)
    if role_of(answer[0]) in ("system", "user") or not (prompt or is_question):
        turns = answer  # It is the whole conversation, and the string only repeats its start.
    else:
        more = _text_or_turns(cells, "input") if prompt_key == "instruction" else ""
        question = "\n".join(filter(None, [prompt, string_of(more, "input")]))
        turns = [*_history(cells), {"role": "user", "content": question}, *answer]
    chat = chat_of(turns, cells)
    return Instruction(**vars(chat)) if are_strings else chat


def _history(cells: Cells) -> Iterator[dict[str, str]]:
    pairs = [] if is_empty(cells.get("history")) else parsed(cells["history"])
    if not isinstance(pairs, list) or not all(isinstance(p, list) and len(p) == 2 for p in pairs):
        advice = 'It looks like [["question", "answer"]].'
        raise BadRowError(BadRow("has a history that is no list of pairs", advice))
    return _in_turn([text for pair in pairs for text in pair], "history")


def _in_turn(texts: Iterable[object], column: str) -> Iterator[dict[str, str]]:
    for role, text in zip(cycle(("user", "assistant")), texts, strict=False):
        yield {"role": role, "content": string_of(text, column)}


def _after_prompt(prompt: Turns, answer: Turns, around: Cells) -> Chat:
    turns = _continued(prompt, answer)
    asked = turns[: shared_length(prompt, turns[:-1])]
    return with_prompt(chat_of(turns, around), sum(role_of(turn) == "assistant" for turn in asked))


def _continued(prompt: Turns, answer: Turns) -> Turns:
    """Some data sets repeat the prompt in each answer, or have one answer with the prompt."""
    asked = prompt[:-1] if prompt[1:] and role_of(prompt[-1]) == "assistant" else prompt
    return answer if answer[: len(asked)] == asked else [*prompt, *answer]


def _text_or_turns(cells: Cells, key: str) -> str | Turns:
    """A number is the text that CSV would have for it."""
    value = cells.get(key)
    if isinstance(value, int | float) and not is_empty(value):
        return str(value)
    return turns_of(value) or string_of(value, key)


def _folded(row: Mapping[Any, Any]) -> dict[str, Any]:
    """Of keys that differ only in case, the one in lower case wins."""
    folded = {str(key).strip().casefold(): value for key, value in row.items()}
    return folded | {key: value for key, value in row.items() if key in KEYS}


SHAPES = (
    Shape(("chosen", "rejected"), _preference, "prompt and two answers"),
    Shape(("text",), _text, "text"),
    *map(_conversation, _CHATS),
    Shape(("prompt", "completion"), _completion, "prompt and completion"),
    Shape(("instruction", "output"), _alpaca, "instruction, input and output"),
    *map(_batched, _REQUESTS),
)
# Their keys are too common to know a table's header by, so they are tried last.
_API_SHAPES = {key: _of_an_api(key) for key in api_rows.TELLING_KEYS}
# A row with a text and none of these is that text.
RIVALS_OF_TEXT = frozenset(("chosen", *_CHATS, "completion", "output", "input"))
_OWN_KEYS = [key for shape in SHAPES for key in shape.keys]
KEYS = frozenset([*_OWN_KEYS, *_PROMPTS, *_ANSWERS, *BESIDE_A_CHAT, *_MEDIA, "history"])
# All that is read of any row, in lower case.
READ_KEYS = sorted(KEYS | api_rows.API_KEYS)
