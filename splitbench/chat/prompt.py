"""A model's whole prompt: whose text each stretch of it is, and which the model is trained on."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple, Protocol

from splitbench.chat.fitting import fitted_messages
from splitbench.chat.marks import ChatContent, located
from splitbench.chat.messages import Chat, ChatError, Message
from splitbench.chat.templates import ChatFormat
from splitbench.chat.turns import Anchor, Turn, TurnFinder, turn_at

_Located = tuple[int, int, ChatContent]


class _Token(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class MessageSpan(NamedTuple):
    """`text[start:end]` of a prompt is what a message of this role says, thinks or calls."""

    start: int
    end: int
    role: str


class Prompt(NamedTuple):
    """All of `text` outside `spans` is the template's, and so are the tools' schemas.

    `trained` is what the model itself would have written. It is None where that can't be told,
    and `no_mask` then says why.
    """

    text: str
    spans: list[MessageSpan]
    dropped: Sequence[ChatContent] = ()
    trained: Sequence[MessageSpan] | None = None
    no_mask: str = ""

    def role_of(self, start: int, end: int) -> str | None:
        """Whose text a stretch holds some of."""
        return _role_at(self.spans, start, end)

    def is_trained(self, start: int, end: int) -> bool:
        """Whether the loss falls on a token that covers this stretch."""
        return _role_at(self.trained or (), start, end) is not None

    def mask(self, tokens: Sequence[_Token]) -> bytes:
        """`is_trained` for each of the prompt's tokens."""
        mask = bytearray(len(tokens))
        for _, first, last in _covering(tokens, self.trained or ()):
            mask[first:last] = b"\1" * (last - first)
        return bytes(mask)

    def by_role(self, tokens: Sequence[_Token]) -> Counter[str]:
        """How many of the prompt's tokens have each `role_of`."""
        counts = Counter[str]()
        for role, first, last in _covering(tokens, self.spans):
            counts[role] += last - first
        return counts


def _covering(
    tokens: Sequence[_Token], spans: Sequence[MessageSpan]
) -> Iterator[tuple[str, int, int]]:
    """Each span's role, and the slice of the tokens that hold some of it and of no earlier one."""
    last = 0
    for start, end, role in spans:
        first = bisect_right(tokens, start, last, key=lambda one: max(one.end, one.start + 1))
        last = bisect_left(tokens, end, first, key=attrgetter("start"))
        if first < last:
            yield role, first, last


def _role_at(spans: Sequence[MessageSpan], start: int, end: int) -> str | None:
    """An empty stretch goes with what follows it."""
    at = bisect_right(spans, start, key=attrgetter("end"))
    reaches = at < len(spans) and spans[at].start < max(end, start + 1)
    return spans[at].role if reaches else None


def prompt_of(model: ChatFormat, chat: Chat, messages: Sequence[Message] | None = None) -> Prompt:
    """The template gets `messages`, which by default are the chat's, in the form that it reads."""
    if messages is None:
        messages = fitted_messages(model, chat)
    text, generated = model.rendering(chat, messages)
    places, dropped = located(model, chat, messages, text)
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


def _anchors(places: Sequence[_Located]) -> Iterator[Anchor]:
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
    return sorted([*calls, *(one for one in spans if not _role_at(calls, one.start, one.end))])
