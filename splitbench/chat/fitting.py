"""Give a template a chat in the form that it reads, as a server does.

Templates differ in what they take, and one that is given another form writes Python's repr of it,
or nothing. So each is tried once on a few small chats, to see which forms come through.
"""

import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from splitbench.chat.fields import as_json
from splitbench.chat.messages import (
    REASONING,
    Chat,
    ChatError,
    Message,
    checked_messages,
    has_parts,
    media_of,
)
from splitbench.chat.templates import ChatFormat

# vLLM and llama.cpp both join text parts with a line break.
_BETWEEN_PARTS = "\n"
_MEDIA_TYPES = {
    "image": ("image", "image_url"),
    "audio": ("audio", "audio_url", "input_audio"),
    "video": ("video", "video_url"),
}
_ONE = "Qone"
_TWO = "Qtwo"
_LEAK = "Qleak"
_SCHEMA = {"type": "object", "properties": {"x": {"type": "string", "description": "An x"}}}
_FUNCTION = {"name": "f", "description": "An f", "parameters": _SCHEMA | {"required": ["x"]}}
SAMPLE_TOOLS = [{"type": "function", "function": _FUNCTION}]
_CALL_ID = "call12345"  # Mistral's templates want nine characters
_USER = {"role": "user", "content": "Hello"}
_SPECIAL_TOKEN = re.compile(r"\b\w+_token\b")
# The ways to say that a message with calls has no text.
_NO_TEXT: tuple[Message, ...] = ({"content": ""}, {}, {"content": None})
_CALLER = "assistant with calls"


class _Calling(NamedTuple):
    """Whether a call's arguments are JSON text, and what stands for an empty or absent text."""

    as_text: bool
    empty: Message
    absent: Message


def fitted_messages(model: ChatFormat, chat: Chat) -> list[Message]:
    """Copies of the chat's messages, for `model.run`."""
    capabilities = capabilities_of(model.template_for(chat))
    return [capabilities.fitted(message) for message in checked_messages(chat.messages)]


def fitted_text(model: ChatFormat, chat: Chat) -> str:
    """The prompt of the chat's fitted messages. It may raise `ChatError`."""
    return model.run(chat, fitted_messages(model, chat))


@lru_cache(maxsize=32)
def capabilities_of(template: str) -> "TemplateCapabilities":
    return TemplateCapabilities(template)


