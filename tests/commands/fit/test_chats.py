"""Chats that are dropped or lose their last turns, by the counts of `transformers`."""

import json
from pathlib import Path

import pandas
import pytest
from pyarrow import parquet

import splitbench as sb
from splitbench.jobs import chat_rows
from tests.chat.sdk_requests import gemini_turns
from tests.commands.count.data import json_lines, reference
from tests.commands.count.rows import assistant, user
from tests.commands.fit.written import LONG, rows_in

TEMPLATE = (
    "{% for m in messages %}<{{ m.role }}>{{ m.content }}"
    "{% for call in m.tool_calls or [] %}{{ call.function.name }}{% endfor %}\n{% endfor %}"
)
TURNS = [turn(f"Turn number {at}.") for at in range(10) for turn in (user, assistant)]
DIALECTS = {
    "chat": lambda turns: {"id": 1, "messages": turns},
    "sharegpt": lambda turns: {
        "conversations": [
            {"from": {"user": "human"}.get(one["role"], "gpt"), "value": one["content"]}
            for one in turns
        ]
    },
    "strings": lambda turns: {"conversations": [one["content"] for one in turns]},
    "in a cell": lambda turns: {"Messages": json.dumps(turns)},
    "completion": lambda turns: {"prompt": turns[:1], "completion": turns[1:]},
    "openai batch": lambda turns: {"custom_id": "a", "body": {"model": "m", "messages": turns}},
    "anthropic batch": lambda turns: {
        "params": {
            "messages": [t | {"content": [{"type": "text", "text": t["content"]}]} for t in turns]
        }
    },
    "gemini": lambda turns: {"contents": gemini_turns(turns)},
    "gemini batch": lambda turns: {"key": "a", "request": {"contents": gemini_turns(turns)}},
    "responses": lambda turns: {"model": "m", "input": turns},
    "responses with reasoning": lambda turns: {
        "body": {"input": [{"type": "reasoning", "summary": []}, *turns]}
    },
    "bare": lambda turns: turns,
}
CALL = {"type": "function", "function": {"name": "tide", "arguments": "{}"}}
WITH_TOOLS = {
    "openai": [
        {"role": "assistant", "content": None, "tool_calls": [CALL]},
        {"role": "tool", "content": "noon"},
    ],
    "announced": [
        assistant("Let me look."),
        {"role": "assistant", "content": None, "tool_calls": [CALL]},
        {"role": "tool", "content": "noon"},
    ],
    "anthropic": [
        assistant([{"type": "tool_use", "id": "1", "name": "tide", "input": {}}]),
        user([{"type": "tool_result", "tool_use_id": "1", "content": "noon"}]),
    ],
    "sharegpt": [
        {"from": "gpt", "value": "<tool_call>tide</tool_call>"},
        {"from": "observation", "value": "noon"},
    ],
}


@pytest.fixture(autouse=True)
def template(small_parts):
    Path("t.jinja").write_text(TEMPLATE)


def length(turns):
    return len(reference("gpt2").apply_chat_template(turns, chat_template=TEMPLATE)["input_ids"])


def truncated(rows, max_length, **more):
    return [
        *sb.fit("gpt2", rows, max_length=max_length, over="truncate", template=TEMPLATE, **more)
    ]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_chat_ends_at_the_last_answer_that_fits_in_its_own_dialect(fit, dialect):
    spell = DIALECTS[dialect]
    json_lines("a.jsonl", [spell(TURNS), spell(TURNS[:2]), spell([user("a"), assistant(LONG)])])
    for limit, turns in ((length(TURNS[:6]), 6), (length(TURNS[:6]) - 1, 4)):
        options = f"--chat-template t.jinja --max-length {limit} --over truncate"
        totals = fit(f"a.jsonl {options} -o o.jsonl --dropped d.jsonl")["totals"]
        assert rows_in("o.jsonl") == [spell(TURNS[:turns]), spell(TURNS[:2])]
        assert rows_in("d.jsonl") == rows_in("a.jsonl")[2:]
        assert totals["cut_tokens"] == length(TURNS[:turns])
        assert totals["removed_tokens"] == length(TURNS) - length(TURNS[:turns])
        assert sb.count("gpt2", "o.jsonl", template=TEMPLATE).totals[0].max == totals["cut_tokens"]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_chat_is_shortened_in_a_table(fit, suffix):
    cell = json.dumps if suffix == "csv" else list
    getattr(pandas.DataFrame({"id": [5], "chat": [cell(TURNS)]}), f"to_{suffix}")(f"a.{suffix}")
    options = f"--chat-template t.jinja --max-length {length(TURNS[:5])} --over truncate"
    fit(f"a.{suffix} --column chat {options} -o o.{suffix}")
    frame = getattr(pandas, f"read_{suffix}")(f"o.{suffix}")
    assert (json.loads if suffix == "csv" else list)(frame["chat"][0]) == TURNS[:4]
    assert frame["id"][0] == 5


