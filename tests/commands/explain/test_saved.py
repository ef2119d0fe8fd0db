"""An explanation in a file, and the same facts in every format."""

import html
import json
import re
from pathlib import Path

import pytest

import splitbench as sb
from splitbench.cli.main import main
from tests.release.released import SAMPLES, assert_holds

TOKENIZERS = SAMPLES / "tokenizers"
# By that release's `explain "Low 本]" -t bpe.json,fallback.json,unigram.json`.
SAVED_BY_020 = Path(__file__).with_name("saved-by-0.2.0.json")
KINDS = ("bpe.json", "fallback.json", "unigram.json", "wordpiece.json", "naive-bpe", "char")
TEXT = "<s>Low lows][ 本 " + "lower" * 9


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.chdir(TOKENIZERS)

    def run(*arguments, status=0):
        assert main([*map(str, arguments)]) == status
        return capsys.readouterr()

    return run


@pytest.mark.parametrize("name", KINDS)
def test_it_reopens_with_every_step_and_reads_the_same(name, run, tmp_path):
    made = sb.explain(name, TEXT)
    reopened = type(made).from_dict(json.loads(json.dumps(made.to_dict())))
    assert reopened.pieces == made.pieces
    (saved := tmp_path / "saved.json").write_text(json.dumps(made.to_dict()))
    for form in ("text", "markdown", "csv"):
        direct = run("explain", TEXT, "-t", name, "--format", form).out
        assert run("report", saved, "--format", form).out == direct


@pytest.mark.parametrize("name", KINDS[:-1])
def test_every_format_has_every_step(name, run):
    pieces = sb.explain(name, "lows").pieces
    notes = {step.note for piece in pieces for step in (*piece.search, *piece.steps)}
    assert notes
    for form in ("text", "markdown", "html"):
        shown = html.unescape(run("explain", "lows", "-t", name, "--format", form).out)
        assert [note for note in notes if note not in shown] == []


def test_the_steps_of_a_long_piece_take_room_in_proportion_to_its_length():
    def size(length):
        return len(json.dumps(sb.explain("gpt2", "の" * length).to_dict()["explanations"]))

    assert size(400) < 2.2 * size(200)


def test_a_text_that_comes_to_no_piece_reopens(run, tmp_path):
    run("explain", " ", "-t", "wordpiece.json", "-o", tmp_path / "saved.json")
    shown = run("report", tmp_path / "saved.json", "--format", "text").out
    assert "Nothing of the text is left for the model to cut.\n\nTokens (0)" in shown


@pytest.mark.parametrize(
    ("path", "state"),
    [(SAMPLES / "saved" / "explain.json", "state"), (SAVED_BY_020, "state_stands_for")],
    ids=["0.1.0", "0.2.0"],
)
def test_that_of_an_earlier_release_shows_each_of_its_steps(path, state, run, tmp_path):
    old = json.loads(path.read_bytes())
    text = run("report", path, "--format", "text").out.replace("‹end›", "")
    for row in old["results"]:
        assert re.search(f"{re.escape(row[state])} +{re.escape(row['note'])}", text), row
    new = run("report", path, "--format", "json").out
    assert_holds(old, json.loads(new))
    (again := tmp_path / "again.json").write_text(new, "utf-8")
    assert run("report", again, "--format", "json").out == new
    assert "sb-focus" in run("report", path, "--format", "html").out


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved.pop("explanations"),
        lambda saved: saved["explanations"].clear(),
        lambda saved: saved["explanations"][0]["ids"].pop(),
        lambda saved: saved["explanations"][0]["pieces"][0]["steps"].clear(),
        lambda saved: saved["explanations"][0]["pieces"][0]["steps"][1].update(focus=-9),
        lambda saved: saved["explanations"][0]["pieces"][0]["steps"][1].update(new="ow"),
    ],
)
def test_a_damaged_one_is_refused(damage, run, tmp_path):
    damage(saved := sb.explain("bpe.json", "low").to_dict())
    (path := tmp_path / "bad.json").write_text(json.dumps(saved))
    assert "is damaged" in run("report", path, "--format", "text", status=2).err
