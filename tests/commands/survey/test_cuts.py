"""Cuts against morphemes and lexemes: from the reference library's offsets, and by hand.

The words and the code are model-written.
"""

import csv
import json
from hashlib import sha256

import pytest
import tokenizers
from pygments.lexers import GoLexer
from pygments.token import Comment, Name, Operator, String
from pytest import approx

import splitbench as sb
from splitbench.cli.main import main
from splitbench.commands.survey.merge import merge_surveys
from splitbench.engine.pretrained import PretrainedTokenizer
from tests.own_tokenizers import BYTE_FALLBACK, WORD_PIECES, Own
from tests.sources.corpora.samples import documents_in
from tools.assets import tokenizer_json

NAMES = ["gpt2", "bert", "xlm-r", "smollm2"]
ENGLISH = (
    "un|happi|ness walk|ed token|ization re|consider|ation mis|understand|ing|s Over|cook|ed "
    "de|frost|ing quokka|s anti|thes|es zigzag|ged cat|s pre|heat|s snow|plough|s"
)
OTHERS = "ev|ler|imiz çiçek|çi|ler Über|größe|n किताब|ें लड़क|ियों 학교|에서 食べ|まし|た ﬁn|ish|ed"
TEXT = {"en": "Some words."}
SECRET_CODE = {"python": "hunter_swordfish(zq_quokka)\n"}


@pytest.fixture
def words(tmp_path):
    def write(text=ENGLISH, name="en.txt"):
        (path := tmp_path / name).write_text("\n".join(text.split()), encoding="utf-8")
        return path

    return write


def offsets(name, text):
    """The reference's, without the tokens that are only whitespace."""
    reference = tokenizers.Tokenizer.from_file(str(tokenizer_json(name)))
    reference.no_truncation()
    encoding = reference.encode(text, add_special_tokens=False)
    pairs = zip(encoding.tokens, encoding.offsets, strict=True)
    return [(a, b) for token, (a, b) in pairs if token.strip("Ġ▁") and text[a:b].strip()]


def is_cut(spans, place):
    return not any(start < place < end for start, end in spans)


@pytest.mark.parametrize("name", NAMES)
def test_morphemes_against_the_reference_s_offsets(name, words):
    listed = f"{ENGLISH} {OTHERS}"
    whole = true = made = hits = 0
    for word in listed.split():
        spans = offsets(name, " " + word.replace("|", ""))
        bars = [at for at, character in enumerate(word) if character == "|"]
        places = [1 + at - before for before, at in enumerate(bars)]
        if len(spans) == 1:
            whole += 1
            continue
        true, made = true + len(places), made + len(spans) - 1
        hits += sum(is_cut(spans, at) and spans[0][0] < at < spans[-1][1] for at in places)
    (row,) = sb.run_survey(tokenizer_json(name), TEXT, morphemes=words(listed)).rows
    assert (row.morpheme_words, row.whole_words) == (len(listed.split()) - whole, whole)
    assert (row.morpheme_recall, row.morpheme_precision) == (hits / true, hits / made)
    assert whole and 0 < hits < true


def test_recall_is_morphscore_on_its_first_layout(tmp_path):
    """A word scores 1 if some of its first tokens spell `pt1`, and one of one token is left out."""
    reference = tokenizers.Tokenizer.from_file(str(tokenizer_json("gpt2")))
    pairs = [word.replace("|", ",", 1).replace("|", "").split(",") for word in ENGLISH.split()]
    points = []
    for first, rest in pairs:
        ids = reference.encode(f" {first}{rest}").ids
        heads = [reference.decode(ids[:n]).strip() for n in range(1, len(ids))]
        points += [first in heads] if heads else []
    lines = [f"{n},{first}{rest},{first},{rest}" for n, (first, rest) in enumerate(pairs)]
    path = tmp_path / "english_morph_data.csv"
    path.write_text("\n".join([",full_word,pt1,rest", *lines]))
    (row,) = sb.run_survey("gpt2", TEXT, morphemes=path).rows
    assert row.morpheme_recall == approx(sum(points) / len(points))


