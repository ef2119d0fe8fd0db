"""`compare --chat` on the rows of data sets, against `tokenizers` and the numbers of `count`."""

import json
from pathlib import Path

import pandas as pd
import pytest

from tests.chat.conversations import DIALECTS
from tests.commands.compare.test_chat import GPT2, length, run

__all__ = ["run"]

HI, HELLO = {"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}
PROMPT = "user<|endoftext|>Hi<|endoftext|>assistant<|endoftext|>Hello<|endoftext|>"
TEMPLATED = "--chat-template t.jinja --format json"


def compared(run, line, **options):
    document = json.loads(run(f"compare {line} -t", GPT2, **options).out)
    return document["prompts"]["gpt2"], document["results"][0]


@pytest.mark.parametrize(
    "row",
    [
        {"prompt": [HI], "completion": [HELLO]},
        {"conversations": [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Hello"}]},
        {"instruction": "Hi", "input": "", "output": "Hello"},
        {"custom_id": "a", "body": {"messages": [HI, HELLO]}},
        {"messages": [HI, HELLO], "tools": float("nan")},
        [{"messages": [HI, HELLO]}],
    ],
    ids=["completion", "ShareGPT", "Alpaca", "batch", "NaN", "a data set of one"],
)
def test_a_row_of_any_shape_needs_no_option(run, row):
    prompt, figures = compared(run, f"--chat - {TEMPLATED}", stdin=json.dumps(row))
    assert (prompt, figures["tokens"]) == (PROMPT, length(PROMPT))


def test_every_dialect_gives_one_prompt_and_says_what_is_dropped(run):
    results = [
        compared(run, f"--chat - {TEMPLATED}", stdin=json.dumps(body)) for body in DIALECTS.values()
    ]
    assert all(result == results[0] for result in results)
    call = length('{"name": "next_ferry", "arguments": {"pier": "Süd & Ost"}}')
    assert f"tool calls ({call})" in results[0][1]["dropped"]


WRITERS = {
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "json": lambda frame, path: frame.to_json(path, orient="records", indent=1),
    "csv": lambda frame, path: frame.map(json.dumps).to_csv(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_row_has_the_number_that_count_gives_it(run, suffix):
    chats = [[HI | {"content": "tide " * size}, HELLO] for size in (1, 5, 3)]
    WRITERS[suffix](pd.DataFrame({"messages": chats}), name := f"data.{suffix}")
    counted = json.loads(run(f"count {name} --by document {TEMPLATED} -t", GPT2).out)["results"]
    for chat, document in zip(chats, counted, strict=True):
        prompt, figures = compared(run, f"--chat {name} --row {document['row']} {TEMPLATED}")
        assert prompt == PROMPT.replace("Hi", chat[0]["content"])
        assert figures["tokens"] == document["tokens"]
    assert "--row N" in run(f"compare --chat {name} -t", GPT2, status=2).err
    assert "99 of" in run(f"compare --chat {name} --row 99 -t", GPT2, status=2).err


@pytest.mark.parametrize("longer", ["chosen", "rejected"])
def test_a_preference_shows_its_longer_side_and_says_so(run, longer):
    row = {"prompt": [HI], "chosen": [HELLO], "rejected": [HELLO]}
    row[longer] = [HELLO | {"content": "Hello there"}]
    Path("pair.json").write_text(json.dumps(row))
    prompt, _ = compared(run, f"--chat pair.json {TEMPLATED}")
    assert prompt == PROMPT.replace("Hello", "Hello there")
    sides = [length(prompt if side == longer else PROMPT) for side in ("chosen", "rejected")]
    out = run("compare --chat pair.json --chat-template t.jinja -t", GPT2).out
    assert "longer of the row's sides, which have {} and {} tokens".format(*sides) in out


@pytest.mark.parametrize(
    ("row", "options", "text"),
    [
        ({"prompt": "Low", "completion": " tide"}, "", "Low tide"),
        ({"instruction": "Say", "output": "Low tide"}, "", "Say\nLow tide"),
        ({"a": "High tide", "b": "Low tide"}, "--column b", "Low tide"),
    ],
)
def test_a_row_that_is_a_text_needs_no_template(run, row, options, text):
    Path("data.jsonl").write_text(f"{json.dumps(row)}\n" * 2)
    prompt, figures = compared(run, f"--chat data.jsonl --row 2 {options} --format json")
    assert (prompt, figures["tokens"], figures["method"]) == (text, length(text), "text")


def test_columns_that_add_up_are_not_one_thing_to_draw(run):
    Path("data.csv").write_text("a,b\nHigh,Low\n")
    assert "has 2 texts" in run("compare --chat data.csv --column a,b -t char", status=2).err
    assert "--row is for a chat" in run("compare x --row 1", status=2).err
