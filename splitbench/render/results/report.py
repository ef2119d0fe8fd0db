"""Saved results together: its rows are (heading, result) pairs. Only a page holds several."""

from typing import Any

from splitbench.document.charts.theme import Spec
from splitbench.render.renderer import Renderer
from splitbench.render.report.page import report_page
from splitbench.render.writer import renderer_of
from splitbench.result import Result


class ReportRenderer(Renderer[Result]):
    def html(self) -> str:
        return report_page([(title, renderer_of(part)) for title, part in self.result.rows])

    def markdown(self) -> str:
        return self._first().markdown()

    def json(self) -> str:
        return self._first().json()

    def csv(self) -> str:
        return self._first().csv()

    def one_table(self, form: str) -> str:
        return self._first().one_table(form)

    def chart(self) -> Spec:
        return self._first().chart()

    def _first(self) -> Renderer[Any]:
        return renderer_of(self.result.rows[0][1], self.display)


RENDERER = ReportRenderer
