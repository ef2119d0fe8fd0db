"""What opens and what ends an assistant's turn, as a template shows on a few small chats."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from splitbench.chat.fields import as_json
from splitbench.chat.fitting import SAMPLE_TOOLS, fitted_text, sample_call, sample_result
from splitbench.chat.generation_prompt import TAG, shared_start
from splitbench.chat.messages import REASONING, Chat, ChatError, Message, has_parts, plain
from splitbench.chat.templates import ChatFormat

NEXT_TAG = re.compile(rf"\s*({TAG})")
_LAST_TAG = re.compile(rf"({TAG})\s*\Z")
_LAST_WORD = re.compile(r"([^\s<>]+)\s*\Z")
_ASK = {"role": "user", "content": "Qask"}
_ANSWER = {"role": "assistant", "content": "Qanswer"}
_ASK_AGAIN = {"role": "user", "content": "Qagain"}
_CALL = sample_call({"x": "Qargument"})
_RESULT = sample_result("Qresult")


class Opener(NamedTuple):
    """Every turn `after` this role begins with `text`. The generation prompt adds `prefill`.

    `asking` is all that follows that role's message when the model is asked to answer it.
    """

    after: str
    text: str
    prefill: str
    asking: str


class Ending(NamedTuple):
    """One kind of turn ends with any of `closers`. Plain text may have none, and then a turn's
    last word is followed by its own `tail` and the next message's `header`."""

    closers: frozenset[str]
    tail: str
    header: str


def delimiters_of(model: ChatFormat, chat: Chat) -> "Delimiters":
    settings = as_json([model.special_tokens, plain(chat.variables)])
    shared = _delimiters(model.template_for(chat), settings, bool(chat.tools))
    return shared or Delimiters(model, chat)


@lru_cache(maxsize=64)
def _delimiters(template: str, settings: str, has_tools: bool) -> "Delimiters | None":
    """None if the template refuses plain messages."""
    special_tokens, variables = json.loads(settings)
    chat = Chat([], SAMPLE_TOOLS if has_tools else None, date="2026-01-31", variables=variables)
    delimiters = Delimiters(ChatFormat({"default": template}, special_tokens), chat)
    with suppress(ChatError):
        return delimiters if delimiters.answer else None
    return None


