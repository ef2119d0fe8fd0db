"""Blocks as a page that holds all that it needs, or as a notebook's output."""

from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import Any

from splitbench.document.blocks import Block, Chart, Notes
from splitbench.document.charts import images
from splitbench.document.charts.parts import for_phone
from splitbench.document.charts.theme import themes
from splitbench.document.display import PLAINLY, Display
from splitbench.document.escape import for_html, to_inline_json
from splitbench.document.html import HtmlWriter
from splitbench.document.shades import shades_css

# The page has all that it needs, so the browser may fetch nothing for it.
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval'; "
    "img-src data: blob:"
)
_BLOCK_STYLES = (
    "stripes/stripes.css",
    "scrolling.css",
    "document.css",
    "walkthrough/walkthrough.css",
)
_STYLES = (*_BLOCK_STYLES, "page.css")
_NO_CHARTS = f"To add charts, {images.HOW_TO_GET_CHARTS}, and make this page again."
_CHART_SCRIPTS = ("charts/fit.js", "charts/finding.js", "charts/saving.js")
_SCRIPTS = ("controls.js", "scrolling.js", *_CHART_SCRIPTS, "page.js")


def page(title: str, blocks: Iterable[Block], display: Display = PLAINLY) -> str:
    """Its charts are the display's pictures, or else need the `plots` extra for their script."""
    writer = HtmlWriter(display, draws_charts=images.can_draw())
    content = writer.write(blocks)
    lead = writer.write([Notes([_NO_CHARTS])]) if writer.lacks_charts else ""
    body = f"<h1>{for_html(title)}</h1>\n{lead}{content}"
    scripts = _scripts(writer.charts) if writer.needs_script else ""
    theme = f' data-theme="{for_html(display.theme)}"' if display.theme else ""
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{for_html(title)}</title>\n"
        f"<style>{_joined(*_STYLES, 'old_browser.css')}{shades_css()}</style>\n</head>\n"
        f'<body class="sb-page"{theme}>\n<main class="sb-document sb-report">\n{body}\n</main>\n'
        f"{scripts}</body>\n</html>\n"
    )


def notebook(blocks: Iterable[Block]) -> str:
    """With no script, since a notebook may not run one."""
    body = HtmlWriter(notebook=True).write(blocks)
    css = _joined(*_STYLES) + shades_css()
    return f'<style>{css}</style><div class="sb-document sb-report">{body}</div>'


def block_styles() -> str:
    """For blocks inside a page that is laid out by others."""
    return _joined(*_BLOCK_STYLES)


def _joined(*paths: str) -> str:
    return "\n".join(files(__package__).joinpath(path).read_text("utf-8") for path in paths)


def _scripts(charts: Sequence[Chart]) -> str:
    data = f'<script type="application/json" id="sb-charts">{_chart_data(charts)}</script>\n'
    vega = f"<script>{images.vega_script()}</script>\n" if charts else ""
    return f'{data}{vega}<script type="module">{_joined(*_SCRIPTS)}</script>\n'


def _chart_data(charts: Sequence[Chart]) -> str:
    """What page.js draws from: each chart for paper and for a phone, and their records apart."""
    figures = []
    datasets: dict[int, object] = {}
    for chart in charts:
        spec = chart.spec()
        records = spec["datasets"]["records"]
        datasets[id(records)] = records
        sizes = {"paper": spec, "phone": for_phone(chart.phone() if chart.phone else spec)}
        bare: dict[str, Any] = {medium: one | {"datasets": {}} for medium, one in sizes.items()}
        figures.append({"data": [*datasets].index(id(records)), **bare})
    return to_inline_json(
        {"figures": figures, "datasets": [*datasets.values()], "themes": themes()}
    )
