"""The ranking's intervals: against a calculation from the reference's tokens, and the truth."""

import math
import random
from dataclasses import replace

import numpy
import pytest
import tokenizers
from pytest import approx

import splitbench as sb
from tests.metrics.test_intervals import t_below
from tests.results.kept import document_of
from tests.results.opening import merged, opened, reranked
from tests.sources.corpora.samples import documents_in
from tests.sources.corpora.udhr_texts import udhr_corpus
from tools.assets import tokenizer_json


class Cutting:
    """A token for each character, but one for each pair of `letter`."""

    def __init__(self, letter):
        self.name, self.letter = letter, letter

    def encode(self, text):
        return [*text.replace(self.letter * 2, self.letter.upper())]

    def decode(self, tokens):
        return "".join(tokens).replace(self.letter.upper(), self.letter * 2)


def surveyed(texts, letters="ab", **options):
    return sb.run_survey([*map(Cutting, letters)], texts, cache=False, workers=1, **options)


def said(survey):
    return " ".join([survey.verdict.answer, *(one.text for one in survey.verdict.caveats)])


def test_the_interval_is_the_jackknife_of_the_reference_s_counts():
    weights = {"eng_Latn": 1, "deu_Latn": 3, "python": 2, "go": 1}
    files = [tokenizer_json("gpt2"), tokenizer_json("smollm2")]
    survey = sb.run_survey(files, [udhr_corpus(), "code"], [*weights], weights=weights)
    first, second = survey.ranking
    by_name = dict(zip(dict.fromkeys(row.tokenizer for row in survey.rows), files, strict=True))
    corpora = {"eng_Latn": udhr_corpus(), "python": "code"}
    references = {
        "eng_Latn": "eng_Latn",
        "deu_Latn": "eng_Latn",
        "python": "python",
        "go": "python",
    }
    texts = {key: documents_in(corpora[base], key) for key, base in references.items()}
    sizes = {key: numpy.array([len(text.encode()) for text in texts[key]]) for key in corpora}

    def counts_of(standing):
        encode = tokenizers.Tokenizer.from_file(str(by_name[standing.tokenizer])).encode
        return {
            key: numpy.array([len(encode(text, add_special_tokens=False)) for text in own])
            for key, own in texts.items()
        }

    def rate(counts, corpus=None, left_out=()):
        def kept(values, base):
            return numpy.delete(values, left_out if base == corpus else []).sum()

        return sum(
            weights[key] * kept(counts[key], base) / kept(sizes[base], base)
            for key, base in references.items()
        )

    ours, theirs = counts_of(second), counts_of(first)
    variances, freedoms = [], []
    for corpus, own in sizes.items():
        ratios = [rate(ours, corpus, [i]) / rate(theirs, corpus, [i]) for i in range(len(own))]
        variances.append(numpy.log(ratios).var() * (len(own) - 1))
        freedoms.append(min(len(own) - 1, own.sum() ** 2 / (own**2).sum()))
    freedom = sum(variances) ** 2 / sum(numpy.square(variances) / freedoms)
    ratio, low, high = (
        second.relative_tokens,
        second.relative_tokens_low,
        second.relative_tokens_high,
    )
    assert ratio == approx(rate(ours) / rate(theirs)) == approx(math.sqrt(low * high))
    t = math.log(high / ratio) / math.sqrt(sum(variances))
    assert t_below(t, freedom) == approx(0.975, abs=0.0002)
    assert (first.relative_tokens_low, first.relative_tokens_high) == (1, 1)


def document(generator, words, lean=0.5):
    """Of words that `Cutting("a")` takes in 2 tokens and `Cutting("b")` in 3, or the reverse."""
    own = sum(generator.random() < lean for _ in range(words))
    return "aa " * own + "bb " * (words - own)


def unequal_documents(generator):
    sizes = [int(20 * generator.lognormvariate(0, 1)) + 2 for _ in range(12)]
    return [document(generator, size, generator.uniform(0.2, 0.8)) for size in sizes]


def translations(generator):
    """A subject that suits one tokenizer does so in every language."""
    lines = [(generator.randint(10, 40), generator.uniform(0.2, 0.8)) for _ in range(12)]
    return {key: [document(generator, *line) for line in lines] for key in ("en", "de", "fr")}


