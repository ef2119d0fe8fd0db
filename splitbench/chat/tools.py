"""Tools and their calls, from any dialect to the form that `transformers` documents."""

from typing import Any

from splitbench.chat.fields import filled, objects, parse_json, structured
from splitbench.chat.messages import Message, plain
from splitbench.errors import SplitbenchError

_ARGUMENTS = ("arguments", "input", "parameters", "args")


def standard_tools(value: object, key: str) -> list[Message]:
    if (tools := objects(value)) is None:
        if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
            parse_json(value, f'"{key}"')  # It says where the typo is.
        raise SplitbenchError(f'"{key}" must be a list of JSON schemas, one for each tool.')
    return [_tool(plain(tool)) for tool in tools]


def standard_calls(value: object) -> list[Message] | None:
    """None if they are no calls."""
    if (found := objects(value)) is None:
        return None
    calls = [_call(filled(plain(call))) for call in found]
    return calls if all(calls) else None


def function_of(entry: Message) -> Message:
    """The part of a tool or of a call that has its name."""
    function = entry.get("function")
    return function if isinstance(function, dict) else entry


def is_padded(tool: Message) -> bool:
    """Whether a parameter's schema is null, as only a table's filling of its gaps makes it."""
    parameters = function_of(tool).get("parameters")
    properties = parameters.get("properties") if isinstance(parameters, dict) else None
    return isinstance(properties, dict) and None in properties.values()


def _tool(tool: Message) -> Message:
    """Templates write a tool as JSON, so its keys stay in their order."""
    tool = {key: item for key, item in tool.items() if item is not None and key != "cache_control"}
    if isinstance(function := structured(tool.get("function")), dict):
        wrapper = tool if "type" in tool else {"type": "function", **tool}
        return {**wrapper, "function": _schema(function)}
    if "name" in tool and tool.get("type", "function") in ("function", "custom"):
        tool.pop("type", None)
        return {"type": "function", "function": _schema(tool)}
    return tool  # one that a server has built in, such as a code interpreter


def _schema(function: Message) -> Message:
    schema: dict[str, Any] = {}
    for key, value in function.items():
        if key in ("parameters", "input_schema"):
            key, value = "parameters", plain(structured(value))
        if value is not None:
            schema[key] = value
    return schema


def _call(call: Message) -> Message:
    """Empty if it names no function. A request has arguments as JSON text, which servers parse."""
    function = structured(call.get("function", call))
    if not isinstance(function, dict) or not isinstance(function.get("name"), str):
        return {}
    found = (structured(function.get(key)) for key in _ARGUMENTS)
    arguments: object = next((one for one in found if one is not None), {})
    return {
        **({"id": call["id"]} if "id" in call else {}),
        "type": "function",
        "function": {"name": function["name"], "arguments": plain(arguments)},
    }
