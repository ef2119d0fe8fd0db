"""Say whether one set of timings is faster than another, or that the noise hides it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from splitbench.commands.speed.result import SpeedRow, speed_of
from splitbench.result import Saved, Signature

FASTER, SLOWER, UNCLEAR, NEW = "faster", "slower", "no clear difference", "not in baseline"

LEAST_CHANGE = 1.05
LEAST_AGREEMENT = 0.95


def judge(new: Sequence[float], old: Sequence[float]) -> str:
    """Compare two lists of times.

    A difference is clear when the medians are 5% apart and 95% of all (new, old) pairs point the
    same way. That is the Mann-Whitney statistic, which one stray value can't drag far.
    """
    if min(len(new), len(old)) < 2:
        return UNCLEAR
    for verdict, short, long in ((FASTER, new, old), (SLOWER, old, new)):
        agreement = sum(a < b for a in short for b in long) / (len(new) * len(old))
        if agreement >= LEAST_AGREEMENT and median(long) >= median(short) * LEAST_CHANGE:
            return verdict
    return UNCLEAR


class Baseline:
    """An earlier run to compare with."""

    def __init__(self, saved: Saved) -> None:
        self._saved = saved
        rows = speed_of(saved, "A baseline is a speed run that was saved as JSON.")
        self._rows = {_identity(row): row for row in rows if row.status == "ok"}

    def compare(self, row: SpeedRow) -> SpeedRow:
        """`row` with its `verdict` and `speedup`."""
        if row.latency_ms is None:
            return row
        old = self._rows.get(_identity(row))
        if old is None or old.latency_ms is None:
            return replace(row, verdict=NEW)
        speedup = old.latency_ms / row.latency_ms
        return replace(row, verdict=judge(row.values, old.values), speedup=speedup)

    def differences(self, signature: Signature) -> Iterator[str]:
        """Warnings about what, besides the code, differs between the two runs."""
        name, old = self._saved.name, self._saved.signature
        if "partial" in old:
            yield f"{name} is a partial run: it was stopped before all of its cases were timed."
        if old.get("machine") != signature["machine"]:
            yield f"{name} was measured on another machine or Python."
        if list(_hashes(old, "corpora").values()) != list(_hashes(signature, "corpora").values()):
            yield f"{name} was measured on another text."
        before = _hashes(old, "tokenizers")
        for tokenizer, sha256 in _hashes(signature, "tokenizers").items():
            if before.get(tokenizer, sha256) != sha256:
                yield f"{name} was measured with another file for {tokenizer}."


def _identity(row: SpeedRow) -> tuple[object, ...]:
    return row.tokenizer, row.vocab_size, row.engine, row.scenario, row.case, row.pass_name


def _hashes(signature: Signature, key: str) -> dict[str, object]:
    return {entry["name"]: entry.get("sha256") for entry in signature.get(key, [])}
