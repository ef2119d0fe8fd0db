"""A chat as files hold it: a list of messages or the body of a request, in any dialect."""

from collections.abc import Mapping
from typing import Any

from splitbench.chat.fields import given, objects, structured
from splitbench.chat.messages import EXAMPLE, Chat, Message, plain
from splitbench.chat.tools import standard_tools
from splitbench.chat.turns import is_message, role_of, standard_messages
from splitbench.errors import SplitbenchError

__all__ = ["chat_from", "is_message", "role_of"]

# In a table's cell a truth value is text.
_TRUTHS = {"true": True, "false": False, "1": True, "0": False}


def chat_from(document: object) -> Chat:
    """The chat in a list of messages, or in an object with `messages` and perhaps `tools`.

    It is in the form that `transformers` documents, whether it was written for OpenAI or
    Anthropic, or as ShareGPT's turns. Only a message with calls may lack `content`.
    """
    body: Any = document if isinstance(document, Mapping) else {"messages": document}
    if "messages" not in body:
        raise SplitbenchError(f'This object has no "messages". They look like {EXAMPLE}.')
    turns = structured(body["messages"])
    if not isinstance(turns, list):
        raise SplitbenchError(f"A chat is a list of one message or more, as in {EXAMPLE}.")
    messages = [
        message
        for number, turn in enumerate(turns, 1)
        for message in standard_messages(turn, f"Message {number}")
    ]
    if len(body) == 1:
        return Chat(messages)
    if any(given(body.get(key)) for key in ("toolConfig", "toolconfig")):
        raise SplitbenchError('Bedrock\'s "toolConfig" can\'t be read. Give its tools as "tools".')
    tools = [tool for key in ("tools", "functions") for tool in standard_tools(body.get(key), key)]
    variables = _variables(body)
    return Chat(
        _with_system(messages, given(body.get("system"))),
        tools or None,
        _is_set(body, "add_generation_prompt"),
        _template(given(body.get("chat_template"))),
        variables.get("date"),
        variables,
    )


def _with_system(messages: list[Message], system: object) -> list[Message]:
    """Anthropic and many data sets keep it beside the messages, and some in both places."""
    if system is None:
        return messages
    if (blocks := objects(system)) and all(block.get("type") == "text" for block in blocks):
        system = blocks  # a cell keeps them as JSON text
    [*_, beside] = standard_messages({"role": "system", "content": system}, '"system"')
    if messages[0]["role"] not in ("system", "developer"):
        return [beside, *messages] if beside["content"] else messages
    if beside["content"] == messages[0].get("content"):
        return messages
    # Two that differ become one, since most templates read only the first.
    contents = [beside["content"], messages[0].get("content")]
    parts = [part for one in contents for part in (one if isinstance(one, list) else [one])]
    return [*standard_messages({**messages[0], "content": parts}, '"system"'), *messages[1:]]


def _variables(body: Mapping[str, Any]) -> dict[str, Any]:
    found = structured(body.get("chat_template_kwargs"))
    if not isinstance(found, dict | None):
        raise _wrong("chat_template_kwargs", "an object of names and values", found)
    variables = {name: value for name, value in plain(found or {}).items() if value is not None}
    # OpenAI puts the schema of a reply into the prompt, and so may a template.
    if (
        isinstance(reply := structured(body.get("response_format")), dict)
        and "json_schema" in reply
    ):
        variables["response_format"] = plain(reply)
    if _is_set(body, "continue_final_message"):
        variables["continue_final_message"] = True
    return variables


def _is_set(body: Mapping[str, Any], key: str) -> bool:
    if (value := given(body.get(key))) is None:
        return False
    truth = _TRUTHS.get(value.lower()) if isinstance(value, str) else value
    if truth not in (True, False):
        raise _wrong(key, "true or false", value)
    return bool(truth)


def _template(value: object) -> str | None:
    if not isinstance(value, str | None):
        raise _wrong("chat_template", "a template's text", value)
    return value


def _wrong(key: str, words: str, value: object) -> SplitbenchError:
    return SplitbenchError(f'"{key}" must be {words}, not {plain(value)!r:.40}.')
