"""A panel of bars for each language, with the premium's 95% intervals."""

from statistics import median

from splitbench.commands.survey.charts.grid import (
    FEW_PLACES,
    Grid,
    Place,
    basis,
    is_share,
    reading,
    sound_test,
)
from splitbench.commands.survey.metrics import Metric
from splitbench.document.charts.parts import (
    bar_label,
    bar_length,
    bar_panels,
    bar_range,
    chart,
    faded_unless,
    field,
    naming,
    ordered,
    shown,
    tooltips,
    with_index,
)
from splitbench.document.charts.theme import Spec
from splitbench.document.grouping import listing

# On one scale, a language with this many times the usual figure leaves the other bars as stubs.
_SPREAD_OF_ONE_SCALE = 3
# A few panels are seen at a glance, and so are compared whatever a note says.
_PANELS_AT_A_GLANCE = 12


def bars(grid: Grid, metric: Metric) -> Spec:
    """Each language's tokenizers side by side."""
    end = "premium_high" if metric.key == "premium" else metric.key
    grid, left_out = _worth_a_panel(grid, metric)
    notes = [reading(metric), *left_out]
    tooltip = tooltips(panel="Language", tokenizer="Tokenizer", shown=metric.label)
    bar = {
        "x": bar_length("length", 1),
        "color": ordered("tokenizer", "order", legend=None),
        "opacity": faded_unless(sound_test(metric)),
    }
    layers = [{"mark": "bar", "encoding": bar}, bar_label(bar_length("end", 1))]
    if metric.key == "premium":
        starts = [
            {"filter": "isValid(datum.premium_low) && isValid(datum.premium_high)"},
            {"calculate": "datum.premium_low / datum.longest", "as": "start"},
        ]
        layers.append({"transform": starts, **bar_range(bar_length("start", 1), "end")})
        tooltip.append(field("premium_low", title="95% from", format=metric.format))
        tooltip.append(field("premium_high", title="95% to", format=metric.format))
        notes.append("Lines are 95% intervals over the aligned documents.")
    scales = _scales(grid, metric, end)
    if len(set(scales)) > 1:
        notes.append("Each language has its own scale: between languages, compare the figures.")
    title, titles = _titles(grid, metric)
    panels = [
        {"place": place.number, "panel": panel, "longest": scale}
        for place, panel, scale in zip(grid.places, titles, scales, strict=True)
    ]
    lookup = {"data": {"values": panels}, "key": "place", "fields": ["panel", "longest"]}
    transform = [
        {"lookup": "place", "from": lookup},
        # A report's charts share their records, which include the places left out here.
        {"filter": "isValid(datum.panel)"},
        {"calculate": f"(datum.{metric.key} || 0) / datum.longest", "as": "length"},
        {"calculate": f"(datum.{end} || 0) / datum.longest || datum.length", "as": "end"},
        shown(metric.key, metric.format),
    ]
    body = bar_panels(ordered("panel", "place"), ordered("tokenizer", "order"), layers, tooltip)
    if len(grid.places) > FEW_PLACES:
        body["columns"] *= 2  # Or an image is five times as high as it is wide.
    body["columns"] = min(body["columns"], len(panels))
    notes += grid.footnotes()
    spec = chart(title, notes, grid.records([metric]), {"transform": transform, **body})
    spec = with_index(spec, "languages", "place", {at.number: at.label for at in grid.places})
    return naming(spec, grid.short_names())


def _worth_a_panel(grid: Grid, metric: Metric) -> tuple[Grid, list[str]]:
    """Without the places that would show only n/a, or a reference against itself. Then a note.

    If none has more to show, they all stay.
    """

    def is_reference(place: Place) -> bool:
        return metric.key == "premium" and any(row.language == row.reference for row in place.rows)

    places = [one for one in grid.places if grid.values(metric, one.rows) and not is_reference(one)]
    if not places:
        return grid, []
    numbers, corpora = {one.number for one in places}, {one.corpus for one in places}
    left_out = [
        place.label
        for place in grid.places
        if place.number not in numbers and not (is_reference(place) and place.corpus in corpora)
    ]
    lack = "nothing to compare with" if metric.key == "premium" else "no such figure"
    return grid.only(places), [f"Left out, having {lack}: {listing(left_out)}."] if left_out else []


def _titles(grid: Grid, metric: Metric) -> tuple[str, list[str]]:
    """The chart's title and each panel's. A reference that all share is named once."""
    bases = [basis(place, metric) for place in grid.places]
    if metric.key == "premium" and len(set(bases)) == 1:
        return f"{metric.label} {bases[0]}".strip(), [place.label for place in grid.places]
    labels = (place.label for place in grid.places)
    return metric.label, [", ".join(filter(None, one)) for one in zip(labels, bases, strict=True)]


def _scales(grid: Grid, metric: Metric, end: str) -> list[float]:
    """The figure that fills each place's panel: the same for all, if that leaves them readable."""
    own = [
        max(grid.value(row, key) or 0 for row in place.rows for key in (metric.key, end))
        for place in grid.places
    ]
    few = len(own) <= _PANELS_AT_A_GLANCE
    if few or is_share(metric) or max(own) <= _SPREAD_OF_ONE_SCALE * median(own):
        return [max(own) or 1] * len(own)
    return [longest or 1 for longest in own]
