"""Parquet and Arrow give the rows that JSON Lines gives."""

import gzip
import json

import datasets
import pandas
import pyarrow
import pyarrow.feather
import pyarrow.parquet
import pytest

import splitbench as sb
from splitbench import SplitbenchError
from splitbench.sources.texts.documents.arrow_rows import dataset_rows
from splitbench.sources.texts.documents.arrow_values import python_rows, without_padding
from tests.sources.table_rows import numbered_rows, refused_as_damaged, rows_of, saved, texts_of


def chat(properties, arguments, result):
    parameters = {"type": "object", "properties": properties}
    call = {"type": "function", "function": {"name": "tide", "arguments": arguments}}
    return {
        "messages": [
            {"role": "user", "content": "Höhe / tide?"},
            {"role": "assistant", "content": "", "tool_calls": [call]},
            {"role": "tool", "content": result},
        ],
        "tools": [{"type": "function", "function": {"name": "tide", "parameters": parameters}}],
    }


PADDED = [
    chat({"port": {"type": "string", "default": None}}, {"port": "Kiel"}, '{"m": 1.50}'),
    chat({"days": {"type": "integer"}, "at": {"type": "number"}}, {"days": 2, "at": 0.5}, "7"),
    chat({}, {}, "none"),
]
# Only JSON columns keep these: a null beside a value, keys in two orders, and 2 beside 2.5.
MIXED = [*PADDED, chat({"at": {"type": "number"}, "days": {}}, {"at": 2, "days": None}, "null")]
TEXTS = [{"text": f"row {at}"} for at in range(700)]


def from_lines(tmp_path, rows):
    path = saved(tmp_path / "a.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    return datasets.Dataset.from_json(str(path), cache_dir=str(tmp_path / "cache"))


def expect_every_store_to_give(rows, dataset, tmp_path):
    """As JSON, where the order of keys and the types of numbers show."""
    dataset.to_parquet(tmp_path / "a.parquet")
    dataset.save_to_disk(tmp_path / "saved")
    for path in (tmp_path / "a.parquet", *tmp_path.glob("saved/*.arrow")):
        assert json.dumps(rows_of(path)) == json.dumps(rows)
    assert json.dumps([*dataset_rows(dataset)]) == json.dumps(rows)


def test_json_columns_are_decoded_at_any_depth(tmp_path):
    dataset = from_lines(tmp_path, MIXED)
    assert "arrow.json" in str(dataset.data.schema.field("tools").type)
    expect_every_store_to_give(MIXED, dataset, tmp_path)


def test_beside_json_columns_a_null_in_a_call_or_a_tool_was_written(tmp_path):
    rows = [chat({"port": {"default": each}}, {"port": each}, "a") for each in ("Kiel", None)]
    for row in rows:  # With the same keys in all, the messages are structs too.
        row["messages"] = row["messages"][1:2]
    rows[0]["tools"].append({"type": "function", "function": {"name": "b", "parameters": {}}})
    dataset = from_lines(tmp_path, rows)
    assert "arrow.json" not in str(dataset.data.schema.field("messages").type)
    expect_every_store_to_give(rows, dataset, tmp_path)


def test_a_pyarrow_that_knows_no_json_columns_reads_only_other_files(tmp_path, monkeypatch):
    from_lines(tmp_path, MIXED).to_parquet(tmp_path / "a.parquet")
    datasets.Dataset.from_list(TEXTS).to_parquet(tmp_path / "b.parquet")
    monkeypatch.setattr(pyarrow, "__version__", "17.0.0")
    assert texts_of(tmp_path / "b.parquet") == [row["text"] for row in TEXTS]
    with pytest.raises(SplitbenchError, match="newer pyarrow"):
        rows_of(tmp_path / "a.parquet")


def test_the_nulls_that_pad_structs_are_no_data(tmp_path):
    dataset = datasets.Dataset.from_list(PADDED)
    assert dataset[0]["messages"][0]["tool_calls"] is None
    expect_every_store_to_give(PADDED, dataset, tmp_path)
    assert without_padding(dataset.to_pandas()["messages"][1]) == PADDED[1]["messages"]


def test_content_that_happens_to_be_json_stays_text(tmp_path):
    contents = ["7", "1.50", "true", '{"m": 1}', "[1, 2]", [{"type": "text", "text": "a"}], "a"]
    rows = [{"messages": [{"role": "tool", "content": each}]} for each in contents]
    expect_every_store_to_give(rows, from_lines(tmp_path, rows), tmp_path)


def test_text_that_arrow_took_for_a_date_is_text(tmp_path):
    rows = [{"text": "2024-01-31"}, {"text": "2024-01-31T10:30:00"}]
    dataset = from_lines(tmp_path, rows)
    assert pyarrow.types.is_timestamp(dataset.data.schema.field("text").type)
    expect_every_store_to_give(rows, dataset, tmp_path)


def test_maps_are_objects_and_a_null_that_is_asked_for_is_an_empty_cell():
    kind = pyarrow.map_(pyarrow.string(), pyarrow.int64())
    table = pyarrow.table(
        {"m": pyarrow.array([[("a", 1)], None], kind), "s": [{"a": "x"}, {"b": "y"}]}
    )
    assert python_rows(table) == [{"m": {"a": 1}, "s": {"a": "x"}}, {"m": None, "s": {"b": "y"}}]
    assert python_rows(table, ["S.a"])[1]["s"] == {"a": None, "b": "y"}


def test_a_dataset_gives_its_own_rows_in_its_own_order_and_decodes_no_picture():
    pictures = [{"bytes": b"no picture", "path": None}] * len(TEXTS)
    whole = datasets.Dataset.from_list(TEXTS).add_column("image", pictures)
    chosen = whole.shuffle(seed=1).filter(lambda row: "7" not in row["text"]).select(range(300))
    expected = [{"text": text, "image": {"bytes": b"no picture"}} for text in chosen["text"]]
    chosen = chosen.cast_column("image", datasets.Image())
    for dataset in (chosen, chosen.with_format("numpy", ["text"]), chosen.with_transform(len)):
        assert [*dataset_rows(dataset)] == expected


def write_stream(table, path):
    with pyarrow.ipc.new_stream(path, table.schema) as writer:
        writer.write_table(table, 300)


def write_feather(table, path):
    pyarrow.feather.write_feather(table, path, chunksize=300)


@pytest.mark.parametrize("write", [write_stream, write_feather])
def test_both_of_arrow_s_formats_by_any_name(tmp_path, write):
    table = pyarrow.Table.from_pylist(TEXTS)
    write(table.cast(pyarrow.schema({"text": pyarrow.large_string()})), tmp_path / "a.arrow")
    data = (tmp_path / "a.arrow").read_bytes()
    for name, content in {"a.feather": data, "pipe": data, "a.gz": gzip.compress(data)}.items():
        assert numbered_rows(saved(tmp_path / name, content)) == [*enumerate(TEXTS, 1)]
    with refused_as_damaged(r"a\.arrow is damaged"):
        rows_of(saved(tmp_path / "a.arrow", data[: len(data) // 2]))


def test_a_frames_date_is_its_text_and_what_json_lacks_is_refused():
    dates = pandas.DataFrame({"text": pandas.to_datetime(["2026-01-31", None])})
    assert sb.count("char", dates).to_dict()["results"][0]["tokens"] == len("2026-01-31")
    for rows in ([{"text": b"bytes"}], pandas.DataFrame({"text": [b"bytes"]})):
        with pytest.raises(sb.SplitbenchError, match=r"Item 1 .* has a bytes"):
            sb.count("char", rows)