@pytest.mark.parametrize("name", NAMES)
def test_lexemes_against_pygments_and_the_reference_s_offsets(name):
    """Pygments gives Go's lexemes as they are."""
    documents = documents_in("code", "go")
    aligned, identifiers, operators = [], [], []
    for text in documents:
        spans = offsets(name, text)
        for start, kind, value in GoLexer().get_tokens_unprocessed(text):
            if not value.strip() or kind in Comment or kind in String:
                continue
            end, blank = start + len(value), len(text[:start].rstrip())
            begins = any(is_cut(spans, at) for at in range(blank, start + 1))
            aligned.append(begins and is_cut(spans, end))
            is_split = sum(a < end and b > start for a, b in spans) > 1
            identifiers += [is_split] if kind in Name else []
            operators += [is_split] if kind in Operator and len(value) > 1 else []
    # In another order they are a user's own code, whose lexemes are not stored.
    for corpus in ("code", {"go": documents[::-1]}):
        (row,) = sb.run_survey(tokenizer_json(name), corpus, ["go"]).rows
        assert row.lexemes == len(aligned)
        assert [row.lexeme_alignment, row.identifier_split_rate, row.operator_split_rate] == [
            sum(one) / len(one) for one in (aligned, identifiers, operators)
        ]


def test_users_own_tokenizers_and_teaching_ones_by_hand(words):
    path = words("abc|defg ab|cd ab|c né|e")
    rows = sb.run_survey([WORD_PIECES, BYTE_FALLBACK, "char"], TEXT, morphemes=path, preview=True)
    figures = [(r.whole_words, r.morpheme_recall, r.morpheme_precision) for r in rows.rows]
    # abc def g, abc d, and two of one token. Then only n <C3> <A9> e has several.
    assert figures == [(2, 1 / 2, 1 / 3), (3, 1, 1 / 3), (0, 1, 4 / (6 + 3 + 2 + 2))]
    assert rows.rows[0].morpheme_examples == "ab+cd → abc|d · abc+defg → abc|def|g"
    assert rows.rows[1].morpheme_examples == "né+e → n|é|e (4 tokens)"


def test_a_dropped_lexeme_is_not_aligned_and_the_examples_show_the_rest():
    tokens = ["to", "tal", " +", "=", " f(", "x"]
    own = Own("own", lambda text: tokens if "\n" in text else [text], "".join)
    (row,) = sb.run_survey(own, {"python": "total += f(x)\n"}, preview=True).rows
    assert (row.lexemes, row.lexeme_alignment) == (6, 3 / 6)
    assert (row.identifier_split_rate, row.operator_split_rate) == (1 / 3, 1)
    assert row.lexeme_examples == "f("
    assert (row.identifier_examples, row.operator_examples) == ("to│tal", "+│=")


def test_a_subclass_is_measured_by_its_own_cuts(words):
    class Letters(PretrainedTokenizer):
        def encode_ids(self, text, **options):
            encode = super().encode_ids
            return [id_ for letter in text for id_ in encode(letter)]

    letters = Letters.__new__(Letters)
    vars(letters).update(vars(sb.load("gpt2")))
    (row,) = sb.run_survey(letters, TEXT, morphemes=words("walk|ed")).rows
    assert (row.morpheme_recall, row.morpheme_precision) == (1, 1 / 5)


def test_tokens_that_are_no_strings_are_still_counted():
    own = Own("numbers", lambda text: [*map(ord, text)], lambda ids: "".join(map(chr, ids)))
    (row,) = sb.run_survey(own, {"python": "a = 1"}).rows
    assert (row.tokens, row.lexemes, row.error) == (5, None, None)


def test_the_ranking_and_the_other_figures_stay_as_they_are(words):
    plain, cut = (sb.run_survey(["gpt2", "bert"], TEXT, morphemes=one) for one in (None, words()))
    assert plain.ranking == cut.ranking
    for before, after in zip(plain.rows, cut.rows, strict=True):
        changed = {key for key, value in vars(after).items() if value != getattr(before, key)}
        assert changed == {"morpheme_words", "whole_words", "morpheme_recall", "morpheme_precision"}


def test_workers_give_the_same_rows(words):
    options = {"morphemes": {"English": words(name="x.txt")}, "preview": True, "cache": False}
    one, two = (sb.run_survey("gpt2", TEXT | SECRET_CODE, workers=n, **options) for n in (1, 2))
    assert one.rows == two.rows and one.rows[0].morpheme_examples and one.rows[1].lexemes


