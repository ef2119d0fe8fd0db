"""The report: any mix of saved results on one page that fetches nothing."""

from collections.abc import Sequence

from splitbench.measure.saved import Saved
from splitbench.measure.survey.results import Survey
from splitbench.render.charts import images
from splitbench.render.charts.theme import themes
from splitbench.render.document import html_page
from splitbench.render.escape import to_inline_json
from splitbench.render.report.assets import report_css, report_script
from splitbench.render.report.compare import add_comparisons
from splitbench.render.report.sheet import Sheet
from splitbench.render.report.speed import add_speed
from splitbench.render.report.survey import add_survey

_TITLE = "Tokenizer report"


def survey_page(survey: Survey) -> str:
    """The page for one survey."""
    return compose_page({"Survey": survey}, [])


def compose_page(surveys: dict[str, Survey], files: Sequence[Saved]) -> str:
    """The page for `surveys`, by heading, and for the speed runs and comparisons in `files`."""
    sheet = Sheet(charts=images.can_draw())
    sheet.element("h1", _TITLE)
    if not sheet.charts:
        sheet.hint(f"To add charts, {images.HOW_TO_GET_CHARTS}, and make this page again.")
    for heading, survey in surveys.items():
        add_survey(sheet, survey, heading)
    if runs := [saved for saved in files if saved.kind == "speed"]:
        add_speed(sheet, runs)
    add_comparisons(sheet, [saved for saved in files if saved.kind == "compare"])
    drawn = {"figures": sheet.figures, "datasets": sheet.datasets, "themes": themes()}
    body = (
        f'<div class="sb-report">{sheet.html()}</div>\n'
        f'<script type="application/json" id="sb-charts">{to_inline_json(drawn)}</script>'
    )
    if sheet.figures:
        body += f"\n<script>{images.vega_script()}</script>"
    return html_page(_TITLE, body, css=report_css(), script=report_script())
