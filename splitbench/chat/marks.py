"""Render a chat with marks around each text, to see where each lands and what is left out."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from splitbench.chat.fields import as_json
from splitbench.chat.generation_prompt import TAG
from splitbench.chat.messages import REASONING, Chat, ChatError, Message, has_parts, plain, texts_of
from splitbench.chat.prompt import NO_MESSAGE, ChatContent
from splitbench.chat.templates import ChatFormat
from splitbench.chat.tools import function_of
from splitbench.sequences import shared_length

# Two characters of private use that no template treats specially, around a message's number.
_OPEN = "\U0010fffc"
_CLOSE = "\U0010fffd"
_MARK = re.compile(f"({_OPEN}|{_CLOSE})(\\d+)\\1")
# As a template writes them in JSON that is all ASCII, or in Python's repr.
_ESCAPED_MARKS = {
    write(mark)[1:-1]: mark for mark in (_OPEN, _CLOSE) for write in (json.dumps, ascii)
}
_ESCAPED_MARK = re.compile(f"({'|'.join(map(re.escape, _ESCAPED_MARKS))})(\\d+)\\1")
# Reasoning in an answer's own text: <think>, <seed:think>, [THINK] and the like.
_THINK_TAG = re.compile(r"[<\[◁]/?(?:\w+:)?think(?:ing)?[>\]▷]", re.IGNORECASE)
_KINDS = {"system": "system", "developer": "system", "tool": "tool results"}
# SmolLM3 takes these out of a system prompt, and acts on them.
_SWITCH = re.compile(r"/(think|no_think|system_override)\b")

Located = tuple[int, int, ChatContent]  # where it starts and ends in a prompt


class _Place(NamedTuple):
    """Where some of the content with this number stands in the prompt."""

    start: int
    end: int
    number: int


def located(
    model: ChatFormat, chat: Chat, messages: Sequence[Message], text: str
) -> tuple[list[Located], list[ChatContent]]:
    """Where each content stands in the `text` that these messages gave, and which is dropped."""
    # Whitespace around a text is the message's too, but marks outside it stop a template's `trim`.
    for core_of in (str, str.strip):
        marked = _Marked(model, chat, messages, core_of)
        if is_same := marked.text == text:
            break
    contents, places = marked.contents, [*marked.places()]
    dropped = [*_dropped(marked, places, text, is_same)]
    if not is_same:  # A template that looks at how a text begins or ends notices the marks.
        places = [*_by_search(text, marked, places)]
    places = [*_made_whole(places, marked, text)]
    return [(start, end, contents[number]) for start, end, number in places], dropped


def _made_whole(places: Sequence[_Place], marked: "_Marked", text: str) -> Iterator[_Place]:
    """Where a text's pieces stand as they were given, the tags between them are its own too."""
    done = 0
    for start, end, number in places:
        whole, offset = marked.wholes.get(number, ("", 0))
        if whole and start - offset >= done and text.startswith(whole, start - offset):
            start, end = start - offset, start - offset + len(whole)
        if start >= done:
            done = end
            yield _Place(start, end, number)


