"""OpenAI's published rule for the length of its prompts, which are not public themselves.

The figures are from How_to_count_tokens_with_tiktoken in OpenAI's cookbook.
"""

import re
from collections import Counter
from collections.abc import Callable

from splitbench.chat.fields import as_json
from splitbench.chat.messages import REASONING, Chat, Message, texts_of
from splitbench.chat.tools import function_of

Count = Callable[[str], int]

_PER_MESSAGE = 3
_PER_NAME = 1
_FOR_REPLY = 3
_PER_TOOL = 7
_PER_TOOL_BEFORE_4O = 10
_FOR_PROPERTIES = 3
_PER_PROPERTY = 3
_FOR_ENUM = -3
_PER_ENUM_ITEM = 3
_AFTER_TOOLS = 12

# The first gpt-3.5-turbo, of March 1, had another rule.
_COVERED = re.compile(
    r"(gpt-3\.?5-turbo(-16k)?(?!-0301)|gpt-4(-32k)?)(-\d{4})?|gpt-4o(-mini)?(-\d{4}-\d\d-\d\d)?"
)
_BEFORE_4O = re.compile(r"(ft:)?gpt-(3\.?5|4(?![.o]|-\d(-|$)))")
_PLAIN_ROLES = ("system", "user", "assistant")


def hosted_tokens(chat: Chat, model: str, count: Count) -> tuple[Counter[str], int]:
    """The contents' tokens by role, and the overhead. What the rule lacks counts as its JSON."""
    by_role, overhead = Counter[str](), _FOR_REPLY
    for message in chat.messages:
        texts = (holder[key] for holder, key in texts_of(message) if key not in REASONING)
        by_role[message["role"]] += sum(map(count, texts))
        overhead += _PER_MESSAGE + count(message["role"])
        if "name" in message:
            overhead += _PER_NAME + count(str(message["name"]))
        calls = (as_json(function_of(one)) for one in message.get("tool_calls", ()))
        by_role[message["role"]] += sum(map(count, calls))
    if chat.tools:
        per_tool = _PER_TOOL_BEFORE_4O if _BEFORE_4O.match(model) else _PER_TOOL
        overhead += sum(per_tool + _tool_tokens(function_of(tool), count) for tool in chat.tools)
        overhead += _AFTER_TOOLS
    if schema := chat.variables.get("response_format"):
        overhead += count(as_json(schema))
    return by_role, overhead


def why_estimated(chat: Chat, model: str) -> str:
    """Empty where the rule is stated for this model and for all of this chat."""
    if not _COVERED.fullmatch(model):
        return "OpenAI states its rule only for gpt-3.5-turbo, gpt-4, gpt-4o and gpt-4o-mini"
    if chat.tools:
        return "OpenAI's rule for tools is approximate"
    if chat.variables.get("response_format"):
        return "OpenAI has no rule for the schema of a reply"
    if not all(map(_is_plain, chat.messages)):
        return "OpenAI's rule is for plain messages of a system, a user and an assistant"
    return ""


def _is_plain(message: Message) -> bool:
    return (
        message["role"] in _PLAIN_ROLES
        and isinstance(message.get("content", ""), str)
        and "tool_calls" not in message
    )


def _tool_tokens(function: Message, count: Count) -> int:
    tokens = count(f"{function.get('name', '')}:{_description(function)}")
    tokens += _others(function, count, "name", "description", "parameters", "strict")
    if not isinstance(parameters := function.get("parameters", {}), dict):
        return tokens + count(as_json(parameters))
    known = ["type", "required", "additionalProperties"]
    if isinstance(properties := parameters.get("properties"), dict):
        known.append("properties")
        tokens += _FOR_PROPERTIES if properties else 0
        tokens += sum(_property_tokens(*one, count) for one in properties.items())
    return tokens + _others(parameters, count, *known)


def _property_tokens(name: str, schema: object, count: Count) -> int:
    if not isinstance(schema, dict):
        return _PER_PROPERTY + count(f"{name}:{_text(schema)}")
    line = f"{name}:{_text(schema.get('type', ''))}:{_description(schema)}"
    tokens, known = _PER_PROPERTY + count(line), ["type", "description"]
    if isinstance(items := schema.get("enum"), list) and items:
        known.append("enum")
        tokens += _FOR_ENUM + sum(_PER_ENUM_ITEM + count(_text(item)) for item in items)
    return tokens + _others(schema, count, *known)


def _others(schema: Message, count: Count, *known: str) -> int:
    """What the rule does not read, such as a nested schema."""
    others = {key: value for key, value in schema.items() if key not in known}
    return count(as_json(others)) if others else 0


def _description(schema: Message) -> str:
    return _text(schema.get("description") or "").removesuffix(".")


def _text(value: object) -> str:
    return value if isinstance(value, str) else as_json(value)
