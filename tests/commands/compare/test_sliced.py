"""A long text measured in slices gives the figures of one whole run."""

import json
from contextlib import nullcontext

import pytest

import splitbench as sb
from tests.sources.corpora.udhr_texts import translations
from tests.teaching.blocks import use_blocks_of
from tests.web.page import added, ask, progress_of
from tools import assets

TEACHING = ["whitespace", "char", "naive-bpe", "toy-unigram"]


def untimed(document):
    (row,) = document["results"]
    return {key: value for key, value in row.items() if key[:6] not in ("encode", "decode")}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gpt2", "bert", "t5", *TEACHING])
@pytest.mark.parametrize("languages", [("eng", "hin", "jpn", "tha", "bod"), ("eng",)])
def test_slices_add_up_to_the_whole(name, languages, monkeypatch):
    monkeypatch.setattr("splitbench.engine.prepared.PART_CHARACTERS", 100)
    monkeypatch.setattr("splitbench.teaching.prepared.PART_CHARACTERS", 100)
    use_blocks_of(100, monkeypatch)
    text = " \n ".join(translations()[code][:2500] for code in languages)
    text *= 1 + 20_000 // len(text)  # The page measures a shorter one whole.
    spec = name if name in TEACHING else {name: assets.tokenizer_json(name)}
    whole = sb.run_benchmark(spec, text, iterations=1)
    monkeypatch.setattr("splitbench.metrics.words._UNITS_AT_ONCE", 37)
    with nullcontext() if name in TEACHING else added(name, assets.tokenizer_json(name)):
        sliced = ask("compare.text.figures", keys=[name], text=text, form="json")
    assert untimed(json.loads(sliced)) == untimed(whole.to_dict())


@pytest.mark.parametrize("word", ["word ", "語。"])
def test_a_text_comes_in_many_slices_even_without_spaces(word):
    with added("gpt2", assets.tokenizer_json("gpt2")):
        reports = progress_of("compare.count", key="gpt2", text=word * 100_000)
        shares = [report["fraction"] for report in reports if report]
    assert len(shares) >= 10
    assert shares == sorted(shares)
    assert shares[-1] == 1
