"""Find the turns that the model itself would have written, under any template.

Marks show where each message's text stands. A turn reaches from its text back to the end of the
generation prompt, and on through the closer. Only the template's own text between two messages
is searched, so the work is linear and nothing that a message spells is taken for a delimiter.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import groupby, islice, pairwise, takewhile
from typing import Any, NamedTuple

from splitbench.chat.delimiters import NEXT_TAG, Ending, Opener, delimiters_of
from splitbench.chat.fields import as_json
from splitbench.chat.generation_prompt import first_unit, generation_prompt, shared_start
from splitbench.chat.messages import Chat, ChatError, Message, texts_of
from splitbench.chat.prompt import NO_MESSAGE
from splitbench.chat.requests import role_of
from splitbench.chat.templates import ChatFormat


class Anchor(NamedTuple):
    """`text[start:end]` of a prompt is known to come from the message with this index.

    If it ends with a call's name, `call` is that call as JSON.
    """

    start: int
    end: int
    message: int
    call: str = ""


class Turn(NamedTuple):
    """The model writes `text[start:end]` for this message. Its closer begins at `closer`."""

    start: int
    closer: int
    end: int
    message: int


class TurnFinder:
    """`messages` are as the template got them, and `text` is what it made of them."""

    def __init__(
        self, model: ChatFormat, chat: Chat, messages: Sequence[Message], text: str
    ) -> None:
        self._model, self._chat, self._messages, self._text = model, chat, messages, text
        self._roles = [*map(role_of, messages)]
        self._delimiters = delimiters_of(model, chat)
        self._prefills: dict[Opener, str] = {}

    def turns(self, anchors: Sequence[Anchor]) -> Iterator[Turn]:
        """In the order of the text. It raises `ChatError` where one can't be told."""
        if "assistant" not in self._roles:
            return
        first = Anchor(0, 0, NO_MESSAGE)
        runs = [first, *_joined(anchors), Anchor(self._end, self._end, NO_MESSAGE)]
        last_runs = {run.message: run for run in runs} | {NO_MESSAGE: first}
        done, before = 0, NO_MESSAGE
        for run, following in pairwise(runs):
            if self._role(run.message) == "assistant":
                start = self._start(run, done, before)
                closer = self._closer(run, following.start)
                turn = Turn(start, *(closer or self._unclosed(run, following)), run.message)
                done = turn.end
                yield turn
            done, before = max(done, run.end), run.message
            if last_runs[run.message] is not run:
                continue
            later = range(run.message + 1, len(self._messages))
            for index in takewhile(lambda index: index not in last_runs, later):
                if textless := self._textless(index, done, following.start):
                    done = textless.end
                    yield textless

    @cached_property
    def _end(self) -> int:
        """The end of the text, before any generation prompt or trailer."""
        asks = self._chat.add_generation_prompt and self._roles[-1] == "assistant"
        prompt = generation_prompt(self._model, self._chat) if asks else ""
        # To ask may also change how the last turn ends, and that end is the turn's.
        opener_at = prompt.find(self._delimiters.opener_after_user.text)
        if opener_at > 0 and prompt[:opener_at].strip():
            prompt = prompt[opener_at:]
        return len(self._text.removesuffix(prompt).removesuffix(self._delimiters.trailer))

    def _role(self, index: int) -> str:
        return self._roles[index] if index >= 0 else ""

    def _ending(self, index: int) -> Ending:
        return (self._calls(index) and self._delimiters.call) or self._delimiters.answer

    def _calls(self, index: int) -> list[Any]:
        """None, if the template has no place for them."""
        calls = self._messages[index].get("tool_calls")
        return calls if isinstance(calls, list) and calls and self._delimiters.call else []

    def _openers(self, *before: int) -> list[Opener]:
        """What may open a turn after one of these messages, the most telling first."""
        openers = [self._delimiters.opener_after_user]
        if "tool" in map(self._role, before):
            after_tool = self._delimiters.opener_after_tool
            openers = [after_tool] if after_tool.text == openers[0].text else [*openers, after_tool]
        return [opener for opener in openers if opener.text]

    def _start(self, run: Anchor, done: int, before: int) -> int:
        """Of the turn that holds this run, where the text is accounted for up to `done`."""
        # If the message before has no anchor, its text may lie in between, and must be passed.
        search = self._text.find if before == run.message - 1 else self._text.rfind
        openers = self._openers(before, run.message - 1)
        for opener, sought in _ways_to_seek(openers):
            if (at := search(sought, done, run.start)) >= 0:
                return self._past_prompt(opener, at)
        if self._role(before) == "assistant":  # two messages in one turn
            return done
        if not self._calls(run.message):
            return run.start
        # A call begins before its name, so it is all that follows the message before.
        if before == run.message - 1 and openers:
            opener = openers[-1]
            closing = shared_start(opener.asking, self._text, done)
            if closing or opener.asking.startswith(opener.text):
                return done + closing
        raise ChatError(f"nothing shows where message {run.message + 1} begins.")

    def _textless(self, index: int, done: int, limit: int) -> Turn | None:
        """The turn of an assistant's message that has no anchor, if it has one in this stretch."""
        if self._roles[index] != "assistant":
            return None
        for opener in self._openers(index - 1):
            if (at := self._text.find(opener.text, done, limit)) < 0:
                continue
            after = at + len(opener.text)
            ending = self._ending(index)
            closer = self._closer(Anchor(at, after, index), limit)
            if not ending.closers and (end := self._text.find(ending.tail, after, limit)) >= 0:
                closer = end, end + len(ending.tail)
            if closer:
                return Turn(min(self._past_prompt(opener, at), closer[0]), *closer, index)
        return None

    def _past_prompt(self, opener: Opener, at: int) -> int:
        """Where the text stops following the generation prompt."""
        if (prefill := self._prefills.get(opener)) is None:
            prefill = self._own_prefill(opener) if self._is_switched() else opener.prefill
            self._prefills[opener] = prefill
        return at + shared_start(opener.text + prefill, self._text, at)

    def _is_switched(self) -> bool:
        """Whether a message holds what the template looks for, such as `/no_think`."""
        switches = self._delimiters.switches
        return any(
            switch in holder[key]
            for message, role in zip(self._messages, self._roles, strict=True)
            if role in ("system", "user")
            for holder, key in texts_of(message)
            for switch in switches
        )

    def _own_prefill(self, opener: Opener) -> str:
        """As this very chat has it for its last answer."""
        for index in reversed(range(1, len(self._roles))):
            if self._roles[index - 1 : index + 1] == [opener.after, "assistant"]:
                asking = replace(self._chat, messages=self._chat.messages[:index])
                return generation_prompt(self._model, asking).rpartition(opener.text)[2]
        return opener.prefill

    def _closer(self, run: Anchor, limit: int) -> tuple[int, int] | None:
        """The first after this run, past any that a call's arguments spell."""
        if not (closers := self._ending(run.message).closers):
            return None
        pattern, calls = _any_of(closers), self._calls(run.message)
        spelled = len(pattern.findall(run.call or (as_json(calls) if calls else "")))
        if not (found := [*islice(pattern.finditer(self._text, run.end, limit), spelled + 1)]):
            return None
        closer = found[-1]
        # Another closer may follow: after the last of several calls, or at the chat's end.
        at = closer.end()
        while (tag := NEXT_TAG.match(self._text, at, limit)) and tag[1] != closer[0]:
            at = tag.end()
            if tag[1] in self._delimiters.answer.closers:
                return closer.start(), at
        return closer.span()

    def _unclosed(self, run: Anchor, following: Anchor) -> tuple[int, int]:
        """A turn that the end of the chat, another of its kind, or plain text brings to an end."""
        index, limit = run.message, max(following.start, run.end)
        ending = self._ending(index)
        if limit >= self._end and index == len(self._messages) - 1:
            end = limit
        elif not self._calls(index) or self._role(following.message) == "assistant":
            tail = shared_start(self._delimiters.answer.tail, self._text, run.end)
            end = min(run.end + tail, limit)
        elif ending.header and self._text.endswith(ending.header, run.end, limit):
            end = limit - len(ending.header)
        else:
            raise ChatError(f"nothing shows where message {index + 1} ends.")
        return end, end


@lru_cache(maxsize=64)
def _any_of(closers: frozenset[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(closers))))


def _ways_to_seek(openers: Sequence[Opener]) -> Iterator[tuple[Opener, str]]:
    """A turn may have only the start of an opener, if the rest is for turns that don't think."""
    yield from ((opener, opener.text) for opener in openers)
    yield from ((opener, first_unit(opener.text)) for opener in openers)


def _joined(anchors: Sequence[Anchor]) -> Iterator[Anchor]:
    """One for each run of a message's anchors."""
    for message, group in groupby(anchors, lambda anchor: anchor.message):
        run = [*group]
        yield Anchor(run[0].start, run[-1].end, message, run[-1].call)


def turn_at(turns: Sequence[Turn], start: int) -> Turn:
    """The turn that a stretch from `start` lies in, or leads to."""
    return turns[min(bisect_left(turns, start + 1, key=lambda turn: turn.end), len(turns) - 1)]
