"""Speed rows with figures chosen by the test."""

import json
from statistics import mean, median, stdev

from tests.results.opening import opened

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
    return {"engine": engine} | usual | figures | fields


def document_of(*rows, **signed):
    return {"format": 1, "kind": "speed", "signature": SIGNATURE | signed, "results": [*rows]}


def result_of(*rows, **signed):
    return opened(document_of(*rows, **signed))


def file_of(*rows):
    """The text of a result file."""
    return json.dumps(document_of(*rows))
