import json
import re

import pytest

import splitbench as sb
from splitbench import SplitbenchError
from tests.results.kept import document_of, survey_part
from tests.results.opening import merged, opened, reported, reranked
from tests.web.page import ask

APART = ".* --separate shows each on its own"
WHOLE = opened(document_of("survey"))


def figures(ranking):
    return [(s.tokenizer, round(s.tokens_per_mb), round(s.cost_per_mb, 6), s.gini) for s in ranking]


def test_parts_by_tokenizer_merge_into_the_survey_of_all():
    survey = merged(a=survey_part(["gpt2"]), b=survey_part(["bert", "char"]))
    assert (survey.rows, survey.vocabulary) == (WHOLE.rows, WHOLE.vocabulary)
    assert figures(survey.ranking) == figures(WHOLE.ranking)


def test_parts_by_language_merge_but_no_longer_know_the_tokens_used():
    first = survey_part(languages=["eng_Latn", "hin_Deva", "python"])
    survey = merged(a=first, b=survey_part(languages=["eng_Latn", "jpn_Jpan", "deu_Latn"]))
    assert len(survey.rows) == 15 and set(survey.rows) == set(WHOLE.rows)
    assert figures(survey.ranking) == figures(WHOLE.ranking)
    assert {composition.scope for composition in survey.vocabulary} == {"vocabulary"}


@pytest.mark.parametrize(("key", "name"), [("hin_Deva", "Hindi"), ("eng_Latn", "English")])
def test_another_sample_or_another_reference_text_is_refused(key, name):
    other = survey_part(["bert"], ["hin_Deva"])
    other["signature"]["corpora"][0]["samples"][key] = "f" * 64
    said = f"a and b .* different samples of {name}.*ffff{APART}"
    with pytest.raises(SplitbenchError, match=said):
        merged(a=survey_part(["gpt2"], ["hin_Deva"]), b=other)


def test_samples_with_no_hash_are_not_taken_for_equal():
    document = survey_part()
    document["signature"]["corpora"][0]["samples"] = {}
    with pytest.raises(SplitbenchError, match=APART):
        merged(a=document, b=document)


def test_another_reference_language_is_refused():
    other = survey_part(["bert"], ["hin_Deva"])
    other["results"][0]["reference"] = "deu_Latn"
    with pytest.raises(SplitbenchError, match=f"are eng_Latn and deu_Latn{APART}"):
        merged(a=survey_part(["gpt2"]), b=other)


def test_a_retrained_tokenizer_of_the_same_name_stands_beside_the_old_one():
    new = survey_part(["gpt2"])
    new["signature"]["tokenizers"][0]["sha256"] = "0" * 64
    survey = merged(old=survey_part(["gpt2"]), new=new, again=survey_part(["gpt2"]))
    assert [standing.tokenizer for standing in survey.ranking] == ["gpt2", "gpt2 (new)"]
    assert [entry["name"] for entry in survey.signature["tokenizers"]] == ["gpt2", "gpt2 (new)"]
    assert "new has a different tokenizer called gpt2. It is gpt2 (new) here." in survey.notes


def test_a_later_success_replaces_a_failed_row():
    failed = survey_part(["gpt2"], ["hin_Deva"])
    failed["results"][0] |= {"tokens": None, "error": "The download failed."}
    assert merged(a=failed, b=survey_part()).failed == ()
    assert merged(a=survey_part(), b=failed).failed == ()


def test_a_cell_that_no_part_measured_has_not_failed():
    bert = survey_part(["bert"], ["hin_Deva", "eng_Latn"])
    (hindi,) = (row for row in bert["results"] if row["language"] == "hin_Deva")
    hindi |= {"tokens": None, "error": "The download failed."}
    survey = merged(a=survey_part(["gpt2"], ["hin_Deva", "deu_Latn", "eng_Latn"]), b=bert)
    text = survey.write("text")
    assert re.search(r"(?m)^Hindi .*\) +failed  ", text)
    assert re.search(r"(?m)^German .*\) +not measured  ", text)


@pytest.mark.parametrize(("field", "column"), [("text", None), ("body", ["body"])])
def test_a_stored_text_field_becomes_the_column_and_merges_with_a_new_survey(field, column):
    def surveyed(tokenizer):
        return sb.run_survey(tokenizer, "code", "go", column=column, cache=False).to_dict()

    stored = surveyed("char")
    options = stored["signature"]["options"]
    for lacking in ("column", "language_column", "whole_files"):
        del options[lacking]
    options["text_field"] = field
    assert opened(stored).to_dict() == surveyed("char")
    both = merged(stored=stored, new=surveyed("whitespace"))
    assert both.ranking == sb.run_survey(["char", "whitespace"], "code", "go").ranking


def with_options(document, **options):
    document["signature"]["options"] |= options
    return document


def conflicts(survey):
    return [note for note in survey.notes if "differ" in note]


