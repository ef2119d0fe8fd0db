"""Tell a row's prompt from its answer, since a model is trained only on the answer."""

from dataclasses import replace
from typing import Self

from splitbench.chat.messages import Chat
from splitbench.sequences import shared_length


class Completion(str):
    """A prompt and its answer as one text."""

    prompt: str

    @classmethod
    def of(cls, prompt: str, answer: str) -> Self:
        text = cls(prompt + answer)
        text.prompt = prompt
        return text


def with_prompt(chat: Chat, assistant_turns: int) -> Chat:
    """The first so many of the assistant's turns belong to the prompt, and so have no weight."""
    if not assistant_turns:
        return chat
    messages = [*chat.messages]
    places = [at for at, message in enumerate(messages) if message["role"] == "assistant"]
    for at in places[:assistant_turns]:
        messages[at] = messages[at] | {"weight": 0}
    return replace(chat, messages=messages)


def with_shared_prompt(chosen: str | Chat, rejected: str | Chat) -> list[str | Chat]:
    """A preference whose prompt is what both sides start with, as TRL takes it.

    Each side keeps some answer, and a text's answer takes the space before it.
    """
    if isinstance(chosen, Chat) and isinstance(rejected, Chat):
        prompt = chosen.messages[: shared_length(chosen.messages[:-1], rejected.messages[:-1])]
        assistant_turns = sum(message["role"] == "assistant" for message in prompt)
        return [with_prompt(side, assistant_turns) for side in (chosen, rejected)]
    if isinstance(chosen, str) and isinstance(rejected, str):
        end = len(chosen[: shared_length(chosen[:-1], rejected[:-1])].removesuffix(" "))
        return [Completion.of(side[:end], side[end:]) for side in (chosen, rejected)]
    return [chosen, rejected]
