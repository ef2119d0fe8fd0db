"""What release 0.2.0 stored still opens whole: results, trained folders and a survey's cache."""

import csv
import io
import json
import shutil
from collections import Counter
from html import unescape
from pathlib import Path

import pytest
from tokenizers import Tokenizer

import splitbench as sb
from tests.release import cases_020 as cases
from tests.release.released import TEXTS, assert_holds, corrected, output, sample, without_plots
from tests.release.test_command import as_json, format_of

RESULTS = cases.results()


def report(name, options=""):
    shutil.copy(RESULTS[name], "old.json")
    return output(f"report old.json {options}")


def figures_shown(name):
    """By the release, but with each Rényi efficiency as it should have been."""
    figures = Counter(sample("0.2.0/shown.json")[name].split())
    for row in sample("0.2.0/saved/survey.json")["results"] if name == "survey" else ():
        was, right = (f"{one['renyi_efficiency']:.3f}" for one in (row, corrected(row)))
        figures[right] += figures.pop(was)
    return figures


@pytest.mark.parametrize("name", [name for name in RESULTS if not name.startswith("diff")])
def test_a_result_s_page_has_every_figure_that_it_had(name):
    with without_plots():
        page = report(name)
    old = figures_shown(name)
    assert old
    assert old - Counter(cases.table_figures(page)) == {}
    stored = json.loads(RESULTS[name].read_bytes())
    named = [entry["name"] for entry in stored["signature"]["tokenizers"]]
    named += [row["file"] for row in stored["results"] if row.get("file")]
    assert [one for one in named if one not in unescape(page)] == []


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_converts_to_the_rows_that_it_had(name):
    def rows(text):
        return [*csv.DictReader(io.StringIO(text))]

    old = rows((cases.STORED / "saved" / f"{name}.csv").read_text("utf-8"))
    assert old
    assert_holds(old, rows(report(name, "--format csv")))


def test_all_results_share_one_page():
    with without_plots():
        page = output(f"report {' '.join(map(str, RESULTS.values()))}")
    old = {figure for name in sample("0.2.0/shown.json") for figure in figures_shown(name)}
    assert old - {*cases.table_figures(page)} == set()


def test_a_skipped_row_is_still_told_of():
    with without_plots():
        assert "line 2 of broken.jsonl" in report("count-plain")


def test_a_diff_s_page_has_its_verdict_and_its_causes():
    with without_plots():
        assert "chatty and tuned differ" not in report("diff-agreeing")
        page = report("diff")
    rows = sample("0.2.0/saved/diff.json")["results"]
    stages = {row["stage"] for row in rows if row["kind"] == "text"}
    assert "chatty and tuned differ" in page
    assert (
        stages and [stage for stage in stages if stage.replace("-", " ") not in page.lower()] == []
    )
    assert "Lowercase" in page


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "label"), [("count-chats-file", "chatty"), ("chat", "chatty"), ("mine", "German")]
)
def test_a_result_is_drawn(name, label):
    drawn = report(name, "--format svg")
    assert (format_of(drawn.encode()), label in drawn) == ("svg", True)


def test_a_survey_of_own_files_keeps_its_first_tokens_and_merges_with_a_new_one():
    old = sample("0.2.0/saved/survey.json")
    parts = {key: old[key] for key in ("results", "ranking", "vocabulary")}
    assert_holds(parts, new := json.loads(report("survey", "--format json")))
    assert [row["preview"] for row in new["results"]] == [row["preview"] for row in old["results"]]
    output("survey -t pair --corpus texts src --weights size --workers 1 -o new.json")
    ranking = as_json("report old.json new.json")["ranking"]
    languages = {standing["tokenizer"]: standing["languages"] for standing in ranking}
    assert languages == {"bpe.json": 4, "wordpiece.json": 4, "pair": 4}


def test_a_survey_is_right_on_the_released_cache():
    shutil.copytree(cases.STORED / "cache", "cache")
    (row,) = as_json("survey -t bpe.json --corpus texts/en.txt --workers 1")["results"]
    expected = Tokenizer.from_file("bpe.json").encode(
        TEXTS["texts/en.txt"], add_special_tokens=False
    )
    assert row["tokens"] == len(expected)


@pytest.mark.parametrize("file", ["", "tokenizer.tiktoken"])
@pytest.mark.parametrize("name", cases.TRAINED)
def test_a_trained_folder_and_its_rank_file_give_the_ids_of_tokenizers(name, file):
    folder, text = cases.STORED / "trained" / name, "".join(TEXTS.values())
    expected = Tokenizer.from_file(str(folder / "tokenizer.json"))
    ids = sb.load(Path(folder, file)).encode_ids(text)
    assert ids == expected.encode(text, add_special_tokens=False).ids
