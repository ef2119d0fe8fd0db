"""One verdict, in every form that a survey takes."""

import csv
import html
import io
import json
import re
from dataclasses import replace
from functools import cache

import pytest
from pytest import approx

import splitbench as sb
from splitbench.cli.main import main
from tests.results.opening import merged, reported, reranked
from tests.sources.corpora.udhr_texts import udhr_corpus
from tests.web.page import ask

loaded = cache(sb.load)


@cache
def surveyed(names, languages):
    tokenizers = map(loaded, names.split(","))
    return sb.run_survey(tokenizers, [udhr_corpus(), "code"], languages, cache=False)


def order(survey):
    return [standing.tokenizer for standing in survey.ranking]


def as_released(survey):
    """As a version that measured no round trip would have saved it."""
    document = json.loads(survey.write("json"))
    for record in (*document["results"], *document["ranking"]):
        for key in [key for key in record if re.search("round_trip|teaching|full_bytes", key)]:
            del record[key]
    return survey.from_dict(document | {"ranking": document["ranking"][::-1]})


@pytest.mark.slow
def test_where_none_keeps_the_text_they_are_ordered_by_loss():
    survey = surveyed("t5,bert,mbert", "hi,ja,am")
    assert order(survey) == ["mbert", "bert", "t5"]
    assert survey.ranking[2].relative_tokens < 1
    answer = "For Hindi, Japanese and Amharic, none keeps the text. mbert loses the least"
    assert survey.verdict.answer.startswith(answer)
    assert re.search(r"Amharic .* no winner", survey.write("text"))


@pytest.mark.slow
def test_layout_is_a_loss_in_code_alone_and_teaching_tokenizers_come_last():
    survey = surveyed("whitespace,xlm-r,gpt2", "en,python")
    assert order(survey) == ["gpt2", "xlm-r", "whitespace"]
    assert order(reranked(survey, "-l eng_Latn"))[-1] == "whitespace"
    assert [row.language for row in survey.rows if row.lossy] == ["python"]
    assert "only gpt2 of the real tokenizers keeps the text" in survey.verdict.answer
    assert survey.verdict.answer.endswith("fewer tokens, but loses text in Python.")
    assert re.search(r"(?m)^Python .* gpt2$", survey.write("text"))
    cells = sb.survey_chart(survey)["datasets"]["records"]
    python = {cell["tokenizer"]: cell for cell in cells if cell["language"] == "Python"}
    assert python["gpt2"]["relative_tokens"] == 1 > python["whitespace"]["relative_tokens"]
    assert [cell["mark"] for cell in python.values()] == [" *", " !", ""]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("price", "said"),
    [
        ("gpt2=1,smollm2=9,bert=0", "that keep the text is gpt2, at .* for smollm2"),
        ("gpt2=1", "that have a price is gpt2"),
        ("bert=1", "is bert, at .*, but with text lost"),
    ],
)
def test_the_cheapest_is_named(price, said):
    survey = reranked(surveyed("gpt2,smollm2,bert", "hi"), f"--price {price}")
    assert order(survey)[0] == "smollm2"
    assert re.search(f"The cheapest .*{said}", survey.verdict.answer)


@pytest.mark.slow
def test_a_merged_answer_names_only_the_languages_that_it_covers():
    verdict = merged(
        a=surveyed("gpt2", "hi,ja,de").to_dict(), b=surveyed("xlm-r", "hi").to_dict()
    ).verdict
    assert verdict.answer.startswith("For Hindi, xlm-r needs the fewest tokens.")
    assert verdict.about(None)[0].endswith("has figures there: Japanese and German.")