def test_what_datasets_stored_as_json_stays_so(fit):
    import datasets

    turns = [TURNS[0] | {"name": "me"}, *TURNS[1:]]
    features = datasets.Features({"messages": datasets.List(datasets.Json())})
    dataset = datasets.Dataset.from_list([{"messages": turns}], features)
    dataset.to_parquet("a.parquet")
    limit = length(TURNS[:4])
    fit(f"a.parquet --chat-template t.jinja --max-length {limit} --over truncate -o o.parquet")
    assert parquet.read_schema("o.parquet") == parquet.read_schema("a.parquet")
    again = datasets.Dataset.from_parquet("o.parquet", cache_dir="cache")
    assert [*again] == truncated(dataset, limit) == [{"messages": turns[:4]}]


@pytest.mark.parametrize("dialect", WITH_TOOLS)
def test_a_call_is_not_parted_from_its_result(dialect):
    turns = [*TURNS[:3], *WITH_TOOLS[dialect], assistant(LONG), *TURNS[:2]]
    assert truncated([{"messages": turns}], 80) == [{"messages": turns[:2]}]


@pytest.mark.parametrize(
    "row",
    [
        {"messages": [assistant("Hello"), user("a"), assistant(LONG)]},
        {"messages": [user("a"), assistant("b") | {"weight": 0}, user("c"), assistant(LONG)]},
        {"messages": [user("a"), assistant(""), user("c"), assistant(LONG)]},
        {"messages": TURNS, "images": ["a.png"]},
        {"messages": TURNS, "label": False},
        {"messages": TURNS, "kto_tag": "True"},
        {"prompt": TURNS[:1], "completion": TURNS[1:], "label": True},
        {"messages": TURNS[:-1], "completion": "b"},
        {"prompt": TURNS[:-1], "completion": TURNS[-1:]},
        {"prompt": "a", "completion": LONG},
        {"instruction": "a", "output": LONG},
        {"prompt": TURNS[:1], "chosen": [assistant("b")], "rejected": [assistant(LONG)]},
    ],
    ids=lambda row: " ".join(row),
)
def test_what_no_turn_can_shorten_is_dropped(row):
    dropped = []
    assert truncated([row], 40, on_drop=dropped.append) == []
    assert dropped == [row]


def test_each_side_of_a_preference_must_fit():
    row = {"prompt": TURNS[:1], "chosen": TURNS[1:2], "rejected": [assistant("b")]}
    for limit, kept in ((length(TURNS[:2]), [row]), (length(TURNS[:2]) - 1, [])):
        assert [*sb.fit("gpt2", [row], max_length=limit, over="drop", template=TEMPLATE)] == kept


def test_a_long_chat_is_rendered_only_a_few_times(monkeypatch):
    counted, measure = [], chat_rows.chat_length
    monkeypatch.setattr(chat_rows, "chat_length", lambda *it: counted.append(it) or measure(*it))
    turns = TURNS * 25
    assert truncated([turns], length(turns[:300])) == [{"messages": turns[:300]}]
    assert 0 < len(counted) < 11


@pytest.mark.slow
def test_chats_need_a_choice_and_a_template_and_take_no_prefix(refused):
    json_lines("a.jsonl", [{"messages": TURNS[:2]}])
    line = "a.jsonl --max-length 999 -o o.jsonl"
    assert "Choose --over drop or --over truncate" in refused(line)
    assert "--chat-template" in refused(f"{line} --over drop --skip-bad")
    assert "holds a chat" in refused(f"{line} --over truncate --prefix a --chat-template t.jinja")
