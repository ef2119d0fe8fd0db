"""Model-written conversations that take templates down their different ways."""

import json

TOOLS = [
    {
        "type": "function",
        "function": {
            "name": "next_ferry",
            "description": "When the next <ferry> leaves für Föhr.",
            "parameters": {
                "type": "object",
                "properties": {"pier": {"type": "string", "description": "The pier's name"}},
                "required": ["pier"],
            },
        },
    }
]
_CALL = {"name": "next_ferry", "arguments": {"pier": "Süd & Ost"}}
_SYSTEM = {"role": "system", "content": "Answer briefly."}
_ASK = {"role": "user", "content": " When does the 船 leave?\n"}
_ANSWER = {"role": "assistant", "content": "At nine."}
_THANKS = {"role": "user", "content": "user"}
_CALLS = {
    "role": "assistant",
    "content": None,
    "tool_calls": [{"id": "call00001", "type": "function", "function": _CALL}],
}
_RESULT = {"role": "tool", "tool_call_id": "call00001", "name": "next_ferry", "content": "09:00"}

CONVERSATIONS = {
    "plain": {"messages": [_ASK], "add_generation_prompt": True},
    "system": {"messages": [_SYSTEM, _ASK, _ANSWER, _THANKS]},
    "tools": {"messages": [_SYSTEM, _ASK], "tools": TOOLS, "add_generation_prompt": True},
    "tool result": {"messages": [_ASK, _CALLS, _RESULT, _ANSWER], "tools": TOOLS},
    "empty call": {"messages": [_ASK, _CALLS | {"content": ""}, _RESULT], "tools": TOOLS},
    "reasoning": {"messages": [_ASK, _ANSWER | {"reasoning": "Tides."}], "enable_thinking": True},
    "inline reasoning": {
        "messages": [_ASK, _ANSWER | {"content": "<think>Tides.</think>At nine."}, _THANKS],
        "add_generation_prompt": True,
        "enable_thinking": False,
    },
    "parts": {"messages": [{"role": "user", "content": [{"type": "text", "text": "Hello"}]}]},
}

_FUNCTION = TOOLS[0]["function"]
_AS_TEXT = _CALL | {"arguments": json.dumps(_CALL["arguments"])}
_START = [_SYSTEM, {"role": "user", "content": "When?"}]


def _blocks(role, *blocks):
    return {"role": role, "content": [*blocks]}


def _text(text):
    return {"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}


# The form that `transformers` documents, and the same conversation as others write it.
STANDARD = {
    "messages": [
        *_START,
        {"role": "assistant", "tool_calls": [{"type": "function", "function": _CALL}]},
        {"role": "tool", "content": "09:00"},
        _ANSWER,
    ],
    "tools": TOOLS,
}
DIALECTS = {
    "OpenAI": {
        "messages": [
            *_START,
            _CALLS | {"tool_calls": [{"id": "a", "type": "function", "function": _AS_TEXT}]},
            {"role": "tool", "tool_call_id": "a", "content": [_text("09:00")]},
            _ANSWER | {"refusal": None, "tool_calls": []},
        ],
        "tools": TOOLS,
    },
    "OpenAI's functions": {
        "messages": [
            *_START,
            {"role": "assistant", "content": None, "function_call": _AS_TEXT},
            {"role": "function", "name": "next_ferry", "content": "09:00"},
            _ANSWER,
        ],
        "functions": [_FUNCTION],
    },
    "Anthropic": {
        "system": [_text("Answer briefly.")],
        "messages": [
            _blocks("user", _text("When?")),
            _blocks(
                "assistant",
                {"type": "tool_use", "id": "a", "name": "next_ferry", "input": _CALL["arguments"]},
            ),
            _blocks(
                "user", {"type": "tool_result", "tool_use_id": "a", "content": [_text("09:00")]}
            ),
            _blocks("assistant", _text("At nine.")),
        ],
        "tools": [
            {
                "name": "next_ferry",
                "description": _FUNCTION["description"],
                "input_schema": _FUNCTION["parameters"],
                "cache_control": {"type": "ephemeral"},
            }
        ],
    },
    "ShareGPT": {
        "messages": [
            {"from": "system", "value": "Answer briefly."},
            {"from": "human", "value": "When?"},
            {"from": "function_call", "value": json.dumps(_CALL)},
            {"from": "observation", "value": "09:00"},
            {"from": "gpt", "value": "At nine."},
        ],
        "system": "Answer briefly.",
        "tools": json.dumps([_FUNCTION]),
    },
    "other roles, and JSON in cells": {
        "messages": [
            _SYSTEM | {"role": "SYSTEM"},
            {"role": "User", "content": "When?", "tool_calls": None},
            {"role": "model", "content": None, "tool_calls": json.dumps([_CALL])},
            {"role": "ipython", "content": "09:00"},
            _ANSWER | {"role": "gpt"},
        ],
        "tools": [json.dumps(TOOLS[0])],
    },
}
