"""The trained tokens of `compare --chat` in every medium, against the mask of `transformers`."""

import csv
import io
import json
import re
from itertools import compress, pairwise
from xml.etree import ElementTree

import pytest
from transformers import PreTrainedTokenizerFast

from splitbench.cli.main import main
from tests.web.page import added, ask
from tools.assets import tokenizer_json

END = "<|endoftext|>"
TEMPLATE = (
    "{% for m in messages %}{{ m.role + '\n' }}"
    "{% if m.role == 'assistant' and m.weight != 0 %}"
    "{% generation %}{{ m.content }}<|endoftext|>{% endgeneration %}"
    "{% else %}{{ m.content }}<|endoftext|>{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}{{ 'assistant\n' }}{% endif %}"
)
MESSAGES = [
    {"role": "user", "content": "When does the ferry leave?"},
    {"role": "assistant", "content": "No idea", "weight": 0},
    {"role": "user", "content": "Look again"},
    {"role": "assistant", "content": "At nine, from the north pier."},
    {"role": "user", "content": "And back?"},
    {"role": "assistant", "content": "At five"},
]
# A model's own template has no such blocks.
PLAIN = re.sub("{% (end)?generation %}", "", TEMPLATE)


def reference(messages=MESSAGES, template=TEMPLATE):
    """Each token's text, and whether it is trained."""
    gpt2 = PreTrainedTokenizerFast(tokenizer_file=str(tokenizer_json("gpt2")))
    encoded = gpt2.apply_chat_template(
        messages, chat_template=template, return_dict=True, return_assistant_tokens_mask=True
    )
    texts = [gpt2.decode([id_]) for id_ in encoded["input_ids"]]
    return texts, [*map(bool, encoded["assistant_masks"])]


@pytest.fixture
def written(capsys, tmp_path):
    def output(form, *flags, messages=MESSAGES, template=TEMPLATE, model=None):
        chat = tmp_path / "chat.json"
        chat.write_text(json.dumps({"messages": messages, "chat_template": template}))
        model = model or f"gpt2={tokenizer_json('gpt2')}"
        assert main(["compare", "--chat", str(chat), "-t", model, "--format", form, *flags]) == 0
        return capsys.readouterr().out

    return output


def over(mark, text):
    """What stands over `mark` in the bars of a plain text."""
    lines = text.splitlines()
    return "".join(
        "".join(compress(above, (one == mark for one in bar)))
        for above, bar in pairwise(lines)
        if re.fullmatch("[-=~^: ]+", bar)
    )


def labels(texts):
    return "".join(f"({text})" if text == END else f"[{text}]" for text in texts)


def marked(html):
    """Of each box in the rows, whether it is drawn as trained and is so to a screen reader."""
    rows = "".join(re.findall('<div class="sb-tokens".*?</div>', html, re.DOTALL)) or html
    boxes = re.findall("<span [^>]*>", rows)
    return ["sb-trained" in box and 'role="mark"' in box for box in boxes]


@pytest.mark.parametrize("template", [TEMPLATE, PLAIN], ids=["blocks", "none"])
def test_every_format_marks_the_tokens_that_transformers_does(written, template):
    texts, mask = reference()
    trained = [*compress(texts, mask)]
    assert "".join(trained) == f"At nine, from the north pier.{END}At five{END}"
    shown = {
        form: written(form, template=template)
        for form in ("json", "csv", "text", "markdown", "html", "svg")
    }
    document = json.loads(shown["json"])
    assert [span["trained"] for span in document["spans"]["gpt2"]] == mask
    assert document["results"][0]["trained_tokens"] == len(trained)
    assert next(csv.DictReader(io.StringIO(shown["csv"])))["trained_tokens"] == str(len(trained))
    for form in "text", "markdown":
        assert over("^", shown[form]) == labels(trained)
        assert max(map(len, shown[form].splitlines())) <= 100
    assert marked(shown["html"]) == mask
    titles = re.findall(' title="[^"]* · ((?:not )?trained)"', shown["html"])
    assert [title == "trained" for title in titles] == mask
    picture = ElementTree.fromstring(shown["svg"])
    tiles = picture.findall(".//{*}g[@data-tokenizer]/{*}g[@class='sb-trained']")
    assert ["".join(tile.itertext()).replace("\xa0", " ") for tile in tiles] == trained
    assert f'north pier.{END}" and "At five{END}"' in picture.find("{*}desc").text
    for form in "text", "markdown", "html", "svg":
        assert f"{len(trained)} trained" in shown[form]
        assert "the loss falls" in shown[form]


