"""The files that are written, as other programs read them back."""

import csv
import gzip
import json
import subprocess
import sys
import tracemalloc
from base64 import b64decode
from bisect import bisect_left
from datetime import UTC, datetime
from decimal import Decimal
from itertools import islice
from pathlib import Path

import pandas
import pyarrow
import pytest
from pyarrow import feather, parquet

import splitbench as sb
from splitbench.cli.main import main
from splitbench.cli.progress import ProgressBar
from tests.commands.count.data import TEXTS, in_every_format, json_lines
from tests.commands.fit.written import LONG, rows_in
from tests.web.page import added, ask
from tools import assets


def typed_table():
    columns = {
        "text": pyarrow.array(["a", LONG, None], pyarrow.large_string()),
        "start": pyarrow.array([1, None, 3], pyarrow.int16()),
        "when": pyarrow.array([1, 2, None], pyarrow.timestamp("ns", "UTC")),
        "blob": [b"\xff\0", None, b""],
        "price": [Decimal("12345678901234567890.10"), Decimal("0.01"), None],
        "meta": [{"a": None, "b": [1]}, {"a": "x", "b": []}, None],
        "kind": pyarrow.array(["x", "y", "x"]).dictionary_encode(),
        "view": pyarrow.array(["x", "y", None], pyarrow.string_view()),
    }
    parquet.write_table(pyarrow.table(columns, metadata={"mine": "kept"}), "t.parquet")
    return parquet.read_table("t.parquet")


def csv_cells(name, **dialect):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return [*csv.reader(file, **dialect)]


def test_a_kept_line_is_the_very_line(fit):
    lines = [
        b'{"n":123456789012345678901234567890, "x":1.10,"e":1e400,"text" : "\\u00e9\\/"}',
        b'  {"text": "\xe2\x80\xa8", "half": "\\ud800", "n": 1, "n": 2}  ',
        b'"a bare text"',
    ]
    Path("a.jsonl").write_bytes(b"\xef\xbb\xbf" + b"\r\n".join(lines[:2]))
    Path("b.jsonl").write_bytes(lines[2])
    for over in ("drop", "truncate"):
        fit(f"a.jsonl b.jsonl --max-length 9 --over {over} -o o.jsonl")
        assert Path("o.jsonl").read_bytes() == b"\n".join(lines) + b"\n"


NUMBERS = '{"price": 12345678901234567890.10, "deep": [{"far": 1e400}, -0.0, 1E-7, 0.25, 3]}'


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.parquet"])
@pytest.mark.parametrize("way", ["split", "truncate", "drop --dropped long.{}"])
def test_numbers_keep_their_spelling(fit, name, way):
    row = f'{{"text": "{LONG}", "meta": {NUMBERS}}}'
    if name == "a.parquet":
        meta = pyarrow.array([NUMBERS] * 2, pyarrow.json_())
        parquet.write_table(pyarrow.table({"text": [LONG] * 2, "meta": meta}), name)
    else:
        Path(name).write_text(f"[{row} ,\n {row}]" if name == "a.json" else f"{row}\n{row}")
    stem = "long" if "drop" in way else "o"
    for suffix in ("jsonl", "csv"):
        fit(f"{name} --max-length 20 --over {way.format(suffix)} -o o.{suffix}")
    lines = Path(f"{stem}.jsonl").read_text().splitlines()
    assert len(lines) >= 2 and all(f'"meta": {NUMBERS}' in line for line in lines)
    assert [*pandas.read_csv(f"{stem}.csv")["meta"]] == [NUMBERS] * len(lines)


def test_numbers_keep_their_spelling_inside_a_cell_that_is_cut(fit):
    pandas.DataFrame({"post": [f'[{{"body": "{LONG}", "n": {NUMBERS}}}, 1.10]']}).to_csv("a.csv")
    fit("a.csv --column post.0.body --max-length 5 --over truncate -o o.csv")
    expected = f'[{{"body": "The tide comes in.", "n": {NUMBERS}}}, 1.10]'
    assert [*pandas.read_csv("o.csv")["post"]] == [expected]


def test_a_row_of_any_depth_is_written_or_refused(refused):
    def write(depth):
        Path("a.jsonl").write_text(f'{{"text": "a", "x": {"[" * depth}1.10{"]" * depth}}}')

    def is_refused(depth):
        write(depth)
        return main(["fit", "a.jsonl", "-t", "char", "--max-length", "5", "-o", "o.jsonl"]) == 2

    # The search ends at the least depth that fails, where only the writing does.
    assert 500 < bisect_left(range(100_000), True, key=is_refused) < 100_000
    write(100)
    assert "Write a .jsonl file" in refused("a.jsonl --max-length 5 -o o.parquet")


