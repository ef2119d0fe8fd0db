"""What the release stored still opens: result files, a survey's cache and packs."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

import splitbench as sb
from tests.release.released import SAMPLES, TEXTS, assert_holds, output, sample, without_plots
from tests.release.test_command import SAVED, as_json, format_of, rows_of, start
from tests.results import kept

PACKED = ("bpe", "fallback", "unigram", "wordpiece", "wordlevel")
STREAMED = "survey -t char --corpus fineweb -l de --workers 1 --format json"


@pytest.mark.parametrize("kind", kept.KINDS)
@pytest.mark.parametrize("source", [SAMPLES / "saved", kept.FOLDER], ids=["release", "format 1"])
def test_a_result_file_becomes_a_page(source, kind):
    shutil.copy(source / f"{kind}.json", "old.json")
    with without_plots():
        page = output("report old.json")
    rows = json.loads(Path("old.json").read_bytes())["results"]
    assert [row["tokenizer"] for row in rows if row["tokenizer"] not in page] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "form"),
    [
        ("compare.json --chart tokens", "svg"),
        ("speed.json --chart decode", "svg"),
        ("speed.json", "markdown"),
        ("compare.json survey.json speed.json", "html"),
    ],
)
def test_a_result_file_converts(line, form):
    converted = output(f"report {line} --format {form}")
    assert (format_of(converted.encode()), "bpe.json" in converted) == (form, True)


def test_a_survey_keeps_its_figures_and_its_terms():
    old = sample("saved/survey.json")
    parts = {key: old[key] for key in ("kind", "results", "ranking", "vocabulary")}
    assert_holds(parts, new := as_json("report survey.json"))
    for key in ("premium_low", "premium_high"):
        assert [row[key] for row in new["results"]] == [row[key] for row in old["results"]]


def test_a_stored_renyi_efficiency_is_put_right_once_and_equals_a_new_one():
    output("report survey.json -o again.json")
    again, new = (as_json(line)["results"] for line in ("report again.json", SAVED["survey"]))
    expected = [row["renyi_efficiency"] for row in new]
    assert [row["renyi_efficiency"] for row in again] == pytest.approx(expected)


def test_a_survey_s_first_tokens_are_kept_and_can_be_asked_for_again():
    old = [row["preview"] for row in sample("saved/survey.json")["results"]]
    for line in ("report survey.json", f"{SAVED['survey']} --preview"):
        assert [row["preview"] for row in as_json(line)["results"]] == old


@pytest.mark.parametrize(
    ("name", "shown"),
    [("vocab", "88.4%"), ("vocab-tokens", "[Ġà¤]"), ("vocab-decoded", "e \ufffd")],
)
def test_a_look_into_vocabularies_opens_whole(name, shown):
    assert as_json(f"report {name}.json") == sample(f"saved/{name}.json")
    assert output(f"report {name}.json --format csv") == Path(f"{name}.csv").read_text("utf-8")
    assert shown in output(f"report {name}.json --format text")


def test_a_speed_run_keeps_its_times():
    old, _ = sample("saved/speed.json")["results"]
    new, _ = csv.DictReader(io.StringIO(output("report speed.json --format csv")))
    for key in ("latency_ms", "bytes_per_second", "tokens_per_second"):
        assert float(new[key]) == old[key], key


def test_a_survey_merges_with_a_new_one_on_the_same_texts():
    output("survey -t bpe.json,pair --corpus texts --parallel --workers 1 -o new.json")
    ranking = as_json("report survey.json new.json")["ranking"]
    languages = {standing["tokenizer"]: standing["languages"] for standing in ranking}
    assert languages == {"bpe.json": 3, "fallback.json": 3, "pair": 3}


def test_a_speed_run_is_a_baseline():
    row, _ = as_json(f"{SAVED['speed']} --baseline speed.json")["results"]
    assert row["verdict"] in ("faster", "slower", "no clear difference")
    old, _ = sample("saved/speed.json")["results"]
    assert row["speedup"] == pytest.approx(old["latency_ms"] / row["latency_ms"], rel=0.01)


def test_a_survey_is_right_on_the_released_cache_and_leaves_it_whole():
    """Whether it reuses the figures there is its own affair."""
    shutil.copytree(SAMPLES / "cache", "cache")
    before = {path: path.read_bytes() for path in Path("cache").glob("*/*")}
    assert before
    assert_holds(sample("saved/survey.json"), as_json(SAVED["survey"]))
    assert {path: path.read_bytes() for path in before} == before


def test_a_sample_that_the_release_downloaded_serves_offline():
    shutil.copytree(SAMPLES / "cache", "cache")
    (row,) = rows_of(start(STREAMED, HF_HUB_OFFLINE="1"))
    assert row["tokens"] == len(TEXTS["texts/de.txt"])


@pytest.mark.parametrize("name", PACKED)
def test_a_pack_is_the_tokenizer_that_it_was_made_from(name):
    def behaviour(tokenizer):
        text = "<s>The lowest river,  वह Straße 🦜\n"
        ids = tokenizer.encode_ids(text, add_special_tokens=True)
        spans, signature = (
            sb.token_spans(tokenizer, text),
            sb.run_survey(tokenizer, "src").signature,
        )
        content = signature["tokenizers"][0]["sha256"]
        return ids, tokenizer.decode_ids(ids), tokenizer.vocab_size, spans, content

    assert behaviour(sb.load(SAMPLES / "packs" / name)) == behaviour(sb.load(f"{name}.json"))
