"""A survey's charts by name."""

from typing import TYPE_CHECKING, Any

from splitbench.commands.survey.charts.bars import bars
from splitbench.commands.survey.charts.grid import Grid
from splitbench.commands.survey.charts.heatmap import heatmap
from splitbench.commands.survey.charts.ranking import ranking_chart
from splitbench.commands.survey.charts.vocabulary import (
    by_script,
    size_against_efficiency,
    size_points,
)
from splitbench.commands.survey.metrics import CHARTS, PREFERRED_METRIC
from splitbench.document.charts import images
from splitbench.document.charts.theme import Spec, themed
from splitbench.errors import SplitbenchError

if TYPE_CHECKING:
    from splitbench.commands.survey.result import Survey


class Chart(dict[str, Any]):
    """A Vega-Lite spec that draws itself in a notebook."""

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        if images.can_draw():
            return {"image/svg+xml": images.to_svg(self)}
        # JupyterLab and VS Code draw this type themselves. The specs use nothing newer than 5.
        return {"application/vnd.vegalite.v5+json": dict(self)}


def survey_chart(survey: "Survey", chart: str = "heatmap", *, metric: str | None = None) -> Chart:
    """One chart as a Vega-Lite spec: "heatmap", "bars", "ranking", "size" or "scripts[-used]".

    The first two take any `metric`, as in `survey_chart(survey, "bars", metric="premium")`.
    """
    return Chart(themed(survey_spec(survey, chart, metric)))


def survey_spec(survey: "Survey", chart: str, metric: str | None = None) -> Spec:
    """As `survey_chart`, without a theme."""
    if chart not in CHARTS:
        raise SplitbenchError(f"A survey has no chart {chart!r:.60}. It has: {', '.join(CHARTS)}.")
    if chart in PREFERRED_METRIC:
        grid = Grid(survey)
        if not grid.offered():
            raise SplitbenchError("Every row of this survey failed, so there is nothing to draw.")
        draw = heatmap if chart == "heatmap" else bars
        drawn = grid.metric(chart, metric)
        return draw(grid.having(drawn), drawn)
    if metric is not None:
        raise SplitbenchError(f"The chart {chart!r} takes no metric. Only heatmap and bars do.")
    if chart == "ranking":
        return ranking_chart(survey)
    if chart == "size":
        return size_against_efficiency(survey)
    return by_script(survey, "used" if chart == "scripts-used" else "vocabulary")


def vocabulary_charts(survey: "Survey") -> list[str]:
    """Those of the vocabulary charts that this survey has the figures for."""
    scopes = {composition.scope for composition in survey.vocabulary}
    possible = {
        "size": bool(size_points(survey)),
        "scripts": "vocabulary" in scopes,
        "scripts-used": "used" in scopes,
    }
    return [name for name, drawable in possible.items() if drawable]
