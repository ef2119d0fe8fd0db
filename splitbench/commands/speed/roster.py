"""Who was to be timed in one run: of which kind each is, and which of them have no figures."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from splitbench.commands.speed.rows import SpeedRow
from splitbench.commands.speed.scenarios import CASES, Case
from splitbench.document.grouping import grouped
from splitbench.jobs.signature import Signature, teaching_names

Kind = Literal["tokenizer", "teaching tokenizer", "synthetic vocabulary"]


class Roster:
    """A stopped run's `partial` describes the tokenizers that it never reached."""

    def __init__(self, signature: Signature, rows: Sequence[SpeedRow]) -> None:
        self.rows = rows
        entries = [*signature.get("tokenizers", ()), *unreached(signature)]
        self._teaching = teaching_names({"tokenizers": entries})
        self._built_in = {entry["name"] for entry in entries if entry.get("source") == "built-in"}
        self.names = [*dict.fromkeys([*(e["name"] for e in entries), *(r.tokenizer for r in rows)])]
        paths = signature.get("options", {}).get("cases") if "partial" in signature else None
        planned = [case for case in CASES if isinstance(paths, list) and case.path in paths]
        reached = {(row.tokenizer, row.scenario, row.case, row.pass_name) for row in rows}
        self._left: list[tuple[str, Case]] = [
            (name, case)
            for name in self.names
            for case in planned
            if (name, case.scenario, case.label, case.pass_name) not in reached
        ]

    def kind_of(self, name: str) -> Kind:
        if name in self._teaching:
            return "teaching tokenizer"
        return "synthetic vocabulary" if name in self._built_in else "tokenizer"

    def has_finished(self, name: str, scenario: str, pass_name: str | None) -> bool:
        """Whether the run got through all of that tokenizer's cases in a scenario and pass."""
        left = ((one, case.scenario, case.pass_name) for one, case in self._left)
        return (name, scenario, pass_name) not in left

    def gaps(self, scenario: str | None = None) -> Iterator[str]:
        """Whatever failed or was not reached, in one scenario or in any."""
        rows = [row for row in self.rows if scenario in (None, row.scenario)]
        by_lane = grouped(rows, lambda row: (row.tokenizer, row.engine))
        lacking = [(row.tokenizer, row.engine) for row in rows if row.status == "failed"]
        lacking += [
            (n, "splitbench") for n, case in self._left if scenario in (None, case.scenario)
        ]
        for name, engine in dict.fromkeys(lacking):
            who = name if engine == "splitbench" else f"{engine} with {name}"
            in_part = any(row.is_timed for row in by_lane.get((name, engine), ()))
            yield f"{who} (in part)" if in_part else who


def unreached(signature: Signature) -> Any:
    """As entries of the signature's `tokenizers`."""
    stopped = signature.get("partial")
    return stopped.get("unreached", []) if isinstance(stopped, dict) else []


def not_measured(rosters: dict[str | None, Roster], scenario: str | None = None) -> Iterator[str]:
    """A sentence for each run that has gaps."""
    for run, roster in rosters.items():
        if gaps := ", ".join(roster.gaps(scenario)):
            yield f"Not measured in {run}: {gaps}." if run else f"Not measured: {gaps}."
