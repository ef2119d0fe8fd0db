"""Rows in the shapes of Gemini's and OpenAI's other APIs, and tables that only look like them."""

import json
from pathlib import Path

import pandas
import pytest

import splitbench as sb
from splitbench.cli.main import main
from tests.chat.sdk_requests import PROMPT, REQUESTS, TEMPLATE, gemini_turns
from tests.commands.count.data import json_lines, lengths
from tests.commands.count.rows import assistant, text_files, user
from tests.commands.count.test_shapes import totals

pytestmark = pytest.mark.filterwarnings("ignore::splitbench.errors.TokenizerWarning")
TURNS = [user("Hi"), assistant("Hello")]
RESPONSES = REQUESTS["OpenAI Responses"]
ROWS = {name: REQUESTS[name] for name in REQUESTS if name not in ("OpenAI", "OpenAI batch")}
ROWS["Responses batch"] = {"custom_id": "a", "url": "/v1/responses", "body": RESPONSES}
del ROWS["Anthropic"]


def counted(source, **options):
    return totals("gpt2", source, template=TEMPLATE, **options)


def length(text):
    [tokens] = lengths("gpt2", [text])
    return tokens


def run(line, *more):
    Path("template.jinja").write_text(TEMPLATE)
    assert main([*line.split(), *more, "-t", "gpt2", "--chat-template", "template.jinja"]) == 0


@pytest.mark.parametrize("name", ROWS)
def test_every_command_reads_the_prompt_from_every_file(name, capsys):
    rows, known = [ROWS[name]] * 2, length(PROMPT)
    if "preference" in name:
        known += length(PROMPT.replace("At nine.", "No"))
    Path("one.json").write_text(json.dumps(rows[0]))
    assert counted("one.json") == [known]
    for source in (*text_files(rows), rows, pandas.DataFrame(rows)):
        assert counted(source) == [known] * 2, source

    run("compare --chat rows.jsonlines --row 2 --format json")
    assert json.loads(capsys.readouterr().out)["prompts"]["gpt2"] == PROMPT
    run("fit rows.jsonlines --over drop -o kept.jsonl --max-length", str(length(PROMPT)))
    assert Path("kept.jsonl").read_bytes() == Path("rows.jsonlines").read_bytes()
    run("fit rows.jsonlines --over drop -o kept.parquet --max-length 900")
    assert counted("kept.parquet") == [known] * 2
    # Its one answer is its last turn, so no cut leaves anything to learn.
    run("fit rows.jsonlines --over truncate -o cut.jsonl --max-length", str(length(PROMPT) - 1))
    assert Path("cut.jsonl").read_text() == ""


def test_they_may_be_mixed_with_other_rows_or_asked_for_by_name():
    rows = [{"messages": TURNS}, {"contents": gemini_turns(TURNS)}, {"input": TURNS}]
    pandas.DataFrame(rows).to_parquet("mixed.parquet")
    for source in (*text_files(rows), "mixed.parquet"):
        assert counted(source) == [length("null<user>Hi<assistant>Hello")] * 3, source
    for row, column in [
        (RESPONSES | {"grade": 3}, "input"),
        (REQUESTS["Gemini"], "contents"),
        (REQUESTS["Gemini batch"], "request"),
        (REQUESTS["Gemini batch"], "request.contents"),
    ]:
        assert counted([row], column=column) == [length(PROMPT)], column


@pytest.mark.parametrize(
    "row",
    [
        {"input": "Hi"},
        {"id": "a", "contents": "Hi"},
        {"model": "m", "instructions": "Translate", "input": "Hi"},
        {"input": ["Hi", "Hello"]},
        {"input": TURNS[:1], "ideal": "Hello"},
        {"input": TURNS[:1], "output": "Hello"},
        {"contents": [{"title": "One", "parts": ["Hi"]}]},
        {"contents": gemini_turns(TURNS[:1]), "response": "Hello"},
        {"request": "Hi"},
        {"body": {"model": "m", "input": "Hi"}},
        {"input": "Hi", "preferred_output": "Hello", "non_preferred_output": "No"},
    ],
    ids=json.dumps,
)
def test_a_table_that_only_looks_like_one_is_refused_or_has_its_text_read(row):
    for text in {}, {"text": "A text"}:
        frame = pandas.DataFrame([row | text])
        frame.to_parquet("a.parquet"), frame.to_csv("a.csv")
        for source in json_lines("a.jsonl", [row | text]), "a.parquet", "a.csv":
            if text:
                assert counted(source) == [length("A text")]
            else:
                with pytest.raises(sb.SplitbenchError, match="no column 'text' or 'messages'"):
                    counted(source)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"model": "m", "input": "Hi"}, "Only a list of messages in 'input' is read as a request"),
        ({"input": TURNS, "ideal": "Hi"}, "only if no other column may hold a part of it"),
        ({"input": TURNS, "previous_response_id": "r"}, '"previous_response_id" stands for text'),
        ({"contents": gemini_turns(TURNS), "cachedContent": "c"}, '"cachedContent" stands for'),
        ({"contents": gemini_turns(TURNS), "completions": [{"score": 1}]}, '"completions" can'),
    ],
)
def test_a_request_that_cannot_be_told_or_counted_whole_is_refused_by_its_cause(row, cause):
    pandas.DataFrame([row]).to_parquet("a.parquet")
    for source in json_lines("a.jsonl", [row]), "a.parquet":
        with pytest.raises(sb.SplitbenchError, match=cause):
            counted(source)


def test_a_list_saved_as_json_lines_is_told_its_name():
    Path("a.jsonl").write_text(json.dumps([REQUESTS["Gemini"]], indent=2))
    with pytest.raises(sb.SplitbenchError, match=r"a single list, end its name in \.json"):
        counted("a.jsonl")
    assert counted(Path("a.jsonl").rename("a.json")) == [length(PROMPT)]
