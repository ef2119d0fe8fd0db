"""A survey: the answer, the ranking, then each language."""

from collections.abc import Iterator
from dataclasses import replace

from splitbench.document.charts.theme import Spec
from splitbench.document.escape import to_json
from splitbench.commands.survey.result import Survey
from splitbench.render.renderer import Renderer
from splitbench.render.report.page import report_page
from splitbench.render.report.sheet import Sheet
from splitbench.render.sections import (
    Section,
    sections_markdown,
    sections_text,
    shortened,
    text_blocks,
)
from splitbench.commands.survey.charts.named import CHARTS, survey_spec
from splitbench.render.survey.page import add_survey, notebook_html
from splitbench.render.survey.sections import appendix, failures, ranking_section, survey_sections
from splitbench.commands.survey.blocks import (
    fields_table,
    ranking_fields,
    ranking_table,
    rows_table,
    vocabulary_table,
)
from splitbench.commands.survey.verdict import verdict_of
from splitbench.render.table import Table

_LINES_ON_SCREEN = 12


class SurveyRenderer(Renderer[Survey]):
    def sections(self) -> list[Section]:
        return survey_sections(
            self.result, metric=self.display.metric, details=self.display.details
        )

    def table(self, name: str | None = None) -> Table:
        """The "ranking", the "vocabulary", the "rows" for a reader, or all their fields."""
        if name == "ranking":
            return ranking_table(self.result.ranking)
        if name == "vocabulary":
            return vocabulary_table(self.result.vocabulary)
        return rows_table(self.result.rows) if name == "rows" else fields_table(self.result)

    def one_table(self, form: str) -> str:
        """Figures never leave without the verdict on them."""
        if self.display.table not in ("ranking", "rows") or form == "fragment":
            return super().one_table(form)
        survey, order = self.result, self.display.order
        section = ranking_section(survey)
        if self.display.table == "rows":
            caveats = [caveat.text for caveat in verdict_of(survey).caveats]
            section = Section(section.heading, self.table("rows"), caveats, labels=2)
        if form == "csv":
            fields = fields_table if self.display.table == "rows" else ranking_fields
            return fields(survey).in_order(order).to_csv()
        section = replace(section, table=section.table and section.table.in_order(order))
        return (sections_markdown if form == "markdown" else sections_text)([section])

    def verdict(self) -> str:
        """The answer and its caveats, as the JSON that `Survey.to_dict` holds."""
        verdict = verdict_of(self.result)
        caveats = [one._asdict() for one in verdict.caveats]
        return to_json({"answer": verdict.answer, "caveats": caveats})

    def chart(self) -> Spec:
        return survey_spec(self.result, self.display.chart or CHARTS[0], self.display.metric)

    def errors(self) -> list[str]:
        return failures(self.result)

    def headline(self) -> list[Section]:
        return [ranking_section(self.result)]

    def screen(self, width: int, *, colour: bool) -> Iterator[tuple[str, str]]:
        ranking, *others = self.sections()
        if not self.display.details:
            others = [shortened(one, _LINES_ON_SCREEN, self.display.to_see_all) for one in others]
        return text_blocks([ranking, *others], width)

    def markdown(self) -> str:
        return sections_markdown([*self.sections(), *appendix(self.result)])

    def notebook(self) -> str:
        return notebook_html(self.result)

    def html(self) -> str:
        return report_page([("Survey", self)])

    def add_to(self, sheet: Sheet) -> None:
        add_survey(sheet, self.result)


RENDERER = SurveyRenderer
