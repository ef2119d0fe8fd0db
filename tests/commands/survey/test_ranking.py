import json

import pandas
import pytest
from pytest import approx

import splitbench as sb
from tests.results.opening import merged


def row(tokenizer, language, tokens, corpus="udhr", **changes):
    figures = {"content_bytes": 1000, "characters": 500, "reference": "en", "lost_rate": 0.0}
    place = {"corpus": corpus, "language": language, "language_name": language.upper()}
    return {"tokenizer": tokenizer, "tokens": tokens} | place | figures | changes


def survey_of(rows, flags=""):
    about = {"source": "memory", "sha256": "", "samples": {}, "credit": None}
    corpora = [{"name": name, **about} for name in ("udhr", "mine")]
    signature = {"splitbench": sb.__version__, "options": {"weights": {}}, "tokenizers": []}
    envelope = {"format": 1, "kind": "survey", "signature": signature | {"corpora": corpora}}
    return merged(flags, saved=envelope | {"results": rows})


def rank(rows, flags=""):
    return survey_of(rows, flags).ranking


ROWS = [row("a", "en", 100), row("a", "hi", 900), row("b", "en", 200), row("b", "hi", 300)]


def order(standings):
    return [(standing.tokenizer, approx(standing.relative_tokens)) for standing in standings]


def test_a_standing_by_hand():
    b, a = rank(ROWS, "--price a=2 --context 1000")
    assert (b.rank, b.tokenizer, b.tokens_per_mb, b.relative_tokens) == (1, "b", 250_000, 1)
    assert (a.rank, a.languages, a.relative_tokens) == (2, 2, 2)
    assert (a.worst_language, a.worst_relative_tokens) == ("hi", 3)
    assert (b.worst_language, b.worst_relative_tokens) == ("en", 2)
    assert (a.gini, b.gini) == approx((0.4, 0.1))
    assert (a.cost_per_mb, b.cost_per_mb, a.context_bytes, b.context_bytes) == (1, None, 2000, 4000)


def test_a_row_gets_its_own_cost_and_fit():
    costed = survey_of(ROWS, "--price 3 --context 1000").rows[0]
    assert (costed.cost_per_mb, costed.context_characters) == (approx(0.3), 5000)


def test_weights_and_languages_change_the_order():
    assert order(rank(ROWS, "--weights en=9")) == [("a", 1), ("b", 210 / 180)]
    assert order(rank(ROWS, "--weights hi=0")) == [("a", 1), ("b", 2)]


def test_a_large_sample_weighs_no_more_than_a_small_one():
    code = {"corpus": "mine", "content_bytes": 1_000_000, "reference": None}
    rows = [*ROWS, row("a", "py", 200_000, **code), row("b", "py", 300_000, **code)]
    b, a = rank(rows)
    assert (a.relative_tokens, a.gini, b.languages) == (approx(1200 / 800), approx(0.4), 3)


def test_a_tokenizer_that_loses_text_comes_last_and_sets_no_standard():
    lossy = [row("c", "en", 100), row("c", "hi", 10, lost_rate=0.011)]
    b, a, c = rank([*lossy, *ROWS])
    assert (c.tokenizer, c.relative_tokens, c.lossy_languages) == ("c", approx(0.22), 1)
    assert (b.tokenizer, a.worst_relative_tokens) == ("b", 3)
    assert rank([row("c", "en", 1, lost_rate=0.01), ROWS[0]])[0].tokenizer == "c"


def test_a_failure_never_looks_cheap():
    failed = [
        row("c", "en", 150),
        row("c", "hi", None, error="no"),
        row("d", "en", None, error="x"),
    ]
    assert order(rank([*ROWS, *failed])) == [("a", 1), ("c", 1.5), ("b", 2)]


@pytest.mark.parametrize("price", [-1, float("nan"), float("inf"), {"a": -1}])
def test_an_impossible_price_is_refused(price):
    with pytest.raises(sb.SplitbenchError, match="price"):
        sb.run_survey({"a": "char"}, "code", price=price)


def test_a_survey_comes_back_from_json_and_loads_into_pandas():
    survey = sb.run_survey(["char", "whitespace"], "code", "python,go", price=1)
    document = json.loads(json.dumps(survey.to_dict()))
    assert survey.from_dict(document) == survey
    for rows in (survey.rows, document["results"]):
        assert list(pandas.DataFrame(rows)["tokens"]) == [row.tokens for row in survey.rows]
    document["results"][0]["tokens"] = "<b>many</b>"
    with pytest.raises(sb.SplitbenchError, match="impossible 'tokens'"):
        survey.from_dict(document)
