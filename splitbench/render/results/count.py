"""A count: totals, then lengths, what does not fit, chats, and each file or document."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from splitbench.commands.count.result import Count, count_of
from splitbench.document.charts.theme import Spec
from splitbench.render.renderer import Renderer
from splitbench.render.sections import Section, sections_html, sections_markdown, shortened
from splitbench.render.table import Table
from splitbench.result import Result, Saved

if TYPE_CHECKING:
    from splitbench.render.report.sheet import Sheet

_ROWS_IN_A_PAGE = 1000


class CountRenderer(Renderer[Count]):
    title = "Token count"
    costly = True

    def parts(self, *, page: bool) -> dict[str, Section]:
        """The tables by name. On a `page`, a chart has the bars and a long table is cut short."""
        from splitbench.render.count import tables  # a bare number should not wait for this

        each = tables.each(self.result)
        if each and page:
            each = shortened(each, _ROWS_IN_A_PAGE, "CSV and JSON have them all.")
        found = {
            "summary": tables.summary(self.result),
            "lengths": tables.lengths(self.result),
            "histogram": tables.histogram(self.result, bars=not page),
            "excess": tables.excess(self.result),
            "longest": tables.longest(self.result),
            "roles": tables.roles(self.result),
            "dropped": tables.dropped(self.result),
            "each": each,
        }
        return {name: section for name, section in found.items() if section}

    def sections(self) -> list[Section]:
        return [*self.parts(page=False).values()]

    def headline(self) -> list[Section]:
        return [self.parts(page=False)["summary"]]

    def table(self, name: str | None = None) -> Table:
        named = self.parts(page=name != "each")[name].table if name else None
        return named or super().table()

    def number(self) -> str:
        """The one tokenizer's total, for a script."""
        return str(self.result.totals[0].tokens)

    def markdown(self) -> str:
        said = [*self.errors(), *self.notes()]
        return sections_markdown([*self.sections(), *[Section("Notes", remarks=said)] * bool(said)])

    def fragment(self) -> str:
        return sections_html(self.parts(page=True).values())

    def errors(self) -> list[str]:
        result = self.result
        budget, limit = result.option("budget"), result.option("max_length")
        errors = [
            f"{total.tokenizer}: {total.tokens:,} tokens are {total.tokens - budget:,} over the "
            f"budget of {budget:,}."
            for total in result.over_budget
        ]
        errors += (
            f"{total.tokenizer}: {total.too_long:,} of {total.documents:,} documents "
            f"{'is' if total.too_long == 1 else 'are'} over {limit:,} tokens."
            for total in result.over_length
        )
        if result.is_unproved and not errors:
            said = "The limit is not shown to hold, as some of the input was not measured."
            errors.append(" ".join([said, *result.unmeasured]))
        return errors

    def charts(self) -> dict[str, Spec]:
        from splitbench.commands.count.chart import length_histogram

        return {"histogram": length_histogram(self.result)}

    def html(self) -> str:
        from splitbench.render.report.page import report_page

        return report_page([(self.title, self)])

    @classmethod
    def combine(cls, files: Sequence[Saved]) -> list[tuple[str, Result]]:
        return [(f"Count in {saved.name}", count_of(saved)) for saved in files]

    def add_to(self, sheet: "Sheet") -> None:
        sheet.notes([*self.errors(), *self.notes()])
        for name, section in self.parts(page=sheet.charts).items():
            if name == "histogram" and sheet.charts:
                sheet.chart(self.chart())
                with sheet.folded("The histogram as a table"):
                    sheet.section(section)
            else:
                sheet.section(section)
        sheet.provenance(self.result.signature, "How this count was made")


RENDERER = CountRenderer
