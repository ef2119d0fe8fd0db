"""OpenAI's rule, against the figures that its API gave in its cookbook."""

import json

import pytest
from tokenizers import Tokenizer

from splitbench.chat.hosted import hosted_tokens, why_estimated
from splitbench.chat.requests import chat_from
from splitbench.chat.templates import ChatFormat
from splitbench.measure.chats import count_chat
from splitbench.sources.tokenizers.prepare import prepare
from tests.chat.conversations import STANDARD, TOOLS
from tools import assets

HI = {"role": "user", "content": "Hi"}
# The request of How_to_count_tokens_with_tiktoken in openai/openai-cookbook (MIT), section 7.
_PLACE = {"type": "string", "description": "The city and state, e.g. San Francisco, CA"}
_UNIT = {"type": "string", "description": "The unit of temperature to return"}
_PROPERTIES = {"location": _PLACE, "unit": _UNIT | {"enum": ["celsius", "fahrenheit"]}}
WEATHER = {
    "system": "You are a helpful assistant that can answer to questions about the weather.",
    "messages": [{"role": "user", "content": "What's the weather like in San Francisco?"}],
    "functions": [
        {
            "name": "get_current_weather",
            "description": "Get the current weather in a given location",
            "parameters": {"type": "object", "properties": _PROPERTIES, "required": ["location"]},
        }
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("vocabulary", "models", "reported"),
    [("gpt35turbo", ["gpt-3.5-turbo", "gpt-4"], 105), ("gptoss", ["gpt-4o", "gpt-4o-mini"], 101)],
)
def test_the_rule_for_tools_gives_what_the_api_reported(vocabulary, models, reported):
    reference = Tokenizer.from_file(str(assets.tokenizer_json(vocabulary)))
    for model in models:
        by_role, overhead = hosted_tokens(
            chat_from(WEATHER), model, lambda text: len(reference.encode(text).ids)
        )
        assert by_role.total() + overhead == reported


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


def test_a_picture_is_unmeasured_and_reasoning_is_dropped():
    tokenizer = prepare(str(assets.tokenizer_json("gpt2")))
    tokenizer.chat = ChatFormat(hosted=True, hosted_model="gpt-4o")
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,QUJD"}}
    count = count_chat(tokenizer, chat_from([HI | {"content": [picture], "reasoning": "low tide"}]))
    assert (count.total, count.unmeasured, count.dropped) == (7, "pictures", {"reasoning": 2})
    assert count.estimate