def test_a_program_gets_plain_floats():
    Path("a.jsonl").write_text('{"text": "a", "price": 1.10}')
    [row] = sb.fit("gpt2", Path("a.jsonl"), max_length=5)
    assert type(row["price"]) is float and row["price"] == 1.1


@pytest.mark.parametrize("name", ["t.parquet", "t.arrow"])
def test_parquet_keeps_its_schema_and_values(fit, name):
    table = typed_table()
    feather.write_feather(table, "t.arrow")
    fit(f"{name} --max-length 9 --over drop -o o.parquet --dropped d.parquet")
    kept, dropped = map(parquet.read_table, ["o.parquet", "d.parquet"])
    assert kept.schema.equals(table.schema, check_metadata=True)
    assert dropped.schema.equals(table.schema, check_metadata=True)
    first, second, third = table.to_pylist()
    assert (kept.to_pylist(), dropped.to_pylist()) == ([first, third], [second])

    fit(f"{name} --max-length 5 --over truncate -o o.parquet --dropped d.parquet")
    kept, dropped = map(parquet.read_table, ["o.parquet", "d.parquet"])
    assert (kept.schema, dropped.schema, len(dropped)) == (table.schema, table.schema, 0)
    assert kept.to_pylist() == [first, second | {"text": "The tide comes in."}, third]

    fit(f"{name} --max-length 40 -o o.parquet")
    chunks = parquet.read_table("o.parquet")
    assert chunks.schema.types[:7] == table.schema.types[1:]
    assert chunks["source_start"].to_pylist() == [1, *[None] * (len(chunks) - 1)]
    assert chunks["price"].to_pylist()[-1] == second["price"]


def test_a_text_in_a_struct_is_cut_and_its_neighbours_stay(fit):
    meta = {"body": LONG, "blob": b"\xff", "none": None}
    parquet.write_table(pyarrow.Table.from_pylist([{"meta": meta}]), "a.parquet")
    for over, body in (("split", None), ("truncate", "The tide comes in.")):
        fit(f"a.parquet --column meta.body --max-length 5 --over {over} -o o.parquet")
        written = parquet.read_table("o.parquet")
        assert written.field("meta") == parquet.read_schema("a.parquet").field("meta")
        assert written["meta"].to_pylist() == [meta | {"body": body}] * len(written)


def test_what_text_files_cant_hold_is_refused_or_exact(fit, refused):
    table = typed_table()
    assert "'blob' of t.parquet holds binary" in refused("t.parquet --max-length 9 -o o.jsonl")
    parquet.write_table(table.drop_columns("blob"), "t.parquet")
    summary = fit("t.parquet --max-length 9 --over drop -o o.jsonl")
    row = rows_in("o.jsonl")[0]
    assert row["price"] == "12345678901234567890.10"
    assert pandas.Timestamp(row["when"]) == pandas.Timestamp(1, tz=UTC)
    assert any("'price' is written as text" in one for one in summary["warnings"])


