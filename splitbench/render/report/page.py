"""The report: any mix of saved results on one page that fetches nothing."""

from collections.abc import Sequence
from typing import Any

from splitbench.document.charts import images
from splitbench.document.charts.theme import themes
from splitbench.document.escape import to_inline_json
from splitbench.render.page import html_page, page_parts
from splitbench.render.renderer import Renderer
from splitbench.render.report.sheet import Sheet

_TITLE = "Tokenizer report"


def report_css() -> str:
    return page_parts("page.css", "scrolling.css")


def report_page(parts: Sequence[tuple[str, Renderer[Any]]]) -> str:
    """Each result under its heading."""
    sheet = Sheet(charts=images.can_draw(), kinds=[part.result.kind for _, part in parts])
    sheet.element("h1", _TITLE)
    if not sheet.charts:
        sheet.hint(f"To add charts, {images.HOW_TO_GET_CHARTS}, and make this page again.")
    for heading, part in parts:
        sheet.element("h2", heading)
        part.add_to(sheet)
    drawn = {"figures": sheet.figures, "datasets": sheet.datasets, "themes": themes()}
    body = (
        f'<div class="sb-report sb-document">{sheet.html()}</div>\n'
        f'<script type="application/json" id="sb-charts">{to_inline_json(drawn)}</script>'
    )
    if sheet.figures:
        body += f"\n<script>{images.vega_script()}</script>"
    script = page_parts("scrolling.js", "charts/fit.js", "page.js")
    return html_page(_TITLE, body, css=report_css(), script=script)
