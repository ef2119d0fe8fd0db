"""Each metric against a value worked out by hand, or from the reference library's tokens."""

import json
import math
import random
import statistics
from collections import Counter
from functools import cache

import pytest
import tokenizers
from pytest import approx

import splitbench as sb
from tests.own_tokenizers import known_words
from tests.sources.corpora.samples import documents_in
from tests.sources.corpora.udhr_texts import udhr_corpus
from tools.assets import tokenizer_json

LANGUAGES = ["en", "de", "hi", "ja", "ko", "th", "bo", "am", "python", "yaml"]


@cache
def real_survey(name):
    return sb.run_survey(tokenizer_json(name), [udhr_corpus(), "code"], LANGUAGES)


def documents(row):
    return documents_in(udhr_corpus() if row.corpus == "udhr" else "code", row.language)


def row_for(tokenizer, *texts, language="eng_Latn"):
    return sb.run_survey(tokenizer, {language: texts}, preview=True).rows[0]


@pytest.fixture
def small(tmp_path):
    """Ten tokens; `é` has only its two bytes, and what else is missing is dropped."""
    tokens = ["▁", "a", "b", "▁a", "ab", "<0xC3>", "<0xA9>", "日", "a日", "a▁b"]
    model = {
        "type": "BPE",
        "vocab": {token: id_ for id_, token in enumerate(tokens)},
        "merges": [["▁", "a"], ["a", "b"]],
        "byte_fallback": True,
    }
    normalizer = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
    path = tmp_path / "small.json"
    path.write_text(json.dumps({"version": "1.0", "normalizer": normalizer, "model": model}))
    return path


def test_every_figure_of_a_row_by_hand(small):
    # ab ▁a ▁ b <C3> <A9>, then ab ▁a with the z dropped. After a space, and not counting it:
    # "ab" is ▁a b (twice), "a" is ▁a, "bé" is b <C3> <A9>, "az" is ▁a.
    row = row_for(small, "ab a bé", "ab az")
    assert (row.documents, row.characters, row.bytes, row.units) == (2, 12, 13, 5)
    assert (row.tokens, row.unique_tokens, row.vocab_size) == (8, 6, 10)
    assert (row.bytes_per_token, row.vocab_used, row.subword_fertility) == (13 / 8, 0.6, 8 / 5)
    assert (row.avg_tokens_per_word, row.fragmented_word_ratio) == (9 / 5, 3 / 5)
    assert (row.continued_word_rate, row.partial_char_rate, row.lost_rate) == (4 / 9, 2 / 8, 1 / 9)
    power = 2 * (2 / 8) ** 2.5 + 4 * (1 / 8) ** 2.5
    assert row.renyi_efficiency == approx(math.log2(power) / -1.5 / math.log2(10))
    assert row.preview == "ab│ a│ │b│\\xc3│\\xa9"
    assert (row.premium, row.premium_low, row.premium_high) == (None, None, None)


def test_vocabulary_make_up_by_hand(small):
    whole, used = sb.run_survey(small, {"x": "ab a é"}).vocabulary
    assert whole.scripts == {"Latin": 0.6, "Partial character": 0.2, "Common": 0.1, "Han": 0.1}
    assert (whole.leading_space, whole.inner_space, whole.mixed_script) == (0.2, 0.1, 0.1)
    assert (whole.scope, whole.size, used.scope, used.size) == ("vocabulary", 10, "used", 5)
    assert used.scripts == {"Latin": 0.4, "Partial character": 0.4, "Common": 0.2}
    assert (used.leading_space, used.inner_space, used.mixed_script) == (0.4, 0, 0)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gpt2", "xlm-r", "mbert", "smollm2"])
def test_counts_equal_the_reference_librarys(name):
    reference = tokenizers.Tokenizer.from_file(str(tokenizer_json(name)))

    def encode(text):
        return reference.encode(text, add_special_tokens=False)

    totals = {}
    for row in real_survey(name).rows:
        ids = [id_ for text in documents(row) for id_ in encode(text).ids]
        totals[row.language] = len(ids)
        assert (row.tokens, row.unique_tokens) == (len(ids), len(set(ids)))
        assert row.vocab_used == len(set(ids)) / reference.get_vocab_size()
        assert row.premium == len(ids) / totals[row.reference]
        assert row.premium_low <= row.premium <= row.premium_high
        if row.unit == "word":
            words = Counter(
                " ".join(documents(row)).replace("፡", "፡ ").replace("፡ ፡", "፡፡").split()
            )
            lengths = {
                word: sum(token not in ("Ġ", "▁") for token in encode(" " + word).tokens)
                for word in words
            }
            assert row.units == words.total()
            assert row.avg_tokens_per_word == sum(lengths[w] for w in words.elements()) / row.units