def one_long_text(generator):
    """It keeps to each of a dozen subjects for a while."""
    subjects = [(generator.randint(100, 200), generator.uniform(0.2, 0.8)) for _ in range(12)]
    lines = (document(generator, 5, lean) for words, lean in subjects for _ in range(words // 5))
    return {"en": ["".join(lines)]}


@pytest.mark.parametrize(
    "texts",
    [lambda g: {key: unequal_documents(g) for key in ("en", "de")}, translations, one_long_text],
    ids=["documents", "translations", "one long text"],
)
def test_equal_tokenizers_are_too_close_to_call_95_times_in_100(texts):
    generator, runs = random.Random(0), 400
    surveys = (surveyed(texts(generator), parallel=texts is translations) for _ in range(runs))
    close = sum("too close to call" in survey.verdict.answer for survey in surveys)
    assert 0.915 < close / runs < 0.98


def test_a_clear_lead_and_a_close_one_are_told_apart():
    clear = surveyed({"en": ["aa " * n + "bb " for n in (20, 30, 40, 50)]})
    second = clear.ranking[1]
    # a takes 2 * 140 + 3 * 4 tokens, and b takes 3 * 140 + 2 * 4.
    assert second.relative_tokens == approx(428 / 292)
    low, high = second.relative_tokens_low, second.relative_tokens_high
    assert clear.verdict.answer == (
        "For English, a needs the fewest tokens. "
        f"Next is b, with 47% more (95% interval: {low - 1:+.0%} to {high - 1:+.0%})."
    )
    assert f"{low:.3f} to {high:.3f}" in clear.write("text")
    close = surveyed({"en": ["aa " * 9, "bb " * 8, "aa bb"]}, price={"a": 1, "b": 1.01})
    assert close.verdict.answer.startswith("For English, it is too close to call between a and b. ")
    assert close.verdict.answer.endswith("That is too close to call against b.")
    assert "against b" not in reranked(close, "--price a=1,b=9").verdict.answer


def test_a_close_call_below_the_first_place_is_named():
    texts = {"en": ["aa " * 50 + pair * 2 for pair in ("bb ", "cc ", "bb ", "cc ", "bb ")]}
    assert "Further down, too close to call: b and c." in said(surveyed(texts, "abc"))


@pytest.mark.parametrize(
    ("texts", "parallel"),
    [({"en": ["aa", "aa bb"], "de": ["aa " * 1000]}, False), ({"de": ["aa " * 9000]}, True)],
)
def test_too_little_text_has_no_interval_and_says_why(texts, parallel):
    survey = surveyed(texts, parallel=parallel)
    assert [one.relative_tokens_low for one in survey.ranking] == [None, None]
    assert "There are no intervals, as there is too little text of German" in said(survey)
    assert "95%" not in survey.write("text")


def test_one_long_text_says_what_its_interval_is_of():
    assert "one long text of English" in said(surveyed(one_long_text(random.Random(0))))


def test_intervals_are_the_same_after_saving_merging_and_choosing():
    texts = translations(random.Random(0))
    parts = {letter: surveyed(texts, letter, parallel=True).to_dict() for letter in "ab"}
    direct = surveyed(texts, languages=["de", "fr"], weights={"de": 3}, parallel=True)
    assert direct.ranking[1].relative_tokens_low
    assert merged("-l de,fr --weights de=3", **parts).ranking == direct.ranking


def test_a_survey_from_before_intervals_has_none_and_says_so():
    survey = opened(document_of("survey"))
    assert {one.relative_tokens_high for one in survey.ranking} == {None}
    assert "There are no intervals until you survey gpt2, bert and char again." in said(survey)


@pytest.mark.parametrize("counts", ["", "5", "0 0", "0 7", "1 2 3"])
def test_batches_that_fit_nothing_give_no_interval(counts):
    survey = surveyed({"en": ["aa bb", "aa aa"]})
    damaged = replace(survey, rows=[replace(row, batch_tokens=counts) for row in survey.rows])
    assert opened(damaged.to_dict()).ranking[1].relative_tokens_low is None


@pytest.mark.parametrize("name", ["gpt2", "bert", "xlm-r"])
def test_a_long_text_s_stretches_have_the_tokens_of_the_reference(name):
    text = " ".join(
        documents_in(udhr_corpus(), "deu_Latn") + documents_in(udhr_corpus(), "ell_Grek")
    )
    (row,) = sb.run_survey(tokenizer_json(name), {"de": [text]}, cache=False).rows
    encode = tokenizers.Tokenizer.from_file(str(tokenizer_json(name))).encode
    rest, expected = text.encode(), []
    for size in map(int, row.batch_bytes.split()):
        expected.append(len(encode(rest[:size].decode(), add_special_tokens=False)))
        rest = rest[size:]
    assert (rest, len(expected)) == (b"", 5)
    assert [*map(int, row.batch_tokens.split())] == approx(expected, abs=1)


def test_two_documents_that_disagree_are_called_too_few():
    survey = surveyed({"en": ["aa " * 9, "bb " * 8]})
    assert survey.ranking[1].relative_tokens_high > 100
    assert survey.verdict.answer.endswith("more tokens, but on too few documents to tell.")
    assert "very wide" in survey.write("text")


@pytest.mark.parametrize("more", [lambda text: ["aa b"], lambda text: [text]], ids=["tiny", "copy"])
def test_a_tiny_file_or_a_copy_beside_a_long_text_changes_little(more):
    (text,) = one_long_text(random.Random(0))["en"]
    alone, beside = (surveyed({"en": texts}) for texts in ([text], [*more(text), text]))
    for bound in ("relative_tokens_low", "relative_tokens_high"):
        expected = getattr(alone.ranking[1], bound)
        assert getattr(beside.ranking[1], bound) == approx(expected, rel=0.002)
    assert "one long text of English" in said(beside)


def test_a_stray_file_of_no_weight_takes_no_interval_away():
    english = unequal_documents(random.Random(0))
    expected = surveyed({"en": english}).ranking[1].relative_tokens_high
    stray = surveyed({"en": english, "dockerfile": ["aa"]}, weights="size")
    assert stray.ranking[1].relative_tokens_high == approx(expected, rel=0.002)
    assert "There are no intervals" in said(reranked(stray, "--weights en=50"))


def test_translations_of_which_one_is_nearly_all_one_line_have_no_interval():
    texts = {"en": ["aa bb", "aa " * 9, "bb"], "de": ["aa " * 3000, "bb", "aa"]}
    survey = surveyed(texts, parallel=True)
    assert (survey.rows[1].premium_low, survey.ranking[1].relative_tokens_low) == (None, None)


def test_a_new_survey_gives_an_old_one_its_intervals():
    new = surveyed({"en": unequal_documents(random.Random(0))})
    old = new.to_dict()
    for row in old["results"]:
        del row["batch_tokens"], row["batch_bytes"]
    assert merged(old=old, new=new.to_dict()).ranking == new.ranking
