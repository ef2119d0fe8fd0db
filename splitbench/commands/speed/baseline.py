"""Compare a run with an earlier one."""

import os
from collections.abc import Iterator
from dataclasses import replace

from splitbench.commands.speed.result import SpeedResult
from splitbench.commands.speed.rows import SpeedRow
from splitbench.commands.speed.timing import judge
from splitbench.errors import SplitbenchError
from splitbench.jobs.saved import read_saved
from splitbench.jobs.signature import Signature
from splitbench.sources.texts.textfile import readable

BaselineSpec = SpeedResult | str | os.PathLike[str]


class Baseline:
    """An earlier run to compare with."""

    def __init__(self, given: BaselineSpec) -> None:
        if isinstance(given, SpeedResult):
            self._name, run = "The baseline", given
        else:
            self._name = readable(given)
            run = SpeedResult.from_dict(read_saved(given), self._name)
        if run.runs:
            raise SplitbenchError(f"{self._name} holds several runs. A baseline is one run.")
        self._signature = run.signature
        self._rows = {_identity(row): row for row in run if row.is_timed}

    def compare(self, row: SpeedRow) -> SpeedRow:
        """`row` with its `verdict` and `speedup`."""
        if row.latency_ms is None:
            return row
        old = self._rows.get(_identity(row))
        if old is None or old.latency_ms is None:
            return replace(row, verdict="not in baseline")
        if row.differs or old.differs:
            return replace(row, verdict="not comparable")
        speedup = old.latency_ms / row.latency_ms
        return replace(row, verdict=judge(row.values, old.values), speedup=speedup)

    def differences(self, signature: Signature) -> Iterator[str]:
        """Warnings about what, besides the code, differs between the two runs."""
        name, old = self._name, self._signature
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
