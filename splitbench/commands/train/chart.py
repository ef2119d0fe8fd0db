"""The curve: a panel for each text of each language, and in it a point for each other tokenizer."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from splitbench.commands.train.rows import HELD_OUT, CurvePoint, Figure, Measured
from splitbench.document.charts.parts import PHONE_WIDTH, chart, field, ordered, tooltips
from splitbench.document.charts.theme import Spec
from splitbench.document.grouping import grouped
from splitbench.sources.texts.languages import language

if TYPE_CHECKING:
    from splitbench.commands.train.result import Training

_WIDTH = PHONE_WIDTH + 20
_HEIGHT = 170
_GAP = 22
_MARGIN = 50
_MOST_TICKS = 6
# Times the highest figure. A script without spaces has a ceiling that would flatten every curve.
_HIGHEST_CEILING = 2


def panels_of(training: "Training") -> list[Measured]:
    """The texts on which the trained tokenizer has a curve."""
    return [text for texts in training.texts() for text in texts if _is_drawn(text.points[0][1])]


def figures_of(points: Iterable[CurvePoint]) -> list[float | None]:
    """Each panel's figure, from the trained tokenizer's points at one size."""
    figures = (point.figure(is_eval=is_eval) for point in points for is_eval in (True, False))
    return [figure.bytes_per_token for figure in figures if _is_drawn(figure)]


def curve_chart(training: "Training", most_panels: int | None = None) -> Spec:
    """The parameter `size` marks one size, and `at` has the figures there. A page may set both."""
    every_panel = panels_of(training)
    panels = every_panel[:most_panels]
    drawn = [
        (at, point, figure)
        for at, text in enumerate(panels)
        for point, figure in text.points
        if point.vocab_size and _is_drawn(figure)
    ]
    names = [*dict.fromkeys((point.trained, point.tokenizer) for _, point, _ in drawn)]
    reach = _HIGHEST_CEILING * max(figure.bytes_per_token or 0 for _, _, figure in drawn)
    records = [
        _record(panels[at], point, figure)
        | _ceiling(panels[at], reach)
        | {"panel": at, "series": names.index((point.trained, point.tokenizer))}
        for at, point, figure in drawn
    ]
    ends = (point for point in training.rows if point.trained and point.vocab_size == training.size)
    # A language's two texts stay side by side.
    in_pairs = len(panels) == 2 * len({text.language.language for text in panels})
    body = {
        "params": [
            {"name": "names", "value": [name for _, name in names]},
            {"name": "size", "value": training.size if training.larger else 0},
            {"name": "at", "value": figures_of(ends)},
        ],
        "facet": ordered("title", "panel", header={"labelAnchor": "start", "labelLimit": _WIDTH}),
        "columns": _columns(len(panels), in_pairs=in_pairs),
        "spacing": _GAP,
        # A shared axis would be drawn under the empty places of the last row too.
        "resolve": {"axis": {"x": "independent"}},
        "usermeta": {"panelWidth": _WIDTH + _GAP, "margin": _MARGIN},
        "spec": _panel(records, len(names), extended=bool(training.extends)),
    }
    notes = [*_reading(panels, records, extended=bool(training.extends)), *_losses(panels)]
    if len(panels) < len(every_panel):
        notes.append(
            f"These are the first {len(panels)} of {len(every_panel)} panels. The tables have all."
        )
    return chart("What each vocabulary size buys", notes, records, body)


def _columns(panels: int, *, in_pairs: bool) -> int:
    """About the shape of a page."""
    if panels > 24:
        return 6
    if panels > 9 or (in_pairs and panels > 6):
        return 4
    return 2 if in_pairs else 3


def _panel(records: Sequence[Spec], series: int, *, extended: bool) -> Spec:
    own_sizes = [record["size"] for record in records if record["trained"]]
    x = _sizes(own_sizes if extended else [record["size"] for record in records], extended)
    highest = max(record[key] or 0 for record in records for key in ("figure", "ceiling"))
    # There is room for the ceiling's label. An interval that is wider still is cut off.
    scale = {"domain": [0, 1.12 * highest], "nice": False}
    y = field("figure", title="bytes per token", axis={"tickCount": 5}, scale=scale)
    # Numbers, because Vega throws on a domain that holds a name such as "toString".
    legend: Spec = {"title": None, "orient": "top", "columns": 3, "labelExpr": "names[datum.value]"}
    legend["symbolOpacity"] = 1  # or it takes the band's
    colour = field("series", "nominal", legend=legend, scale={"domain": [*range(series)]})
    tooltip = tooltips(tokenizer="Tokenizer", sized="Size", shown="Bytes per token")
    own, sure = {"filter": "datum.trained"}, {"filter": "isValid(datum.low)"}
    once = {"filter": f"datum.trained && datum.size == {min(own_sizes)}"}
    others: list[Spec] = [{"filter": "!datum.trained"}]
    if extended:
        others.append({"calculate": str(max(own_sizes)), "as": "size"})
    on_curve = {"x": x, "color": colour}
    between = on_curve | {"y": y | {"field": "low"}, "y2": {"field": "high"}}
    at_ceiling = {"y": y | {"field": "ceiling"}}
    labelled = [
        once,
        {"filter": "datum.limit"},
        {"calculate": f"datum.ceiling || {highest}", "as": "ceiling"},
    ]
    label = {"align": "left", "baseline": "bottom", "x": 2, "dy": -2}
    marked = [
        once,
        {"filter": "size > 0"},
        {"calculate": "size", "as": "size"},
        {"calculate": "at[datum.panel]", "as": "figure"},
    ]
    layers = [
        _layer([own, sure], "area", between, opacity=0.22, clip=True),
        _layer(
            [once, {"filter": "datum.ceiling"}], "rule", at_ceiling, strokeDash=[5, 3], opacity=0.7
        ),
        _layer(labelled, "text", at_ceiling | {"text": field("limit", "nominal")}, **label),
        *([_layer(others, "rule", {"color": colour}, strokeWidth=1)] if extended else []),
        _layer([own], "line", on_curve, strokeWidth=2, aria=True),
        _layer([own], "circle", on_curve | {"tooltip": tooltip}, size=60, opacity=0),
        _layer([*others, sure], "rule", between, strokeWidth=1.5, clip=True),
        _layer(
            others,
            "point",
            on_curve | {"shape": colour, "tooltip": tooltip},
            filled=True,
            size=60,
            opacity=1,
            # With no point in it, the layer would be a picture without a name.
            aria=not all(record["trained"] for record in records),
        ),
        _layer(marked, "circle", on_curve, size=130, opacity=1) | {"name": "marker"},
    ]
    return {"width": _WIDTH, "height": _HEIGHT, "encoding": {"y": y}, "layer": layers}


def _layer(transform: list[Spec], mark: str, encoding: Spec, **style: object) -> Spec:
    look = {"type": mark, "aria": False, **style}
    return {"transform": transform, "mark": look, "encoding": encoding}


def _sizes(sizes: Sequence[int], extended: bool) -> Spec:
    """The x channel. Its labels are few and short, and none reaches the next panel's."""
    least, most = min(sizes), max(sizes)
    scale = {"type": "linear", "domain": [least, most], "zero": False, "nice": False, "padding": 16}
    axis: Spec = {"tickCount": 3, "format": ",d", "tickMinStep": 1}
    if most >= 4 * least and not extended:
        choices = (
            [
                n
                for power in range(2, 8)
                for step in steps
                if least <= (n := step * 10**power) <= most
            ]
            for steps in ((1, 2, 5), (1, 3), (1,))
        )
        ticks = next(ticks for ticks in choices if len(ticks) <= _MOST_TICKS)
        scale |= {"type": "log", "padding": 8}
        axis = {"values": ticks, "format": "~s"}
    axis |= {"labelFlush": False, "labelOverlap": "greedy", "labelSeparation": 6}
    return field("size", scale=scale, axis=axis, title="vocabulary size")


