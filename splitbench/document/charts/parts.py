"""Pieces of Vega-Lite that several charts use.

Names from a result only ever go into a chart's data and titles, never into an expression.
"""

import json
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from splitbench.document.charts.theme import SCHEMA, Spec
from splitbench.document.escape import for_terminal

_BAR_STEP = 17
_PANEL_WIDTH = 190
_PANEL_GAP = 18
_LABEL_LIMIT = 150
_SUBTITLE_CHARACTERS = 90
_PHONE_SUBTITLE_CHARACTERS = 50
_FADED = 0.35
PHONE_WIDTH = 220


def chart(title: str, notes: Iterable[str], records: Sequence[object], body: Spec) -> Spec:
    """A whole spec: `body` under a title, over data that it refers to by name."""
    title, notes = escaped(title), escaped([*notes])
    return {
        "$schema": SCHEMA,
        "description": "\n".join((title, *notes)),
        "title": {"text": title, "subtitle": _lines(notes, _SUBTITLE_CHARACTERS)},
        "data": {"name": "records"},
        "datasets": {"records": escaped(records)},
        **escaped(body),
    }


def escaped(data: Any) -> Any:
    """With every text made safe. A control character would abort the process that draws a chart."""
    if isinstance(data, str):
        return for_terminal(data)
    if isinstance(data, dict):
        return {key: escaped(value) for key, value in data.items()}
    return [*map(escaped, data)] if isinstance(data, list | tuple) else data


def naming(spec: Spec, labels: Mapping[str, str]) -> Spec:
    """The chart with these shorter `labels` on its axes. Tooltips keep the whole names."""
    cut = {name: label for name, label in labels.items() if label != name}
    params = [{"name": "whole", "value": [*cut]}, {"name": "cut", "value": [*cut.values()]}]
    label = {"labelExpr": "cut[indexof(whole, datum.value)] || datum.label"}
    return spec | {"params": escaped(params), "config": {"axisDiscrete": label}} if cut else spec


def with_index(
    spec: Spec, noun: str, key: str, names: Mapping[int, str], blocks: Iterable[Sequence[int]] = ()
) -> Spec:
    """The chart with what a page needs to count and filter its panels or rows.

    `names` goes by the records' field `key`, and `blocks` has those numbers for each of `concat`.
    """
    index = {"noun": noun, "field": key, "names": escaped([*names.items()]), "blocks": [*blocks]}
    return spec | {"usermeta": spec["usermeta"] | {"index": index}}


def for_phone(spec: Spec) -> Spec:
    """The chart with its subtitle, and its plot if that has a fixed width, made narrow."""
    subtitle = _lines(spec["description"].split("\n")[1:], _PHONE_SUBTITLE_CHARACTERS)
    narrow = spec | {"title": spec["title"] | {"subtitle": subtitle}, "padding": 2}
    return narrow | {"width": PHONE_WIDTH} if "width" in spec else narrow


def field(name: str, kind: str = "quantitative", **more: object) -> Spec:
    """An encoding channel."""
    return {"field": name, "type": kind, **more}


def ordered(name: str, by: str, **more: object) -> Spec:
    """A channel for the names in one field, in the order of the numbers in another."""
    return field(name, "nominal", **{"sort": {"field": by, "op": "min"}, "title": None, **more})


def tooltips(**titles: str) -> list[Spec]:
    """A line of a tooltip for each of these fields of text."""
    return [field(name, "nominal", title=title) for name, title in titles.items()]


def faded_unless(test: str) -> Spec:
    """The opacity of a bar that is only to be believed if the expression `test` holds."""
    return {"condition": {"test": test, "value": 1}, "value": _FADED}


def shown(key: str, number_format: str) -> Spec:
    """The transform that writes a cell's figure, or why it has none, into the field `shown`."""
    figure = f"format(datum.{key}, {json.dumps(number_format)}) + datum.mark"
    return {"calculate": f"isValid(datum.{key}) ? {figure} : datum.absent", "as": "shown"}


def bar_panels(panel: Spec, bar: Spec, layers: Sequence[Spec], tooltip: Sequence[Spec]) -> Spec:
    """Small panels of labelled bars, a panel for each value of the channel `panel`.

    `usermeta` tells a page how many columns of panels fit its width.
    """
    axis = {"ticks": False, "domain": False, "labelPadding": 6, "labelLimit": _LABEL_LIMIT}
    header = {"labelAnchor": "start", "labelPadding": 4, "labelLimit": _PANEL_WIDTH}
    return {
        "facet": panel | {"header": header},
        "columns": 4,
        "spacing": _PANEL_GAP,
        "usermeta": {"panelWidth": _PANEL_WIDTH + _PANEL_GAP, "margin": _LABEL_LIMIT},
        "spec": {
            "width": _PANEL_WIDTH,
            "height": {"step": _BAR_STEP},
            "encoding": {"y": bar | {"axis": axis}, "tooltip": list(tooltip)},
            "layer": list(layers),
        },
    }


def bar_length(name: str, longest: float) -> Spec:
    """The x channel of `bar_panels`. Each bar is labelled, so room for that replaces an axis."""
    scale = {"domain": [0, (longest or 1) * 1.32], "nice": False}
    # Vega's stacking is not needed, and fails on a name such as "constructor".
    return field(name, axis=None, stack=None, scale=scale)


def bar_label(x: Spec) -> Spec:
    """The layer that writes the field `shown` at the end of each bar."""
    return {
        "mark": {"type": "text", "align": "left", "dx": 4, "aria": False},
        "encoding": {"x": x, "text": field("shown", "nominal")},
    }


def bar_range(start: Spec, end: str) -> Spec:
    """The layer that draws a line over each bar, from the channel `start` to the field `end`."""
    return {
        "mark": {"type": "rule", "strokeWidth": 1.5, "aria": False},
        "encoding": {"x": start, "x2": {"field": end}},
    }


def _lines(notes: Iterable[str], characters: int) -> list[str]:
    return [line for note in notes for line in textwrap.wrap(note, characters)]
