"""One model-written conversation, in the bodies that the providers' SDKs and files have for it."""

import json

PRIVATE = "private"
_SCHEMA = {"type": "object", "properties": {"pier": {"type": "string"}}}
_FUNCTION = {"name": "next_ferry", "parameters": _SCHEMA}
_ARGUMENTS = {"pier": "N"}
_CALL = {"name": "next_ferry", "arguments": json.dumps(_ARGUMENTS)}
_RESULT = {"at": "09:00"}
_ASK = {"role": "user", "content": "When?"}
_ANSWER = {"role": "assistant", "content": "At nine."}

# It writes all that the dialects share, so any difference between them shows.
TEMPLATE = (
    "{{ tools | tojson }}{% for m in messages %}<{{ m.role }}>{{ m.content }}"
    "{% for call in m.tool_calls or [] %}{{ call.function | tojson }}{% endfor %}{% endfor %}"
)
PROMPT = (
    json.dumps([{"type": "function", "function": _FUNCTION}])
    + '<system>Be brief.<user>When?<assistant>{"name": "next_ferry", "arguments": {"pier": "N"}}'
    + '<tool>{"at": "09:00"}<assistant>At nine.'
)

_OPENAI = {
    "model": "gpt-4o",
    "user": PRIVATE,
    "metadata": {"ticket": PRIVATE},
    "functions": [_FUNCTION],
    "messages": [
        {"role": "system", "content": "Be brief."},
        _ASK | {"name": "ann"},
        {"role": "assistant", "content": None, "refusal": None, "function_call": _CALL},
        {"role": "function", "name": "next_ferry", "content": json.dumps(_RESULT)},
        _ANSWER | {"annotations": [], "weight": 1},
    ],
}
_GEMINI_SCHEMA = {"type": "OBJECT", "properties": {"pier": {"type": "STRING"}}}
_GEMINI_CALL = {"args": _ARGUMENTS, "name": "next_ferry"}
_GEMINI_RESULT = {"name": "next_ferry", "response": _RESULT}
_GEMINI = {
    "contents": [
        {"parts": [{"text": "When?"}], "role": "user"},
        {"parts": [{"functionCall": _GEMINI_CALL, "thoughtSignature": "Eu8B"}], "role": "model"},
        {"parts": [{"functionResponse": _GEMINI_RESULT}], "role": "user"},
        {"parts": [{"text": "At nine."}], "role": "model"},
    ],
    "systemInstruction": {"parts": [{"text": "Be brief."}], "role": "user"},
    "tools": [{"functionDeclarations": [_FUNCTION | {"parameters": _GEMINI_SCHEMA}]}],
    "labels": {"team": PRIVATE},
}
REQUESTS = {
    "OpenAI": _OPENAI,
    "OpenAI batch": {"custom_id": PRIVATE, "method": "POST", "body": _OPENAI},
    "OpenAI Responses": {
        "model": "gpt-5",
        "safety_identifier": PRIVATE,
        "instructions": "Be brief.",
        "text": {"verbosity": "low"},
        "tools": [{"type": "function", **_FUNCTION}],
        "input": [
            {"role": "user", "content": [{"type": "input_text", "text": "When?"}]},
            {"type": "reasoning", "id": "rs", "summary": []},
            {"type": "function_call", "call_id": "c", **_CALL},
            {"type": "function_call_output", "call_id": "c", "output": json.dumps(_RESULT)},
            _ANSWER | {"type": "message", "status": "completed"},
        ],
    },
    "OpenAI preference": {
        "input": {"messages": _OPENAI["messages"][:-1], "tools": [_FUNCTION], "user": PRIVATE},
        "preferred_output": [_ANSWER],
        "non_preferred_output": [{"role": "assistant", "content": "No"}],
    },
    "Anthropic": {
        "max_tokens": 100,
        "metadata": {"user_id": PRIVATE},
        "system": [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}],
        "tools": [{"name": "next_ferry", "input_schema": _SCHEMA}],
        "messages": [
            _ASK,
            {
                "role": "assistant",
                "content": [
                    {"type": "tool_use", "id": "t", "name": "next_ferry", "input": _ARGUMENTS}
                ],
            },
            {
                "role": "user",
                "content": [
                    {"type": "tool_result", "tool_use_id": "t", "content": json.dumps(_RESULT)}
                ],
            },
            _ANSWER | {"content": [{"type": "text", "text": "At nine.", "citations": None}]},
        ],
    },
    "Gemini": _GEMINI,
    "Gemini batch": {"key": PRIVATE, "request": _GEMINI},
    "Gemini's arguments": {
        "contents": [
            "When?",
            {"role": "model", "parts": [{"text": None, "function_call": _GEMINI_CALL}]},
            {"role": "tool", "parts": [{"text": None, "function_response": _GEMINI_RESULT}]},
            {"role": "model", "parts": [{"text": "At nine.", "thought": None}]},
        ],
        "config": {
            "http_options": {"headers": {"x-team": PRIVATE}},
            "system_instruction": "Be brief.",
            "tools": [
                {
                    "function_declarations": [
                        {"name": "next_ferry", "parameters_json_schema": _SCHEMA}
                    ]
                }
            ],
        },
    },
}


def templated(request):
    """With TEMPLATE where the request has its other settings."""
    for key in ("body", "request"):
        if key in request:
            return request | {key: templated(request[key])}
    return request | {"chat_template": TEMPLATE}


def gemini_turns(turns):
    roles = {"user": "user", "assistant": "model"}
    return [{"role": roles[one["role"]], "parts": [{"text": one["content"]}]} for one in turns]