class _Marked:
    """A prompt with marks around each text, and around the name of each tool and call."""

    def __init__(
        self,
        model: ChatFormat,
        chat: Chat,
        messages: Sequence[Message],
        core_of: Callable[[str], str],
    ) -> None:
        self.contents: list[ChatContent] = []
        self.cores: list[str] = []
        # By its first piece's number: a text that is marked in pieces, and where that piece starts.
        self.wholes: dict[int, tuple[str, int]] = {}
        # Text, a mark, its number, text and so on. No other copy of a long message is kept.
        self._parts = _MARK.split(self._prompt(model, chat, plain(messages), core_of))
        self.text = "".join(self._parts[::3])

    def _prompt(
        self, model: ChatFormat, chat: Chat, messages: list[Message], core_of: Callable[[str], str]
    ) -> str:
        """It writes the marks into `messages`."""
        tools = plain(chat.tools)
        for index, (message, original) in enumerate(zip(messages, chat.messages, strict=True)):
            self._mark_texts(message, original["role"], index, core_of)
            if isinstance(message.get("content"), dict | list) and not has_parts(message):
                self._mark_data(message, original["role"], index)
            calls = message.get("tool_calls")
            for call in calls if isinstance(calls, list) else ():
                self._mark_name(call, "tool calls", index)
        for tool in tools or ():
            self._mark_name(tool, "tools", NO_MESSAGE)
        try:
            prompt = model.run(replace(chat, tools=tools) if tools else chat, messages)
        except ChatError:
            prompt = ""
        return _ESCAPED_MARK.sub(lambda at: at[0].replace(at[1], _ESCAPED_MARKS[at[1]]), prompt)

    def _mark_texts(
        self, message: Message, role: str, index: int, core_of: Callable[[str], str]
    ) -> None:
        reasoning = ""  # it is there under several names
        for holder, key in texts_of(message):
            if not (core := core_of(holder[key])):
                continue
            if key in REASONING:
                thought = ChatContent(core, "reasoning", role, index)
                marked = reasoning = reasoning or self._around(core, thought)
            elif role == "assistant" and _THINK_TAG.search(core):
                marked = self._around_pieces(core, index)
            else:
                marked = self._around(core, content_of(core, role, index))
            holder[key] = holder[key].replace(core, marked, 1)

    def _mark_data(self, message: Message, role: str, index: int) -> None:
        """Mark the strings of a content that is data. Templates look keys up, so those are marked
        only where there is no other string."""

        def marked(value: Any, *, keys: bool) -> Any:
            if isinstance(value, list):
                return [marked(item, keys=keys) for item in value]
            if isinstance(value, dict) and keys:
                return {marked(key, keys=False): item for key, item in value.items()}
            if isinstance(value, dict):
                return {key: marked(item, keys=False) for key, item in value.items()}
            if isinstance(value, str) and value:
                return self._around(value, content_of(value, role, index))
            return value

        data = message["content"]
        with_values = marked(data, keys=False)
        message["content"] = marked(data, keys=True) if with_values == data else with_values

    def _around_pieces(self, core: str, index: int) -> str:
        """Templates cut an answer at its tags of reasoning, so each piece gets its own marks."""
        marked: list[str] = []
        start, first = 0, len(self.cores)
        for tag in [*_THINK_TAG.finditer(core), None]:
            between = core[start : tag.start() if tag else None]
            if piece := between.strip():
                if len(self.cores) == first:
                    self.wholes[first] = core, start + between.index(piece)
                kind = "reasoning" if tag and "/" in tag[0] else "role 'assistant'"
                content = ChatContent(piece, kind, "assistant", index)
                between = between.replace(piece, self._around(piece, content), 1)
            marked += between, tag[0] if tag else ""
            start = tag.end() if tag else start
        return "".join(marked)

    def _mark_name(self, entry: Message, kind: str, index: int) -> None:
        function = function_of(entry) if isinstance(entry, dict) else {}
        if isinstance(name := function.get("name"), str) and name:
            whole = as_json(entry if kind == "tools" else function)
            function["name"] = self._around(name, ChatContent(whole, kind, message=index))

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
                head = shared_length(part, cores[opened]) if before == _OPEN else 0
                rest = part[head:][::-1]
                tail = shared_length(rest, cores[closed][::-1]) if after == _CLOSE else 0
                # The template's own tag may end or begin as the text that was cut off does.
                for tag in re.finditer(TAG, part) if head or tail else ():
                    if tag.start() < head < tag.end():
                        head = tag.start()
                    if tag.start() < len(part) - tail < tag.end():
                        tail = len(part) - tag.end()
                yield from [_Place(start, start + head, opened)] if head else ()
                yield from [_Place(end - tail, end, closed)] if tail else ()
            start = end


def content_of(said: str, role: str, index: int) -> ChatContent:
    return ChatContent(said, _KINDS.get(role) or f"role {role!r:.40}", role, index)


def takes_one_pair(said: str) -> bool:
    """Whether a text gets marks only around the whole of it, and has none of its own."""
    # A search for one character is much quicker than a pattern's, and rules out most texts.
    if _OPEN in said or _CLOSE in said or ("\\" in said and _ESCAPED_MARK.search(said)):
        return False
    return not (("<" in said or "[" in said or "◁" in said) and _THINK_TAG.search(said))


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
        if is_same and not shown:
            yield from [content] if core.strip() else ()
            continue
        if unclaimed is None:
            unclaimed = _outside(text, places) if is_same else text
        texts = [_SWITCH.sub("", one) if content.kind == "system" else one for one in (core, shown)]
        if (piece := _missing(*texts)) in unclaimed:
            unclaimed = unclaimed.replace(piece, "", 1)
        elif not content.role:
            yield content
        elif as_json(piece)[1:-1] not in unclaimed:
            yield content._replace(text=piece)


def _missing(core: str, shown: str) -> str:
    """The middle of a text, where its start and its end are shown."""
    head = shared_length(core, shown)
    tail = shared_length(core[head:][::-1], shown[head:][::-1])
    return core[head : len(core) - tail].strip()


def _outside(text: str, places: Sequence[_Place]) -> str:
    edges = [0, *(edge for place in places for edge in place[:2]), len(text)]
    return "\0".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _by_search(text: str, marked: _Marked, places: Sequence[_Place]) -> Iterator[_Place]:
    """Each place of the marked prompt in the real one: as far from the last, or else the next."""
    sought = [(marked.text[start:end], start, number) for start, end, number in places]
    if not sought:
        sought = [(core, 0, at) for at, core in enumerate(marked.cores) if marked.contents[at].role]
    done = shift = 0
    for piece, marked_start, number in sought:
        start = marked_start + shift
        if start < done or not text.startswith(piece, start):
            start = text.find(piece, done)
        if start >= 0:
            done, shift = start + len(piece), start - marked_start
            yield _Place(start, done, number)
