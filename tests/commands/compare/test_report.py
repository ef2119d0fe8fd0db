"""Saved comparisons: merged by their text, and brought up to date as they are opened."""

import csv
import json
from pathlib import Path

import pytest

from splitbench.cli.main import main
from tests.release.released import sample


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(line):
        assert main(line.split()) == 0
        return capsys.readouterr().out

    return run


def test_a_merged_comparison_signs_every_row_and_only_the_shared_options(run):
    run("compare abc -t char,whitespace --iterations 1 -o a.json")
    run("compare abc -t char --iterations 2 -o b.json")
    merged = json.loads(run("report a.json b.json --format json"))
    counts = {"char (a.json)": 3, "whitespace": 1, "char (b.json)": 3}
    assert {row["tokenizer"]: row["tokens"] for row in merged["results"]} == counts
    assert [entry["name"] for entry in merged["signature"]["tokenizers"]] == [*counts]
    assert "iterations" not in merged["signature"]["options"]
    page = run("report a.json b.json --format markdown")
    assert "How a.json was made" in page and "How b.json was made" in page


def test_only_a_saved_comparison_has_a_signature_and_a_chart(run):
    run("compare abc -t char -o a.json")
    assert "SHA-256" in run("report a.json --format markdown")
    assert "SHA-256" not in run("compare abc -t char --format markdown")
    assert "<script" not in run("compare abc -t char --format html")
    assert 'data-name="tokens"></figure>' in run("report a.json --format html")


def test_a_file_with_no_share_of_loss_does_not_pass_for_lossless(run):
    Path("old.json").write_text(json.dumps(sample("saved/compare.json")))
    rows = csv.DictReader(run("report old.json --format csv").splitlines())
    assert [(row["round_trip_loss"], row["teaching"]) for row in rows] == [
        ("0.0", "False"),
        ("", "False"),
        ("0.0", "True"),
    ]
    assert "not measured" in run("report old.json --format text")


def test_a_chat_s_file_with_no_figure_for_what_is_dropped_still_names_it(run):
    old = sample("0.2.0/saved/chat.json")
    row = old["results"][0] | {"ignores_tools": True, "ignores_roles": "'critic'", "exact": False}
    Path("old.json").write_text(json.dumps(old | {"results": [row]}))
    said = " ".join(run("report old.json --format text").split())
    assert "left out of its prompt, and so of the count: role 'critic', tools." in said
    assert "the count is an estimate: it leaves out tools" in said
