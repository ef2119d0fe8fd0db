"""A fine-tuning set with tool calls, from the files of `datasets` and back into it."""

import json
from datetime import date
from pathlib import Path

import datasets
import pyarrow
import pytest
from pyarrow import parquet

import splitbench as sb
from tests.commands.count.data import json_lines
from tests.commands.count.rows import assistant, user
from tests.commands.fit.written import rows_in

TEMPLATE = (
    "{{ tools | tojson }}{% for m in messages %}{{ m.content or '' }}"
    "{% for call in m.tool_calls or [] %}{{ call.function | tojson }}{% endfor %}{% endfor %}"
)


def row(name, argument):
    schema = {"name": name, "parameters": {"properties": {argument: {"type": "string"}}}}
    call = {"type": "function", "function": {"name": name, "arguments": {argument: "Lowe"}}}
    messages = [user("When?"), {"role": "assistant", "content": "", "tool_calls": [call]}]
    messages += [{"role": "tool", "content": "6"}, assistant("At six.")]
    return {"messages": messages, "tools": [{"type": "function", "function": schema}]}


ROWS = [row("tide", "harbour"), row("ferry", "route")]
KEEP = "--max-length 999 --over drop --chat-template a.jinja"


@pytest.fixture(autouse=True)
def in_a_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("a.jinja").write_text(TEMPLATE)


def test_the_splits_of_one_folder_are_not_mixed(fit, refused):
    data = datasets.Dataset.from_list(ROWS)
    splits = datasets.DatasetDict(train=data.select([0]), test=data.select([1]))
    splits.save_to_disk("sft")
    message = refused(f"sft {KEEP} -o out.jsonl")
    assert "sft has the splits train and test" in message and "such as sft/train," in message
    with pytest.raises(sb.SplitbenchError, match=r"as data\['train'\]"):
        sb.fit("gpt2", splits, max_length=999, over="drop")
    fit(f"sft/train {KEEP} -o out.jsonl")
    assert rows_in("out.jsonl") == ROWS[:1]
    fit(f"sft/train sft/test {KEEP} -o out.jsonl")
    assert rows_in("out.jsonl") == ROWS


@pytest.mark.parametrize(
    ("names", "is_mixed"),
    [
        (["data/train-00000-of-00001", "data/validation-00000-of-00001"], True),
        (["en_dev", "en.test"], True),
        (["train", "test", "a/notes", "b/notes", "c/notes"], True),
        (["dev-tools", "unit-testing", "install"], False),
        (["train-0", "train-1"], False),
        (["training", "contest", "devices"], False),
        (["test/train-0", "test/train-1"], False),
    ],
)
def test_a_split_is_known_by_a_word_of_its_path(fit, refused, names, is_mixed):
    for name in names:
        Path("d", name).parent.mkdir(parents=True, exist_ok=True)
        json_lines(f"d/{name}.jsonl", [{"text": "a"}])
    line = "d --max-length 9 -o out.jsonl"
    if is_mixed:
        assert f"such as d/{names[0]}.jsonl" in refused(line)
    else:
        assert fit(line)["totals"]["whole_rows"] == len(names)


@pytest.mark.parametrize("other", ["dev", "train"])
def test_a_folder_of_docs_with_small_tables_is_no_data_set(fit, other):
    Path("docs").mkdir()
    Path("docs/guide.md").write_text("The ferry leaves at six. " * 9)
    for name in ("test", other):
        json_lines(f"docs/{name}.jsonl", [{"text": "a"}])
    assert fit("docs --max-length 99 -o out.jsonl")["totals"]["whole_rows"] == 3


def loaded(kind, name):
    return [*datasets.load_dataset(kind, data_files=name, split="train", cache_dir="cache")]


def test_nulls_that_the_source_spells_are_told_of(fit):
    datasets.Dataset.from_list(ROWS).to_json("padded.jsonl")
    notes = " ".join(fit(f"padded.jsonl {KEEP} -o again.jsonl")["warnings"])
    assert "null for a parameter (2): lines 1 and 2 of" in notes
    assert "null" in json.dumps(loaded("json", "again.jsonl")[0]["tools"])


@pytest.mark.parametrize(("kind", "output"), [("json", "out.jsonl"), ("parquet", "out.parquet")])
def test_a_trainer_loads_the_tools_of_a_saved_set_without_its_padding(fit, kind, output):
    datasets.Dataset.from_list(ROWS).save_to_disk("saved")
    assert "null" not in " ".join(fit(f"saved {KEEP} -o {output}")["warnings"])
    assert loaded(kind, output) == ROWS


def with_arguments(*each):
    calls = [row("tide", "harbour") for _ in each]
    for one, arguments in zip(calls, each, strict=True):
        one["messages"][1]["tool_calls"][0]["function"]["arguments"] = arguments
    return calls


def test_padding_deep_in_a_call_is_taken_out_too(fit):
    calls = with_arguments({"stops": [{"from": "Lowe"}]}, {"stops": [{"to": "Holm"}]})
    parquet.write_table(pyarrow.Table.from_pylist(calls), "in.parquet")
    fit(f"in.parquet {KEEP} -o out.parquet")
    assert [one["messages"] for one in loaded("parquet", "out.parquet")] == [
        one["messages"] for one in calls
    ]


def test_a_column_that_is_no_tool_keeps_its_type(fit):
    places = [{"properties": {"seen": day, "shape": b"\1"}} for day in (date(2020, 1, 2), None)]
    table = pyarrow.table({"text": ["a", "b"], "place": places})
    parquet.write_table(table, "in.parquet")
    fit("in.parquet --max-length 9 --over drop -o out.parquet")
    assert parquet.read_table("out.parquet").equals(table)


def test_bytes_beside_padded_calls_are_refused_by_their_column(refused):
    calls = [{"name": "f", "arguments": {key: 1}, "picture": b"\1"} for key in "ab"]
    parquet.write_table(pyarrow.table({"text": ["a", "b"], "call": calls}), "in.parquet")
    assert "column 'call'" in refused("in.parquet --max-length 9 --over drop -o out.parquet")


def test_parquet_keeps_the_order_and_the_types_of_each_call(fit):
    calls = with_arguments({"a": 1, "b": "é"}, {"b": [2.5], "a": None})
    plain = [{"messages": [user("Hi"), assistant("Hello")], "tools": None}]
    names = [json_lines(f"{at}.jsonl", rows) for at, rows in enumerate([plain, calls, plain])]
    fit(f"{' '.join(map(str, names))} {KEEP} -o out.parquet")
    assert json.dumps(loaded("parquet", "out.parquet")) == json.dumps([*plain, *calls, *plain])
    lengths = [
        sb.count("gpt2", source, template=TEMPLATE).tokens
        for source in ("out.parquet", [*plain, *calls, *plain])
    ]
    assert lengths[0] == lengths[1]
