"""Chats under real templates: counts are those of `transformers`, and nothing goes unsaid."""

import json
import re
from contextlib import ExitStack
from functools import cache
from types import SimpleNamespace

import pytest
from jinja2 import Template
from transformers import AutoTokenizer, PreTrainedTokenizerFast

import splitbench as sb
from splitbench import SplitbenchError
from splitbench.chat.attribution import prompt_of
from splitbench.chat.requests import chat_from
from splitbench.chat.templates import ChatFormat
from tests.chat.conversations import DIALECTS, STANDARD, TOOLS
from tests.web.page import added, ask
from tools import assets

SPECIAL = {"bos_token": "<s>", "eos_token": "</s>"}
PICTURE = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "QUJD" * 99}}


def said(role, content, **more):
    return {"role": role, "content": content, **more}


def parts(*texts):
    return [{"type": "text", "text": text} for text in texts]


def call(pier, number=1):
    function = {"name": "next_ferry", "arguments": {"pier": pier}}
    return {"id": f"call0000{number}", "type": "function", "function": function}


def result(content, number=1):
    return said("tool", content, name="next_ferry", tool_call_id=f"call0000{number}")


HI, HELLO = said("user", "Hi"), said("assistant", "Hello")


def llama_cpp_templates():
    paths = sorted((assets.llama_cpp_models() / "templates").glob("*.jinja"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def counted(key, body):
    """The Compare view's row for a request, with its prompt. A refusal is raised."""
    saved = json.loads(ask("compare.chat.figures", keys=[key], chat=json.dumps(body), form="json"))
    (row,) = saved["results"]
    if row["error"]:
        raise SplitbenchError(row["error"])
    dropped = {kind: int(n) for kind, n in re.findall(r"(\w.*?) \((\d+)\)", row["dropped"] or "")}
    return SimpleNamespace(**row | {"dropped": dropped, "prompt": saved["prompts"][key]})


loaded = ExitStack()


class Model:
    """Ours, beside `transformers`."""

    def __init__(self, name):
        folder = (
            assets.hub_folder(name) if name == "smollm3" else assets.tokenizer_json(name).parent
        )
        self.key = loaded.enter_context(added(name, folder))
        self.reference = AutoTokenizer.from_pretrained(folder)
        # These copies come with an early template, or with none.
        later = {"llama3_1": "meta-llama-Llama-3.1-8B-Instruct", "gptoss": "openai-gpt-oss-120b"}
        self.template = llama_cpp_templates()[later[name]] if name in later else None

    def count(self, messages, **beside):
        body = {"messages": messages, "chat_template": self.template, **beside}
        return counted(self.key, body)

    def expected(self, messages, tools=None):
        options = {"chat_template": self.template, "return_dict": False}
        return len(self.reference.apply_chat_template(messages, tools, **options))

    def length(self, text):
        return len(self.reference.encode(text, add_special_tokens=False))


model = cache(Model)


@pytest.fixture(scope="module", autouse=True)
def _forget_the_models():
    yield
    model.cache_clear()
    loaded.close()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["qwen3", "smollm3", "llama3_1", "gptoss"])
def test_every_dialect_counts_as_the_standard_form_does_in_transformers(name):
    messages = [{"content": ""} | message for message in STANDARD["messages"]]
    expected = model(name).expected(messages, TOOLS)
    totals = {dialect: model(name).count(**body).tokens for dialect, body in DIALECTS.items()}
    assert totals == dict.fromkeys(DIALECTS, expected)


@pytest.mark.slow
def test_functions_are_tools():
    tide = {"name": "tide", "description": "Tides"}
    expected = model("qwen3").expected([HI], [{"type": "function", "function": tide}])
    assert model("qwen3").count([HI], functions=[tide]).tokens == expected > 100


@pytest.mark.slow
@pytest.mark.parametrize("name", ["qwen3", "smollm3", "llama3_1", "gptoss", "deepseek_v3"])
@pytest.mark.parametrize("texts", [["word " * 1000], ["One", "two"]], ids=["one", "two"])
def test_text_parts_are_joined_for_a_template_that_takes_strings(name, texts):
    count = model(name).count([HI, HELLO, said("user", parts(*texts))])
    assert count.tokens == model(name).expected([HI, HELLO, said("user", "\n".join(texts))])
    assert not (count.dropped or count.estimate or count.unmeasured)


@pytest.mark.slow
@pytest.mark.parametrize("content", [None, ""])
def test_deepseek_v3_gets_a_null_content_and_arguments_as_text(content):
    deepseek = model("deepseek_v3")
    count = deepseek.count([HI, said("assistant", content, tool_calls=[call("Süd")])], tools=TOOLS)
    # `apply_chat_template` removes a null content, which this template needs, so it is run bare.
    function = {"name": "next_ferry", "arguments": '{"pier": "Süd"}'}
    calling = said("assistant", None, tool_calls=[call("") | {"function": function}])
    template = Template(deepseek.reference.chat_template)
    expected = template.render(messages=[HI, calling], bos_token=deepseek.reference.bos_token)
    assert '{"pier": "Süd"}' in expected
    assert (count.prompt, count.tokens) == (expected, deepseek.length(expected))
    assert count.dropped == {"tools": deepseek.length(json.dumps(TOOLS[0], ensure_ascii=False))}


@pytest.mark.slow
def test_gemma_takes_parts_as_they_are_and_a_picture_is_unmeasured():
    gemma, texts = model("gemma3"), parts("One ", "two")
    assert gemma.count([said("user", texts)]).tokens == gemma.expected([said("user", texts)])
    # It reads only the first part of a system prompt.
    joined = gemma.expected([said("system", "One \ntwo"), HI])
    assert gemma.count([said("system", texts), HI]).tokens == joined
    count = gemma.count([said("user", [PICTURE, *texts])])
    assert count.tokens == gemma.expected([said("user", [{"type": "image"}, *texts])])
    assert count.unmeasured == "pictures"
    assert "placeholder" in count.estimate
    with pytest.raises(SplitbenchError, match="no place for a part of type 'audio'"):
        gemma.count([said("user", [{"type": "input_audio", "input_audio": {"data": "QUJD"}}])])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["llama3_1", "smollm3", "qwen3"])
