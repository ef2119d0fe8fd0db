"""The curve: a panel for each language, and in it a point for each other tokenizer."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from splitbench.document.charts.parts import PHONE_WIDTH, chart, field, ordered, tooltips
from splitbench.document.charts.theme import Spec
from splitbench.document.grouping import grouped
from splitbench.sources.texts.languages import language

if TYPE_CHECKING:
    from splitbench.commands.train.result import CurvePoint, Training

_WIDTH = PHONE_WIDTH + 20
_HEIGHT = 170
_GAP = 22
_MARGIN = 50


def drawn_languages(training: "Training") -> list[str]:
    """Those that have a panel."""
    drawn = (row for row in training.rows if row.bytes_per_token and not row.lossy)
    return [*dict.fromkeys(row.language for row in drawn)]


def figures_at(points: Iterable["CurvePoint"], size: int) -> list[float]:
    """Each panel's figure at one size of the curve."""
    ends = (row for row in points if row.trained and row.vocab_size == size and not row.lossy)
    return [row.bytes_per_token for row in ends if row.bytes_per_token]


def curve_chart(training: "Training", *remarks: str) -> Spec:
    """The parameter `size` marks one size, and `at` has the figures there. A page may set both."""
    everything = (*training.rows, *training.larger)
    points = [row for row in everything if row.bytes_per_token and row.vocab_size]
    drawn = [point for point in points if not point.lossy]
    languages = {key: at for at, key in enumerate(dict.fromkeys(p.language for p in drawn))}
    names = sorted(dict.fromkeys((not p.trained, p.tokenizer) for p in drawn), key=lambda n: n[0])
    records = [
        _record(point) | {"panel": languages[point.language], "series": at}
        for at, (is_other, name) in enumerate(names)
        for point in drawn
        if (point.trained, point.tokenizer) == (not is_other, name)
    ]
    sizes = [point.vocab_size or 1 for point in drawn] or [1]
    scale = {"type": "log", "domain": [min(sizes), max(sizes)], "nice": False, "padding": 8}
    ticks = [size for size in (4**power for power in range(4, 11)) if size <= max(sizes)]
    axis: Spec = {"values": ticks, "format": ",", "labelOverlap": True}
    if max(sizes) < 4 * min(sizes) or training.extends:
        scale |= {"type": "linear", "zero": False}
        axis = {"tickCount": 4, "format": "~s"}
    x = field("size", scale=scale, axis=axis, title="vocabulary size")
    top = 1.08 * max((point.bytes_per_token or 0 for point in drawn), default=1)  # room for a mark
    y = field("figure", title="bytes per token", axis={"tickCount": 5}, scale={"domainMax": top})
    # Numbers, because Vega throws on a domain that holds a name such as "toString".
    legend = {"title": None, "orient": "top", "columns": 3, "labelExpr": "names[datum.value]"}
    colour = field("series", "nominal", legend=legend, scale={"domain": [*range(len(names))]})
    tooltip = tooltips(tokenizer="Tokenizer", sized="Size", shown="Bytes per token")
    own, others = ({"filter": test} for test in ("datum.trained", "!datum.trained"))
    marked = [
        {"filter": "datum.trained && size > 0 && datum.size == " + str(_smallest(drawn))},
        {"calculate": "size", "as": "marked size"},
        {"calculate": "at[datum.panel]", "as": "marked figure"},
    ]
    layers = [
        {"transform": [own], "mark": {"type": "line", "strokeWidth": 2.5}},
        {
            "transform": [own],
            "mark": {"type": "circle", "size": 60, "opacity": 0, "aria": False},
            "encoding": {"tooltip": tooltip},
        },
        {
            "transform": [others],
            "mark": {"type": "point", "filled": True, "size": 90, "opacity": 1},
            "encoding": {"shape": colour, "tooltip": tooltip},
        },
        {
            "name": "marker",
            "transform": marked,
            "mark": {"type": "circle", "size": 130, "opacity": 1, "aria": False},
            "encoding": {"x": x | {"field": "marked size"}, "y": y | {"field": "marked figure"}},
        },
    ]
    body = {
        "params": [
            {"name": "names", "value": [name for _, name in names]},
            {"name": "size", "value": training.size if training.larger else 0},
            {"name": "at", "value": figures_at(training.rows, training.size)},
        ],
        "facet": ordered("language", "panel", header={"labelAnchor": "start"}),
        "columns": 3,
        "spacing": _GAP,
        "usermeta": {"panelWidth": _WIDTH + _GAP, "margin": _MARGIN},
        "spec": {
            "width": _WIDTH,
            "height": _HEIGHT,
            "encoding": {"x": x, "y": y, "color": colour},
            "layer": layers,
        },
    }
    lossy = grouped((point for point in points if point.lossy), lambda point: point.tokenizer)
    notes = ["On held-out text. Higher means fewer tokens.", *remarks] + [
        f"{name} is not drawn where it loses text: "
        f"{', '.join(dict.fromkeys(language(point.language).name for point in lost))}."
        for name, lost in lossy.items()
    ]
    return chart("What each vocabulary size buys", notes, records, body)


def _smallest(points: list["CurvePoint"]) -> int:
    return min((point.vocab_size or 0 for point in points if point.trained), default=0)


def _record(point: "CurvePoint") -> Spec:
    return {
        "language": language(point.language).name,
        "tokenizer": point.tokenizer,
        "trained": point.trained,
        "size": point.vocab_size,
        "figure": point.bytes_per_token,
        "sized": f"{point.vocab_size:,}",
        "shown": f"{point.bytes_per_token:.2f}",
    }
