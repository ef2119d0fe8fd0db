"""What `speed` gives: one run, or several side by side."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from splitbench.commands.speed import blocks
from splitbench.commands.speed.rows import SpeedRow, impossible_key
from splitbench.commands.speed.winners import fastest_engines, fastest_tokenizers
from splitbench.document.blocks import Block, Paragraph
from splitbench.document.display import Display
from splitbench.document.table import Table, data_table
from splitbench.jobs.records import stored
from splitbench.jobs.result import Result, rows_field
from splitbench.jobs.saved import is_signature
from splitbench.jobs.signature import Signature, signature_blocks, teaching_names
from splitbench.version import __version__


@dataclass(frozen=True, repr=False, kw_only=True)
class SpeedResult(Result):
    """It iterates over its rows. Its `warnings` are about a run as a whole.

    Where it holds several `runs`, each has its own signature, and each row names its `run`.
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
    def _teaching(self) -> set[str]:
        return {name for one in self._signatures.values() for name in teaching_names(one)}

    def errors(self) -> list[str]:
        return [*blocks.reasons(self.rows, "failed")]

    def remarks(self) -> list[str]:
        remarks, teaching = [*self.warnings, *blocks.notes(self.rows)], self._teaching
        if teaching and any(row.tokenizer not in teaching for row in self.rows):
            remarks.append(
                "Teaching tokenizers do less work, so they are never named faster than real ones."
            )
        if self.runs:
            remarks.append("Times from different machines, texts or options are not comparable.")
        return remarks

    def flaws(self) -> Iterator[str]:
        yield from super().flaws()
        signatures = self._signatures
        if not all(map(is_signature, signatures.values())):
            yield "the signature of one of its runs is malformed"
        for number, row in enumerate(self.rows, 1):
            if key := impossible_key(row) if row.run in signatures else "run":
                yield f"row {number} has an impossible {key!r}: {getattr(row, key)!r:.60}"

    def table(self) -> Table:
        """A CSV file has no signature, so the rows of a stopped run say that it is `partial`."""
        stopped = {run for run, signature in self._signatures.items() if "partial" in signature}
        if not stopped:
            return super().table()
        return data_table([row | {"partial": row.get("run") in stopped} for row in self.to_rows()])

    def blocks(self, display: Display) -> Iterator[Block]:
        engines = fastest_engines(self.rows)
        tokenizers = fastest_tokenizers(self.rows, self._teaching)
        yield from blocks.answers(engines, tokenizers)
        for run, signature in self._signatures.items():
            about = blocks.describe_run(signature)
            yield Paragraph(f"{run}: {about}" if run else about)
        yield from blocks.winners_section(engines, "engine")
        yield from blocks.winners_section(tokenizers, "tokenizer")
        yield from blocks.scenario_sections(self.rows)

    def provenance(self) -> Iterator[Block]:
        for run, signature in self._signatures.items():
            yield from signature_blocks(signature, f"the run “{run}”" if run else "this")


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
