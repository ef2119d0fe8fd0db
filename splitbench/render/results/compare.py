"""A comparison: its stripes, then its figures. It may have only one of the two."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from splitbench.document.charts.theme import Spec
from splitbench.document.escape import for_html, for_markdown
from splitbench.document.stripes.html import rows_html
from splitbench.document.stripes.text import legend
from splitbench.commands.compare.result import Comparison, saved_comparisons
from splitbench.commands.compare.rendering import stripes_text
from splitbench.commands.compare.tables import (
    comparison_table,
    fidelity_table,
    summary_table,
    table_notes,
)
from splitbench.render.page import html_page
from splitbench.render.renderer import Renderer
from splitbench.render.table import Table
from splitbench.result import Result, Saved

if TYPE_CHECKING:
    from rich.text import Text

    from splitbench.render.report.sheet import Sheet


class ComparisonRenderer(Renderer[Comparison]):
    title = "How tokenizers cut a text"
    subject = "text"
    caption = "Counts and timings for the whole text"

    def figures(self) -> Table:
        return comparison_table(self.result.rows)

    def remarks(self) -> list[str]:
        """What a reader of the stripes must be told, in any format."""
        return [*filter(None, [self._extent()])]

    def remarks_html(self) -> str:
        return "".join(f"<p>{for_html(remark)}</p>" for remark in self.remarks())

    def table(self, name: str | None = None) -> Table:
        """The "figures" as a reader sees them; "steady" leaves out the timings."""
        if name is None:
            return super().table()
        table = self.figures()
        if name == "steady":
            return Table([c for c in table.columns if "_per_second" not in c.key], table.rows)
        columns = [
            replace(c, format=",.0f") if c.format in ("d", ".0f") else c for c in table.columns
        ]
        return Table(columns, table.rows)

    def screen(self, width: int, *, colour: bool) -> Iterator["Text | str"]:
        from splitbench.document.stripes.terminal import terminal_stripes

        if self.result.stripes:
            yield terminal_stripes(self.result.stripes, width, colour=colour)
        yield self._figures_text()

    def text(self) -> str:
        look = self.display.look
        unmarked = "Plain text does not mark the differences." if look.faded else ""
        stripes = stripes_text(self.result.stripes, ids=look.ids)
        return paragraphs(stripes, unmarked, self._figures_text())

    def markdown(self) -> str:
        stripes = paragraphs(
            stripes_text(self.result.stripes), "\n".join(legend(self.result.stripes))
        )
        # A fence is longer than any run of backticks inside it.
        fence = "`" + max(["``", *re.findall("`+", stripes)], key=len)
        block = f"{fence}text\n{stripes}\n{fence}" if stripes else ""
        return paragraphs(block, *map(for_markdown, self.remarks()), self.figures().to_markdown())

    def notebook(self) -> str:
        return self.figures().to_html() if self.result.rows else super().notebook()

    def fragment(self) -> str:
        return rows_html(self.result.stripes, self.display.look)

    def html(self) -> str:
        figures = self.figures().to_html(self.caption) if self.result.rows else ""
        parts = f"<h1>{self.title}</h1>", self.remarks_html(), self.fragment(), figures
        return html_page(self.title, paragraphs(*parts), css=self.css())

    def svg(self) -> str:
        from splitbench.document.stripes.svg import rows_svg

        return rows_svg(self.result.stripes, self.display.look, " ".join(self.remarks()))

    def charts(self) -> dict[str, Spec]:
        from splitbench.commands.compare.chart import token_counts

        counted = [row for row in self.result.rows if not row.get("error")]
        return {"tokens": token_counts(counted, _text_name(self.result))} if counted else {}

    @classmethod
    def combine(cls, files: Sequence[Saved]) -> list[tuple[str, Result]]:
        return [(f"Comparison on {_text_name(one)}", one) for one in saved_comparisons(files)]

    def add_to(self, sheet: "Sheet") -> None:
        if sheet.kinds.count("compare") > 1:
            sheet.hint("Each comparison here is on another text. Compare counts only within one.")
        sheet.table(self.figures(), f"Comparison on {_text_name(self.result)}")
        for spec in self.charts().values():
            sheet.chart(spec)
        for saved in self.result.files:
            sheet.provenance(saved.signature, f"How {saved.name} was made")

    def _figures_text(self) -> str:
        """All that follows the stripes: two tables, as one would not fit in 80 columns."""
        if not (rows := self.result.rows):
            return self._extent()
        remarks = [*legend(self.result.stripes), self._extent()]
        tables = summary_table(rows), fidelity_table(rows)
        above, below = ("\n".join(filter(None, lines)) for lines in (remarks, table_notes(rows)))
        return paragraphs(above, *map(Table.to_text, tables), below)

    def _extent(self) -> str:
        """A sentence for the reader if the stripes show only a part of the text, else ""."""
        start, end, length = self.result.extent or (0, 0, 0)
        if end - start in (0, length):
            return ""
        return (
            f"The stripes show characters {start:,} to {end:,} of {length:,}; "
            f"the {'figures' if self.result.rows else 'counts'} are for the whole {self.subject}."
        )


def _text_name(comparison: Comparison) -> str:
    subject = comparison.shown_by or "text"
    return f"the {subject} of {', '.join(saved.name for saved in comparison.files)}"


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


RENDERER = ComparisonRenderer
