"""Languages by tokenizers, each cell shaded by a metric and showing its figure."""

from collections.abc import Sequence
from math import ceil, log

from splitbench.commands.survey.charts.grid import (
    FEW_PLACES,
    Grid,
    Place,
    is_share,
    reading,
    sound_test,
)
from splitbench.commands.survey.metrics import Metric
from splitbench.document.charts.parts import (
    chart,
    field,
    naming,
    ordered,
    shown,
    tooltips,
    with_index,
)
from splitbench.document.charts.theme import Spec
from splitbench.document.shades import MIDDLE_LUMINANCE

# A cell's width and height.
_DENSE = (54, 20)
_ROOMY = (84, 28)
_PHONE = (44, 24)
_ROOMY_TOKENIZERS = 10
_LABEL_WIDTH = 130
_BLOCK_GAP = 24
_CHARACTER_WIDTH = 7
_IMAGE_WIDTH = 1700


class Shading:
    """Maps a metric's figures to shades from 0 to 1; the worse a figure, the stronger."""

    def __init__(self, metric: Metric, values: Sequence[float]) -> None:
        self.low, self.high = min(values, default=0), max(values, default=0)
        # On a linear scale one language at 15 times the tokens would wash out all the others.
        self.logarithmic = self.low > 0 and not is_share(metric)
        self.reverse = metric.better == "higher"
        if self.high <= self.low:
            self.high = self.low + 1

    def shade(self, value: float) -> float:
        scale = log if self.logarithmic else float
        span = scale(self.high) - scale(self.low)
        share = (scale(value) - scale(self.low)) / span if span else 0.0
        return 1 - share if self.reverse else share

    def scale(self) -> Spec:
        """The same mapping as a Vega-Lite scale."""
        return {
            "type": "log" if self.logarithmic else "linear",
            "domain": [self.low, self.high],
            "range": "heatmap",
            "interpolate": "rgb",
            "reverse": self.reverse,
        }


def heatmap(grid: Grid, metric: Metric, *, phone: bool = False) -> Spec:
    """A block of cells for each group of languages that the metric can compare."""
    grid = grid.having(metric)
    few = len(grid.places) <= FEW_PLACES and len(grid.tokenizers) <= _ROOMY_TOKENIZERS
    cell = _PHONE if phone else _ROOMY if few else _DENSE
    shading = Shading(metric, grid.sound_values(metric, grid.rows))
    legend = {
        "orient": "top",
        "title": None,
        "format": metric.format,
        "values": [shading.low, shading.high],
        "gradientLength": 180,
        "gradientThickness": 10,
    }
    colour = field(metric.key, scale=shading.scale(), legend=legend)
    parts = [
        (f"{title}, continued" if number else title, places)
        for title, group in grid.groups(metric).items()
        for number, places in enumerate(_even_parts(group))
    ]
    blocks = [_block(grid, metric, colour, cell, title, places) for title, places in parts]
    width = _LABEL_WIDTH + cell[0] * len(grid.tokenizers) + _BLOCK_GAP
    transform = [shown(metric.key, metric.format)]
    if metric.examples:
        transform.append({"calculate": f"datum.{metric.examples} || 'none'", "as": "examples"})
    body = {
        "transform": transform,
        "concat": blocks,
        "columns": max(1, _IMAGE_WIDTH // width) if len(grid.places) > FEW_PLACES else 1,
        "spacing": _BLOCK_GAP,
        "usermeta": {"panelWidth": width, "margin": 0},
    }
    notes = [reading(metric), *grid.footnotes()]
    spec = chart(metric.label, notes, grid.records([metric]), body)
    names = {at.number: at.label for _, places in parts for at in places}
    numbers = ([at.number for at in places] for _, places in parts)
    return naming(with_index(spec, "languages", "place", names, numbers), grid.short_names())


def _even_parts(places: Sequence[Place]) -> list[Sequence[Place]]:
    """A long list is cut up, so that the tokenizers' names are never far from a cell."""
    size = ceil(len(places) / ceil(len(places) / FEW_PLACES))
    return [places[start : start + size] for start in range(0, len(places), size)]


def _block(
    grid: Grid,
    metric: Metric,
    colour: Spec,
    cell: tuple[int, int],
    title: str,
    places: Sequence[Place],
) -> Spec:
    width, height = cell
    level = max(map(len, grid.short_names().values())) * _CHARACTER_WIDTH < width
    bare = {"ticks": False, "domain": False, "labelPadding": 5, "labelLimit": _LABEL_WIDTH - 5}
    top = bare | {"orient": "top", "labelAngle": 0 if level else -35, "labelLimit": 0}
    # Above the cells, which a page scrolls under it.
    left = bare | {"zindex": 1}
    dark = f"luminance(scale('color', datum.{metric.key})) < {MIDDLE_LUMINANCE}"
    ink = {"condition": {"test": dark, "value": "white"}, "value": "black"}
    shaded = f"(isValid(datum.{metric.key}) && {sound_test(metric)})"
    text = {"type": "text", "aria": False, "limit": width}
    tooltip = tooltips(language="Language", tokenizer="Tokenizer", shown=metric.label)
    if metric.examples and any(getattr(row, metric.examples) for row in grid.rows):
        tooltip += tooltips(examples="Examples")
    return {
        "title": {"text": title, "fontSize": 12, "offset": 4, "limit": 320},
        "width": {"step": width},
        "height": {"step": height},
        "transform": [
            {"calculate": f"indexof({[at.number for at in places]}, datum.place)", "as": "line"},
            {"filter": "datum.line >= 0"},
        ],
        "encoding": {
            "x": ordered("tokenizer", "order", axis=top, scale={"paddingInner": 0.03}),
            "y": ordered("language", "line", axis=left, scale={"paddingInner": 0.07}),
            "tooltip": tooltip,
        },
        "layer": [
            {"transform": [{"filter": shaded}], "mark": "rect", "encoding": {"color": colour}},
            {
                "transform": [{"filter": shaded}],
                "mark": text,
                "encoding": {"text": field("shown", "nominal"), "fill": ink},
            },
            {
                "transform": [{"filter": f"!{shaded}"}],
                # These cells have no rectangle for a screen reader to find.
                "mark": text | {"aria": True},
                "encoding": {"text": field("shown", "nominal")},
            },
        ],
    }
