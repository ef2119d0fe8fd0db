import re

import pytest

import splitbench as sb
from splitbench import SplitbenchError
from tests.results.kept import document_of, survey_part
from tests.results.opening import merged, opened, reranked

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


def test_prices_that_differ_are_dropped_with_a_note():
    dearer = survey_part(["bert"])
    dearer["signature"]["options"]["price"] = 10
    survey = merged(a=survey_part(["gpt2"]), b=dearer)
    assert {row.cost_per_mb for row in survey.rows} == {None}
    assert "The files differ in their price, so the merged ranking uses none." in survey.notes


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
