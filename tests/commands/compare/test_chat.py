"""`compare --chat` and `--special-tokens`, against `transformers` and `tokenizers`."""

import csv
import hashlib
import io
import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from tokenizers import Tokenizer

from splitbench.cli.main import main
from tests.chat.conversations import TOOLS
from tests.formats.folder.folders import write
from tools.assets import tokenizer_json

MESSAGES = [{"role": "system", "content": "Be <b>brief"}, {"role": "user", "content": "user 船\n"}]
TEMPLATE = (
    "{% for m in messages %}{{ m.role }}<|endoftext|>{{ m.content }}<|endoftext|>{% endfor %}"
)
GPT2 = "gpt2=" + str(tokenizer_json("gpt2"))


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("chat.json").write_text(json.dumps(MESSAGES))
    Path("t.jinja").write_text(TEMPLATE)

    def run(line, *more, stdin="", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        assert main([*line.split(), *more]) == status
        return capsys.readouterr()

    return run


def length(text, vocabulary="gpt2"):
    return len(Tokenizer.from_file(str(tokenizer_json(vocabulary))).encode(text).ids)


@pytest.mark.slow
def test_every_format_sets_the_template_apart_and_gives_the_overhead(run):
    def written(form):
        return run(f"compare --chat chat.json --chat-template t.jinja --format {form} -t", GPT2).out

    system, user = (length(message["content"]) for message in MESSAGES)
    document = json.loads(written("json"))
    [row], spans = document["results"], document["spans"]["gpt2"]
    assert row["tokens"] == length(document["prompts"]["gpt2"]) == system + user + 6
    assert (row["role_system"], row["role_user"], row["overhead"]) == (system, user, 6)
    around = ["<|endoftext|>"] * 2
    assert [s["text"] for s in spans if s["template"]] == ["system", *around, "user", *around]
    [entry] = document["signature"]["tokenizers"]
    assert entry["chat_template_sha256"] == hashlib.sha256(TEMPLATE.encode()).hexdigest()
    assert next(csv.DictReader(io.StringIO(written("csv"))))["overhead"] == "6"
    for form in ("text", "markdown"):
        assert "(user)(<|endoftext|>)[user]" in written(form)
    assert written("html").count('<span class="sb-template') == 6 + 1  # and the legend's
    boxes = ElementTree.fromstring(written("svg")).findall(".//{*}g[@data-tokenizer]/{*}rect")
    assert sum(box.get("fill") == "none" for box in boxes) == 6
    for form in ("text", "markdown", "html", "svg"):
        assert f"{system + user} content + 6 overhead" in written(form)


def test_settings_reach_the_template_and_the_signature(run):
    Path("t.jinja").write_text(
        "{{ strftime_now('%d %b') }} {{ add_generation_prompt }} {{ a }} {{ b is false }} {{ c }}"
    )
    body = {"messages": MESSAGES, "chat_template_kwargs": {"a": "old", "c": "kept"}}
    settings = "--chat-date 2026-03-04 --chat-variable a=new --chat-variable b=False"
    line = f"compare --chat - --chat-template t.jinja --generation-prompt {settings} -t char"
    document = json.loads(run(line, "--format", "json", stdin=json.dumps(body)).out)
    assert document["prompts"] == {"char": "04 Mar True new True kept"}
    assert document["signature"]["options"]["date"] == "2026-03-04"


@pytest.mark.parametrize(
    ("chat", "said"),
    [
        ('[\n{"role" "user"}]', "not valid JSON at line 2, column 9"),
        ("[]\n[]", "not one to a line"),
        ("", "Standard input is empty"),
        ("[" * 100_000, "nested too deeply"),
        ('{"prompt": "x"}', 'no "messages"'),
        ('[{"role": "user", "content": ""}, {"role": "user", "text": "x"}]', "Message 2 has no"),
        ('[{"role": "user", "content": 5}]', "Message 1 has 5 for text"),
        (json.dumps({"messages": MESSAGES, "add_generation_prompt": "no"}), "true or false"),
        (json.dumps({"messages": MESSAGES, "chat_template_kwargs": {"date": "May"}}), "'May'"),
        (json.dumps(MESSAGES), "char: it has no chat template. Choose a chat model, or give --"),
    ],
    ids=range(10),
)
def test_what_is_refused_names_its_place(run, chat, said):
    out, err = run("compare --chat - -t char", stdin=chat, status=2)
    assert said in err
    assert not out


@pytest.fixture
def written(run):
    def output(models, chat, form):
        out = run(f"compare --chat - -t {models} --format {form}", stdin=json.dumps(chat)).out
        return json.loads(out)["results"] if form == "json" else out

    return output


def folders(**templates):
    """For -t: GPT-2's vocabulary under each name, with that template if there is one."""
    for name, template in templates.items():
        chat = {"chat_template.jinja": template} if template else {}
        write(Path(name), {"tokenizer.json": tokenizer_json("gpt2"), **chat})
    return ",".join(f"{name}=./{name}" for name in templates)


@pytest.mark.slow
def test_a_model_that_fails_takes_no_other_down_and_the_saved_result_opens(run):
    templates = {
        "good": TEMPLATE,
        "raises": "{{ raise_exception('No <system> here') }}",
        "endless": "{{ 'x' * 10**11 }}",
    }
    models = folders(**templates, base=None)
    err = run(f"compare --chat chat.json -t {models},gpt-4 -o saved.json", status=1).err
    said = ["raises: its chat template refuses", "endless: its chat template was stopped", "base: "]
    assert all(words in err for words in said)
    rows = json.loads(Path("saved.json").read_text())["results"]
    content, hosted = (
        sum(length(message["content"], vocabulary) for message in MESSAGES)
        for vocabulary in ("gpt2", "gpt35turbo")
    )
    assert [row["tokens"] for row in rows] == [content + 6, None, None, None, hosted + 2 * 4 + 3]
    page = run("report saved.json").out
    assert all(words in page for words in ("overhead", "No &lt;system&gt; here", "published rule"))


@pytest.mark.slow
def test_a_failure_is_told_once_and_a_rule_leaves_no_empty_stripe(run):
    line = f"compare --chat chat.json -t gpt-4,{folders(base=None)}"
    out, err = run(line, status=1)
    assert [said.count("no chat template") for said in (out, err)] == [0, 1]
    assert "OpenAI's rule)\n\ntokenizer" in out
    run(f"{line} -o saved.txt", status=1)
    assert Path("saved.txt").read_text().count("base: it has no chat template") == 1


@pytest.mark.slow
@pytest.mark.parametrize("tools", [None, TOOLS])
def test_the_hosted_rule_is_exact_only_without_tools(written, tools):
    chat = {"messages": MESSAGES, "tools": tools}
    models = "gpt-4"
    assert written(models, chat, "json")[0]["exact"] is (tools is None)
    for form in ("text", "markdown", "html", "svg"):
        assert "published rule" in written(models, chat, form)
        assert ("an estimate" in written(models, chat, form)) is bool(tools)


def test_a_template_that_has_no_place_for_the_tools_is_named(written):
    templates = {"with": TEMPLATE + "{{ tools }}", "without": TEMPLATE}
    models = folders(**templates)
    chat = {"messages": MESSAGES, "tools": TOOLS}
    rows = written(models, chat, "json")
    assert [row["ignores_tools"] for row in rows] == [False, True]
    assert [row["dropped_tokens"] for row in rows] == [
        0,
        tokens := length(json.dumps(TOOLS[0], ensure_ascii=False)),
    ]
    assert f"of the count: tools ({tokens})." in written(models, chat, "text")


def test_a_role_that_a_template_leaves_out_is_named(written):
    only_users = "{% for m in messages if m.role == 'user' %}{{ m.content }}{% endfor %}"
    said = {"user": "a", "Critic": "b", "tool": " "}
    chat = [{"role": role, "content": text} for role, text in said.items()]
    templates = {"all": TEMPLATE, "some": only_users}
    models = folders(**templates)
    rows = written(models, chat, "json")
    assert [row["ignores_roles"] for row in rows] == [None, "'Critic'"]
    assert "some: not measured: messages of role 'Critic'." in written(models, chat, "text")


def test_special_tokens_are_drawn_and_counted(run):
    bert = str(tokenizer_json("bert"))
    tokens = Tokenizer.from_file(bert).encode("low tide").tokens
    out = run("compare --special-tokens -t", bert, "low tide").out
    assert f"({len(tokens)} tokens)\n[special:{tokens[0]}][low]" in out
    document = json.loads(run("compare --special-tokens --format json -t", bert, "low tide").out)
    [spans] = document["spans"].values()
    assert [span["token"] for span in spans] == tokens
    assert document["results"][0]["tokens"] == len(tokens)


def test_a_chat_s_option_is_refused_for_a_text(run):
    assert "is for a chat" in run("compare x --generation-prompt", status=2).err
