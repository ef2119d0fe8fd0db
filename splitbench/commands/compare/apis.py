"""Requests that have no `messages`, rewritten as rows that do.

These are Gemini's, those of OpenAI's Responses API, and the rows of OpenAI's preference files.
Whatever is not understood here is passed on, for the reader of messages to refuse by name.
"""

from typing import Any

from splitbench.chat.fields import as_json, filled, listed, objects
from splitbench.chat.messages import Message, plain
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.shapes import KEYS

_Body = dict[str, Any]

# A batch file has its request under one of these.
_WRAPPERS = ("body", "request")
# Each stands for a part of the prompt that the provider keeps.
_STORED = ("previous_response_id", "conversation", "cachedContent", "cached_content")
_INSTRUCTIONS = ("systemInstruction", "system_instruction")
_SIDES = {"chosen": "preferred_output", "rejected": "non_preferred_output"}
# What the page's editor may add to any request.
_SETTINGS = ("tools", "add_generation_prompt", "chat_template", "chat_template_kwargs")
_OTHERS = ("contents", "config", "input", "instructions", "text")
API_KEYS = {
    key.lower() for key in (*_WRAPPERS, *_STORED, *_INSTRUCTIONS, *_SIDES.values(), *_OTHERS)
}


def standard_row(row: Any) -> Any:
    """Any other row is left as it is."""
    if isinstance(row, list) and _has_parts(row):
        return _gemini({"contents": row})
    if not isinstance(row, dict) or row.keys() & {"messages", "conversations"}:
        return row
    body = next((row[key] for key in _WRAPPERS if isinstance(row.get(key), dict)), row)
    if "messages" in body:
        return body if body is row.get("request") else row
    if body.keys() >= {"input", *_SIDES.values()}:
        return _preference(body)
    # Beside a data set's own columns, "input" and "contents" are only more of them.
    columns = {key for key, value in filled(body).items() if not isinstance(value, dict)}
    if not KEYS.isdisjoint(columns - {"input", *_SETTINGS}):
        return row
    if body.get("contents"):
        return _gemini(plain(body))
    return _responses(plain(body)) if body.get("input") else row


def _has_parts(contents: object) -> bool:
    return any("parts" in one for one in objects(contents) or ())


def _request(body: _Body, messages: list[Any], **more: object) -> _Body:
    for key in _STORED:
        if body.get(key):
            raise SplitbenchError(
                f'"{key}" stands for text that the provider keeps, which can\'t be counted. '
                "Put that text in its place, or remove it to count the rest."
            )
    return filled({key: body.get(key) for key in _SETTINGS} | more) | {"messages": messages}


def _preference(row: _Body) -> _Body:
    asked = row["input"] if isinstance(row["input"], dict) else {"messages": row["input"]}
    return row | asked | {"input": None} | {side: row[key] for side, key in _SIDES.items()}


def _responses(body: _Body) -> _Body:
    if isinstance(body.get("prompt"), dict):
        raise SplitbenchError('"prompt" names a stored prompt. Put its text in its place.')
    messages: list[Any] = []
    for item in listed(body["input"]):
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
        body = body | filled(body["config"])
    contents = listed(body["contents"])
    if not _has_parts([one for one in contents if isinstance(one, dict)]):
        contents = [{"parts": contents}]
    messages = [message for content in contents for message in _gemini_messages(content)]
    if instruction := next(filter(None, map(body.get, _INSTRUCTIONS)), None):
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
