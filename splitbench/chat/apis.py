"""Requests to Gemini and to OpenAI's Responses API, rewritten as requests that have `messages`.

Whatever is not understood here is passed on, for the reader of messages to refuse by name.
"""

from collections.abc import Mapping
from typing import Any

from splitbench.chat.fields import as_json, filled, listed, objects
from splitbench.chat.messages import Message, plain
from splitbench.errors import SplitbenchError

_Body = dict[str, Any]

# Each stands for a part of the prompt that the provider keeps.
_STORED = {
    name.lower(): name
    for name in ("previous_response_id", "conversation", "cachedContent", "cached_content")
}
INSTRUCTIONS = ("systeminstruction", "system_instruction")
# These are read as they are beside `messages`.
SETTINGS = ("tools", "add_generation_prompt", "chat_template", "chat_template_kwargs")
# All that is read of a request, in lower case.
FIELDS = (
    *("contents", "completions", "config", *INSTRUCTIONS),
    *("input", "instructions", "prompt", "text"),
    *_STORED,
    *SETTINGS,
)


def with_messages(body: Mapping[str, Any], key: str) -> _Body:
    """The request whose turns are under `key`: Gemini's "contents", or OpenAI's "input"."""
    fields = plain(filled(_lowered(body)))
    return _gemini(fields) if key == "contents" else _responses(fields)


def is_content(value: object) -> bool:
    """Whether it is a turn of Gemini's. A book's contents have parts too, but also titles."""
    if not isinstance(value, dict) or not isinstance(value.get("parts"), list | dict):
        return False
    return filled(value).keys() <= {"role", "parts", "weight"}


def is_item(value: object) -> bool:
    """Whether it is a message, a call or a result of the Responses API."""
    if not isinstance(value, dict):
        return False
    is_tools = value.get("type") in ("function_call", "function_call_output")
    return is_tools or ("role" in value and "content" in value)


def _lowered(body: Mapping[str, Any]) -> _Body:
    return {str(key).lower(): body[key] for key in body if str(key).lower() in FIELDS}


def _has_parts(contents: object) -> bool:
    return any("parts" in one for one in objects(contents) or ())


def _request(body: _Body, messages: list[Any], **more: object) -> _Body:
    for key, name in _STORED.items():
        if body.get(key):
            raise SplitbenchError(
                f'"{name}" stands for text that the provider keeps, which can\'t be counted. '
                "Put that text in its place, or remove it to count the rest."
            )
    return filled({key: body.get(key) for key in SETTINGS} | more) | {"messages": messages}


def _responses(body: _Body) -> _Body:
    if isinstance(body.get("prompt"), dict):
        raise SplitbenchError('"prompt" names a stored prompt. Put its text in its place.')
    messages: list[Any] = []
    for item in listed(body.get("input")):
        message = _response_item(item)
        # The reasoning, the words and the calls of one reply are items of their own.
        if message.get("role") == "assistant" and messages and _goes_on(messages[-1], message):
            messages[-1]["content"] += message["content"]
        else:
            messages.append(message)
    if instructions := body.get("instructions"):
        messages.insert(0, {"role": "system", "content": instructions})
    said = [one for one in messages if one.get("content") != []]
    form = body["text"].get("format") if isinstance(body.get("text"), dict) else None
    if not isinstance(form, dict) or form.pop("type", None) != "json_schema":
        return _request(body, said)
    return _request(body, said, response_format={"type": "json_schema", "json_schema": form})


def _response_item(item: Any) -> Message:
    if isinstance(item, dict):  # A table pads each item with the keys of the others.
        item = {key: value for key, value in item.items() if value is not None or key == "content"}
    match item:
        case {"type": "function_call"}:
            call = item | {"type": "tool_use", "id": item.get("call_id")}
            return {"role": "assistant", "content": [call]}
        case {"type": "function_call_output", "output": output}:
            return {"role": "tool", "tool_call_id": item.get("call_id"), "content": output}
        case {"type": "reasoning"}:
            thoughts = objects(item.get("content") or item.get("summary")) or ()
            parts = [one | {"type": "thinking"} for one in thoughts]
            return {"role": "assistant", "content": parts}
        case {"role": _, "content": content}:
            rest = {key: item[key] for key in item if key not in ("type", "id", "status")}
            return rest | {"content": [*listed(content)]}
        case {"type": _}:
            return {"role": "user", "content": [item]}
        case dict():
            return item
    return {"role": "user", "content": item}


