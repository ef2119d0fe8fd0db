import json
from types import SimpleNamespace

import pytest

import splitbench as sb
from splitbench.commands.speed import hosts
from tests.commands.speed.clocks import FakeClock, Metered, hurried
from tests.commands.speed.inputs import plain_text, small_bpe

TEXT = plain_text(10_000)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path = tmp_path_factory.mktemp("speed") / "small.json"
    path.write_text(json.dumps(small_bpe(600)))
    return path


def metered(cost=2e-6, **options):
    clock = FakeClock()
    options = {"text": TEXT, "filter": "encode/1kB/first", **options}
    return sb.run_speed(Metered(clock, cost), clock=clock, **options)


def test_figures_follow_from_the_clock():
    encode, decode = metered(filter="encode/1kB/first,decode/100B")
    assert (encode.latency_ms, encode.bytes_per_second, encode.tokens_per_second) == (2, 5e5, 125e3)
    assert (encode.latency_ms_low, encode.latency_ms_high, encode.deviation) == (2, 2, 0)
    assert (encode.values, encode.texts) == ([2] * 7, 10)
    assert (decode.latency_ms, decode.tokens_per_second, decode.texts) == (0.25, 1e5, 64)


def test_the_figure_is_the_median_and_not_the_best():
    # The clock is read before and after each value, and the first is the warm-up.
    clock = iter([0, 5, 0, 9, 0, 1, 0, 2]).__next__
    (row,) = sb.run_speed("char", text=TEXT[:100], filter="decode/100B", quick=True, clock=clock)
    assert (row.latency_ms, row.latency_ms_low, row.latency_ms_high) == (2000, 1000, 9000)
    # The mean is 4 and the sample variance (9 + 4 + 25) / 2.
    assert row.deviation == pytest.approx(19**0.5 / 4, rel=1e-5)


def test_quick_takes_three_values():
    (row,) = metered(quick=True)
    assert row.values == [2, 2, 2]


def test_first_and_repeat_passes_are_kept_apart(small, monkeypatch):
    tokenizer = sb.load(small)
    clock, cached, encode = FakeClock(), set(), tokenizer.encode_ids

    def costly(text):
        clock.advance(0.002 if text in cached else 0.02)
        cached.add(text)
        return encode(text)

    tokenizer.encode_ids = costly
    monkeypatch.setattr(type(tokenizer.pipeline), "clear_cache", lambda _: cached.clear())
    result = sb.run_speed(tokenizer, text=TEXT, filter="encode/1kB", quick=True, clock=clock)
    assert [(row.pass_name, row.latency_ms) for row in result] == [("first", 20), ("repeat", 2)]


def test_a_stream_is_set_against_one_call(small):
    tokenizer, clock = sb.load(small), FakeClock()

    def costing(method, seconds):
        return lambda *arguments: clock.advance(seconds) or method(*arguments)

    tokenizer.encode_ids = costing(tokenizer.encode_ids, 0.1)
    tokenizer.stream_encoder = costing(tokenizer.stream_encoder, 0.125)
    (row,) = sb.run_speed(tokenizer, text=TEXT, filter="10kBby256/first", quick=True, clock=clock)
    assert (row.overhead, row.matches) == (0.25, True)
    assert row.latency_ms == pytest.approx(125 * 256 / 10_000)


def test_a_wrong_stream_is_flagged(small):
    wrong = sb.load(small)
    wrong.stream_encoder = lambda: SimpleNamespace(feed=lambda _: [], finish=lambda: [1])
    (row,) = sb.run_speed(wrong, text=TEXT, filter="10kBby64/first", quick=True, clock=hurried())
    assert row.matches is False


def test_with_no_tokenizer_the_built_in_ones_run():
    result = sb.run_speed(
        text=TEXT[:900],
        filter="encode/100B/first,batch/32x/first",
        vocab_sizes=[400, 300],
        quick=True,
        clock=hurried(),
    )
    timed = [(row.tokenizer, row.vocab_size) for row in result if row.status == "ok"]
    teaching = [(name, None) for name in ("whitespace", "char", "naive-bpe", "toy-unigram")]
    assert timed == [*teaching, ("synthetic-300", 300), ("synthetic-400", 400)]
    assert {row.note for row in result if row.scenario == "batch"} == {
        "this tokenizer only encodes and decodes whole texts",
        "the text has only 900 bytes",
    }
    assert [entry["name"] for entry in result.signature["tokenizers"]] == [n for n, _ in timed]


