"""A conversation, in the form that templates read."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, is_dataclass
from datetime import datetime
from typing import Any, NamedTuple

from splitbench.errors import SplitbenchError

Message = dict[str, Any]

# Templates read a model's reasoning under any of these names, so it is given under the first two.
REASONING = ("reasoning_content", "thinking", "reasoning")
EXAMPLE = '[{"role": "user", "content": "Hello"}]'
_DEEPEST = 100
# `apply_chat_template` acts on these. Taken for variables, they would do nothing, in silence.
_NOT_VARIABLES = {
    "chat_template": "Give it as the template.",
    "continue_final_message": "Every message is counted with what closes it.",
    "return_assistant_tokens_mask": "Leave it out, and call assistant_mask for the mask.",
    "truncation": "Ids are never truncated.",
    "padding": "Ids are never padded.",
}


class ChatError(SplitbenchError):
    """This model makes no prompt of this chat. Another may."""


@dataclass(frozen=True)
class Chat:
    """All that goes into a prompt. `variables` are a template's own, such as `enable_thinking`.

    `template` is a template's text, or the name of one that the model has. `date` is what a
    template takes for today, as YYYY-MM-DD.
    """

    messages: Sequence[Message]
    tools: Sequence[Message] | None = None
    add_generation_prompt: bool = False
    template: str | None = None
    date: str | None = None
    variables: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, advice in _NOT_VARIABLES.items():
            if self.variables.get(name):
                raise SplitbenchError(f"{name} is not supported. {advice}")
        try:
            if self.date is not None:
                datetime.fromisoformat(self.date)
        except (TypeError, ValueError):
            raise SplitbenchError(
                f"The date must be text such as '2026-01-31', not {self.date!r:.40}."
            ) from None


class Rendering(NamedTuple):
    """A template's `text`, and the stretches of it that its `{% generation %}` blocks wrote.

    `generated` is None for a template that has no such block, or whose blocks can't be found.
    """

    text: str
    generated: list[tuple[int, int]] | None


def checked_messages(given: object) -> list[Message]:
    """Plain copies of the messages, as `transformers` hands them to a template."""
    items = plain(getattr(given, "messages", given))
    if not isinstance(items, list) or not items:
        raise SplitbenchError(f"A chat is a list of one message or more, as in {EXAMPLE}.")
    messages = []
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict) or not isinstance(item.get("role"), str):
            raise SplitbenchError(f"Message {number} has no role. A chat looks like {EXAMPLE}.")
        message = {key: value for key, value in item.items() if value is not None}
        if not message.keys().isdisjoint(REASONING):
            reasoning = next(message[key] for key in REASONING if key in message)
            message = {"thinking": reasoning, **message, "reasoning_content": reasoning}
        messages.append(message)
    return messages


def checked_tools(given: object) -> list[Message] | None:
    if given is None:
        return None
    tools = plain(given)
    if not isinstance(tools, list) or not all(isinstance(tool, dict) for tool in tools):
        raise SplitbenchError("The tools must be a list of JSON schemas, one for each tool.")
    return tools


def texts_of(message: Message) -> list[tuple[Message, str]]:
    """Where a message keeps what was said or thought: each object, with the key of its text."""
    content = message.get("content")
    if isinstance(content, str) and message.keys().isdisjoint(REASONING):
        return [(message, "content")]
    parts = (
        [part for part in content if isinstance(part, dict)] if isinstance(content, list) else []
    )
    places = [(message, key) for key in (*REASONING, "content")]
    places += ((part, key) for part in parts for key in ("thinking", "text"))
    return [(holder, key) for holder, key in places if isinstance(holder.get(key), str)]


def has_parts(message: Message) -> bool:
    """Whether its content is a list of parts. Any other list is data, as a tool may return."""
    content = message.get("content")
    return isinstance(content, list) and all(
        isinstance(part, dict) and ("type" in part or "text" in part) for part in content
    )


def media_of(message: Message) -> list[str]:
    """The type of each of its parts that is no text, such as "image"."""
    parts = message["content"] if has_parts(message) else ()
    return [part["type"] for part in parts if "text" not in part]


def plain(value: Any, depth: int = 0) -> Any:
    """A copy made of JSON's types alone, since a template can call an object's methods."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if type(value).__name__ == "NAType":  # a missing value in pandas
        return None
    if depth > _DEEPEST:
        raise SplitbenchError(f"The chat is nested more than {_DEEPEST} deep.")
    if isinstance(value, (list, tuple)):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, (dict, Mapping)):
        return {
            k: item if type(item) is str else plain(item, depth + 1) for k, item in value.items()
        }
    if is_dataclass(value) and not isinstance(value, type):
        return plain(asdict(value), depth + 1)
    for method in ("model_dump", "tolist"):  # pydantic's models, and NumPy's values
        if callable(getattr(value, method, None)):
            return plain(getattr(value, method)(), depth + 1)
    raise SplitbenchError(
        f"A chat holds only JSON values, and this one has a {type(value).__name__}."
    )