class TemplateCapabilities:
    """What one template takes. Each thing is tried when a chat first needs it."""

    def __init__(self, template: str) -> None:
        self._template = template
        special_tokens = dict.fromkeys(_SPECIAL_TOKEN.findall(template), "<special>")
        self._model = ChatFormat({"default": template}, special_tokens)
        self._takes_parts = cache(self._try_parts)
        self._takes_one_part = cache(self._try_one_part)
        self._takes_strings = cache(self._try_strings)
        self._media_type = cache(self._try_media)

    def knows(self, role: str) -> bool:
        return f"'{role}'" in self._template or f'"{role}"' in self._template

    def fitted(self, message: Message) -> Message:
        """Changes the message, and returns it."""
        if message["role"] == "developer" and not self._has_developer:
            message["role"] = "system"
        calls = message.get("tool_calls")
        place = _CALLER if calls else message["role"]
        if calls and self._calling.as_text:
            for function in (call["function"] for call in calls):
                if not isinstance(function["arguments"], str):
                    function["arguments"] = as_json(function["arguments"])
        content = self._parts(message, place) if has_parts(message) else message.get("content", "")
        if content and isinstance(content, str) and self._needs_parts(place):
            content = [_text(content)]
        if "reasoning_content" in message and self._thinks_in_parts:
            thought = {"type": "thinking", "thinking": message["reasoning_content"]}
            content = [thought, *(content if isinstance(content, list) else [_text(content)])]
            message = {key: value for key, value in message.items() if key not in REASONING}
        if calls and not content:
            was_absent = message.pop("content", None) is None
            return message | (self._calling.absent if was_absent else self._calling.empty)
        message["content"] = content
        return message

    def _parts(self, message: Message, place: str) -> str | list[Message]:
        parts: list[Message] = message["content"]
        if not (media := media_of(message)):
            # A template for translating, say, reads a part's other keys and takes nothing else.
            has_more = any(part.keys() - {"type", "text"} for part in parts)
            if self._takes_parts(place) or (has_more and not self._takes_strings(place)):
                return parts
            return _BETWEEN_PARTS.join(part["text"] for part in parts)
        for kind in media:
            if self._media_type(place, kind) is None:
                raise ChatError(
                    f"its chat template has no place for a part of type {kind!r} in a message of "
                    f"role {message['role']!r:.40}."
                )
        return [p if "text" in p else {"type": self._media_type(place, p["type"])} for p in parts]

    def _needs_parts(self, place: str) -> bool:
        """As some templates for pictures do, of which a few read only the first part."""
        return not self._takes_strings(place) and self._takes_one_part(place)

    def _try_strings(self, place: str) -> bool:
        return _ONE in self._with(place, _ONE)

    def _try_one_part(self, place: str) -> bool:
        prompt = self._with(place, [_text(_ONE) | {"note": _LEAK}])
        return _ONE in prompt and _LEAK not in prompt

    def _try_parts(self, place: str) -> bool:
        prompt = self._with(place, [_text(_ONE) | {"note": _LEAK}, _text(_TWO)])
        return _ONE in prompt and _TWO in prompt and _LEAK not in prompt

    def _try_media(self, place: str, kind: str) -> str | None:
        """The type of part for which it writes a placeholder."""
        bare = self._with(place, [_text(_ONE)])
        for name in _MEDIA_TYPES.get(kind, (kind,)):
            prompt = self._with(place, [{"type": name, "note": _LEAK}, _text(_ONE)])
            if _ONE in prompt and _LEAK not in prompt and prompt.split() != bare.split():
                return name
        return None

    @cached_property
    def _has_developer(self) -> bool:
        """For any other model it is OpenAI's newer name for the system."""
        return self.knows("developer") and _ONE in self._with("developer", _ONE)

    @cached_property
    def _thinks_in_parts(self) -> bool:
        """Whether it reads reasoning only as a part of the content, as Mistral's do."""
        answer = {"role": "assistant", "content": _TWO}
        if _ONE in self._prompt([_USER, answer | dict.fromkeys(REASONING, _ONE)]):
            return False
        thought = {"type": "thinking", "thinking": _ONE, "note": _LEAK}
        prompt = self._with("assistant", [thought, _text(_TWO)])
        return _ONE in prompt and _LEAK not in prompt

    @cached_property
    def _calling(self) -> _Calling:
        arguments = {"x": _ONE}
        for as_text in False, True:
            caller = sample_call(as_json(arguments) if as_text else arguments)
            prompts = [self._prompt([_USER, caller | no_text]) for no_text in _NO_TEXT]
            sound = [_ONE in prompt and repr(arguments) not in prompt for prompt in prompts]
            if any(sound):
                empty = _NO_TEXT[sound.index(True)]
                # A few write an empty text and a missing one differently.
                return _Calling(
                    as_text, empty, {} if sound[1] and prompts[1] != prompts[0] else empty
                )
        return _Calling(False, _NO_TEXT[0], _NO_TEXT[0])

    def _with(self, place: str, content: object) -> str:
        """The prompt of the least chat that has this content in this place."""
        message = {"role": place, "content": content}
        if place == "user":
            return self._prompt([message])
        user = self.fitted(dict(_USER))
        if place in ("system", "developer"):
            return self._prompt([message, user])
        if place not in (_CALLER, "tool"):
            return self._prompt([user, message])
        caller = sample_call("{}" if self._calling.as_text else {})
        if place == _CALLER:
            return self._prompt([user, caller | {"content": content}])
        return self._prompt([user, caller | self._calling.empty, sample_result(content)])

    def _prompt(self, messages: Sequence[Message]) -> str:
        """Empty if it fails. Some templates fail on any chat that has no tools."""
        for tools in None, SAMPLE_TOOLS:
            try:
                return self._model.run(Chat(messages, tools, date="2026-01-31"), messages)
            except ChatError:
                continue
        return ""


def _text(text: str) -> Message:
    return {"type": "text", "text": text}


def sample_call(arguments: Any) -> Message:
    call = {"id": _CALL_ID, "type": "function", "function": {"name": "f", "arguments": arguments}}
    return {"role": "assistant", "tool_calls": [call]}


def sample_result(content: object) -> Message:
    return {"role": "tool", "content": content, "name": "f", "tool_call_id": _CALL_ID}
