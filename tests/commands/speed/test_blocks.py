import re
from itertools import pairwise

import pytest

from splitbench import SplitbenchError
from tests.commands.speed.results import result_of, timed

RACE = result_of(
    timed("splitbench", [0.5, 0.5, 0.5]),
    timed("tokenizers", [0.2, 0.25, 0.3]),
    timed("tiktoken", [0.1, 0.1, 0.1], matches=False),
    {"tokenizer": "gpt2", "engine": "sentencepiece", "scenario": "decode", "case": "1 kB"}
    | {"status": "n/a", "note": "no such file"},
)


def paragraphs(result):
    return result.write("text").rstrip().split("\n\n")


def answer_of(result):
    return " ".join(paragraphs(result)[0].split())


def cells(result, heading):
    """Those of the table under the heading that starts so."""
    _, table = next(pair for pair in pairwise(paragraphs(result)) if pair[0].startswith(heading))
    return [re.split(r"\s{2,}", line.strip()) for line in table.splitlines()[2:]]


@pytest.mark.parametrize(
    ("rival_ms", "answer"),
    [
        ([3, 3, 3], "gpt2 is the fastest: 1.50× the speed of t5, and clearly ahead in 1 of 1"),
        ([1.9, 2.1, 2.2], "no tokenizer is clearly the fastest: gpt2 and t5 can't be told apart."),
    ],
)
def test_the_fastest_real_tokenizer_is_named_unless_it_is_too_close(rival_ms, answer):
    times = {"char": [1, 1, 1], "bert": [9, 9, 9], "t5": rival_ms, "gpt2": [2, 2, 2]}
    rows = (timed("splitbench", ms, tokenizer=name) for name, ms in times.items())
    run = result_of(*rows, tokenizers=[{"name": "char", "source": "built-in"}])
    assert answer_of(run).startswith(f"At decode, {answer}")
    assert cells(run, "The fastest tokenizer in each scenario")[0][-1].endswith("t5")


def test_tokenizers_race_on_text_and_not_on_steps_of_different_sizes():
    long_steps = timed("splitbench", [2, 2, 2], tokenizer="long", bytes_per_second=4e6)
    run = result_of(timed("splitbench", [1, 1, 1]), long_steps)
    assert "long is the fastest: 4.00× the speed of gpt2" in answer_of(run)


def test_engines_are_ranked_and_one_with_other_ids_cannot_win():
    assert [line[1:] for line in cells(RACE, "decode:")] == [
        ["1 kB", "tiktoken", "10.0", "2.50", "100 µs", "±0%", "other ids"],
        ["1 kB", "tokenizers", "4.00", "1.00", "250 µs", "±20%", "fastest", "noisy"],
        ["1 kB", "splitbench", "2.00", "0.500", "500 µs", "±0%", "2.00× slower"],
        ["all", "sentencepiece", "n/a", "n/a", "n/a", "n/a"],
    ]
    assert cells(RACE, "The fastest engine") == [
        ["gpt2", "decode", "tokenizers", "1 of 1", "2.00×", "splitbench", "tiktoken (other ids)"]
    ]


def test_the_answer_comes_first():
    assert answer_of(RACE) == (
        "At decode with gpt2, tokenizers is the fastest of those compared: 2.00× the speed of "
        "splitbench, and clearly ahead in 1 of 1 cases. Left out: tiktoken (other ids)."
    )


def test_a_lead_within_the_noise_is_no_win():
    close = result_of(timed("splitbench", [1, 2, 3]), timed("tokenizers", [1.5, 2.5, 3.5]))
    assert [line[-2] for line in cells(close, "decode:")] == ["too close to tell"] * 2
    assert cells(close, "The fastest engine")[0][2:] == [
        "can't be told apart: splitbench, tokenizers"
    ]
    assert answer_of(close).startswith("At decode with gpt2, no engine is clearly the fastest")


def test_notes_name_mismatches_noise_and_gaps():
    mismatch, noise, gap = RACE.remarks()
    assert mismatch.startswith("tiktoken with gpt2 gives other ids")
    assert noise.startswith("1 of 3 figures are noisy")
    assert gap == "n/a: sentencepiece with gpt2 in decode (no such file)."


@pytest.mark.parametrize(
    ("verdict", "speedup", "shown"),
    [
        ("faster", 1.5, "1.50× faster"),
        ("slower", 0.25, "4.00× slower"),
        ("no clear difference", 1.2, "no clear difference"),
    ],
)
def test_the_verdict_stands_beside_the_figure(verdict, speedup, shown):
    row = timed("splitbench", [1, 1, 1], verdict=verdict, speedup=speedup)
    assert cells(result_of(row), "decode:")[0][-1] == shown


@pytest.mark.parametrize(
    ("milliseconds", "shown"),
    [(0.00042, "420 ns"), (0.99996, "1.00 ms"), (12.345, "12.3 ms"), (1234567, "1,230 s")],
)
def test_durations(milliseconds, shown):
    (line,) = cells(result_of(timed("splitbench", [milliseconds] * 3)), "decode:")
    assert line[-2] == shown


def test_names_stay_text_everywhere():
    name = "<script>|\x1b[2J\u202e"
    result = result_of(timed(name, [1, 1, 1], tokenizer=name, scenario=name, case=name, note=name))
    marked_up = (result._repr_html_(), result.write("markdown"), result.write("svg"))
    assert all("&lt;script&gt;" in text and "<script>" not in text for text in marked_up)
    assert not any(re.search("[\x1b\u202e]", text) for text in (*marked_up, result.write("text")))


def test_a_name_that_javascript_objects_have_is_drawn():
    result = result_of(timed("splitbench", [1, 1, 1], tokenizer="toString"))
    assert ">toString</text>" in result.write("svg")


def test_a_chart_labels_each_bar_with_its_figure():
    drawn = RACE.write("svg")
    texts = set(re.findall(r">([^<>]+)</text>", drawn))
    assert texts >= {"gpt2 · splitbench", "2.00", "gpt2 · tokenizers", "4.00", "10.0*"}


@pytest.mark.parametrize(
    "fault",
    [
        {"latency_ms": 0},
        {"latency_ms": "1"},
        {"bytes_per_second_low": None},
        {"tokens_per_second": -1},
        {"deviation": 10**400},
        {"values_ms": "1 nan"},
        {"scenario": ["decode"]},
        {"matches": 1},
        {"run": "absent.json"},
    ],
)
def test_a_damaged_row_is_refused_by_key(fault):
    def read(rows):
        return RACE.from_dict(RACE.to_dict() | {"results": rows}, "old.json")

    rows = RACE.to_rows()
    assert read([row | {"added_later": 1} for row in rows]) == RACE
    with pytest.raises(SplitbenchError, match=f"old.json is damaged: row 1 .*{next(iter(fault))}"):
        read([rows[0] | fault])