def test_a_picture_is_refused_by_a_template_for_text(name):
    with pytest.raises(SplitbenchError, match="no place for a part of type 'image'"):
        model(name).count([said("user", [PICTURE, *parts("Hi")])])


@pytest.mark.slow
def test_what_smollm3_drops_is_counted_by_kind():
    smollm3, thought = model("smollm3"), "The pier is in the south."
    calling = said("assistant", None, tool_calls=[call("South")], reasoning_content=thought)
    messages = [said("developer", " Be brief. /no_think\n"), HI, calling, result("9"), HELLO]
    count = smollm3.count(messages)
    called = smollm3.length(json.dumps(call("South")["function"]))
    assert count.dropped == {"tool calls": called, "reasoning": smollm3.length(thought)}
    assert "Be brief." in count.prompt
    assert not count.unmeasured
    count = smollm3.count([HI, said("critic", "Too long.")])
    assert count.dropped == {"role 'critic'": smollm3.length("Too long.")}
    assert count.unmeasured == "messages of role 'critic'"


@pytest.mark.slow
@pytest.mark.parametrize("inline", [False, True])
def test_qwen3_drops_the_reasoning_of_all_but_the_last_answer(inline):
    qwen3, thought = model("qwen3"), "They greet me, so Hello is in order."
    answer = HELLO | {"reasoning_content": thought}
    if inline:
        answer = said("assistant", f"<think>\n{thought}\n</think>\n\nHello")
    assert not qwen3.count([HI, answer]).dropped
    count = qwen3.count([HI, answer] * 3)
    assert count.dropped == {"reasoning": 2 * qwen3.length(thought)}
    assert count.tokens == qwen3.expected([HI, answer] * 3)


