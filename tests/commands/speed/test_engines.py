"""The rivals, each with its real library."""

import json
import os
import subprocess
import sys

import pytest
import tokenizers

import splitbench as sb
from splitbench.commands.speed import hosts
from tests.commands.speed.clocks import hurried
from tests.commands.speed.inputs import plain_text, small_bpe
from tools import assets
from tools.environment import ROOT

TEXT = "Grüße, 世界 🙂 12345\n" * 20 + plain_text(10_000)
ONE_OF_EACH = "encode/1kB,32x100B/first,10kBby1024/first,decode/1kB,1token,10tokens"
PLAIN = plain_text(10_000)
NEWER = ("gigatoken", "tokie", "iree-tokenizer")
WHOLE = {"encode", "batch", "decode"}


@pytest.fixture
def all_rivals(monkeypatch):
    for folder in assets.rival_engines():
        monkeypatch.syspath_prepend(folder)


def race(spec, engines="tokenizers,tiktoken,sentencepiece", **options):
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
def test_every_engine_starts_cold(all_rivals):
    result = race("gpt2", "all", filter="cold-start", text=PLAIN)
    assert agreeing(result).keys() == {"splitbench", "tokenizers", "tiktoken", *NEWER}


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
    clock = hurried()  # A closure can't be pickled, so the rivals stay in this process.
    result = race(write(tmp_path, small_bpe(300)), filter="encode/1kB/first", clock=lambda: clock())
    assert [row.status for row in result] == ["ok", "failed", "ok", "n/a"]
    assert result.rows[1].note == "division by zero"


@pytest.mark.slow
def test_the_newer_rivals_give_our_ids_in_every_scenario_that_they_have(all_rivals):
    result = race("gpt2", NEWER, text=PLAIN)
    streams = {"stream-encode", "stream-decode"}
    assert agreeing(result) == {
        **dict.fromkeys(("splitbench", "iree-tokenizer"), WHOLE | streams),
        **dict.fromkeys(("gigatoken", "tokie"), WHOLE),
    }
    assert [result.signature["engines"][name] for name in NEWER] == ["0.10.0", "0.1.4", "0.3.0"]


def test_a_newer_rival_with_other_ids_is_flagged(all_rivals):
    # iree-tokenizer cuts this word as "swing", "ing", and the reference as "sw", "inging".
    result = race("gpt2", ["iree-tokenizer"], filter="encode/100B/repeat", text="a\nswinging " * 10)
    assert [row.matches for row in result] == [True, False]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "takers"),
    [
        (lambda: assets.tokenizer_json("bert"), {"tokie", "iree-tokenizer"}),
        (lambda: assets.tokenizer_json("t5"), {"tokie", "iree-tokenizer"}),
        (lambda: assets.tokenizer_json("llama2"), set(NEWER)),
        (lambda: assets.rank_file("cl100k"), {"gigatoken", "iree-tokenizer"}),
        (lambda: assets.rank_file("llama3"), set()),  # gigatoken panics
        (lambda: assets.mistral_data() / "tokenizer.model.v1", {"gigatoken"}),
    ],
)
def test_each_kind_of_file_is_raced_by_those_that_take_it(all_rivals, file, takers):
    text = "It was a day like any other, and the sun was up. " * 70
    result = race(file(), NEWER, filter="32x100B/repeat", text=text)
    assert agreeing(result).keys() == {"splitbench", *takers}
    assert all(row.note for row in result if row.status == "n/a")


# A call takes 1 s on a text that this tokenizer has seen and 4 s on another, and as many times
# longer as there are cores to use.
STAND_IN = """
import os, time, types
now = 0
def clock():
    return now
class Tokenizer:
    no_truncation = no_padding = lambda self: None
    def __init__(self):
        self.seen = set()
    @staticmethod
    def from_json(path):
        LOAD
        return Tokenizer()
    def encode(self, text, special):
        global now
        print("noise")
        now += (1 if text in self.seen else 4) * len(os.sched_getaffinity(0))
        self.seen.add(text)
        return types.SimpleNamespace(ids=[])
    def decode(self, ids):
        global now
        now += 1
        DECODE
IMPORT
"""


def stand_in_clock():
    return sys.modules["tokie"].clock() if "tokie" in sys.modules else OUR_CLOCK()


OUR_CLOCK = hurried()


@pytest.fixture
def race_stand_in(tmp_path, monkeypatch):
    def call(cases, **faults):
        source = STAND_IN
        for place in ("LOAD", "DECODE", "IMPORT"):
            source = source.replace(place, faults.get(place, "pass"))
        (tmp_path / "tokie.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        path = write(tmp_path, small_bpe(300))
        result = race(path, "tokie,tiktoken", filter=cases, clock=stand_in_clock)
        assert all(row.matches for row in result if row.engine != "tokie")
        return [row for row in result if row.engine == "tokie"]

    return call


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can hold a process to one core")
def test_a_rival_that_keeps_its_cache_is_built_anew_and_has_one_core(race_stand_in):
    first, repeat = race_stand_in("encode/10kB")
    assert (first.values, repeat.values) == ([4000] * 3, [1000] * 3)
    assert first.matches is False


@pytest.mark.parametrize(
    ("fault", "statuses", "reason"),
    [
        ({"IMPORT": "raise OSError('no libm')"}, "failed failed", "OSError: no libm"),
        ({"LOAD": "raise ValueError('not mine')"}, "n/a n/a", "can't load this file: not mine"),
        ({"LOAD": "os._exit(9)"}, "failed failed", "ended with status 9"),
        ({"DECODE": "len(ids) < 200 and os.kill(os.getpid(), 9)"}, "failed ok", "status -9"),
        pytest.param(
            {"IMPORT": "time.sleep(600)"}, "failed failed", "no answer", marks=pytest.mark.slow
        ),
    ],
)
def test_a_rival_that_breaks_costs_only_its_own_rows(
    race_stand_in, monkeypatch, fault, statuses, reason
):
    if reason == "no answer":
        monkeypatch.setattr(hosts, "ANSWER_SECONDS", 8)
    rows = race_stand_in("decode/100B,decode/1kB", **fault)
    assert " ".join(row.status for row in rows) == statuses
    assert reason in rows[0].note


def test_a_missing_library_is_named(monkeypatch):
    for name in ("tokenizers", "tiktoken", "sentencepiece", "gigatoken", "tokie", "iree"):
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(sb.SplitbenchError, match="pip install tiktoken`"):
        race("char", "tiktoken")
    with pytest.raises(sb.SplitbenchError, match="No other engine is installed"):
        race("char", "all")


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
