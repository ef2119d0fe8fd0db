"""The rivals, each with its real library."""

import json
import os
import subprocess
import sys

import pytest
import tokenizers

import splitbench as sb
from tests.commands.speed.clocks import hurried
from tests.commands.speed.inputs import plain_text, small_bpe
from tools import assets
from tools.environment import ROOT

TEXT = "Grüße, 世界 🙂 12345\n" * 20 + plain_text(10_000)
ONE_OF_EACH = "encode/1kB,32x100B/first,10kBby1024/first,decode/1kB,1token,10tokens"
WHOLE = {"encode", "batch", "decode"}


def race(spec, engines="all", **options):
    options = {"text": TEXT, "filter": ONE_OF_EACH, "quick": True, "clock": hurried(), **options}
    return sb.run_speed(spec, engines=engines, **options)


def agreeing(result):
    """The scenarios that each engine ran. Every one must have given our ids."""
    found = {}
    for row in result:
        assert row.status == "n/a" or row.matches, row
        if row.status == "ok":
            found.setdefault(row.engine, set()).add(row.scenario)
    return found


def write(folder, document):
    (path := folder / "mine.json").write_text(json.dumps(document))
    return path


@pytest.mark.slow
def test_byte_level_bpe_runs_in_three_engines_whole_and_cut():
    result = race("gpt2", vocab_sizes=[1000])
    assert agreeing(result) == {
        "splitbench": WHOLE | {"stream-encode", "stream-decode"},
        "tokenizers": WHOLE | {"stream-decode"},
        "tiktoken": WHOLE,
    }
    assert {(r.vocab_size, r.engine) for r in result if r.status == "ok"} >= {(1000, "tiktoken")}
    assert result.signature["engines"]["tokenizers"] == "0.23.3"


@pytest.mark.slow
def test_sentencepiece_races_on_its_own_file():
    found = agreeing(race(assets.hub_file("t5", "spiece.model")))
    assert (found.keys(), found["sentencepiece"]) == ({"splitbench", "sentencepiece"}, WHOLE)


def test_a_rank_file_races_tiktoken_with_its_presets_pattern():
    result = race(assets.rank_file("r50k"), filter="encode/1kB/first", vocab_sizes=[2000])
    assert agreeing(result).keys() == {"splitbench", "tiktoken"}
    assert [row.vocab_size for row in result if row.engine == "tiktoken"] == [50257, 2000]


@pytest.mark.slow
def test_every_engine_starts_cold(tmp_path):
    result = race(write(tmp_path, small_bpe(400)), filter="cold-start")
    assert agreeing(result).keys() == {"splitbench", "tokenizers", "tiktoken"}


def test_differing_ids_are_flagged_and_still_timed(tmp_path):
    # tiktoken has no normalizers, so it sees the capitals.
    path = write(tmp_path, small_bpe(400) | {"normalizer": {"type": "Lowercase"}})
    result = race(path, "tokenizers,tiktoken", filter="encode/1kB/first")
    assert [(row.status, row.matches) for row in result] == [("ok", True)] * 2 + [("ok", False)]


def test_baked_in_truncation_is_turned_off(tmp_path):
    cut = {"max_length": 5, "strategy": "LongestFirst", "stride": 0, "direction": "Right"}
    path = write(tmp_path, small_bpe(300) | {"truncation": cut})
    assert "tokenizers" in agreeing(race(path, "tokenizers", filter="encode/1kB/first"))


def test_an_engine_that_fails_loses_only_its_own_row(tmp_path, monkeypatch):
    monkeypatch.setattr(tokenizers.Tokenizer, "encode_batch_fast", lambda *_, **__: 1 / 0)
    result = race(write(tmp_path, small_bpe(300)), filter="encode/1kB/first")
    assert [row.status for row in result] == ["ok", "failed", "ok", "n/a"]
    assert result.rows[1].note == "division by zero"


def test_a_missing_library_is_named(monkeypatch):
    for name in ("tokenizers", "tiktoken", "sentencepiece"):
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(sb.SplitbenchError, match="pip install tiktoken`"):
        race("char", "tiktoken")
    with pytest.raises(sb.SplitbenchError, match="No other engine is installed"):
        race("char")


@pytest.mark.parametrize("before", [None, "true"])
def test_one_thread_is_only_borrowed(monkeypatch, before):
    assert not hasattr(tokenizers, "set_max_threads")
    monkeypatch.setattr(os, "environ", {"TOKENIZERS_PARALLELISM": before} if before else {})
    clock, while_timed = hurried(), set()

    def watching():
        while_timed.add(os.environ["TOKENIZERS_PARALLELISM"])
        return clock()

    race("char", "tokenizers", filter="decode/100B", clock=watching)
    assert while_timed == {"false"}
    assert os.environ.get("TOKENIZERS_PARALLELISM") == before


@pytest.mark.slow
def test_the_1_0_api_of_tokenizers(tmp_path):
    script = (
        "import json, sys; from tests.commands.speed import test_engines as t; "
        "r = t.race(sys.argv[1], 'tokenizers', filter=t.ONE_OF_EACH + ',cold-start'); "
        "print(json.dumps([r.signature['engines'], sorted(t.agreeing(r)['tokenizers'])]))"
    )
    child = subprocess.run(
        [sys.executable, "-c", script, write(tmp_path, small_bpe(600))],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(assets.tokenizers_v1())},
        capture_output=True,
        text=True,
    )
    assert child.returncode == 0, child.stderr
    engines, scenarios = json.loads(child.stdout)
    assert engines["tokenizers"] == "1.0.0"
    assert set(scenarios) == WHOLE | {"stream-decode", "cold-start"}
