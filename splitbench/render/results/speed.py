"""A speed run, or saved runs side by side: who won, how it was measured, then every table."""

from collections.abc import Sequence
from functools import cached_property

from splitbench.commands.speed.blocks import describe_run, row_table, speed_notes, speed_tables
from splitbench.commands.speed.charts import speed_charts
from splitbench.commands.speed.result import SpeedResult, SpeedRuns, speed_of
from splitbench.commands.speed.winners import answers
from splitbench.document.charts.theme import Spec
from splitbench.document.escape import for_html
from splitbench.jobs.signature import teaching_names
from splitbench.render.renderer import Renderer
from splitbench.render.report.page import report_page
from splitbench.render.report.sheet import Sheet
from splitbench.render.sections import Section, sections_markdown
from splitbench.render.table import Table, data_table
from splitbench.result import Record, Result, Saved

_LABELS = {"run", "tokenizer", "scenario", "case", "pass_name", "engine"}


class SpeedRenderer(Renderer[SpeedResult | SpeedRuns]):
    costly = True

    @cached_property
    def rows(self) -> Sequence[Record]:
        return self.result.to_rows()

    @property
    def runs(self) -> Sequence[tuple[str, SpeedResult]]:
        return self.result.runs if isinstance(self.result, SpeedRuns) else [("speed", self.result)]

    @property
    def teaching(self) -> set[str]:
        return {name for _, run in self.runs for name in teaching_names(run.signature)}

    def sections(self) -> list[Section]:
        tables = (
            Section(title, table, labels=sum(column.key in _LABELS for column in table.columns))
            for title, table in speed_tables(self.rows, self.teaching)
        )
        about = Section(describe_run(self.result.signature))
        return [*map(Section, answers(self.rows, self.teaching)), about, *tables]

    def table(self, name: str | None = None) -> Table:
        """A CSV file has no signature, so the rows of a stopped run say that it is `partial`."""
        stopped = ["partial" in run.signature for _, run in self.runs for _ in run]
        if not any(stopped):
            return super().table()
        return data_table([{**r, "partial": s} for r, s in zip(self.rows, stopped, strict=True)])

    def charts(self) -> dict[str, Spec]:
        return speed_charts(self.rows)

    def notes(self) -> list[str]:
        mixed = self.teaching and any(row["tokenizer"] not in self.teaching for row in self.rows)
        apart = ["Teaching tokenizers do less work, so they are never named faster than real ones."]
        return [*self.result.warnings, *speed_notes(self.rows), *apart * bool(mixed)]

    def markdown(self) -> str:
        sections = []
        for run in (SpeedRenderer(run) for _, run in self.runs):
            sections += run.sections()
            sections += [Section("Notes", remarks=notes)] if (notes := run.notes()) else []
        return sections_markdown(sections)

    def notebook(self) -> str:
        if not self.result.signature:  # a row on its own
            return row_table(self.rows[0]).to_html(self.rows[0]["scenario"])
        tables = "".join(
            table.to_html(title) for title, table in speed_tables(self.rows, self.teaching)
        )
        notes = "".join(f"<li>{for_html(note)}</li>" for note in self.notes())
        return f"<p>{for_html(describe_run(self.result.signature))}</p>{tables}<ul>{notes}</ul>"

    def html(self) -> str:
        return report_page([("Speed", self)])

    @classmethod
    def combine(cls, files: Sequence[Saved]) -> list[tuple[str, Result]]:
        return [("Speed", SpeedRuns([(saved.name, speed_of(saved)) for saved in files]))]

    def add_to(self, sheet: Sheet) -> None:
        for answer in answers(self.rows, self.teaching):
            sheet.element("p", answer, "sb-answer")
        if len(self.runs) > 1:
            sheet.hint(
                "Each file is a run of its own. Times from different machines, texts or options "
                "are not comparable; the foot of this section has those of each run."
            )
        sheet.notes(self.notes())
        for spec in self.charts().values():
            sheet.chart(spec)
        for title, table in speed_tables(self.rows, self.teaching):
            sheet.section(Section(title, table))
        for name, run in self.runs:
            sheet.provenance(run.signature, f"How {name} was made")


RENDERER = SpeedRenderer