def test_a_terminal_with_colour_marks_them_too(written, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm-256color", "COLUMNS": "40"}.items():
        monkeypatch.setenv(name, value)
    plain, colours = re.subn("\x1b\\[[0-9;]*m", "", written("text"))
    assert colours and "~" not in plain
    assert over("^", plain) == labels(compress(*reference()))


def test_a_window_has_the_marks_of_the_whole_prompt(written):
    messages = [{"role": "user", "content": "Tell me more. " * 400}, *MESSAGES[3:]]
    texts, mask = reference(messages)
    start = "".join(texts).index(" north")
    flags = "--start", str(start), "--window", "40"
    document = json.loads(written("json", *flags, messages=messages))
    spans, first = document["spans"]["gpt2"], texts.index(" north")
    assert [span["trained"] for span in spans] == mask[first : first + len(spans)]
    assert document["results"][0]["trained_tokens"] == sum(mask)
    drawn = written("text", *flags, messages=messages)
    assert over("^", drawn) == labels([" north", " pier", ".", END])
    assert "first trained token" not in drawn
    place = len("".join(texts[: mask.index(True)]))
    before = written("text", "--window", "40", messages=messages)
    assert f"gpt2: its first trained token is at character {place:,}." in before


def test_tokens_that_share_a_character_are_told_apart(written):
    template = "{{ messages[0].content }}{% generation %}: {% endgeneration %}🦜"
    chat = {"messages": MESSAGES[:1], "template": template}
    _, mask = reference(**chat)
    assert mask[-3:] == [True, False, False]
    spans = json.loads(written("json", **chat))["spans"]["gpt2"]
    assert [span["trained"] for span in spans] == mask
    assert "1 of 3 trained" in written("html", **chat)
    for form in "text", "html", "svg":
        assert "only some" in written(form, **chat)


def test_a_letter_and_its_mark_keep_each_token_s_training(written):
    template = "e{% generation %}{{ messages[0].content }}{% endgeneration %}"
    chat = {"messages": [{"role": "assistant", "content": "\u0301"}], "template": template}
    _, mask = reference(**chat)
    assert f"{sum(mask)} of {len(mask)} trained" in written("html", **chat)


def test_a_chat_that_ends_before_any_reply_is_drawn_with_no_complaint(written):
    drawn = written("text", "--generation-prompt", messages=MESSAGES[:1])
    assert "; none trained)" in drawn
    assert "^" not in drawn
    assert "gpt2:" not in drawn
    [row] = json.loads(written("json", messages=MESSAGES[:1]))["results"]
    assert (row["trained_tokens"], row["no_mask"]) == (0, None)


@pytest.mark.slow
def test_a_hosted_model_has_a_reason_and_no_figure(written):
    [row] = json.loads(written("json", template=None, model="gpt-4"))["results"]
    assert row["trained_tokens"] is None
    assert "OpenAI" in row["no_mask"]
    drawn = written("text", template=None, model="gpt-4")
    assert "n/a" in drawn
    assert drawn.count("can't be told") == 1


def test_a_prompt_whose_mask_can_t_be_told_is_drawn_with_the_reason(written):
    backwards = "{% for m in messages | reverse %}{{ m.content | reverse }}{% endfor %}"
    document = json.loads(written("json", template=backwards))
    [row] = document["results"]
    assert row["trained_tokens"] is None
    assert {span["trained"] for span in document["spans"]["gpt2"]} == {None}
    drawn = " ".join(written("text", template=backwards).split())
    assert row["no_mask"] in drawn
    assert drawn.count("can't be told") == 1
    assert "^" not in drawn


@pytest.mark.parametrize("prompt", ["The ferry leaves at", "The ferry leaves at "])
def test_of_a_prompt_and_its_completion_the_second_is_trained(prompt, capsys, tmp_path):
    """As in TRL, so is a token that holds the prompt's last space."""
    text = "The ferry leaves at nine sharp"
    row = tmp_path / "row.jsonl"
    row.write_text(json.dumps({"prompt": prompt, "completion": text.removeprefix(prompt)}))
    flags = ["-t", f"gpt2={tokenizer_json('gpt2')}", "--format", "json"]
    assert main(["compare", "--chat", str(row), *flags]) == 0
    drawn = json.loads(capsys.readouterr().out)
    trained = [span["text"] for span in drawn["spans"]["gpt2"] if span["trained"]]
    assert trained == [" nine", " sharp"]
    assert main(["count", str(row), *flags]) == 0
    counted = json.loads(capsys.readouterr().out)
    assert drawn["results"][0]["trained_tokens"] == counted["results"][0]["trained_tokens"] == 2


def test_the_page_gives_the_command_s_figures_and_marks(written):
    _, mask = reference()
    chat = json.dumps({"messages": MESSAGES, "chat_template": TEMPLATE})
    with added("gpt2", tokenizer_json("gpt2")) as key:
        figures = ask("compare.chat.figures", keys=[key], chat=chat, form="csv")
        assert figures.split() == written("csv").split()
        [row] = ask("compare.chat.draw", keys=[key], chat=chat)["rows"]
        assert marked(row["edit"]["html"]) == mask
        cards = [ask("compare.inspect", key=key, index=at)["html"] for at in range(len(mask))]
        assert [">yes<" in card for card in cards] == mask
        element = {"view": "stripes", "keys": [key], "text": chat, "chat": True}
        assert marked(ask("compare.embeds.embed", **element, teaching={})["html"]) == mask
        assert marked(ask("compare.embeds.embed_file", **element, form="html")) == mask