@pytest.mark.slow
def test_an_old_result_is_ranked_again_and_says_what_it_did_not_measure():
    new = surveyed("whitespace,xlm-r,gpt2", "en,python")
    old = as_released(new)
    # Nothing tells that xlm-r drops the layout of code, so its fewer tokens put it first.
    assert order(old) == ["xlm-r", "gpt2", "whitespace"]
    verdict = old.verdict
    assert verdict.answer.endswith("What xlm-r loses was not fully measured.")
    assert verdict.about("xlm-r")[0].endswith("the layout of code. Survey again to count that.")
    assert "lack what a round trip loses" in sb.survey_chart(old)["description"]
    assert merged(old=old.to_dict(), new=new.to_dict()).ranking == new.ranking
    mixed = merged(old=old.to_dict(), new=surveyed("gpt2", "en,python").to_dict())
    assert [one.tokenizer for one in mixed.ranking if one.round_trip_measured] == ["gpt2"]


@pytest.mark.slow
def test_every_form_carries_the_answer_and_the_caveats(without_vega):
    survey = surveyed("whitespace,xlm-r,gpt2", "en,python")
    survey = reranked(survey, "--weights python=3 --price 2")
    verdict, saved = survey.verdict, survey.to_dict()
    ask("survey.hold_survey", survey.write("json").encode(), key="key", name="saved.json")
    choice = {"surveys": ["key"], "languages": ["eng_Latn", "python"], "weights": {"python": 3}}
    dashboard = ask("survey.draw", choice=choice, asked={}, phone=False)
    sheet = ask("survey.export", choice=choice, chosen={}, table="rows", form="csv")
    exported = csv.DictReader(io.StringIO(sheet))
    assert {row["tokenizer"] for row in exported} == {"whitespace", "xlm-r", "gpt2"}
    assert 'data-title="Ranking chart"' in dashboard["html"]
    forms = [
        *(survey.write(form) for form in ("text", "markdown", "json", "html")),
        survey._repr_html_(),
        *(
            reported(f"--table ranking --format {form}", saved=saved)
            for form in ("text", "markdown", "csv")
        ),
        ask("results.export", file=survey.write("json"), form="markdown", table="rows"),
        re.sub("<[^>]*>", " ", reported("--chart ranking --format svg", saved=saved)),
        dashboard["html"],
    ]
    assert "Weights, as shares of the content: Python 75.0% and English 25.0%." in verdict.about(
        None
    )
    for written in forms:
        flat = " ".join(html.unescape(written).replace("\\", "").split())
        for said in (*verdict.sentences, *(caveat.text for caveat in verdict.caveats)):
            assert said in flat
    for table in ("--table ranking", ""):
        rows = csv.DictReader(io.StringIO(reported(f"{table} --format csv", saved=saved)))
        caveats = {row["tokenizer"]: row["caveats"] for row in rows}
        assert caveats["gpt2"] == "" and "loses text in Python" in caveats["xlm-r"]


def test_own_files_weigh_themselves_by_their_full_size(tmp_path, capsys):
    (tmp_path / "en.txt").write_text("a " * 4500)
    (tmp_path / "de.txt").write_text("abc " * 250)
    options = {"sample_mb": 0.0001, "cache": False}
    plain, sized = (
        sb.run_survey("whitespace", tmp_path, weights=weights, **options)
        for weights in (None, "size")
    )
    assert [row.bytes for row in sized.rows] == [100, 100]
    assert sized.ranking[0].tokens_per_mb == approx(0.9 * 1e6 + 0.1 * 0.5e6)
    saved = tmp_path / "saved.json"
    saved.write_text(plain.write("json"))
    assert main(["report", str(saved), "--weights=size", "--table=ranking", "--format=csv"]) == 0
    (row,) = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert float(row["tokens_per_mb"]) == sized.ranking[0].tokens_per_mb
    with pytest.raises(sb.SplitbenchError, match="no size to weigh them by"):
        reranked(replace(plain, rows=as_released(plain).rows), "--weights size")
    with pytest.raises(sb.SplitbenchError, match="code have no size"):
        sb.run_survey("char", "code", weights="size")


def test_to_dict_is_the_written_document():
    survey = sb.run_survey(["char", "whitespace"], {"en": ["to be"]}, cache=False)
    assert survey.to_dict() == json.loads(survey.write("json"))
    assert survey.to_dict()["verdict"]["answer"] == survey.verdict.answer
