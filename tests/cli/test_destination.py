"""What -o may name, for every command."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from splitbench.cli.main import main
from tests.engine.inputs import CONFORMANCE

BLOB = "hub/models--a--b/blobs/0123"


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("en.txt").write_text("some words")
    shutil.copy(CONFORMANCE / "tokenizers" / "wordlevel.json", "tok.json")
    monkeypatch.setenv("SPLITBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    for name in (
        "in/de.txt",
        "in/x/fr.md",
        "in/a.json",
        "in/rows.csv",
        "odd[1]/a.txt",
        "tf/tokenizer_config.json",
        "tf/merges.txt",
        "tf/tiktoken.json",
        BLOB,
    ):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("{}")
    shutil.copy("tok.json", "tf/tokenizer.json")
    Path("link.txt").symlink_to("in/de.txt")
    Path("hard.txt").hardlink_to("in/de.txt")
    Path("in/it.txt").symlink_to("../en.txt")
    Path("snapshot.json").symlink_to(BLOB)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compare -f en.txt -o ./en.txt", "one of the inputs"),
        ("compare a --train en.txt -o en.txt", "one of the inputs"),
        ("explain -t char -f en.txt -o en.txt", "one of the inputs"),
        ("survey -t char --corpus code en.txt -o en.txt", "one of the inputs"),
        ("speed -f en.txt -o en.txt", "one of the inputs"),
        ("vocab -t tok.json -o tok.json", "one of the inputs"),
        ("compare a -t char,tok.json -o tok.json", "one of the inputs"),
        ("survey -t char --corpus in -l fr -o in/de.txt", "one of the inputs"),
        ("survey -t char --corpus code,in -o in/x/fr.md", "one of the inputs"),
        ("survey -t char --corpus in -o in/a.json", "one of the inputs"),
        ("survey -t char --corpus in -o link.txt", "one of the inputs"),
        ("survey -t char --corpus in -o hard.txt", "one of the inputs"),
        ("survey -t char --corpus in -o en.txt", "one of the inputs"),
        ("speed --corpus in -o in/de.txt", "one of the inputs"),
        ("compare a -t ./tf -o tf/tokenizer.json", "one of the inputs"),
        ("compare a -t mine=tf -o tf/merges.txt", "one of the inputs"),
        ("vocab -t tf/tokenizer.json -o tf/tokenizer_config.json", "one of the inputs"),
        ("survey -t char --corpus in --language-column l -o in/rows.csv", "one of the inputs"),
        ("vocab -t tf/merges.txt -o tf/tiktoken.json", "one of the inputs"),
        ("diff tf tok.json -o tf/tokenizer.json", "one of the inputs"),
        ("diff tok.json x=tf/tokenizer.json -o tf/tokenizer_config.json", "one of the inputs"),
        ("diff tok.json tok.json --corpus in/*.txt -o in/de.txt", "one of the inputs"),
        ("diff tok.json tok.json --corpus in -o in/rows.csv", "one of the inputs"),
        ("audit -t tok.json --corpus in -o in/rows.csv", "one of the inputs"),
        ("count -t char odd[1] -o odd[1]/a.txt", "one of the inputs"),
        ("compare a -t a/b -o snapshot.json", "in the Hub's cache"),
        ("compare -f en.txt -f in/de.txt", "-f/--file: given twice"),
        ("compare a -o x.txt --output y.txt", "-o/--output: given twice"),
        ("compare a -o - -o y.txt", "given twice"),
        ("survey -t char --weights en=1,en=2", "two different numbers"),
        ("speed --corpus in --corpus code", "given twice"),
        ("survey -t char -o chart.PNG", "`splitbench report FILE.json -o chart.png`"),
        (
            "speed -o r.xlsx",
            "can't be a .xlsx file. Use one of .txt, .json, .csv, .md, .html, .tex.",
        ),
        ("list -o r.pdf", "can't be a .pdf file"),
    ],
)
def test_an_input_or_a_misleading_name_is_refused(capsys, arguments, message):
    before = files()
    assert main(arguments.split()) == 2
    assert message in capsys.readouterr().err
    assert files() == before


@pytest.mark.parametrize("destination", ["-o run.log", "-o r.pdf --format text"])
def test_any_other_name_or_a_stated_format_is_written(destination):
    assert main(["compare", "ab", "-t", "char", *destination.split()]) == 0
    assert Path(destination.split()[1]).read_text().startswith("char (2 tokens)")


def test_a_later_setting_overrides_an_earlier_one_and_says_so(capsys):
    assert main(["compare", "a", "-t", "char", "--format", "json", "--format", "csv"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("tokenizer,tokens,")
    assert "--format is given twice, and only the last counts." in err


def test_the_same_value_twice_is_harmless():
    assert main(["compare", "-f", "en.txt", "-f", "./en.txt", "-o", "r.md", "-o", "r.md"]) == 0


def test_a_file_behind_stdin_is_an_input(monkeypatch):
    with Path("en.txt").open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert main(["compare", "-o", "en.txt"]) == 2
    assert Path("en.txt").read_text() == "some words"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["in/r.json", "in/r.txt", "in/r.md", "in/r.html", "tf/r.json"])
def test_a_result_beside_the_inputs_can_be_written_again_and_is_not_measured(capsys, name):
    survey = ["survey", "-t", "tf", "--corpus", "in", "--workers", "1"]

    def rows():
        assert main([*survey, "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)["results"]

    before = rows()
    assert [main([*survey, "-o", name]) for _ in range(2)] == [0, 0]
    assert rows() == before


def test_a_result_that_was_edited_is_an_input_but_json_needs_no_cache():
    survey = ["survey", "-t", "char", "--corpus", "in", "--workers", "1", "-o"]
    assert [main([*survey, name]) for name in ("in/r.txt", "in/r.json")] == [0, 0]
    Path("in/r.txt").write_text("now mine")
    assert main([*survey, "in/r.txt"]) == 2
    shutil.rmtree("cache")
    assert main([*survey, "in/r.json"]) == 0


@pytest.mark.parametrize(
    ("name", "cause"), [("en.txt", "read-only"), ("/proc/r.txt", "Cannot write /proc/r.txt")]
)
def test_an_unwritable_place_is_found_before_any_work(capsys, name, cause):
    Path("en.txt").chmod(0o444)
    before = files()
    assert main(["compare", "-f", "absent.txt", "-o", name]) == 1
    assert cause in capsys.readouterr().err
    assert files() == before


def test_a_table_that_a_survey_does_not_read_may_be_replaced():
    assert main(["survey", "-t", "char", "--corpus", "in", "-o", "in/rows.csv"]) == 0
    assert "char" in Path("in/rows.csv").read_text()


def test_no_result_replaces_the_record_of_a_training(capsys):
    Path("words.txt").write_text("low lower lowest")
    assert main(["train", "words.txt", "--vocab-size", "258", "--held-out", "0", "-o", "m"]) == 0
    record = Path("m/train.json").read_bytes()
    assert main(["count", "-t", "char", "words.txt", "-o", "m/train.json"]) == 2
    assert Path("m/train.json").read_bytes() == record
    assert "a part of the tokenizer" in capsys.readouterr().err