def test_neither_a_result_nor_the_cache_holds_the_user_s_words_unless_asked(words, cache):
    arguments = "gpt2", ["code", TEXT | SECRET_CODE], ["en", "python"]
    path = words("quokka|s")
    survey = sb.run_survey(*arguments, morphemes=path)
    stored = "".join(one.read_text() for one in (cache / "measurements").iterdir())
    for text in (json.dumps(survey.to_dict()), survey.write("html"), stored):
        assert not any(part in text for part in ("quokka", "okka", "hunter", "sword"))
    assert [bool(row.identifier_examples) for row in survey.rows] == [False, True, False]

    cached = sb.run_survey(*arguments, morphemes=path, preview=True)
    assert cached.rows == sb.run_survey(*arguments, morphemes=path, preview=True, cache=False).rows
    assert cached.rows[0].morpheme_examples == "quokka+s → qu|ok|kas"
    assert "hunter│_│sword│fish" in cached.rows[2].identifier_examples


def test_an_error_does_not_quote_the_words(words):
    def encode(text):
        if "quokka" in text:
            raise ValueError(f"no tokens for {text}")
        return [text]

    survey = sb.run_survey(Own("fussy", encode), TEXT, morphemes=words("quokkaquokka|s"))
    assert survey.rows[0].error == "ValueError: no tokens for […]"


def test_the_cache_keeps_the_figures_of_two_files_apart(words):
    recalls = [
        sb.run_survey("gpt2", TEXT, morphemes=text and words(text)).rows[0].morpheme_recall
        for text in ("token|ization", "tokeniz|ation", None)
    ]
    assert recalls == [1, 0, None]


def test_only_surveys_of_the_same_morphemes_merge(words):
    def survey(name, path):
        return name, sb.run_survey(name, TEXT, morphemes=path)

    first = survey("gpt2", path := words())
    (entry,) = first[1].signature["morphemes"]["eng_Latn"]["files"]
    assert entry["sha256"] == sha256(path.read_bytes()).hexdigest()
    shuffled = words(" ".join(sorted(ENGLISH.split())), "english.txt")
    merged = merge_surveys([survey("gpt2", None), first, survey("bert", shuffled)])
    assert [row.morpheme_words + row.whole_words for row in merged.rows] == [13, 13]
    assert merged.signature["morphemes"] == first[1].signature["morphemes"]
    for earlier in (first, ("merged", merged)):
        with pytest.raises(sb.SplitbenchError, match="different morphemes of English"):
            merge_surveys([earlier, survey("bert", words("walk|ed"))])


def test_charts_have_only_the_languages_that_a_metric_is_for_with_their_examples(words):
    survey = sb.run_survey("gpt2", ["code", TEXT], ["en", "c"], morphemes=words(), preview=True)
    for chart in ("heatmap", "bars"):
        for metric, language in (("morpheme_recall", "English"), ("lexeme_alignment", "C")):
            (records,) = sb.survey_chart(survey, chart, metric=metric)["datasets"].values()
            assert [one["language"] for one in records] == [language]
    (cell,) = records
    assert cell["lexeme_examples"] == survey.rows[1].lexeme_examples


def test_the_command_shows_figures_and_says_how_to_get_examples(words, tmp_path, capsys):
    (tmp_path / "english.txt").write_text("Some words.")
    survey = ["survey", "-t", "gpt2", "--corpus", str(tmp_path / "english.txt"), "code"]
    path = words("token|ization cat|s re|did|s", "list.txt")
    asked = [*survey, "-l", "en,c", "--morphemes", f"en={path}"]
    assert main([*asked, "--metric", "lexeme_alignment"]) == 0
    out, err = capsys.readouterr()
    assert "Lexemes aligned in code" in out and "n/a" not in out
    assert ["English", "gpt2", "2", "1", "33.3%", "50.0%"] in map(str.split, out.splitlines())
    assert "--preview adds examples" in out and "3 words from" in err
    assert main([*asked, "--preview", "--details"]) == 0
    out = capsys.readouterr().out
    assert "token+ization → token|ization" in out and "Split identifiers" in out

    assert main([*asked, "--table", "morphemes", "--format", "csv"]) == 0
    (line,) = csv.DictReader(capsys.readouterr().out.splitlines())
    assert float(line["morpheme_recall"]) == approx(1 / 3)

    assert main([*survey, "-l", "en", "--metric", "morpheme_recall"]) == 0
    assert "They need a file of morphemes." in capsys.readouterr().out
    assert main([*asked, "-o", str(path)]) == 2
    assert "is one of the inputs" in capsys.readouterr().err
