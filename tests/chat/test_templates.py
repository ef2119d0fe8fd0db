"""Prompts equal those of `transformers`, and a stranger's template can't run away."""

import json
from datetime import datetime
from itertools import groupby

import pytest
from transformers import PreTrainedTokenizerFast

import splitbench as sb
from splitbench.cli.main import main
from tests.chat.conversations import CONVERSATIONS, TOOLS
from tests.formats.folder.folders import write
from tests.web.page import added, ask
from tools import assets

SPECIAL = {"bos_token": "<|endoftext|>", "eos_token": "<|endoftext|>"}
HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture(scope="module")
def gpt2():
    return sb.load(str(assets.tokenizer_json("gpt2")))


class Noon(datetime):
    @classmethod
    def now(cls):
        return cls(2026, 3, 4, 12)


@pytest.mark.slow
def test_every_template_of_llama_cpp_renders_or_fails_as_in_transformers(gpt2, monkeypatch):
    monkeypatch.setattr("transformers.utils.chat_template_utils.datetime", Noon)
    reference = PreTrainedTokenizerFast(
        tokenizer_file=str(assets.tokenizer_json("gpt2")), **SPECIAL
    )
    rendered = set()
    for path in sorted((assets.llama_cpp_models() / "templates").glob("*.jinja")):
        template = path.read_text(encoding="utf-8")
        for name, chat in CONVERSATIONS.items():
            options = {key: value for key, value in chat.items() if key != "messages"}
            ours = {"template": template, "date": "2026-03-04T12:00", **SPECIAL, **options}
            try:
                expected = reference.apply_chat_template(
                    chat["messages"], chat_template=template, tokenize=False, **options
                )
            except Exception:
                with pytest.raises(sb.SplitbenchError, match="its chat template"):
                    print(path.name, name, gpt2.render_chat(chat["messages"], **ours))
                continue
            assert gpt2.render_chat(chat["messages"], **ours) == expected, (path.name, name)
            ids = reference.encode(expected, add_special_tokens=False)
            assert gpt2.encode_chat(chat["messages"], **ours) == ids, (path.name, name)
            rendered.add(name)
    assert rendered == CONVERSATIONS.keys()


@pytest.mark.slow
def test_a_long_chat_is_within_every_real_template_s_limits(gpt2):
    turn = [{"role": role, "content": "word " * 400} for role in ("user", "assistant")]
    for path in sorted((assets.llama_cpp_models() / "templates").glob("*.jinja")):
        try:
            gpt2.render_chat(turn * 100, template=path.read_text(encoding="utf-8"), **SPECIAL)
        except sb.SplitbenchError as error:
            assert "stopped" not in str(error), path.name


_DOUBLED = "{% set n = namespace(x='a') %}{% for _ in 'x' * 99 %}{% set n.x = TWICE %}{% endfor %}"
RUNAWAYS = {
    "nested loops": "{% set r = range(99999) %}" + "{% for a in r %}" * 2 + "{% endfor %}" * 2,
    "sums": "{% set r = range(99999) %}{% for a in r %}{{ r | sum }}{% endfor %}",
    "recursion": "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
    "branching": "{% macro f(n) %}{{ n and f(n-1) and f(n-1) }}{% endmacro %}{{ f(40) }}",
    "output": "{% for a in range(99999) %}{{ 'x' * 9999 }}{% endfor %}",
    "kept output": "{% set x %}{% for a in range(9999) %}{{ 'x' * 10**6 }}{% endfor %}{% endset %}",
    "added": _DOUBLED.replace("TWICE", "n.x + n.x"),
    "added to a literal": _DOUBLED.replace("TWICE", "n.x + 'a' + n.x + 'a'"),
    "added numbers": _DOUBLED.replace("TWICE", "n.x + n.x").replace("'a'", "2**2040 * 2**2040"),
    "joined": _DOUBLED.replace("TWICE", "n.x ~ n.x"),
    "listed": _DOUBLED.replace("TWICE", "[n.x, n.x]") + "{{ n.x }}",
    "replaced": _DOUBLED.replace("TWICE", "n.x.replace('a', n.x ~ n.x)"),
    "times": "{{ 'x' * 10**11 }}",
    "power": "{{ 9 ** 999999999 }}",
    "padded": "{{ 'x'.ljust(10**11) }}",
    "filter": "{{ 'x' | center(100000000000) }}",
    "indented": "{{ messages | tojson(indent=10**10) }}",
    "field": "{{ '%99999999999d' % 1 }}",
    "format": "{{ '{:99999999999}'.format(1) }}",
}