# Each text is a word of its own, so that it can be looked for in a prompt.
WORDS = {
    "plain": [said("system", " W1\n"), said("user", "W2 "), said("assistant", "\nW3"), HI],
    "developer": [said("developer", "W1"), HI],
    "other role": [HI, said("critic", "W1")],
    "parts": [
        said(role, parts(f"W{2 * at}", f"W{2 * at + 1}"))
        for at, role in enumerate(["system", "user", "assistant", "user"])
    ],
    "picture": [said("user", [PICTURE, *parts("W1")])],
    "null": [HI, said("assistant", None, tool_calls=[call("W1")]), result("W2"), HELLO],
    "two calls": [
        HI,
        said("assistant", parts("W1", "W2"), tool_calls=[call("W3"), call("W4", 2)]),
        *(result(parts("W5", "W6")), result("W7", 2), HELLO),
    ],
    "reasoning": [HI, HELLO | {"reasoning": "W1"}, HI, HELLO | {"reasoning": "W2"}],
    "tags": [HI, said("assistant", "<think>W1</think>W2"), HI, said("assistant", "W3</think>W4")],
}


@pytest.mark.slow
@pytest.mark.parametrize("case", WORDS)
def test_under_every_template_of_llama_cpp_a_text_is_in_the_prompt_or_is_dropped(case):
    messages, tools = WORDS[case], TOOLS if case in ("null", "two calls") else None
    file = str(assets.tokenizer_json("gpt2"))
    reference, rendered = PreTrainedTokenizerFast(tokenizer_file=file, **SPECIAL), 0
    chat, words = chat_from({"messages": messages, "tools": tools}), re.compile(r"\bW\d")
    for name, template in llama_cpp_templates().items():
        try:
            theirs = reference.apply_chat_template(
                messages, tools, chat_template=template, tokenize=False
            )
        except Exception:
            theirs = ""
        try:
            prompt = prompt_of(ChatFormat({"default": template}, SPECIAL), chat)
        except SplitbenchError:
            assert not theirs or case in ("picture", "developer"), name
            continue
        rendered += 1
        missing = {word for word in words.findall(str(messages)) if word not in prompt.text}
        dropped = {word for one in prompt.dropped for word in re.findall(r"W\d", one.text)}
        assert missing == dropped, name
        assert not re.search(r"""QUJD|'pier': 'W|["']type["']: ?["']text""", prompt.text), name
        if case in ("plain", "other role", "tags") and "strftime_now" not in template:
            assert prompt.text == theirs, name
        if case in ("developer", "parts", "picture"):
            assert not missing, name
    assert rendered >= (20 if case == "picture" else 60)


def under(template, messages):
    with added("gpt2", assets.tokenizer_json("gpt2")):
        return counted("gpt2", {"messages": messages, "chat_template": template})


def test_a_template_that_takes_only_parts_gets_them():
    template = (
        "{% for m in messages %}{% for p in m.content %}{{ p.text }};{% endfor %}{% endfor %}"
    )
    assert under(template, [HI, HELLO]).prompt == "Hi;Hello;"


def test_the_end_that_a_template_cuts_off_is_dropped():
    count = under("{{ messages[0].content.split(';')[0] }}", [said("user", "high tide; low tide")])
    assert (count.tokens, count.dropped, count.unmeasured) == (2, {"role 'user'": 3}, None)


def test_a_model_whose_code_rewrites_tools_has_an_estimate_only_with_them():
    tokenizer, template = sb.load("gpt2"), "{{ tools }}{{ messages[0].content }}"
    tokenizer.chat = ChatFormat({"default": template}, estimate="its code rewrites them")
    counts = (sb.count(tokenizer, [{"messages": [HI], "tools": tools}]) for tools in (TOOLS, None))
    assert [count.totals[0].estimate for count in counts] == ["its code rewrites them", None]
