"""Speed rows with figures chosen by the test."""

from statistics import mean, median, stdev

from splitbench.commands.speed.result import SpeedResult
from splitbench.commands.speed.rows import SpeedRow

SIGNATURE = {
    "options": {"values": 3},
    "corpora": [{"name": "pseudo-English"}],
    "engines": {"splitbench": "0.1.0"},
    "machine": {"python": "CPython 3.11.7", "processor": "a workstation"},
}


def timed(engine, values_ms, **fields):
    """A row for calls of 1,000 bytes and 250 tokens that took `values_ms`."""
    figures = {}
    for key, of in (
        ("latency_ms", values_ms),
        ("bytes_per_second", [1e6 / value for value in values_ms]),
        ("tokens_per_second", [250e3 / value for value in values_ms]),
    ):
        figures |= {key: median(of), f"{key}_low": min(of), f"{key}_high": max(of)}
    usual = {
        "tokenizer": "gpt2",
        "scenario": "decode",
        "case": "1 kB",
        "matches": True,
        "deviation": stdev(values_ms) / mean(values_ms),
        "values_ms": " ".join(map(str, values_ms)),
    }
    return SpeedRow(engine=engine, **(usual | figures | fields))


def result_of(*rows):
    return SpeedResult(signature=SIGNATURE, rows=rows)


def file_of(*rows):
    """The text of a result file."""
    return result_of(*rows).write("json")
