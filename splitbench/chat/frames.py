"""Spare a chat its render with marks, where an earlier one had the same text around its messages.

A *frame* is a prompt less the texts of its messages. Once marks have shown that a frame is all the
template's, the texts of any chat that fill it stand where they were found. A data set has few.
"""

from collections.abc import Sequence

from splitbench.chat.marks import Located, content_of, located, takes_one_pair
from splitbench.chat.messages import REASONING, Chat, Message
from splitbench.chat.prompt import ChatContent
from splitbench.chat.templates import ChatFormat

_MOST_FRAMES = 10_000
_MORE_THAN_TEXT = (*REASONING, "tool_calls")

_proved: set[int] = set()  # hashes, since a frame may hold long documents


def placed(
    model: ChatFormat, chat: Chat, messages: Sequence[Message], text: str
) -> tuple[list[Located], list[ChatContent]]:
    """What `located` gives."""
    template = model.template_for(chat)
    if not (found := _found_whole(template, chat, messages, text)):
        return located(model, chat, messages, text)
    between: list[str] = []
    done = 0
    for start, end, content in found:
        between += text[done:start], content.role
        done = end
    if (frame := hash((template, *between, text[done:]))) in _proved:
        return found, []
    marked = located(model, chat, messages, text)
    if marked == (found, []) and len(_proved) < _MOST_FRAMES:
        _proved.add(frame)
    return marked


def _found_whole(
    template: str, chat: Chat, messages: Sequence[Message], text: str
) -> list[Located]:
    """Where each message's text next stands. Empty unless the chat is only those, all whole."""
    if chat.tools:
        return []
    found, done = [], 0
    for index, (message, original) in enumerate(zip(messages, chat.messages, strict=True)):
        said = message.get("content")
        if not isinstance(said, str) or not message.keys().isdisjoint(_MORE_THAN_TEXT):
            return []
        # A template may write words of its own that happen to be a message's.
        if said in template or not takes_one_pair(said) or (start := text.find(said, done)) < 0:
            return []
        done = start + len(said)
        found.append((start, done, content_of(said, original["role"], index)))
    return found
