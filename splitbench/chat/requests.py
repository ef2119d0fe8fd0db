"""A chat as files hold it: a list of messages or the body of a request, in any dialect."""

import re
from collections.abc import Mapping
from typing import Any

from splitbench.chat.fields import as_json, filled, given, listed, objects, structured
from splitbench.chat.messages import EXAMPLE, REASONING, Chat, Message, plain
from splitbench.chat.tools import standard_calls, standard_tools
from splitbench.errors import SplitbenchError

# In a table's cell a truth value is text.
_TRUTHS = {"true": True, "false": False, "1": True, "0": False}
# What a turn of these says is one call or several, as JSON.
_CALLING = ("function_call", "tool_call")
_RESULTS = ("tool", "function", "observation", "function_response", "tool_response", "ipython")
ROLES = {
    "system": "system",
    "developer": "developer",
    **dict.fromkeys(("user", "human", "prompter"), "user"),
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "bing", "bard", "model", "ai"), "assistant"),
    **dict.fromkeys(_CALLING, "assistant"),
    **dict.fromkeys(_RESULTS, "tool"),
}
_TEXTS = ("text", "input_text", "output_text", "refusal")
_MEDIA = {
    **dict.fromkeys(("image", "image_url", "input_image", "image_pil"), "image"),
    **dict.fromkeys(("audio", "audio_url", "input_audio"), "audio"),
    **dict.fromkeys(("video", "video_url"), "video"),
}
_PARTS = (*_TEXTS, *_MEDIA)
_SAYING = ("tool_calls", "tools", "functions", "function_calls", *REASONING)
_BESIDE_NO_TEXT = {"name", "tool_call_id", "id", "weight"}
_TAGGED_CALL = re.compile(r"<tool_call>(.*?)</tool_call>", re.DOTALL)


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
        for message in _standard_messages(turn, f"Message {number}")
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
    [*_, beside] = _standard_messages({"role": "system", "content": system}, '"system"')
    if messages[0]["role"] not in ("system", "developer"):
        return [beside, *messages] if beside["content"] else messages
    if beside["content"] == messages[0].get("content"):
        return messages
    # Two that differ become one, since most templates read only the first.
    contents = [beside["content"], messages[0].get("content")]
    parts = [part for one in contents for part in (one if isinstance(one, list) else [one])]
    return [*_standard_messages({**messages[0], "content": parts}, '"system"'), *messages[1:]]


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


class _TurnError(Exception):
    """The rest of a sentence that begins with the turn's name."""


def is_message(value: object) -> bool:
    """Whether it is a message in any dialect."""
    return isinstance(value, (dict, Mapping)) and (
        "role" in value or ("from" in value and "value" in value)
    )


def role_of(message: Mapping[str, Any]) -> str:
    """Its standard role. One that has no standard name is as it was written, and none is ""."""
    if type(role := message.get("role")) is str and role in ROLES:
        return ROLES[role]
    written = _written_role(message)
    return ROLES.get(written.strip().lower(), written)


def _standard_messages(turn: object, name: str) -> list[Message]:
    """One message, or more where a turn holds tools' results. Errors call the turn `name`."""
    if not isinstance(turn := given(turn), dict) or not (role := role_of(turn)):
        raise SplitbenchError(f"{name} has no role. A chat looks like {EXAMPLE}.")
    content = turn.get("content")
    if len(turn) == 2 and isinstance(content, str) and role == turn.get("role"):
        return [{"role": role, "content": content}]
    try:
        return _messages(turn, role)
    except _TurnError as error:
        raise SplitbenchError(f"{name} {error}") from None


def _written_role(turn: Mapping[str, Any]) -> str:
    roles = turn.get("role"), turn.get("from")
    return next((role for role in roles if isinstance(role, str) and role), "")


def _messages(turn: Message, role: str) -> list[Message]:
    fields = filled(turn)
    for key in "role", "from", "cache_control":
        fields.pop(key, None)
    written = [fields.pop(key) for key in ("content", "value", "refusal") if key in fields]
    content = written[0] if written else None
    # Ollama keeps pictures beside the text.
    media = [{"type": "image"} for _ in listed(fields.pop("images", None))]
    calls = [
        call
        for key in ("tool_calls", "function_call")
        for call in _calls(fields.pop(key, None), f'"{key}"')
    ]
    if not calls and _written_role(turn).strip().lower() in _CALLING:
        content, calls = _calls_in(content)
    if role == "tool" and not _is_text_or_parts(content):
        content = as_json(plain(content))
    blocks = _Blocks([*media, *listed(content)])
    message = {"role": role, "content": blocks.content, **plain(fields)}
    if calls := calls + blocks.calls:
        message["tool_calls"] = calls
        if not blocks.content and not isinstance(turn.get("content"), str):
            del message["content"]
    if thoughts := [message[key] for key in REASONING if key in message][:1] + blocks.thoughts:
        if not all(isinstance(thought, str) for thought in thoughts):
            raise _TurnError("has reasoning that is not text.")
        reasoning = "\n".join(thoughts)
        message.pop("reasoning", None)
        message |= {"reasoning_content": reasoning, "thinking": reasoning}
    if not blocks.content and not any(key in message for key in _SAYING):
        if blocks.results:
            return blocks.results
        _check_empty(turn, fields)
    return [*blocks.results, message]


