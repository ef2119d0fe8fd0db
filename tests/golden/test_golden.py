"""The package gives the golden files, and their figures equal an independent calculation."""

import unicodedata
from functools import cache
from itertools import groupby

import pytest
import tokenizers

import splitbench as sb
from tests.golden.cases import CASES, current_files
from tests.teaching import twins
from tools.assets import HUB_MODELS, tokenizer_json

each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
pretrained = cache(sb.load)


@cache
def reference(name):
    return tokenizers.Tokenizer.from_file(str(tokenizer_json(name)))


def reference_encoder(name, corpus):
    if name in HUB_MODELS:
        return lambda text: reference(name).encode(text, add_special_tokens=False).tokens
    merges, scores = twins.bpe_merges(corpus), twins.unigram_scores(corpus)
    return {
        "whitespace": twins.runs,
        "char": list,
        "naive-bpe": lambda text: twins.bpe_encode(merges, text),
        "toy-unigram": lambda text: twins.unigram_encode(scores, text),
    }[name]


def units_of(text):
    def is_unspaced(character):
        return unicodedata.name(character, "").startswith(("CJK", "HIRAGANA", "KATAKANA", "THAI"))

    for word in text.split():
        for unspaced, run in groupby(word, is_unspaced):
            stretch = "".join(run)
            yield from stretch if unspaced else [stretch]


@each_case
def test_the_output_equals_the_files(case):
    loaded = [(pretrained if name in HUB_MODELS else sb.load)(name) for name in case.tokenizers]
    for filename, content in current_files(case, loaded).items():
        assert content == case.read(filename)


@each_case
def test_the_figures_equal_the_references(case):
    for name in case.tokenizers:
        encode = reference_encoder(name, case.text)
        if name in HUB_MODELS:
            spaced = (encode(f" {unit}") for unit in units_of(case.text))
            lengths = [len(tokens) - (tokens[:1] == ["Ġ"]) for tokens in spaced]
        else:
            lengths = [len(encode(unit)) for unit in units_of(case.text)]
        assert case.figures[name] == {
            "tokens": len(encode(case.text)),
            "word_count": len(lengths),
            "avg_tokens_per_word": sum(lengths) / len(lengths),
            "fragmented_word_ratio": sum(length > 1 for length in lengths) / len(lengths),
            "round_trip": name != "bert",
        }