def prices(survey):
    return {
        one.tokenizer: one.cost_per_mb and round(one.cost_per_mb / one.tokens_per_mb * 1e6, 6)
        for one in survey.ranking
    }


@pytest.mark.parametrize(
    ("price", "expected"), [(10, 10), ({"bert": 10}, 10), (None, None), (2.5, 2.5), (0, 0)]
)
def test_each_tokenizer_keeps_the_price_of_its_own_file(price, expected):
    survey = merged(a=survey_part(["gpt2"]), b=with_options(survey_part(["bert"]), price=price))
    assert prices(survey) == {"gpt2": 2.5, "bert": expected}
    assert conflicts(survey) == []


def test_only_a_price_that_conflicts_is_dropped_until_one_is_given():
    files = {
        "a": survey_part(["gpt2", "bert"]),
        "b": with_options(survey_part(["bert", "char"]), price=10),
    }
    survey = merged(**files)
    assert prices(survey) == {"gpt2": 2.5, "bert": None, "char": 10}
    assert conflicts(survey) == ["The files differ in their price for bert, so none is used."]
    assert conflicts(merged("--price 1", **files)) == []


def test_a_tokenizer_that_is_renamed_takes_its_price_along():
    new = with_options(survey_part(["gpt2"]), price={"gpt2": 7})
    new["signature"]["tokenizers"][0]["sha256"] = "0" * 64
    assert prices(merged(old=survey_part(["gpt2"]), new=new)) == {"gpt2": 2.5, "gpt2 (new)": 7}


def test_a_ranking_does_not_deny_the_weights_that_it_was_given():
    files = {
        "a": with_options(survey_part(["gpt2"]), weights={"hin_Deva": 2}),
        "b": with_options(survey_part(["bert"]), weights={"hin_Deva": 5}),
    }
    survey = merged(**files)
    assert conflicts(survey) == [
        "The files differ in their weights, so the merged ranking uses none."
    ]
    for weighed in (merged("--weights de=3", **files), reranked(survey, "--weights de=3")):
        assert (conflicts(weighed), weighed.option("weights")) == ([], {"deu_Latn": 3})


TEXTS = {"en.txt": "the road\nis long\n", "de.txt": "der Weg\nist lang\n", "fr.txt": "la\nvoie\n"}


def surveyed(folder, tokenizers, texts, **options):
    folder.mkdir()
    for name, text in texts.items():
        (folder / name).write_text(text)
    return sb.run_survey(tokenizers, folder, cache=False, **options)


@pytest.mark.parametrize("parallel", [False, True])
def test_the_same_text_in_folders_of_two_names_is_ranked_as_one(tmp_path, parallel):
    a = surveyed(tmp_path / "mine", "char", TEXTS, parallel=parallel)
    b = surveyed(tmp_path / "copy", "whitespace", TEXTS, parallel=parallel)
    whole = sb.run_survey(["char", "whitespace"], tmp_path / "mine", parallel=parallel)
    survey = merged(a=a.to_dict(), b=b.to_dict())
    assert (survey.rows, survey.ranking) == (whole.rows, whole.ranking)
    assert survey.signature["corpora"] == whole.signature["corpora"]


@pytest.mark.parametrize("parallel", [False, True])
def test_only_the_samples_that_are_equal_are_joined(tmp_path, parallel):
    a = surveyed(tmp_path / "mine", "char", TEXTS, parallel=parallel)
    other = TEXTS | {"fr.txt": "le\nchemin\n", "es.txt": "el\ncamino\n"}
    b = surveyed(tmp_path / "copy", "whitespace", other, parallel=parallel)
    survey = merged(a=a.to_dict(), b=b.to_dict())
    assert [one.languages for one in survey.ranking] == [2, 2]
    corpora = {row.language_name: row.corpus for row in survey.rows if row.tokenizer != "char"}
    assert (corpora["French"], corpora["Spanish"]) == ("copy", "mine" if parallel else "copy")
    assert merged(again=survey.to_dict(), a=a.to_dict()).rows == survey.rows


def test_a_text_under_two_labels_is_one_but_not_in_two_languages(tmp_path):
    a = surveyed(tmp_path / "a", "char", {"tickets.txt": "no sound", "de.txt": "Hotel"})
    b = surveyed(tmp_path / "b", "whitespace", {"support.txt": "no sound", "fr.txt": "Hotel"})
    survey = merged(a=a.to_dict(), b=b.to_dict())
    assert {row.language for row in survey.rows} == {"tickets", "deu_Latn", "fra_Latn"}
    assert [one.relative_tokens for one in survey.ranking] == pytest.approx([1, 8 / 3])


def test_the_same_translations_against_two_references_are_refused(tmp_path):
    a = surveyed(tmp_path / "a", "char", TEXTS, parallel=True)
    b = surveyed(tmp_path / "b", "whitespace", TEXTS, parallel=True, reference="de")
    with pytest.raises(SplitbenchError, match="are eng_Latn and deu_Latn"):
        merged(a=a.to_dict(), b=b.to_dict())