def test_units_follow_the_script():
    units = {row.language[:3]: row.unit for row in real_survey("gpt2").rows}
    assert [units[key] for key in ("eng", "kor", "jpn", "tha", "bod", "pyt")] == [
        *("word", "word", "character", "character", "syllable", "word")
    ]
    assert row_for("char", "བོད་སྐད་ ཡིག", language="bod_Tibt").units == 3
    assert row_for("char", "a\x1cb c", "d\x85e\u3000f").units == 5
    assert row_for("char", "日本 語。", language="reviews").units == 4
    assert row_for("char", "የሰው፡ልጅ፡ሁሉ ሲወለድ።", language="amh_Ethi").units == 4
    for key, text in {"iii_Yiii": "ꊿꂷꈀꐥ", "jav_Java": "ꦲꦤꦕ", "kkh_Lana": "ᨠᨲ"}.items():
        assert {row_for("char", text, language=one).units for one in (key, "mine")} == {len(text)}


def test_loss_is_the_share_of_characters_under_the_references_unknown_tokens():
    reference = tokenizers.Tokenizer.from_file(str(tokenizer_json("mbert")))
    for row in real_survey("mbert").rows:
        lost = visible = 0
        for text in documents(row):
            encoding = reference.encode(text, add_special_tokens=False)
            spans = zip(encoding.tokens, encoding.offsets, strict=True)
            lost += sum(end - start for token, (start, end) in spans if token == "[UNK]")
            visible += len("".join(text.split()))
        assert row.lost_rate == approx(lost / visible)
    assert "amh_Ethi" in [row.language for row in real_survey("mbert").rows if row.lossy]


def test_what_a_users_own_tokenizer_does_not_tell_is_null():
    row = row_for(known_words("to", "be"), "to be or")
    assert (row.tokens, row.lost_rate, row.partial_char_rate, row.vocab_used) == (
        3,
        None,
        None,
        None,
    )
    assert row.round_trip_loss > 0 == row_for(known_words("to", "be"), "to be").lost_rate


def test_a_text_with_no_words_has_no_figures_per_word():
    row = row_for("char", " \n")
    assert (row.tokens, row.subword_fertility, row.avg_tokens_per_word) == (2, None, None)


def test_renyi_efficiency_is_over_the_whole_vocabulary(small):
    assert row_for(small, "a", "b", "ab", " ").renyi_efficiency == approx(2 / math.log2(10))
    assert row_for(small, "a", "a").renyi_efficiency == 0
    assert row_for("char", "aaabbcd").renyi_efficiency is None


@pytest.mark.parametrize("name", ["gpt2", "bert"])
def test_renyi_efficiency_from_the_reference_s_tokens(name):
    reference = tokenizers.Tokenizer.from_file(str(tokenizer_json(name)))
    for row in real_survey(name).rows:
        encoded = reference.encode_batch([*documents(row)], add_special_tokens=False)
        counts = Counter(id_ for one in encoded for id_ in one.ids)
        power = sum((n / counts.total()) ** 2.5 for n in counts.values())
        entropy = math.log(power) / (1 - 2.5)
        assert row.renyi_efficiency == approx(entropy / math.log(reference.get_vocab_size()))


def test_gini_equals_its_definition():
    values = random.Random(0).choices(range(1, 500), k=25)
    pairs = sum(abs(a - b) for a in values for b in values)
    texts = {f"l{n}": "a" * tokens for n, tokens in enumerate(values)}
    (standing,) = sb.run_survey("char", texts, parallel=True, cache=False).ranking
    assert standing.gini == approx(pairs / (2 * 25**2 * (sum(values) / 25)))


def test_the_premium_and_its_interval_by_hand():
    texts = {"German": ["aa", "aaaaa", "aaaaa"], "eng_Latn": ["a", "aa", "aaa"]}
    (row,) = sb.run_survey("char", texts, "de", parallel=True).rows
    # Less each line in turn, the premium is 10/5, 7/4 and 7/3. Lines of 1, 2 and 3 tokens count
    # as 2.57 equal ones, and Student's t for 2 degrees is 4.303.
    logs = [math.log(premium) for premium in (10 / 5, 7 / 4, 7 / 3)]
    factor = math.exp(4.303 * math.sqrt(statistics.pvariance(logs) * 2))
    assert (row.premium, row.reference, row.content_bytes) == (2, "eng_Latn", 6)
    assert (row.premium_low, row.premium_high) == approx((2 / factor, 2 * factor), rel=1e-3)
