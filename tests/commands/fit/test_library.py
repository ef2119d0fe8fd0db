"""`sb.fit`, on what a program hands over."""

import inspect
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from itertools import count, islice
from pathlib import Path
from threading import Lock

import pandas
import pytest

import splitbench as sb
from tests.commands.count.data import TEXTS, in_every_format, lengths
from tests.commands.fit.written import LONG, rows_in


def that_fit(rows):
    return [row for row, length in zip(rows, lengths("gpt2"), strict=True) if length <= 30]


def test_it_gives_the_commands_rows_and_summary(fit):
    for path in in_every_format():
        summary, reports = fit(f"{path} --max-length 30 --overlap 5 -o o.jsonl"), []
        rows = sb.fit("gpt2", path, max_length=30, overlap=5, progress=reports.append)
        assert [*rows] == rows_in("o.jsonl")
        assert rows.result.to_dict()["totals"] == summary["totals"]
        assert reports[-1].fraction == 1


def test_rows_keep_their_own_objects_in_workers_too():
    given = [{"text": text, "lock": Lock(), "pair": (1, 2)} for text in TEXTS]
    kept = that_fit(given)
    with ThreadPoolExecutor(2) as threads:
        for running in ({"workers": 2}, {"executor": threads}):
            assert [*sb.fit("gpt2", given, max_length=30, over="drop", **running)] == kept


def test_a_data_set_and_a_frame_keep_their_types():
    import datasets

    given = [{"text": text, "when": datetime(2026, 1, 2), "blob": b"\xff"} for text in TEXTS]
    kept = that_fit(given)
    for sources in (datasets.Dataset.from_list(given), pandas.DataFrame(given)):
        assert [*sb.fit("gpt2", sources, max_length=30, over="drop")] == kept
        chunk = next(sb.fit("gpt2", sources, max_length=30))
        assert (chunk["when"], chunk["blob"], chunk["row"]) == (given[0]["when"], b"\xff", 1)


def test_texts_and_paths_go_together():
    Path("a.txt").write_text("From a file")
    rows = sb.fit("gpt2", [Path("a.txt"), LONG], max_length=5, over="truncate")
    assert [*rows] == [{"text": "From a file", "file": "a.txt"}, {"text": "The tide comes in."}]


def test_it_reads_no_more_than_is_asked_for():
    rows = sb.fit("gpt2", (f"Text {number}" for number in count()), max_length=9, workers=2)
    assert [row["text"] for row in islice(rows, 2)] == ["Text 0", "Text 1"]
    rows.close()
    with pytest.raises(sb.SplitbenchError, match="once the last row"):
        rows.result  # noqa: B018


@pytest.mark.parametrize(
    "wrong",
    [
        {"max_length": 0},
        {"max_length": [8]},
        {"max_length": None},
        {"overlap": 8},
        {"over": "cut"},
        {"prefix": 1},
        {"on_drop": []},
        {"sources": "absent.txt"},
        {"tokenizer": "./absent.json"},
    ],
    ids=str,
)
def test_its_arguments_are_checked_at_the_call(wrong):
    with pytest.raises(sb.SplitbenchError):
        sb.fit(**{"tokenizer": "gpt2", "sources": ["a"], "max_length": 8} | wrong)


def test_it_has_a_real_signature():
    assert [*inspect.signature(sb.fit).parameters][:2] == ["tokenizer", "sources"]
    with pytest.raises(TypeError, match=r"fit\(\) missing .* 'max_length'"):
        sb.fit("gpt2", ["a"])
