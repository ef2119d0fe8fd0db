"""OpenAI's rule, against sums made with the figures in its cookbook."""

import json

import pytest
from tokenizers import Tokenizer

from splitbench.chat.hosted import hosted_tokens, why_estimated
from splitbench.chat.requests import chat_from
from splitbench.cli.main import main
from tests.chat.conversations import STANDARD, TOOLS
from tools import assets

HI = {"role": "user", "content": "Hi"}
_PIER = {"type": "string", "description": "Where the ferry leaves."}
_DECK = {"type": "string", "description": "Which deck", "enum": ["upper", "lower"]}
FERRY = {
    "system": "You sell tickets.",
    "messages": [{"role": "user", "content": "One for the next boat?"}],
    "functions": [
        {
            "name": "book",
            "description": "Book a seat.",
            "parameters": {"type": "object", "properties": {"pier": _PIER, "deck": _DECK}},
        }
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("vocabulary", "models", "per_tool"),
    [("gpt35turbo", ["gpt-3.5-turbo", "gpt-4"], 10), ("gptoss", ["gpt-4o", "gpt-4o-mini"], 7)],
)
def test_the_rule_for_tools(vocabulary, models, per_tool):
    reference = Tokenizer.from_file(str(assets.tokenizer_json(vocabulary)))

    def count(*texts):
        return sum(len(reference.encode(text).ids) for text in texts)

    messages = 2 * 3 + count("system", "You sell tickets.", "user", "One for the next boat?") + 3
    properties = 3 + 2 * 3 + count("pier:string:Where the ferry leaves", "deck:string:Which deck")
    choices = -3 + 2 * 3 + count("upper", "lower")
    tools = per_tool + count("book:Book a seat") + properties + choices + 12
    for model in models:
        by_role, overhead = hosted_tokens(chat_from(FERRY), model, count)
        assert by_role.total() + overhead == messages + tools


def test_the_rule_for_messages():
    messages = [
        {"role": "system", "content": "abc"},
        {"role": "user", "name": "Al", "content": "d"},
    ]
    overhead = (3 + len("system")) + (3 + len("user") + 1 + len("Al")) + 3
    assert hosted_tokens(chat_from(messages), "gpt-4o", len) == ({"system": 3, "user": 1}, overhead)


def test_the_rule_is_exact_only_for_the_models_that_it_is_stated_for():
    stated = "gpt-3.5-turbo gpt-3.5-turbo-0125 gpt-4 gpt-4-32k-0613 gpt-4o gpt-4o-mini-2024-07-18"
    others = "gpt-3.5-turbo-0301 gpt-4-turbo gpt-4.1 gpt-4-1-mini gpt-4o-audio-preview gpt-5 o3"
    names = [*stated.split(), *others.split(), "ft:gpt-4o-2024-08-06:org::a", ""]
    assert [name for name in names if not why_estimated(chat_from([HI]), name)] == stated.split()


@pytest.mark.parametrize(
    "body",
    [
        {"messages": [HI], "tools": TOOLS},
        {"messages": STANDARD["messages"]},
        {"messages": [HI | {"role": "developer"}]},
        {"messages": [HI | {"content": ["One", "two"]}]},
    ],
)
def test_all_but_plain_messages_are_an_estimate(body):
    assert why_estimated(chat_from(body), "gpt-4o")


def test_what_the_rule_does_not_read_counts_as_its_json():
    def characters(messages, schema):
        tool = {"name": "f", "parameters": {"properties": {"x": {"type": "array"} | schema}}}
        chat = chat_from({"messages": messages, "tools": [tool]})
        by_role, overhead = hosted_tokens(chat, "gpt-4o", len)
        return by_role.total() + overhead

    nested, call = {"items": {"description": "A pier"}}, {"name": "f", "arguments": {"x": [1]}}
    assert characters([HI], nested) - characters([HI], {}) == len(json.dumps(nested))
    more = [{"role": "assistant", "function_call": call}, {"role": "tool", "content": "09:00"}]
    added = 3 + len("assistant") + len(json.dumps(call)) + 3 + len("tool") + len("09:00")
    assert characters([HI, *more], {}) - characters([HI], {}) == added


@pytest.mark.slow
def test_a_picture_is_unmeasured_and_reasoning_is_dropped(tmp_path, capsys):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,QUJD"}}
    chat = [HI | {"content": [picture], "reasoning": "low tide"}]
    (path := tmp_path / "chat.json").write_text(json.dumps(chat))
    assert main(["compare", "--chat", str(path), "-t", "gpt-4", "--format", "json"]) == 0
    (row,) = json.loads(capsys.readouterr().out)["results"]
    assert (row["tokens"], row["unmeasured"], row["dropped"]) == (7, "pictures", "reasoning (2)")
    assert row["estimate"]