class Delimiters:
    """Each is worked out when a chat first needs it, which may raise `ChatError`.

    The small chats take after the messages of `chat`, if it has any.
    """

    def __init__(self, model: ChatFormat, chat: Chat) -> None:
        self._model = model
        self._chat = chat

    @cached_property
    def switches(self) -> set[str]:
        """The phrases that the template looks for in a text. Its names for roles are none."""
        from splitbench.chat.literals import literals  # the site loads Jinja when first needed

        found = literals(self._model.template_for(self._chat))
        texts = (value for value, sought in found if sought and isinstance(value, str))
        return {text for text in texts if len(text.strip()) > 2 and not text.isidentifier()}

    @cached_property
    def opener_after_user(self) -> Opener:
        return self._opener([_ASK])

    @cached_property
    def opener_after_tool(self) -> Opener:
        with suppress(ChatError):
            return self._opener([_ASK, _CALL, _RESULT])
        return self.opener_after_user

    @cached_property
    def trailer(self) -> str:
        """What follows any chat, such as a generation prompt that was not asked for."""
        without, asking = (self._after("Qask", [_ASK], asks=asks) for asks in (False, True))
        closer = NEXT_TAG.match(asking)
        trailer = asking[closer.end() : shared_start(without, asking)] if closer else ""
        last = self._after("Qanswer", [_ASK, _ANSWER])
        is_only_last = not self._between_turns.startswith(last)
        return trailer if trailer.strip() and last.endswith(trailer) and is_only_last else ""

    @cached_property
    def _between_turns(self) -> str:
        return self._after("Qanswer", [_ASK, _ANSWER, _ASK_AGAIN], until="Qagain")

    @cached_property
    def answer(self) -> Ending:
        last = self._at_the_end("Qanswer", [_ASK, _ANSWER])
        middle = self._between_turns
        shared = shared_start(last, middle)
        if closer := _last_word(last[:shared]):
            found = [closer, _LAST_TAG.search(last, shared)]  # a whole chat may have one more
        else:  # The last turn ends otherwise than the others, or only the next role's tag ends one.
            found = [_last_word(last), NEXT_TAG.match(middle)]
        return Ending(frozenset(one[1] for one in found if one), middle[:shared], middle[shared:])

    @cached_property
    def call(self) -> Ending | None:
        """None if the template writes no calls."""
        try:
            middle = last = self._at_the_end("Qargument", [_ASK, _CALL])
        except ChatError:
            return None
        with suppress(ChatError):
            middle = self._after("Qargument", [_ASK, _CALL, _RESULT], until="Qresult")
        shared = shared_start(last, middle)
        if self._at_the_end("Qanswer", [_ASK, _ANSWER]).strip():
            closer = _LAST_TAG.search(last[:shared])
        else:
            closer = NEXT_TAG.match(middle, shared)
        closers = self.answer.closers | ({closer[1]} if closer else set())
        return Ending(closers, middle[:shared], middle[shared:])

    def _opener(self, messages: Sequence[Message]) -> Opener:
        """The part of the generation prompt that even an earlier turn begins with.

        Where there is no such part, as after Mistral's `[/INST]`, it is the last tag before it.
        """
        word = messages[-1]["content"]
        asking = self._after(word, messages, asks=True)
        answered = self._after(word, [*messages, _ANSWER, _ASK_AGAIN], until="Qanswer")
        shared = asking[: shared_start(asking, answered)]
        unasked = self._after(word, messages).removesuffix(self.trailer)
        role, prefill = messages[-1]["role"], asking[len(shared) :]
        # A template may put a whole message of its own, such as a reminder, before the prompt.
        closer, tag = NEXT_TAG.match(asking), _LAST_TAG.search(prefill)
        if closer and tag and closer[1] in prefill and tag[1] in answered[len(shared) :]:
            return Opener(role, tag[1], prefill[tag.end(1) :], asking)
        if text := shared[shared_start(unasked, asking) :].lstrip():
            return Opener(role, text, prefill, asking)
        last = _last_word(shared)
        return Opener(role, last[0] if last else shared, prefill, asking)

    def _at_the_end(self, word: str, messages: Sequence[Message]) -> str:
        return self._after(word, messages).removesuffix(self.trailer)

    def _after(
        self, word: str, messages: Sequence[Message], *, until: str = "", asks: bool = False
    ) -> str:
        """What the template writes after this word of the messages, `until` another."""
        system = [one for one in self._chat.messages[:1] if one["role"] == "system"]
        messages = [*system, *map(self._like_the_chat, messages)]
        chat = replace(self._chat, messages=messages, add_generation_prompt=asks)
        prompt = fitted_text(self._model, chat)
        _, found, tail = prompt.partition(word)
        if not found or until not in tail:
            raise ChatError("its chat template leaves out a message of a plain chat.")
        return tail.partition(until)[0] if until else tail

    def _like_the_chat(self, message: Message) -> Message:
        """With the other fields and the kind of part that the chat's own messages have."""
        alike = (one for one in self._chat.messages if one["role"] == message["role"])
        own = next(alike, {})
        fields = {key: "" if key in REASONING else own[key] for key in own.keys() - {"tool_calls"}}
        parts = own["content"] if has_parts(own) else []
        if "content" in message and parts and "text" in parts[-1]:
            return fields | message | {"content": [parts[-1] | {"text": message["content"]}]}
        return fields | {"content": ""} | message if own else message


def _last_word(text: str) -> re.Match[str] | None:
    return _LAST_TAG.search(text) or _LAST_WORD.search(text)