def test_vocabularies_are_cut_where_they_can_be(small):
    options = {"text": TEXT, "filter": "decode/1kB", "quick": True, "clock": hurried()}
    result = sb.run_speed([small, "char"], vocab_sizes=[256, 1000], **options)
    whole, cut, _ = result
    assert (cut.tokenizer, cut.vocab_size, whole.vocab_size) == ("small.json[:256]", 256, 600)
    assert cut.tokens_per_second == cut.bytes_per_second > whole.tokens_per_second
    assert result.warnings[:2] == (
        "small.json is not cut to 1,000 tokens: it has 600.",
        "char is not cut to 256 tokens: it is no pretrained BPE.",
    )


@pytest.mark.slow
def test_a_cold_start_is_weighed_in_a_process_of_its_own():
    ballast = b"x" * 300_000_000
    (row,) = sb.run_speed(sb.load("gpt2"), text=TEXT, filter="cold-start", quick=True)
    assert (row.status, row.matches, row.note) == ("ok", True, "")
    # 50,257 strings alone take over 2 MB.
    assert 2 < row.peak_memory_mb < len(ballast) / 2e6


def test_without_processes_a_start_is_timed_here(small, monkeypatch):
    monkeypatch.setattr(hosts, "HAS_PROCESSES", False)
    (row,) = sb.run_speed(small, text=TEXT, filter="cold", quick=True, clock=hurried())
    assert row.matches
    assert row.peak_memory_mb > 0.02
    assert "running interpreter" in row.note


def test_a_file_that_changed_since_loading_is_not_raced(small, tmp_path):
    (copy := tmp_path / "changed.json").write_bytes(small.read_bytes())
    tokenizer = sb.load(copy)
    copy.write_text(json.dumps(small_bpe(300)))
    result = sb.run_speed(tokenizer, text=TEXT, filter="cold", engines="tokenizers")
    assert [row.note for row in result] == ["the tokenizer is not at hand as one file"] * 2


@pytest.mark.parametrize(
    ("cost", "verdict", "speedup"),
    [(1e-6, "faster", 2), (4e-6, "slower", 0.5), (2.02e-6, "no clear difference", 1 / 1.01)],
)
def test_baseline(cost, verdict, speedup):
    result = metered(cost, filter="encode/1kB/first,decode/1kB", baseline=metered())
    assert [(row.verdict, row.speedup) for row in result] == [
        (verdict, pytest.approx(speedup)),
        ("not in baseline", None),
    ]
    assert result.warnings == ()


def test_a_baseline_from_elsewhere_is_pointed_out():
    old = metered(text=TEXT.upper())
    old.signature["machine"]["cores"] = 512
    assert metered(baseline=old).warnings == (
        "The baseline was measured on another machine or Python.",
        "The baseline was measured on another text.",
    )


def test_equal_names_are_told_apart_and_lone_surrogates_are_taken():
    options = {"text": "\ud800" * 40, "filter": "decode/100B", "clock": hurried()}
    rows = [(r.tokenizer, r.status) for r in sb.run_speed(["char", "char"], **options)]
    assert rows == [("char", "ok"), ("char (2)", "ok")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": ""}, "nothing to time"),
        ({"text": b"bytes"}, "must be one string"),
        ({"engines": "tiktokn"}, "Unknown engine 'tiktokn'"),
        ({"vocab_sizes": [100]}, "from 256 to 1,000,000, not 100"),
        ({"vocab_sizes": [10**9]}, "not 1000000000"),
        ({"tokenizers": []}, "no tokenizer"),
    ],
)
def test_mistakes_are_refused(options, message):
    with pytest.raises(sb.SplitbenchError, match=message):
        sb.run_speed(**options)


def test_progress_is_reported_between_cases_and_is_not_timed():
    clock, reports = FakeClock(), []

    def slow_bar(report):
        clock.advance(60)
        reports.append(report)

    options = {"text": TEXT, "filter": "decode/100B,decode/1kB", "quick": True}
    result = sb.run_speed(Metered(clock), clock=clock, progress=slow_bar, **options)
    assert [row.latency_ms_high for row in result] == pytest.approx([0.25, 2.5])
    assert [(one.done, one.total) for one in reports] == [(0, 2), (0, 2), (1, 2)]
    assert reports[-1].partial.rows == result.rows[:1]