def _reading(
    panels: Sequence[Measured], records: Sequence[Spec], *, extended: bool
) -> Iterator[str]:
    """In lines that fit a phone."""
    has_intervals = any(record["low"] for record in records)
    yield "Higher is better." + (" Bands and bars: 95% intervals." if has_intervals else "")
    if any(text.name == HELD_OUT for text in panels):
        yield "Held-out text flatters the trained tokenizer."
    if any(text.ceiling for text in panels):
        yield "The ceiling is the most its split pattern allows."
    if extended and not all(record["trained"] for record in records):
        yield "The others are level lines, whatever their size."


def _losses(panels: Sequence[Measured]) -> Iterator[str]:
    lost = [(p, text) for text in panels for p, figure in text.points if figure.lossy]
    for name, places in grouped(lost, lambda place: place[0].tokenizer).items():
        languages = dict.fromkeys(language(point.language).name for point, _ in places)
        yield f"{name} is not drawn where it loses text: {', '.join(languages)}."


def _is_drawn(figure: Figure) -> bool:
    return bool(figure.bytes_per_token) and not figure.lossy


def _ceiling(text: Measured, reach: float) -> Spec:
    if not text.ceiling:
        return {"ceiling": None, "limit": None}
    if text.ceiling > reach:
        return {"ceiling": None, "limit": f"ceiling {text.ceiling:.2f}, off the scale"}
    return {"ceiling": text.ceiling, "limit": f"ceiling {text.ceiling:.2f}"}


def _record(text: Measured, point: CurvePoint, figure: Figure) -> Spec:
    low, high = figure.bytes_per_token_low, figure.bytes_per_token_high
    name = language(point.language).name
    return {
        "language": name,
        "title": f"{name}, on {text.name}" + (" text" if text.name == HELD_OUT else ""),
        "tokenizer": point.tokenizer,
        "trained": point.trained,
        "size": point.vocab_size,
        "figure": figure.bytes_per_token,
        "low": low,
        "high": high,
        "sized": f"{point.vocab_size:,}",
        "shown": f"{figure.bytes_per_token:.2f}" + (f" ({low:.2f} to {high:.2f})" if high else ""),
    }
