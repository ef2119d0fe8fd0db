"""A long text measured in slices gives the figures of one whole run."""

from dataclasses import replace

import pytest

import splitbench as sb
from splitbench.measure import sliced
from splitbench.teaching import TEACHING, simple
from tests.sources.corpora.udhr_texts import translations
from tests.views.steps import finish
from tools import assets


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5", *TEACHING])
@pytest.mark.parametrize("languages", [("eng", "hin", "jpn", "tha", "bod"), ("eng",)])
def test_slices_add_up_to_the_whole(name, languages, monkeypatch):
    monkeypatch.setattr(sliced, "SLICE_CHARACTERS", 100)
    monkeypatch.setattr(sliced, "_SLICE_UNITS", 37)
    monkeypatch.setattr(simple, "BLOCK", 100)
    tokenizer = sb.load(name if name in TEACHING else str(assets.tokenizer_json(name)))
    text = " \n ".join(translations()[code][:2500] for code in languages)
    (whole,) = sb.run_benchmark([tokenizer], text, iterations=1)
    tally = finish(sliced.tally_steps(tokenizer, text))
    result = finish(sliced.result_steps(tokenizer, text, tally, finish(sliced.unit_steps(text))))
    assert result == replace(whole, encode=result.encode, decode=result.decode)


@pytest.mark.parametrize("word", ["word ", "語。"])
def test_a_text_comes_in_many_slices_even_without_spaces(word):
    gpt2 = sb.load(str(assets.tokenizer_json("gpt2")))
    shares = list(sliced.tally_steps(gpt2, word * 10 * sliced.SLICE_CHARACTERS))
    assert len(shares) >= 10
    assert shares == sorted(shares)
    assert shares[-1] == 1
