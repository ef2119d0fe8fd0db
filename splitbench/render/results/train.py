"""A training: each language's figure, the curve, and the size that matches other tokenizers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from splitbench.commands.train import blocks as tables
from splitbench.commands.train.chart import curve_chart
from splitbench.commands.train.result import Training, training_of
from splitbench.document.charts.theme import Spec
from splitbench.render.renderer import Renderer
from splitbench.render.sections import Section, sections_html, sections_markdown
from splitbench.render.table import Table
from splitbench.result import Result, Saved

if TYPE_CHECKING:
    from splitbench.render.report.sheet import Sheet


class TrainRenderer(Renderer[Training]):
    title = "Trained tokenizer"

    def parts(self, *, bars: bool = False) -> dict[str, Section]:
        found = {
            "summary": tables.summary(self.result),
            "sizes": tables.by_size(self.result, bars=bars),
            "matches": tables.matches(self.result),
        }
        return {name: section for name, section in found.items() if section}

    def sections(self) -> list[Section]:
        return [*self.parts(bars=True).values()]

    def table(self, name: str | None = None) -> Table:
        named = self.parts()[name].table if name else None
        return named or super().table()

    def markdown(self) -> str:
        notes = [Section("Notes", remarks=self.notes())] * bool(self.notes())
        return sections_markdown([*self.parts().values(), *notes])

    def fragment(self) -> str:
        return sections_html(self.parts().values())

    def charts(self) -> dict[str, Spec]:
        spec = curve_chart(self.result)
        return {"curve": spec} if spec["datasets"]["records"] else {}

    def html(self) -> str:
        from splitbench.render.report.page import report_page

        return report_page([(self.title, self)])

    @classmethod
    def combine(cls, files: Sequence[Saved]) -> list[tuple[str, Result]]:
        return [(f"Training in {saved.name}", training_of(saved)) for saved in files]

    def add_to(self, sheet: "Sheet") -> None:
        sheet.notes(self.notes())
        summary, *others = self.parts().values()
        sheet.section(summary)
        for spec in self.charts().values():
            sheet.chart(spec)
        for section in others:
            sheet.section(section)
        with sheet.folded("How it began"):
            sheet.section(tables.first_merges(self.result))
        sheet.provenance(self.result.signature, "How this tokenizer was made")


RENDERER = TrainRenderer
