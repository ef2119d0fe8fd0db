"""The texts, the synthetic vocabulary and the choice of cases."""

import json
import re

import pytest
import tokenizers

from splitbench import SplitbenchError
from splitbench.commands.speed.corpus_text import corpus_text
from splitbench.commands.speed.pseudo_english import COMMON_WORDS, pseudo_english
from splitbench.commands.speed.rounds import round_texts
from splitbench.commands.speed.scenarios import CASES, select_cases
from splitbench.commands.speed.synthetic import synthetic_bpe
from splitbench.sources.texts.corpora.base import MemoryCorpus
from splitbench.sources.texts.corpora.sampling import Sampling


def reference(size):
    return tokenizers.Tokenizer.from_str(json.dumps(synthetic_bpe(size)))


def test_pseudo_english_is_seeded_and_seven_tenths_common_words():
    text = pseudo_english(100_000)
    assert len(text.encode()) == 100_000
    assert text.startswith(pseudo_english(500))
    words, common = re.findall("[a-z]+", text.lower()), set(COMMON_WORDS)
    assert sum(word in common for word in words) / len(words) == pytest.approx(0.7, abs=0.02)


def test_every_synthetic_merge_works():
    tokenizer = reference(5000)
    vocab = tokenizer.get_vocab()
    assert sorted(vocab.values()) == list(range(5000))
    assert all([t.id for t in tokenizer.model.tokenize(token)] == [i] for token, i in vocab.items())


def test_a_larger_synthetic_vocabulary_needs_fewer_tokens():
    text = pseudo_english(5000)
    counts = [len(reference(size).encode(text).ids) for size in (256, 1000, 10_000)]
    assert counts[0] == 5000
    assert counts[0] / 2 > counts[1] > counts[2] * 1.1


def test_the_cases_are_the_documented_ones():
    labels = {}
    for case in CASES:
        labels.setdefault(case.scenario, {})[case.label] = None
    assert {scenario: ", ".join(names) for scenario, names in labels.items()} == {
        "encode": "100 B, 1 kB, 10 kB, 100 kB",
        "batch": "8 x 1 kB, 32 x 100 B, 128 x 100 B",
        "stream-encode": "10 kB by 64, 10 kB by 256, 10 kB by 1024, 10 kB by 4096, 100 kB by 1024",
        "cold-start": "load + 1 kB",
        "decode": "100 B, 1 kB, 10 kB, 100 kB",
        "stream-decode": "1 token, 10 tokens, 100 tokens, 10000 tokens",
    }


@pytest.mark.parametrize(
    ("terms", "scenarios", "count"),
    [
        (["decode"], {"decode"}, 4),
        (["stream"], {"stream-encode", "stream-decode"}, 14),
        (["ENCODE/1 kB"], {"encode"}, 2),
        (["stream-encode/100kB/first"], {"stream-encode"}, 1),
        (["batch/first", "cold"], {"batch", "cold-start"}, 4),
    ],
)
def test_filters(terms, scenarios, count):
    cases = select_cases(terms)
    assert ({case.scenario for case in cases}, len(cases)) == (scenarios, count)


def test_a_filter_that_selects_nothing_is_refused():
    with pytest.raises(SplitbenchError, match="'decode/first' selects nothing"):
        select_cases(["encode", "decode/first"])


@pytest.mark.parametrize(
    ("term", "count"), [("encode/100B", 64), ("encode/10kB", 64), ("128x", 8192)]
)
def test_rounds_rotate_through_64_inputs_that_do_not_overlap(term, count):
    case = select_cases([term])[0]
    data = b"".join(b"%09d " % number for number in range(82_000))
    rounds = list(round_texts(case, data, 11))
    texts = {text for texts in rounds for text in texts}
    assert {len(text) for text in texts} == {case.text_bytes}
    assert len(texts) == count
    numbers = re.findall(r"\d{9}", " ".join(texts))
    assert len(numbers) == len(set(numbers))
    assert all(len(set(texts)) == len(texts) for texts in rounds)


def test_a_short_text_gives_a_smaller_pool_cut_on_characters():
    (texts,) = round_texts(select_cases(["encode/100B"])[0], ("あ" * 50 + "い" * 50).encode(), 1)
    assert texts == ["あ" * 33, "あ" * 16 + "い" * 16, "い" * 33]


def test_a_corpus_gives_its_languages_in_turn():
    corpus = MemoryCorpus("mine", {"eng_Latn": ["one", "two"], "deu_Latn": ["eins"]})
    assert corpus_text(corpus, [], Sampling.checked(), print).content == "one\neins\ntwo"
    assert corpus_text(corpus, ["German"], Sampling.checked(), print).content == "eins"
    with pytest.raises(SplitbenchError, match="mine has no Hindi"):
        corpus_text(corpus, ["hi"], Sampling.checked(), print)
