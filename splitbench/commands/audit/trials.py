"""The small chats that a template is tried on."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from splitbench.chat.fitting import fitted_text
from splitbench.chat.messages import Chat, Message, plain
from splitbench.chat.templates import ChatFormat
from splitbench.commands.audit.findings import CheckResult, Instance, not_applicable, unchecked
from splitbench.errors import SplitbenchError
from splitbench.metrics.chats import ChatCount, count_chat
from splitbench.tokenizer import Prepared

_DATE = "2026-01-31"
_CALL_ID = "call12345"  # Mistral's templates want nine characters
_TOWN = {"type": "string", "description": "A town"}
_PARAMETERS = {"type": "object", "properties": {"town": _TOWN}, "required": ["town"]}
_FUNCTION = {"name": "forecast", "description": "A town's weather", "parameters": _PARAMETERS}
_TOOLS = [{"type": "function", "function": _FUNCTION}]
_CALL = {"name": "forecast", "arguments": {"town": "Oslo"}}

SYSTEM: Message = {"role": "system", "content": "Be brief."}
QUESTION: Message = {"role": "user", "content": "Is it cold?"}
ANSWER: Message = {"role": "assistant", "content": "Yes, very."}
REASONED_ANSWER: Message = ANSWER | {"reasoning_content": "It is winter."}
NEXT_QUESTION: Message = {"role": "user", "content": "And tomorrow?"}
CALL: Message = {
    "role": "assistant",
    "content": "",
    "tool_calls": [{"id": _CALL_ID, "type": "function", "function": _CALL}],
}
RESULT: Message = {"role": "tool", "name": "forecast", "tool_call_id": _CALL_ID, "content": "Frost"}


def without_template(model: ChatFormat) -> CheckResult:
    if model.unfetched:
        return unchecked("no chat template is at hand and the Hub could not be asked for one")
    return not_applicable("It has no chat template.")


class Trials:
    """Chats under one tokenizer's template. A chat that it refuses gives None."""

    def __init__(self, tokenizer: Prepared) -> None:
        self.tokenizer = tokenizer
        names = tokenizer.chat.templates
        self._template = None if "default" in names else next(iter(names), None)

    @cached_property
    def obstacle(self) -> CheckResult | None:
        """Why no chat can be tried, if none can."""
        if not self.tokenizer.chat.templates:
            return without_template(self.tokenizer.chat)
        try:
            fitted_text(self.tokenizer.chat, self.chat(QUESTION, ANSWER))
        except SplitbenchError as error:
            reason = error.message.rstrip(".")
            return unchecked(f"a plain question and answer are refused: {reason}")
        return None

    @cached_property
    def _needs_tools(self) -> bool:
        return self.text(Chat([QUESTION, ANSWER], template=self._template, date=_DATE)) is None

    def chat(self, *messages: Message, tools: bool = False, asking: bool = False) -> Chat:
        """With the generation prompt if it is `asking`."""
        has_tools = tools or CALL in messages or self._needs_tools
        return Chat(messages, _TOOLS if has_tools else None, asking, self._template, _DATE)

    def text(self, chat: Chat) -> str | None:
        try:
            return fitted_text(self.tokenizer.chat, chat)
        except SplitbenchError:
            return None

    def count(self, chat: Chat) -> ChatCount | None:
        try:
            return count_chat(self.tokenizer, chat)
        except SplitbenchError:
            return None


def continued(chat: Chat, *messages: Message, asking: bool = False) -> Chat:
    return replace(chat, messages=[*chat.messages, *messages], add_generation_prompt=asking)


def instance_of(chat: Chat, outcome: str) -> Instance:
    request: dict[str, Any] = {"messages": plain(chat.messages)}
    told = [*map(_told, chat.messages)]
    if chat.tools:
        request["tools"] = plain(chat.tools)
        told.insert(0, f"tools: {_FUNCTION['name']}(town)")
    if chat.add_generation_prompt:
        request["add_generation_prompt"] = True
    return Instance(" | ".join(told), outcome, chat=request)


def _told(message: Message) -> str:
    if "tool_calls" in message:
        return f"assistant calls: {_CALL['name']}(Oslo)"
    if reasoning := message.get("reasoning_content"):
        return f"assistant reasons: {reasoning} | assistant: {message['content']}"
    return f"{message['role']}: {message['content']}"
