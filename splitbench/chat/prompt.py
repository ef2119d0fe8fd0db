"""A model's whole prompt, with the places where the messages' own text stands in it."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from operator import attrgetter
from typing import NamedTuple

from splitbench.chat.fields import as_json
from splitbench.chat.fitting import fitted_messages
from splitbench.chat.messages import REASONING, Chat, ChatError, Message, plain, texts_of
from splitbench.chat.templates import ChatFormat
from splitbench.chat.tools import function_of

# Two characters of private use that no template treats specially, around a message's number.
_OPEN = "\U0010fffc"
_CLOSE = "\U0010fffd"
_MARK = re.compile(f"({_OPEN}|{_CLOSE})(\\d+)\\1")
# As a template writes them in JSON that is all ASCII, or in Python's repr.
_ESCAPED_MARKS = {
    write(mark)[1:-1]: mark for mark in (_OPEN, _CLOSE) for write in (json.dumps, ascii)
}
# Reasoning in an answer's own text: <think>, <seed:think>, [THINK] and the like.
_THINK_TAG = re.compile(r"[<\[◁]/?(?:\w+:)?think(?:ing)?[>\]▷]", re.IGNORECASE)
_KINDS = {"system": "system", "developer": "system", "tool": "tool results"}
# SmolLM3 takes these out of a system prompt, and acts on them.
_SWITCH = re.compile(r"/(think|no_think|system_override)\b")


class MessageSpan(NamedTuple):
    """`text[start:end]` of a prompt is what a message of this role says or thinks."""

    start: int
    end: int
    role: str


class ChatContent(NamedTuple):
    """A text of a chat, or a tool or a call as JSON. `role` is empty for those two."""

    text: str
    kind: str
    role: str = ""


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


def _role_at(spans: Sequence[MessageSpan], start: int, end: int) -> str | None:
    """An empty stretch goes with what follows it."""
    at = bisect_right(spans, start, key=attrgetter("end"))
    reaches = at < len(spans) and spans[at].start < max(end, start + 1)
    return spans[at].role if reaches else None


class _Place(NamedTuple):
    """Where some of the content with this number stands in the prompt."""

    start: int
    end: int
    number: int


def prompt_of(model: ChatFormat, chat: Chat) -> Prompt:
    """Render the chat a second time with marks around each text, and see where they land."""
    text = model.run(chat, fitted_messages(model, chat))
    # Whitespace around a text is the message's too, but marks outside it stop a template's `trim`.
    for core_of in (str, str.strip):
        marked = _Marked(model, chat, core_of)
        if is_same := marked.text == text:
            break
    contents, places = marked.contents, [*marked.places()]
    dropped = [*_dropped(marked, places, text, is_same)]
    if not is_same:  # A template that looks at how a text begins or ends notices the marks.
        places = [*_by_search(text, contents)]
    roles = (contents[place.number].role for place in places)
    spans = [
        MessageSpan(p.start, p.end, role) for p, role in zip(places, roles, strict=True) if role
    ]
    return Prompt(text, spans, dropped, [span for span in spans if span.role == "assistant"])


class _Marked:
    """A prompt with marks around each text, and around the name of each tool and call."""

    def __init__(self, model: ChatFormat, chat: Chat, core_of: Callable[[str], str]) -> None:
        self.contents: list[ChatContent] = []
        self.cores: list[str] = []
        messages, tools = fitted_messages(model, chat), plain(chat.tools)
        for message, original in zip(messages, chat.messages, strict=True):
            self._mark_texts(message, original["role"], core_of)
            for call in message.get("tool_calls", ()):
                self._mark_name(call, "tool calls")
        for tool in tools or ():
            self._mark_name(tool, "tools")
        try:
            prompt = model.run(replace(chat, tools=tools) if tools else chat, messages)
        except ChatError:
            prompt = ""
        for escaped, mark in _ESCAPED_MARKS.items():
            prompt = prompt.replace(escaped, mark)
        self._parts = _MARK.split(prompt)  # text, a mark, its number, text and so on
        self.text = "".join(self._parts[::3])

    def _mark_texts(self, message: Message, role: str, core_of: Callable[[str], str]) -> None:
        reasoning = ""  # it is there under several names
        for holder, key in texts_of(message):
            if not (core := core_of(holder[key])):
                continue
            if key in REASONING:
                reasoning = reasoning or self._around(core, ChatContent(core, "reasoning", role))
                marked = reasoning
            else:
                marked = self._around(
                    core, ChatContent(core, _KINDS.get(role) or f"role {role!r:.40}", role)
                )
            holder[key] = holder[key].replace(core, marked, 1)

    def _mark_name(self, entry: Message, kind: str) -> None:
        function = function_of(entry)
        if isinstance(name := function.get("name"), str) and name:
            whole = as_json(entry if kind == "tools" else function)
            function["name"] = self._around(name, ChatContent(whole, kind))

    def _around(self, core: str, content: ChatContent) -> str:
        number = len(self.cores)
        self.cores.append(core)
        self.contents.append(content)
        return f"{_OPEN}{number}{_OPEN}{core}{_CLOSE}{number}{_CLOSE}"

    def places(self) -> Iterator[_Place]:
        """A template may cut off either mark."""
        parts, cores, start = self._parts, self.cores, 0
        numbers = [*map(int, parts[2::3])]
        if numbers and max(numbers) >= len(cores):
            return  # the chat has such marks of its own
        marks = [("", -1), *zip(parts[1::3], numbers, strict=True), ("", -1)]
        for part, ((before, opened), (after, closed)) in zip(
            parts[::3], pairwise(marks), strict=True
        ):
            end = start + len(part)
            if before == _OPEN and (after, closed) == (_CLOSE, opened):
                yield from [_Place(start, end, opened)] if part else ()
            else:
                head = _shared(part, cores[opened]) if before == _OPEN else 0
                rest = part[head:][::-1]
                tail = _shared(rest, cores[closed][::-1]) if after == _CLOSE else 0
                yield from [_Place(start, start + head, opened)] if head else ()
                yield from [_Place(end - tail, end, closed)] if tail else ()
            start = end


def _dropped(
    marked: _Marked, places: Sequence[_Place], text: str, is_same: bool
) -> Iterator[ChatContent]:
    """What the marks show to be missing, less what the template wrote anew without them."""
    written: dict[int, str] = defaultdict(str)
    for start, end, number in places:
        written[number] += marked.text[start:end]
    unclaimed = None
    for number, (core, content) in enumerate(zip(marked.cores, marked.contents, strict=True)):
        shown = written[number]
        if len(shown) >= len(core) or (shown and not content.role):
            continue
        if is_same and not shown and not _THINK_TAG.search(core):
            yield from [content] if core.strip() else ()
            continue
        if unclaimed is None:
            unclaimed = _outside(text, places) if is_same else text
        texts = [_SWITCH.sub("", one) if content.kind == "system" else one for one in (core, shown)]
        for piece, is_thought in _missing(*texts):
            if piece in unclaimed:
                unclaimed = unclaimed.replace(piece, "", 1)
            elif not content.role:
                yield content
            elif is_thought and content.role == "assistant":
                yield ChatContent(piece, "reasoning", content.role)
            elif as_json(piece)[1:-1] not in unclaimed:
                yield content._replace(text=piece)


def _missing(core: str, shown: str) -> Iterator[tuple[str, bool]]:
    """The pieces of a text that are not shown, and whether each is between tags of reasoning."""
    pieces = _THINK_TAG.split(core)
    if len(pieces) == 1:
        head = _shared(core, shown)
        tail = _shared(core[head:][::-1], shown[head:][::-1])
        pieces = [core[head : len(core) - tail]]
        shown = ""
    closes = ["/" in tag for tag in _THINK_TAG.findall(core)]
    # From the end, since what is shown is the answer, which may repeat the reasoning's words.
    for piece, is_thought in reversed(
        [*zip(map(str.strip, pieces), [*closes, False], strict=True)]
    ):
        if piece in shown:
            shown = shown.replace(piece, "", 1)
        else:
            yield piece, is_thought


def _outside(text: str, places: Sequence[_Place]) -> str:
    edges = [0, *(edge for place in places for edge in place[:2]), len(text)]
    return "\0".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _shared(text: str, other: str) -> int:
    """How many characters the two have alike at their start."""
    return sum(takewhile(bool, map(str.__eq__, text, other)))


def _by_search(text: str, contents: Sequence[ChatContent]) -> Iterator[_Place]:
    done = 0
    for number, content in enumerate(contents):
        if content.role and (start := text.find(content.text, done)) >= 0:
            yield _Place(start, done := start + len(content.text), number)
