"""What `speed` gives: one run, or several side by side."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from splitbench.commands.speed import blocks
from splitbench.commands.speed.roster import Kind, Roster, not_measured, unreached
from splitbench.commands.speed.rows import SpeedRow, impossible_key
from splitbench.commands.speed.winners import engine_races, tokenizer_races
from splitbench.document.blocks import Block, Heading, Paragraph
from splitbench.document.display import Display
from splitbench.document.table import Table, data_table
from splitbench.jobs.records import stored
from splitbench.jobs.result import Result, rows_field
from splitbench.jobs.saved import is_signature
from splitbench.jobs.signature import Signature, signature_blocks
from splitbench.version import __version__


@dataclass(frozen=True, repr=False, kw_only=True)
class SpeedResult(Result):
    """It iterates over its rows. Its `warnings` are about a run as a whole.

    Where it holds several `runs`, each has its own signature, and each row names its `run`.

    The signature of a run that was stopped has `partial`, and its CSV then has the columns
    `partial` and `not_measured`. Winners are judged again whenever a saved run is opened. A verdict
    against a baseline is not, since the baseline's values are not stored.
    """

    kind = "speed"
    title = "Tokenizer speed"

    rows: Sequence[SpeedRow] = rows_field()
    runs: Mapping[str, Signature] | None = stored(default=None, optional=True)

    def __iter__(self) -> Iterator[SpeedRow]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def failed(self) -> tuple[SpeedRow, ...]:
        return tuple(row for row in self.rows if row.status == "failed")

    @property
    def _signatures(self) -> dict[str | None, Signature]:
        """By what the rows have as their `run`."""
        return dict(self.runs.items()) if self.runs else {None: self.signature}

    @property
    def _rosters(self) -> dict[str | None, Roster]:
        return {
            run: Roster(signature, [row for row in self.rows if row.run == run])
            for run, signature in self._signatures.items()
        }

    def errors(self) -> list[str]:
        return [*blocks.reasons(self.rows, "failed")]

    def remarks(self) -> list[str]:
        remarks = [*self.warnings, *blocks.notes(self.rows)]
        kinds = {kind for roster in self._rosters.values() for kind in _kinds(roster)}
        if "teaching tokenizer" in kinds and len(kinds) > 1:
            remarks.append(
                "Teaching tokenizers do less work, so they are never named faster than real ones."
            )
        if kinds >= {"synthetic vocabulary", "tokenizer"}:
            remarks.append("Synthetic vocabularies show what size costs, and race only each other.")
        if self.runs:
            remarks.append("Times from different machines, texts or options are not comparable.")
        return remarks

    def flaws(self) -> Iterator[str]:
        yield from super().flaws()
        signatures = self._signatures
        if not all(
            is_signature(one) and is_signature({"tokenizers": unreached(one)})
            for one in signatures.values()
        ):
            yield "the signature of one of its runs is malformed"
        for number, row in enumerate(self.rows, 1):
            if key := impossible_key(row) if row.run in signatures else "run":
                yield f"row {number} has an impossible {key!r}: {getattr(row, key)!r:.60}"

    def table(self) -> Table:
        """A CSV file has no signature, so the rows of a stopped run say what it lacks."""
        stopped = {run for run, signature in self._signatures.items() if "partial" in signature}
        if not stopped:
            return super().table()
        gaps = {run: ", ".join(roster.gaps()) or None for run, roster in self._rosters.items()}
        return data_table(
            [
                row | {"not_measured": gaps[row.get("run")], "partial": row.get("run") in stopped}
                for row in self.to_rows()
            ]
        )

    def blocks(self, display: Display) -> Iterator[Block]:
        rosters = self._rosters
        races = {"engine": [one for roster in rosters.values() for one in engine_races(roster)]}
        for roster in rosters.values():
            for kind in _kinds(roster):
                if kind != "teaching tokenizer" or "tokenizer" not in _kinds(roster):
                    races.setdefault(kind, []).extend(tokenizer_races(roster, kind))
        yield from (Heading(gaps, level=3) for gaps in not_measured(rosters))
        for rivals, outcomes in races.items():
            # The answer is about the user's own tokenizers, if there are any.
            if rivals != "synthetic vocabulary" or "tokenizer" not in races:
                yield from blocks.answers(outcomes, rivals)
        for run, signature in self._signatures.items():
            about = blocks.describe_run(signature)
            yield Paragraph(f"{run}: {about}" if run else about)
        for rivals, outcomes in races.items():
            yield from blocks.winners_section(outcomes, rivals)
        yield from blocks.scenario_sections(self.rows, rosters)

    def provenance(self) -> Iterator[Block]:
        for run, signature in self._signatures.items():
            yield from signature_blocks(signature, f"the run “{run}”" if run else "this")


def _kinds(roster: Roster) -> list[Kind]:
    return [*dict.fromkeys(map(roster.kind_of, roster.names))]


def side_by_side(named: Sequence[tuple[str, SpeedResult]]) -> SpeedResult:
    """One result of several, each with the name of its file."""
    if len(named) == 1:
        return named[0][1]
    runs: dict[str, Signature] = {}
    rows: list[SpeedRow] = []
    warnings: list[str] = []
    for name, result in named:
        names = {run: f"{name}: {run}" if run else name for run in result._signatures}
        runs |= {names[run]: signature for run, signature in result._signatures.items()}
        rows += (replace(row, run=names[row.run]) for row in result)
        warnings += (f"{name}: {warning}" for warning in result.warnings)
    signature = {"splitbench": __version__}
    return SpeedResult(signature=signature, rows=rows, warnings=warnings, runs=runs)


RESULT = SpeedResult
