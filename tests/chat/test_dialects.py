"""One model-written conversation in each dialect is one chat, and what can't be read is named."""

import json
from math import nan

import numpy as np
import pandas as pd
import pytest

from splitbench import SplitbenchError
from splitbench.chat.requests import chat_from, is_message, role_of
from tests.chat.conversations import DIALECTS, STANDARD

USER = {"role": "user", "content": "Hi"}


def without(message, *keys):
    return {key: value for key, value in message.items() if key not in keys}


def bare(messages):
    """Less the ids and names that only some dialects have."""
    return [
        without(message, "tool_call_id", "name")
        | {"tool_calls": [without(call, "id") for call in message.get("tool_calls", ())]}
        for message in messages
    ]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_gives_the_standard_form(dialect):
    before = json.dumps(DIALECTS[dialect])
    chat = chat_from(DIALECTS[dialect])
    assert bare(chat.messages) == bare(STANDARD["messages"])
    assert json.dumps(chat.tools) == json.dumps(STANDARD["tools"])
    assert json.dumps(DIALECTS[dialect]) == before
    assert chat_from({"messages": chat.messages, "tools": chat.tools}) == chat


@pytest.mark.parametrize("none", [None, nan, "", [], pd.NA, np.array([])], ids=repr)
def test_an_absent_field_may_be_written_in_any_way(none):
    beside = "tools functions system chat_template_kwargs add_generation_prompt chat_template"
    inside = "tool_calls function_call name tool_call_id reasoning_content refusal from value"
    message = USER | dict.fromkeys(inside.split(), none)
    body = {"messages": [message], **dict.fromkeys(beside.split(), none)}
    assert chat_from(body) == chat_from([USER])
    assert chat_from([{"role": "user", "content": none}]).messages == [USER | {"content": ""}]


def test_a_row_of_a_csv_file_has_everything_as_text():
    system = [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}]
    cells = {"messages": [USER], "system": system, "chat_template_kwargs": {"a": 1, "b": None}}
    row = {key: json.dumps(value) for key, value in cells.items()}
    chat = chat_from(row | {"add_generation_prompt": "True", "tools": "[]"})
    assert chat.messages == [{"role": "system", "content": "Be brief."}, USER]
    assert (chat.variables, chat.add_generation_prompt, chat.tools) == ({"a": 1}, True, None)


def test_a_system_prompt_in_both_places_counts_once_and_none_is_lost():
    messages = [{"role": "system", "content": "A"}, USER]
    assert chat_from({"messages": messages, "system": "A"}).messages == messages
    first, _ = chat_from({"messages": messages, "system": "B"}).messages
    assert [part["text"] for part in first["content"]] == ["B", "A"]


@pytest.mark.parametrize(
    ("message", "role"),
    [
        ({"role": "User"}, "user"),
        ({"role": "model"}, "assistant"),
        ({"role": "function"}, "tool"),
        ({"role": "Developer"}, "developer"),
        ({"role": "Narrator"}, "Narrator"),
        ({"from": "GPT", "value": ""}, "assistant"),
        ({"role": None, "from": "observation", "value": ""}, "tool"),
    ],
)
def test_roles(message, role):
    assert is_message(message)
    assert role_of(message) == role


def test_a_letter_is_no_message():
    assert not any(map(is_message, [{"from": "Ann", "text": "Hi"}, "role", None]))


def test_anthropic_s_thinking_and_a_turn_with_results_and_text():
    result = {"type": "tool_result", "tool_use_id": "a", "content": "9"}
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "c2ln"}
    turns = [
        {"role": "user", "content": [result, result, {"type": "text", "text": "Hi"}]},
        {"role": "assistant", "content": [thought, {"type": "text", "text": "So."}]},
    ]
    assert chat_from(turns).messages == [
        *[{"role": "tool", "content": "9", "tool_call_id": "a"}] * 2,
        USER,
        {"role": "assistant", "content": "So.", "reasoning_content": "Hm.", "thinking": "Hm."},
    ]


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("[{0}, {0}]", None),
        ("<think>Hm.</think>\n[{0}, {0}]", "<think>Hm.</think>"),
        ("Wait.<tool_call>{0}</tool_call>\n<tool_call>{0}</tool_call>", "Wait."),
    ],
)
def test_a_sharegpt_turn_with_several_calls(form, text):
    call = {"name": "f", "arguments": {"x": None}}
    [message] = chat_from(
        [{"from": "function_call", "value": form.format(json.dumps(call))}]
    ).messages
    assert message.get("content") == text
    assert message["tool_calls"] == [{"type": "function", "function": call}] * 2


def test_a_result_that_is_no_text_is_its_json():
    turns = [{"role": "tool", "content": value} for value in ({"é": None}, [{"type": "ebb"}], 0)]
    contents = [message["content"] for message in chat_from(turns).messages]
    assert contents == ['{"é": null}', '[{"type": "ebb"}]', "0"]


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"content": [{"type": "image_url", "image_url": {"url": "data:QUJD"}}]}, "image"),
        ({"content": [{"type": "image", "text": None, "image": {"bytes": b"\xff"}}]}, "image"),
        ({"content": [{"type": "input_audio", "input_audio": {"data": "QUJD"}}]}, "audio"),
        ({"content": "", "images": ["QUJD"]}, "image"),
    ],
)
def test_of_a_picture_or_a_sound_only_the_kind_is_kept(fields, kind):
    assert chat_from([USER | fields]).messages == [USER | {"content": [{"type": kind}]}]


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"content": [{"type": "file", "file": {"file_data": "QUJD"}}]}, "part of type 'file'"),
        ({"content": [{"type": "redacted_thinking", "data": "QUJD"}]}, "'redacted_thinking'"),
        ({"content": [{"type": "tool_result", "content": [{"type": "document"}]}]}, "'document'"),
        ({"content": [{"words": "Hi"}]}, 'no "type". Its keys: words'),
        ({"content": [{"type": "text", "text": {"value": "Hi"}}]}, '"text" is not text'),
        ({"content": None, "parts": ["Hi"]}, 'no "content"'),
        ({"tool_calls": "[{'name': 'f'}]"}, '"tool_calls" that is not JSON'),
        ({"role": "function_call", "content": "f(x=1)"}, "a call that is not JSON"),
    ],
)
def test_what_can_t_be_read_is_refused_by_name(fields, said):
    with pytest.raises(SplitbenchError, match=f"Message 2 has .*{said}"):
        chat_from([USER, USER | fields])


@pytest.mark.parametrize("wrap", [lambda x: [x], lambda x: {"type": x}, lambda x: {"function": x}])
def test_deep_nesting_is_refused_wherever_it_is(wrap):
    deep = "x"
    for _ in range(5000):
        deep = wrap(deep)
    inside = [[USER | {key: deep}] for key in ("tool_calls", "content", "name", "role")]
    beside = ("messages", "tools", "system", "chat_template_kwargs", "add_generation_prompt")
    for document in *inside, *({"messages": [USER], key: deep} for key in beside):
        with pytest.raises(SplitbenchError):
            chat_from(document)