@pytest.mark.parametrize(("name", "delimiter"), [("o.csv", ","), ("o.tsv", "\t")])
def test_csv_cells_come_back_as_they_were(fit, name, delimiter):
    cells = [["id", "text"], ["007", "=1+1"], ["1.10", '- a,"b"\r\n\tc\r'], ["", " @x "]]
    with Path("a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(cells)
    fit(f"a.csv --max-length 20 --over drop -o {name} --dropped d.csv")
    assert csv_cells(name, delimiter=delimiter) == cells
    assert csv_cells("d.csv") == cells[:1]


def test_two_columns_of_one_name_are_refused(refused):
    Path("a.csv").write_text("id,text,id\n1,a,2\n")
    assert "a.csv has two columns named 'id'" in refused("a.csv --max-length 9 -o o.csv")
    Path("a.csv").write_text("A title,,\nid,text,n\n1,a,2\n")
    assert "no title above it" in refused("a.csv --max-length 9 -o o.csv")


def test_a_chunk_of_a_workbook_names_its_sheet(fit):
    with pandas.ExcelWriter("a.xlsx") as workbook:
        for sheet in ("One", "Two"):
            pandas.DataFrame({"text": ["a"]}).to_excel(workbook, sheet_name=sheet, index=False)
    fit("a.xlsx --max-length 9 -o o.jsonl")
    places = [(row["file"], row["row"]) for row in rows_in("o.jsonl")]
    assert places == [("a.xlsx, sheet 'One'", 2), ("a.xlsx, sheet 'Two'", 2)]


@pytest.mark.slow
def test_the_bytes_are_the_same_for_any_engine(fit):
    json_lines("a.jsonl", ({"text": text} for text in TEXTS))
    for engine in ("python", "native"):
        summary = fit(f"a.jsonl --max-length 30 --engine {engine} -o {engine}.parquet")
    assert summary["signature"]["tokenizers"][0]["engine"].startswith("gigatoken")
    assert Path("python.parquet").read_bytes() == Path("native.parquet").read_bytes()


def test_a_column_that_only_a_late_row_has_is_kept(fit):
    rows = [{"text": "a", "meta": {"a": 1}, "n": None}] * 300
    json_lines("a.jsonl", [*rows, {"late": [1], "text": "b", "meta": {"b": "x"}, "n": 2**60}])
    Path("b.txt").write_text("c")
    fit("a.jsonl b.txt --max-length 9 --over drop -o o.parquet")
    *_, late, text = parquet.read_table("o.parquet").to_pylist()
    assert late == {
        "text": "b",
        "meta": {"a": None, "b": "x"},
        "n": 2**60,
        "late": [1],
        "file": None,
    }
    assert text == {"text": "c", "meta": None, "n": None, "late": None, "file": "b.txt"}
    fit("a.jsonl b.txt --max-length 9 --over drop -o o.csv")
    header, first, *_, late, text = csv_cells("o.csv")
    assert (header, first) == (["text", "meta", "n", "late", "file"], ["a", '{"a": 1}', "", "", ""])
    assert (late, text) == (["b", '{"b": "x"}', str(2**60), "[1]", ""], ["c", "", "", "", "b.txt"])


@pytest.mark.parametrize("between", [0, 300])
@pytest.mark.parametrize(
    "values",
    [(1, "1"), (1.5, True), (["a"], "ab"), ({"k": 1.5}, {"k": True}), (2**70, 1), (2**60 + 1, 0.5)],
    ids=str,
)
def test_parquet_retypes_no_value(refused, values, between):
    first, last = ({"text": "a", "x": value} for value in values)
    json_lines("a.jsonl", [first, *[{"text": "a"}] * between, last])
    assert "Write a .jsonl file" in refused("a.jsonl --max-length 9 --over drop -o o.parquet")


@pytest.mark.parametrize("suffix", ["jsonl.gz", "jsonl.zst", "csv.bz2", "parquet"])
def test_the_bytes_are_the_same_for_any_workers(fit, suffix):
    paths, files = " ".join(in_every_format()[:-1]), []
    if suffix == "parquet":  # In CSV the ids are text.
        paths = paths.replace("a.csv", "").replace("a.tsv", "")
    for workers in (1, 3):
        summary = fit(f"{paths} --max-length 40 --overlap 8 --workers {workers} -o o.{suffix}")
        files.append((Path(f"o.{suffix}").read_bytes(), summary))
    assert files[0] == files[1]
    again = fit(f"o.{suffix} --max-length 40 --over drop -o again.jsonl")["totals"]
    assert again["whole_rows"] == summary["totals"]["whole_rows"] + summary["totals"]["chunks"]


@pytest.mark.slow
def test_a_cluster_gives_the_same_rows():
    from distributed import Client, LocalCluster

    paths, options = [*map(Path, in_every_format()[:-1])], {"max_length": 40, "overlap": 8}
    alone = [*sb.fit("gpt2", paths, workers=1, **options)]
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        assert [*sb.fit("gpt2", paths, executor=client, **options)] == alone
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 2


def test_wide_rows_come_whole_from_workers_that_cant_hold_them(fit):
    json_lines("a.jsonl", [{"text": LONG * 4, "html": "x" * 3000}] * 5)
    for workers in (1, 2):
        fit(f"a.jsonl --max-length 9 --workers {workers} -o {workers}.jsonl")
    assert rows_in("1.jsonl") == rows_in("2.jsonl") and len(rows_in("1.jsonl")) > 200


def test_pandas_and_datasets_read_the_chunks(fit):
    import datasets

    frame = pandas.DataFrame({"text": TEXTS, "end": "x", "when": datetime(2026, 1, 2)})
    frame.astype({"end": "string"}).to_parquet("a.parquet")
    for suffix in ("jsonl", "csv", "parquet"):
        fit(f"a.parquet --max-length 30 -o o.{suffix}")
    expected = [(row["text"], row["end"], "x") for row in rows_in("o.jsonl")]
    tables = [pandas.read_csv("o.csv"), pandas.read_parquet("o.parquet")]
    tables += [
        datasets.Dataset.from_json("o.jsonl", cache_dir="cache"),
        datasets.Dataset.from_parquet("o.parquet", cache_dir="cache"),
    ]
    for table in tables:
        assert [*zip(table["text"], table["end"], table["source_end"], strict=True)] == expected


@pytest.mark.parametrize(
    ("outputs", "words"),
    [
        ("-o data/a.jsonl", "one of the inputs"),
        ("-o link.jsonl", "one of the inputs"),
        ("-o o.jsonl --dropped data/a.jsonl", "one of the inputs"),
        ("-o o.jsonl --dropped ./data/../o.jsonl", "two outputs"),
        ("-o - --dropped -", "two outputs"),
        ("-o o.jsonl -o p.jsonl", "given twice"),
        ("-o o.xlsx", "Use .jsonl"),
        ("-o nowhere/o.jsonl", "does not exist"),
    ],
)
def test_hopeless_outputs_are_refused(refused, outputs, words):
    Path("data").mkdir()
    Path("link.jsonl").symlink_to(json_lines("data/a.jsonl", [{"text": "a"}]))
    assert words in refused(f"data --max-length 9 {outputs}")


@pytest.mark.parametrize("given", ["data", "data/*.jsonl"])
def test_a_second_run_does_not_read_the_first_ones_files(fit, given):
    Path("data").mkdir()
    json_lines("data/a.jsonl", [{"text": "a"}, {"text": LONG}])
    for _ in range(2):
        fit(f"{given} --max-length 9 --over drop -o data/o.jsonl --dropped data/d.jsonl")
        assert len(rows_in("data/o.jsonl")) == len(rows_in("data/d.jsonl")) == 1


@pytest.mark.parametrize("name", ["z.jsonl", "z.txt"])
def test_rows_that_a_program_writes_into_the_folder_are_not_read_again(name):
    Path("data").mkdir()
    json_lines("data/a.jsonl", [{"text": "One."}, {"text": "Two."}])
    texts = []
    with Path("data", name).open("w") as file:
        for row in islice(sb.fit("gpt2", "data", max_length=999, workers=1), 9):
            print(json.dumps(row), file=file, flush=True)
            texts.append(row["text"])
    assert texts == ["One.", "Two."]


@pytest.mark.parametrize(("name", "status"), [("z.jsonl", 0), ("a.jsonl", 2)])
def test_stdout_may_be_a_new_file_among_the_inputs_but_none_of_them(name, status):
    Path("data").mkdir()
    json_lines("data/a.jsonl", [{"text": "One."}, {"text": "Two."}])
    command = [sys.executable, "-m", "splitbench", "fit", "data", "-t", "char", "-o", "-"]
    with Path("data", name).open("a") as file:
        done = subprocess.run([*command, "--max-length", "9"], stdout=file, check=False)
    assert (done.returncode, len(rows_in(f"data/{name}"))) == (status, 2)


def test_earlier_files_survive_a_failure_and_an_interruption(refused, monkeypatch):
    json_lines("a.jsonl", [{"text": "a"}] * 500 + [{"text": LONG, "x": x} for x in (1, "1")])
    Path("o.jsonl").write_text("earlier")
    line = "a.jsonl --max-length 9 --over drop -o o.jsonl --dropped d.parquet"
    refused(line)

    def interrupt(_, progress):
        if progress.done:
            raise KeyboardInterrupt

    monkeypatch.setattr(ProgressBar, "show", interrupt)
    assert main(["fit", "-t", "gpt2", *line.split()]) == 130
    assert sorted(path.name for path in Path().iterdir()) == ["a.jsonl", "o.jsonl"]
    assert Path("o.jsonl").read_text() == "earlier"


@pytest.mark.slow
@pytest.mark.parametrize(("name", "out"), [("a.jsonl.gz", "o.csv"), ("a.txt", "o.jsonl")])
def test_memory_does_not_grow_with_the_input(fit, name, out):
    def peak(rows):
        data = (json.dumps({"text": LONG}) + "\n").encode() * rows
        Path(name).write_bytes(gzip.compress(data) if "gz" in name else data)
        del data
        tracemalloc.start()
        try:
            fit(f"{name} --max-length 200 --workers 1 -o {out}", "whitespace")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(16_000) - peak(8_000) < 8_000 * len(LONG) / 4


@pytest.mark.parametrize("form", ["jsonl", "csv"])
@pytest.mark.parametrize("over", ["split", "drop", "truncate"])
def test_the_page_gives_the_commands_file(fit, form, over):
    in_every_format()
    Path("book.txt").write_text("\n".join(TEXTS * 4), "utf-8")
    contents = {name: Path(name).read_bytes() for name in ("a.csv", "a.jsonl", "book.txt")}
    summary = fit(f"{' '.join(contents)} --max-length 30 --over {over} -o o.{form}")
    files = [(name, len(data), len(data)) for name, data in contents.items()]
    with added("gpt2", assets.tokenizer_json("gpt2")) as key:
        options = {"keys": [key], "files": files, "form": form, "max_length": 30, "over": over}
        reply = ask("fit.run", b"".join(contents.values()), **options)
    assert b64decode(reply["file"]) == Path(f"o.{form}").read_bytes()
    assert json.loads(reply["summary"])["totals"] == summary["totals"]