def test_a_part_is_ranked_by_its_own_languages_and_weights():
    survey = reranked(WHOLE, "-l hin_Deva,deu_Latn --weights deu_Latn=3")
    # char has a token for each character: 3 lines of 21, 25 and 27 in Hindi, and of 29, 44 and 32
    # in German, for 91 bytes of English.
    char = next(standing for standing in survey.ranking if standing.tokenizer == "char")
    assert char.tokens_per_mb == pytest.approx((73 + 3 * 105) / 4 / 91 * 1e6)
    assert char.cost_per_mb == pytest.approx(char.tokens_per_mb * 2.5 / 1e6)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tokens": -1}, "negative 'tokens'"),
        ({"batch_tokens": "3 -1"}, "batches are not counts"),
        ({"tokens": "12"}, "impossible 'tokens'"),
        ({"tokens": None}, "neither its counts nor an error"),
        ({"language": "hin_Deva"}, "two rows for one"),
        ({"corpus": "unlisted"}, "does not describe every corpus"),
    ],
)
def test_impossible_rows_are_refused(change, message):
    document = survey_part()
    document["results"][0] |= change
    with pytest.raises(SplitbenchError, match=f"^a is damaged: .*{message}"):
        opened(document, "a")


def test_a_small_file_cannot_ask_for_a_vast_grid():
    document = survey_part()
    row = document["results"][0]
    document["results"] = [row | {"tokenizer": f"t{n}", "language": f"l{n}"} for n in range(400)]
    with pytest.raises(SplitbenchError, match="400 languages by 400 tokenizers"):
        opened(document, "a")


@pytest.mark.parametrize("label", ["tickets.txt", "support.txt"])
def test_a_survey_from_the_page_merges_with_one_from_the_command(tmp_path, label):
    texts = TEXTS | {"tickets.txt": "no sound"}
    command = surveyed(tmp_path / "mine", "char", TEXTS | {label: "no sound"}).to_dict()
    files = [(name, len(text), len(text)) for name, text in texts.items()]
    data = "".join(texts.values()).encode()
    offer = ask("survey.hold_files", data, key="own", files=files, root="dropped")["offer"]
    keys = [one["key"] for one in offer["languages"]]
    page = json.loads(
        ask("survey.measure", tokenizer="whitespace", corpora=["own"], languages=keys)
    )
    assert [one.languages for one in merged(a=command, b=page).ranking] == [4, 4]
    for key, document in {"page": page, "command": command}.items():
        ask("survey.hold_survey", json.dumps(document).encode(), key=key, name=key)
    choice = {"surveys": ["page", "command"], "languages": keys, "weights": {}}
    drawn = json.loads(ask("survey.export", choice=choice, chosen={}, form="json"))
    assert [one["languages"] for one in drawn["ranking"]] == [4, 4]


def test_files_that_were_read_in_two_ways_are_named_as_the_cause_of_no_ranking(tmp_path):
    a = surveyed(tmp_path / "a", "char", TEXTS, parallel=True)
    b = surveyed(tmp_path / "b", "whitespace", TEXTS)
    answer = merged(a=a.to_dict(), b=b.to_dict()).verdict.answer
    assert "measured on different samples of German, in a and b" in answer


@pytest.mark.parametrize("form", ["text", "markdown", "latex"])
def test_a_metric_s_table_stands_alone_with_its_marks_and_intervals(form):
    shown = reported(f"--table languages --metric premium --format {form}", a=document_of("survey"))
    shown = " ".join(shown.replace("\\", "").split())
    assert "Worst language" not in shown and "Python" not in shown
    assert shown.count("English") == shown.count("the reference is English") == 1
    rows = [row for row in WHOLE.rows if row.language == "hin_Deva"]
    assert any(row.lossy for row in rows) and "Loses over 1%" in shown
    for row in rows:
        cell = f"{row.premium:.2f} ({row.premium_low:.2f}–{row.premium_high:.2f})"
        assert form == "latex" or cell + " !" * row.lossy in shown


def test_a_paper_s_table_explains_only_the_marks_that_it_has():
    latex = reported(
        "--table languages --metric subword_fertility --format latex", a=WHOLE.to_dict()
    )
    tables = [one.partition(r"\bottomrule") for one in latex.split(r"\begin{table")[1:]]
    marked = [" !" in body for body, _, _ in tables]
    assert {*marked} == {True, False}
    assert ["Loses over" in notes for _, _, notes in tables] == marked


def test_the_chart_of_tokens_used_names_the_tokenizers_that_it_lacks():
    document = document_of("survey")
    document["vocabulary"] = [
        one
        for one in document["vocabulary"]
        if (one["tokenizer"], one["scope"]) != ("bert", "used")
    ]
    assert "Not shown: bert." in reported("--chart scripts-used --format svg", a=document)
