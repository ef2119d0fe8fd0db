"""What -o may name, for every command."""

import shutil
from pathlib import Path

import pytest

from splitbench.cli.main import main
from tests.engine.inputs import CONFORMANCE


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("en.txt").write_text("some words")
    shutil.copy(CONFORMANCE / "tokenizers" / "wordlevel.json", "tok.json")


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
        ("survey -t char -o chart.PNG", "`splitbench report` draws charts"),
        ("speed -o r.xlsx", "can't be a .xlsx file. Use one of .txt, .json, .csv, .md, .html."),
        ("list -o r.pdf", "can't be a .pdf file"),
    ],
)
def test_an_input_or_a_misleading_name_is_refused(capsys, arguments, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(arguments.split()) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("destination", ["-o run.log", "-o r.pdf --format text"])
def test_any_other_name_or_a_stated_format_is_written(destination):
    assert main(["compare", "ab", "-t", "char", *destination.split()]) == 0
    assert Path(destination.split()[1]).read_text().startswith("char (2 tokens)")
