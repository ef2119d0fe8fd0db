"""An audit: one table of every kind of finding, then what was found."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from splitbench.commands.audit.results import Audit, audit_of
from splitbench.render.audit import tables
from splitbench.render.audit.html import audit_html
from splitbench.document.escape import to_json
from splitbench.render.page import html_page, page_parts
from splitbench.render.renderer import Renderer
from splitbench.render.sections import Section, sections_markdown, text_blocks
from splitbench.render.table import Table, data_table
from splitbench.result import Result, Saved

if TYPE_CHECKING:
    from splitbench.render.report.sheet import Sheet

_WIDTH = 80


class AuditRenderer(Renderer[Audit]):
    title = "Tokenizer audit"

    def sections(self) -> list[Section]:
        findings = tables.findings(self.result, details=self.display.details)
        return [tables.overview(self.result), *findings]

    def headline(self) -> list[Section]:
        return [tables.fitted_overview(self.result, _WIDTH)]

    def screen(self, width: int, *, colour: bool) -> list[tuple[str, str]]:
        overview = tables.fitted_overview(self.result, width)
        findings = tables.findings(self.result, width, details=self.display.details)
        return [*text_blocks([overview, *findings], width)]

    def text(self) -> str:
        return "\n\n".join(text for _, text in self.screen(_WIDTH, colour=False))

    def table(self, name: str | None = None) -> Table:
        """A cell holds a list as JSON."""
        rows = self.result.to_rows()
        return data_table(
            [{k: to_json(v) if isinstance(v, list) else v for k, v in row.items()} for row in rows]
        )

    def markdown(self) -> str:
        said = [*self.errors(), *self.notes()]
        return sections_markdown([*self.sections(), *[Section("Notes", remarks=said)] * bool(said)])

    def errors(self) -> list[str]:
        return [
            f"{row.tokenizer} fails on {row.kind}: {tables.figure(row)}. {row.detail}"
            for row in self.result.failed
        ]

    def notes(self) -> list[str]:
        """Also why a check that was asked for passes without having found nothing."""
        named = self.result.signature.get("options", {}).get("fail_on", ())
        passed = [
            f"{row.tokenizer} passes on {row.kind} ({row.verdict}). {row.detail}"
            for row in self.result.rows
            if row.kind in named and row.verdict in ("harmless", "n/a")
        ]
        return [*self.result.warnings, *passed]

    def css(self) -> str:
        return super().css() + page_parts("audit/audit.css")

    def fragment(self) -> str:
        return audit_html(self.result)

    def html(self) -> str:
        from splitbench.render.report.page import report_css
        from splitbench.render.report.sheet import Sheet

        sheet = Sheet(charts=False)
        sheet.element("h1", self.title)
        self.add_to(sheet)
        return html_page(
            self.title, f'<div class="sb-report">{sheet.html()}</div>', css=report_css()
        )

    @classmethod
    def combine(cls, files: Sequence[Saved]) -> list[tuple[str, Result]]:
        return [(f"Audit in {saved.name}", audit_of(saved)) for saved in files]

    def add_to(self, sheet: "Sheet") -> None:
        sheet.notes([*self.errors(), *self.notes()])
        sheet.parts.append(f"<style>{page_parts('audit/audit.css')}</style>{self.fragment()}")
        sheet.provenance(self.result.signature, "How this audit was made")


RENDERER = AuditRenderer