@pytest.mark.slow
@pytest.mark.parametrize("case", RUNAWAYS)
def test_a_template_that_runs_away_is_stopped(gpt2, case):
    with pytest.raises(sb.SplitbenchError, match=r"was stopped, because it (loops|grows)"):
        gpt2.render_chat(HELLO, template=RUNAWAYS[case])


@pytest.mark.parametrize(
    ("messages", "template", "message"),
    [
        (HELLO, None, "no chat template"),
        (HELLO, "rag", "no chat template 'rag'"),
        (HELLO, "{{ raise_exception('Roles must alternate') }}", "refuses .*Roles must alternate"),
        (HELLO, "\n{% if %}", "broken in line 2"),
        (HELLO, "{{ messages.append(1) }}", "unsafe"),
        (HELLO, "{{ messages[0].pop('role') }}", "unsafe"),
        (HELLO, "{{ messages[0].role.count('u') }}{{ messages[0].__class__.mro() }}", "unsafe"),
        ([], "{{ 1 }}", "one message or more"),
        ([*HELLO, {"content": "x"}], "{{ 1 }}", "Message 2 has no role"),
        ([{"role": "user", "content": object()}], "{{ 1 }}", "only JSON values"),
    ],
)
def test_what_makes_no_prompt_says_why(gpt2, messages, template, message):
    with pytest.raises(sb.SplitbenchError, match=message):
        gpt2.render_chat(messages, template=template)


@pytest.mark.parametrize("name", ["chat_template", "continue_final_message", "truncation"])
def test_an_option_of_transformers_is_not_taken_for_a_variable(gpt2, name):
    with pytest.raises(sb.SplitbenchError, match=f"{name} is not supported"):
        gpt2.encode_chat(HELLO, template="{{ 1 }}", **{name: True})
    assert gpt2.render_chat(HELLO, template="{{ 1 }}", **{name: False}) == "1"


def test_a_request_to_continue_its_last_message_is_refused():
    with pytest.raises(sb.SplitbenchError, match="continue_final_message is not supported"):
        sb.count("char", [{"messages": HELLO, "continue_final_message": True}])


def test_tools_choose_their_own_template_and_a_request_s_arguments_are_parsed(tmp_path):
    called = "{{ messages[0].tool_calls[0].function.arguments.pier }}"
    named = [{"name": "default", "template": "plain"}, {"name": "tool_use", "template": called}]
    write(tmp_path, {"tokenizer.json": assets.tokenizer_json("gpt2")}, chat_template=named)
    calls = [{"function": {"name": "f", "arguments": '{"pier": "Süd"}'}}]
    body = {"messages": [{"role": "assistant", "tool_calls": calls}], "tools": TOOLS}
    with added("mine", tmp_path):
        for given, prompt in ((body, "Süd"), (body["messages"], "plain")):
            saved = ask("compare.chat.figures", keys=["mine"], chat=json.dumps(given), form="json")
            assert json.loads(saved)["prompts"] == {"mine": prompt}


@pytest.fixture
def compared(tmp_path, capsys):
    def compare(messages, template):
        """The result, and each run of one message's characters in the prompt."""
        write(tmp_path, {"chat.json": {"messages": messages, "chat_template": template}})
        flags = ["--chat", str(tmp_path / "chat.json"), "-t", "char", "--format", "json"]
        assert main(["compare", *flags]) == 0
        saved, runs = json.loads(capsys.readouterr().out), []
        for role, group in groupby(saved["spans"]["char"], lambda span: span["role"]):
            if role:
                spans = [*group]
                runs.append((spans[0]["start"], spans[-1]["end"], role))
        return saved, runs

    return compare


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("m.content", [(6, 10), (21, 28)]),
        ("m.content.split('|')[-1]", [(6, 10), (21, 24)]),
        ("m.content.split('|')[0]", [(6, 10), (21, 24)]),
    ],
)
def test_a_message_s_text_is_told_from_the_same_words_in_the_template(written, expected, compared):
    template = "{% for m in messages %}<{{ m.role }}>{{ X }}{% endfor %}".replace("X", written)
    messages = [{"role": "user", "content": "user"}, {"role": "assistant", "content": "ass|ant"}]
    _, spans = compared(messages, template)
    assert spans == [(*expected[0], "user"), (*expected[1], "assistant")]


def test_a_template_that_notices_the_marks_is_searched(compared):
    saved, spans = compared(HELLO, "{{ messages[0].content | length }}: {{ messages[0].content }}")
    assert (saved["prompts"], spans) == ({"char": "5: Hello"}, [(3, 8, "user")])
    assert saved["results"][0]["dropped"] is None
