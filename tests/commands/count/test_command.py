import csv
import gzip
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import splitbench as sb
from splitbench.cli import progress
from splitbench.cli.main import main
from tests.commands.count.data import TEXTS, json_lines, lengths


@pytest.fixture
def count(capsys, monkeypatch, tmp_path):
    """Run the command in a folder with a.jsonl, and return its stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    json_lines("a.jsonl", [{"text": text, "more": {"a": "to be"}} for text in TEXTS])

    def run(*argv, stdin=b"", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        assert main(["count", *map(str, argv)]) == status
        return capsys.readouterr()

    return run


def test_one_tokenizer_and_a_pipe_give_just_the_number(count, monkeypatch):
    total = sum(lengths("gpt2"))
    assert count("-t", "gpt2", "a.jsonl").out == f"{total}\n"
    assert "ordinary text" in count("-t", "gpt2", "a.jsonl", "--format", "text").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert count("-t", "gpt2", stdin=b"Hello world") == ("2\n", "")
    assert f"{total:,}" in (shown := count("-t", "gpt2", "a.jsonl").out) and "██" in shown


def test_a_budget(count):
    assert count("-t", "char", "--budget", 5, stdin=b"Hello").out == "5\n"
    out, err = count("-t", "char", "--budget", 4, stdin=b"Hello", status=1)
    assert out == "5\n" and "char: 5 tokens are 1 over the budget of 4." in err


def test_rows_by_file_and_columns_that_add_up(count):
    Path("=b.txt").write_text("Hello")
    options = ("--column", "text", "--column", "more.a", "--by", "file", "--price", "gpt2=2")
    out = count("-t", "gpt2,char", "a.jsonl", "=b.txt", *options, "--format", "csv").out
    rows = [
        (row["file"], int(row["tokens"]), row["cost"]) for row in csv.DictReader(io.StringIO(out))
    ]
    tokens = sum(lengths("gpt2")) + 2 * len(TEXTS)
    assert rows == [
        ("a.jsonl", tokens, str(tokens * 2 / 1e6)),
        ("a.jsonl", sum(map(len, TEXTS)) + 5 * len(TEXTS), ""),
        ("'=b.txt", 1, "2e-06"),
        ("'=b.txt", 5, ""),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("by", ["total", "file", "document"])
def test_a_saved_count_opens_in_a_report(count, capsys, by):
    command = ("-t", "gpt2,<b>=char", "a.jsonl", "--by", by, "--max-length", 50, "--price", 1)
    count(*command, "-o", "saved.json")
    for form in ("markdown", "csv"):
        assert main(["report", "saved.json", "--format", form]) == 0
        assert capsys.readouterr().out == count(*command, "--format", form).out
    assert main(["report", "saved.json", "-o", "page.html"]) == 0
    page = Path("page.html").read_text("utf-8")
    assert "data-figure" in page and "<td>&lt;b&gt;" in page.replace(' class="sb-label"', "")


@pytest.mark.parametrize("key", ["totals", "histogram", "longest", "limits", "flagged"])
@pytest.mark.parametrize("damage", [5, [5], [{"tokenizer": "char"}]])
def test_a_damaged_count_is_refused(count, capsys, key, damage):
    saved = json.loads(count("-t", "char", "a.jsonl", "--format", "json").out)
    Path("saved.json").write_text(json.dumps(saved | {key: damage}))
    assert main(["report", "saved.json", "--format", "markdown"]) == 2
    assert "saved.json is damaged" in capsys.readouterr().err


def test_a_result_neither_replaces_an_input_nor_becomes_one(count):
    for source in (".", "*.jsonl", "a.jsonl"):
        assert (
            "one of the inputs"
            in count("-t", "char", source, "-o", "a.jsonl", "--format", "json", status=2).err
        )
    for _ in range(2):
        count("-t", "char", ".", "-o", "out.csv")
        assert f",{sum(map(len, TEXTS))}," in Path("out.csv").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ((), "no text"),
        (("a.jsonl", "--column", "nope"), "Its columns: text, more, more.a"),
        (("a.jsonl", "--max-length", "0"), "from 1 up"),
        (("a.jsonl", "--budget", "1.5"), "whole number"),
        (("a.jsonl", "--budget", "inf"), "whole number"),
        (("a.jsonl", "--price", "bert=1"), "not among the tokenizers"),
        (("a.jsonl", "--scheduler", "no such://address"), "No Dask scheduler"),
    ],
)
def test_refusals(count, argv, message):
    out, err = count("-t", "char", *argv, status=2)
    assert not out and message in err


def test_progress_has_bytes_rate_and_time_left(count, capsys, monkeypatch):
    reports = []
    sb.count("char", "a.jsonl", progress=reports.append)
    monkeypatch.setattr(progress, "monotonic", iter([0, 0.1, 1, 2]).__next__)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    with progress.ProgressBar() as bar:
        bar.show(report := reports[-1]._replace(done=1, total=9_000_000))
        assert not capsys.readouterr().err
        bar.show(report._replace(done=2_000_000))
        bar.show(report._replace(done=6_000_000))
    assert "6.0 MB of 9.0 MB, 3.0 MB/s, 0:00:01 left" in capsys.readouterr().err


def test_progress_moves_within_a_compressed_file(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"to be " * 50_000))
    seen = []
    sb.count("char", tmp_path / "a.txt.gz", progress=seen.append)
    assert len({one.label for one in seen if one.label.endswith("kB counted")}) > 2
    assert seen[-1].fraction == 1


def test_a_bare_number_waits_for_no_writer():
    program = (
        "import sys; from splitbench.cli.main import main; main(['count', '-t', 'char']);"
        "print(*sys.modules)"
    )
    out = subprocess.check_output([sys.executable, "-c", program], input="Hello", text=True)
    number, *modules = out.split()
    writers = [f"splitbench.document.{name}" for name in ("blocks", "text", "html", "markdown")]
    assert number == "5" and {*modules} & {*writers, "rich", "jinja2"} == set()