def _check_empty(turn: Message, fields: Message) -> None:
    """A template would pass over text under another key, and the count would be too low."""
    elsewhere = any(isinstance(fields[key], str | list) for key in fields.keys() - _BESIDE_NO_TEXT)
    if elsewhere or not ("content" in turn or "value" in turn):
        raise _TurnError(f'has no "content". A chat looks like {EXAMPLE}.')


def _is_text_or_parts(result: Any) -> bool:
    """A tool may also return any JSON."""
    if result is None or isinstance(result, str):
        return True
    return isinstance(result, list) and any(
        isinstance(item, dict) and item.get("type") in _PARTS for item in result
    )


def _calls(value: object, name: str) -> list[Message]:
    if (calls := standard_calls(value)) is None:
        raise _TurnError(f'has {name} that is not JSON with a "name" and "arguments".')
    return calls


def _calls_in(written: object) -> tuple[str | None, list[Message]]:
    """The text and the calls of a ShareGPT turn, which may think before it calls."""
    if not isinstance(written, str) or objects(written) is not None:
        return None, _calls(written, "a call")
    if tagged := _TAGGED_CALL.findall(written):
        calls = [call for text in tagged for call in _calls(text, "a call")]
        return _TAGGED_CALL.sub("", written).strip() or None, calls
    thought, end, rest = written.rpartition("</think>")
    return thought + end or None, _calls(rest, "a call")


class _Blocks:
    """A turn's content, sorted. Of a picture or a sound only the kind is kept."""

    def __init__(self, blocks: list[Any]) -> None:
        self.parts: list[Message] = []
        self.calls: list[Message] = []
        self.thoughts: list[str] = []
        self.results: list[Message] = []
        for block in map(given, blocks):
            if isinstance(block, str):
                self.parts.append({"type": "text", "text": block})
            elif isinstance(block, dict):
                self._add(block)
            elif block is not None:
                raise _TurnError(f"has {as_json(plain(block)):.40} for text: quote it.")

    @property
    def content(self) -> str | list[Message]:
        """A lone text is a string, so that it counts the same in every dialect."""
        if len(self.parts) == 1 and self.parts[0].keys() == {"type", "text"}:
            return str(self.parts[0]["text"])
        return self.parts or ""

    def _add(self, block: Message) -> None:
        kinds = (key for key in _PARTS if block.get(key) is not None)
        match kind := plain(given(block.get("type"))) or next(kinds, None):
            case _ if kind in _TEXTS:
                if text := _text(block, "text", "refusal", "content", "value"):
                    self.parts.append({"type": "text", "text": text, **_labels(block)})
            case str() if kind in _MEDIA:
                self.parts.append({"type": _MEDIA[kind]})
            case "thinking" | "reasoning":
                self.thoughts += filter(None, [_text(block, "thinking", "text", "reasoning")])
            case "tool_use":
                self.calls += _calls(block, "a tool_use block")
            case "tool_result":
                self.results.append(_result(block))
            case None:
                keys = ", ".join(map(str, block))
                raise _TurnError(f'has a part with no "type". Its keys: {keys:.200}.')
            case _:
                raise _TurnError(f"has a part of type {kind!r:.40}, which can't be counted.")


def _text(block: Message, *keys: str) -> str:
    if not any(key in block for key in keys):
        raise _TurnError(f'has a part of type {block.get("type")!r} with no "{keys[0]}".')
    text = next((found for key in keys if (found := given(block.get(key))) is not None), "")
    if not isinstance(text, str):
        raise _TurnError(f'has a part whose "{keys[0]}" is not text.')
    return text


def _labels(block: Message) -> Message:
    """What else a text part has that a template may read, such as its language."""
    others = (key for key in block if key not in ("type", "text", "refusal", "content", "value"))
    return {key: block[key] for key in others if isinstance(block[key], str) and block[key]}


def _result(block: Message) -> Message:
    content = listed(given(block.get("content")))
    for part in content:
        if isinstance(part, dict) and part.get("type") in ("tool_use", "tool_result", "thinking"):
            raise _TurnError(f"has a part of type {part['type']!r} inside a tool's result.")
    answers = filled({"tool_call_id": block.get("tool_use_id")})
    return {"role": "tool", "content": _Blocks(content).content, **plain(answers)}