def _goes_on(before: Message, after: Message) -> bool:
    """Two replies that both have words stay two messages."""
    if before.get("role") != "assistant" or not before.keys() & after.keys() >= {"content"}:
        return False
    return not all(map(_has_words, (before, after)))


def _has_words(message: Message) -> bool:
    kinds = (isinstance(part, dict) and part.get("type") for part in message["content"])
    return any(kind not in ("thinking", "tool_use") for kind in kinds)


def _gemini(body: _Body) -> _Body:
    """The REST API's body, or the SDK's arguments, whose `config` has the tools."""
    if isinstance(body.get("config"), dict):
        body = body | filled(_lowered(body["config"]))
    if body.get("completions"):
        raise SplitbenchError('"completions" can\'t be read. Write "chosen" and "rejected".')
    contents = listed(body.get("contents"))
    if not _has_parts([one for one in contents if isinstance(one, dict)]):
        contents = [{"parts": contents}]
    messages = [message for content in contents for message in _gemini_messages(content)]
    if instruction := next(filter(None, map(body.get, INSTRUCTIONS)), None):
        system = _gemini_messages(instruction)
        messages = [*(one | {"role": "system"} for one in system), *messages]
    tools = [one for tool in listed(body.get("tools")) for one in _gemini_tools(tool)]
    return _request(body, messages, tools=tools)


def _gemini_messages(content: Any) -> list[Message]:
    fields = _fields(content)
    parts = listed(fields.pop("parts", None) if isinstance(content, dict) else content)
    results, said = [], []
    for part in parts:
        if result := _fields(_fields(part).get("functionresponse")):
            answer = as_json(result.get("response", {}))
            names = {"name": result.get("name"), "tool_call_id": result.get("id")}
            results.append({"role": "tool", "content": answer, **names})
        else:
            said.append(_gemini_part(part))
    if "text" in fields:  # The SDK takes a part in the place of a content.
        said.append(_gemini_part(content))
    message = {"role": fields.get("role", "user"), "content": said, "weight": fields.get("weight")}
    return [*results, message] if said or not results else results


def _gemini_part(part: Any) -> Any:
    match fields := _fields(part):
        case {"functioncall": dict(call)}:
            return call | {"type": "tool_use"}
        case {"inlinedata": file} | {"filedata": file}:
            kind = str(_fields(file).get("mimetype")).partition("/")[0]
            return {"type": kind if kind in ("image", "audio", "video") else "file"}
        case {"text": text}:
            return {"type": "thinking" if fields.get("thought") else "text", "text": text}
    if not isinstance(part, dict):
        return part
    return next(({"type": key} for key in filled(part) if "signature" not in key.lower()), None)


def _gemini_tools(tool: Any) -> list[Any]:
    if not (declarations := _fields(tool).get("functiondeclarations")):
        return [tool]
    tools = []
    for fields in map(_fields, listed(declarations)):
        parameters = fields.get("parametersjsonschema") or _json_schema(fields.get("parameters"))
        named = {key: fields.get(key) for key in ("name", "description")}
        tools.append(named | {"parameters": parameters})
    return tools


def _json_schema(schema: Any) -> Any:
    """Gemini names its types in capitals, and the SDK writes null for each field that is unset."""
    if isinstance(schema, list):
        return [*map(_json_schema, schema)]
    if not isinstance(schema, dict):
        return schema
    return {
        key: value.lower() if key == "type" and isinstance(value, str) else _json_schema(value)
        for key, value in schema.items()
        if value is not None
    }


def _fields(value: object) -> _Body:
    """Gemini takes each name in camel case and in snake case."""
    given = filled(value) if isinstance(value, dict) else {}
    return {key.replace("_", "").lower(): item for key, item in given.items()}
