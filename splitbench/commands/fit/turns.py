"""Shorten a chat by whole turns, in its row's own column and dialect."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import pairwise

from splitbench.chat.apis import is_content, is_item, with_messages
from splitbench.chat.messages import Chat, Message
from splitbench.chat.requests import chat_from, is_message
from splitbench.commands.fit.changes import Cells, Edited
from splitbench.commands.fit.lengths import Lengths, Measure
from splitbench.sources.texts.documents.api_rows import turns_key
from splitbench.sources.texts.documents.cell_contents import turns_of
from splitbench.sources.texts.documents.cells import cell, is_empty, parsed
from splitbench.sources.texts.documents.editing import first_turns
from splitbench.sources.texts.documents.shapes import Contents, contents_of, has_media, shape_of

# Some templates leave out earlier reasoning, so that a longer chat can have fewer tokens.
_MOST_ENDS_TRIED_IN_TURN = 6
_VERDICTS = ("label", "kto_tag")  # A preference with no pair says if its one answer is good.


def shortened(
    row: Cells, columns: Sequence[str], measure: Measure
) -> tuple[Edited, Lengths] | None:
    """The change that keeps the most of the row's one chat, if any makes it fit.

    Each shortened row is read again, so what is measured is what a later run will read.
    """
    shape = shape_of(row)
    keys = columns or (shape.keys if shape else ())
    if not keys or _is_tied_to_its_turns(row, keys[-1]):
        return None
    column = keys[-1]

    @cache
    def attempt(turns: int) -> tuple[Edited, Lengths] | None:
        change = Edited(column, partial(first_turns, turns=turns))
        match contents_of(change.applied(row, {}), columns):
            case Contents([Chat() as chat]):
                lengths = measure.of_chat(chat)
                return (change, lengths) if lengths and not measure.is_over(lengths) else None
        return None

    ends = [*_ends(_messages_by_turn(cell(row, column)), is_asked=len(keys) > 1)]
    if len(ends) > _MOST_ENDS_TRIED_IN_TURN:
        fitting = bisect_left(ends, True, key=lambda turns: attempt(turns) is None)
        ends = ends[: fitting + 1]
    return next(filter(None, map(attempt, reversed(ends))), None)


def _is_tied_to_its_turns(row: Cells, column: str) -> bool:
    """Whether another column has the pictures of its turns, or the last one's answer or verdict."""
    answer = cell(row, "completion") if column.casefold() != "completion" else None
    has_answer = isinstance(answer, str | list) and not is_empty(answer)
    return has_media(row) or has_answer or any(_is_truth(cell(row, name)) for name in _VERDICTS)


def _is_truth(value: object) -> bool:
    return isinstance(value, bool | str) and str(value).casefold() in ("true", "false")


def _messages_by_turn(value: object) -> list[Sequence[Message]]:
    """The standard messages that each turn stands for. Bare texts alternate from the user's."""
    if isinstance(value := parsed(value), dict):
        value = parsed(value.get(turns_key(value)))
    if not isinstance(value, list):
        return []
    if any(map(is_content, value)):
        return [_rewritten(turn, "contents") for turn in value]
    if any(map(is_item, value)) and not all(map(is_message, value)):
        return [_rewritten(turn, "input") for turn in value]
    if turns := turns_of(value):
        return [chat_from([turn]).messages for turn in turns]
    if not all(isinstance(text, str) for text in value):
        return []
    return [[{"role": ("user", "assistant")[at % 2]}] for at in range(len(value))]


def _rewritten(turn: object, key: str) -> Sequence[Message]:
    """Reasoning that the provider keeps is no message, but it is the assistant's turn."""
    messages = with_messages({key: [turn]}, key)["messages"]
    return chat_from(messages or [{"role": "assistant", "content": ""}]).messages


def _ends(turns: list[Sequence[Message]], *, is_asked: bool) -> Iterator[int]:
    """The numbers of turns that end with an assistant's answer, and have something to train on.

    No call is parted from its result, or from the words that lead up to it.
    """
    is_trained = False
    for number, (turn, following) in enumerate(pairwise(turns), 1):
        last = turn[-1]
        is_asked = is_asked or last["role"] == "user"
        if is_asked and last["role"] == "assistant":
            is_trained = is_trained or last.get("weight") != 0
            is_calling = "tool_calls" in last or "tool_calls" in following[0]
            is_answer = last.get("content") != "" and not is_calling
            if is_trained and is_answer and following[0]["role"] != "tool":
                yield number
