"""A long text measured in slices gives the figures of one whole run."""

from dataclasses import replace

import pytest

import splitbench as sb
from splitbench.commands.compare.measuring import row_steps, tally_steps
from splitbench.metrics.words import count_units
from splitbench.sources.tokenizers.prepare import prepare
from splitbench.steps import finish
from splitbench.teaching import TEACHING, simple
from tests.sources.corpora.udhr_texts import translations
from tools import assets


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gpt2", "bert", "t5", *TEACHING])
@pytest.mark.parametrize("languages", [("eng", "hin", "jpn", "tha", "bod"), ("eng",)])
def test_slices_add_up_to_the_whole(name, languages, monkeypatch):
    monkeypatch.setattr("splitbench.engine.prepared.PART_CHARACTERS", 100)
    monkeypatch.setattr("splitbench.teaching.prepared.PART_CHARACTERS", 100)
    monkeypatch.setattr(simple, "BLOCK", 100)
    tokenizer = sb.load(name if name in TEACHING else str(assets.tokenizer_json(name)))
    text = " \n ".join(translations()[code][:2500] for code in languages)
    (whole,) = sb.run_benchmark([tokenizer], text, iterations=1)
    monkeypatch.setattr("splitbench.metrics.words._UNITS_AT_ONCE", 37)
    prepared = prepare(tokenizer)
    tally = finish(tally_steps(prepared, text, in_parts=True))
    result = finish(row_steps(prepared, text, tally, count_units([text])))
    timings = {key: value for key, value in vars(result).items() if key[:6] in ("encode", "decode")}
    assert result == replace(whole, **timings)


@pytest.mark.parametrize("word", ["word ", "語。"])
def test_a_text_comes_in_many_slices_even_without_spaces(word):
    gpt2 = sb.load(str(assets.tokenizer_json("gpt2")))
    shares = list(tally_steps(prepare(gpt2), word * 100_000, in_parts=True))
    assert len(shares) >= 10
    assert shares == sorted(shares)
    assert shares[-1] == 1
