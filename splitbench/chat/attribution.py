"""Render a chat, and work out whose text each stretch of the prompt is."""

from collections.abc import Iterator, Sequence

from splitbench.chat.fitting import fitted_messages
from splitbench.chat.frames import placed
from splitbench.chat.marks import Located
from splitbench.chat.messages import Chat, ChatError, Message
from splitbench.chat.prompt import MessageSpan, Prompt, role_at
from splitbench.chat.templates import ChatFormat
from splitbench.chat.turns import Anchor, Turn, TurnFinder, turn_at


def prompt_of(model: ChatFormat, chat: Chat, messages: Sequence[Message] | None = None) -> Prompt:
    """The template gets `messages`, which by default are the chat's, in the form that it reads."""
    if messages is None:
        messages = fitted_messages(model, chat)
    text, generated = model.rendering(chat, messages)
    places, dropped = placed(model, chat, messages, text)
    spans = [MessageSpan(start, end, one.role) for start, end, one in places if one.role]
    callers = {one.message for _, _, one in places if one.kind == "tool calls"}
    left_out = {index for index, message in enumerate(messages) if message.get("weight") == 0}
    turns, no_mask = [], ""
    if generated is None or callers or left_out:
        try:
            turns = [*TurnFinder(model, chat, messages, text).turns([*_anchors(places)])]
        except ChatError as error:
            no_mask = str(error.message).rstrip(".")
    spans = _with_calls(spans, [turn for turn in turns if turn.message in callers])
    if no_mask and (generated is None or left_out):
        return Prompt(text, spans, dropped, None, no_mask)
    if generated is None:
        generated = [(turn.start, turn.end) for turn in turns if turn.message not in left_out]
    elif turns:
        generated = [one for one in generated if turn_at(turns, one[0]).message not in left_out]
    trained = [MessageSpan(start, end, "assistant") for start, end in generated if start < end]
    return Prompt(text, spans, dropped, trained)


def _anchors(places: Sequence[Located]) -> Iterator[Anchor]:
    """A template may write a call's name again over a result, which is none of the call. The
    call is where the name first stands after the message before it."""
    ends = {one.message: end for _, end, one in places if one.role and one.kind != "system"}
    named = set()
    for start, end, content in places:
        if content.kind != "tool calls":
            yield Anchor(start, end, content.message)
        elif id(content) not in named and start >= ends.get(content.message - 1, 0):
            named.add(id(content))
            yield Anchor(start, end, content.message, content.text)


def _with_calls(spans: list[MessageSpan], turns: Sequence[Turn]) -> list[MessageSpan]:
    """A call has no one spelling, so all of a turn that makes one is the assistant's."""
    if not turns:
        return spans
    calls = [MessageSpan(turn.start, turn.closer, "assistant") for turn in turns]
    return sorted([*calls, *(one for one in spans if not role_at(calls, one.start, one.end))])
