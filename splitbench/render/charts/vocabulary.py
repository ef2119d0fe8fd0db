"""Charts of whole vocabularies: what their size buys, and which scripts they are spent on."""

from collections import Counter
from collections.abc import Sequence
from math import fsum, log10
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.measure.survey.results import Makeup, Scope, Survey
from splitbench.render.charts.grid import LOSSY_MARK, LOSSY_NOTE
from splitbench.render.charts.parts import (
    PHONE_WIDTH,
    bar_label,
    bar_length,
    bar_panels,
    chart,
    field,
    ordered,
)
from splitbench.render.charts.theme import Spec
from splitbench.render.escape import for_terminal

_WIDTH, _HEIGHT = 560, 340
_LABEL_HEIGHT, _LABEL_CHARACTER_WIDTH, _LABEL_CHARACTERS = 14, 7, 24
_SCRIPTS_SHOWN = 13
_REST = "All others"


def size_points(survey: Survey) -> list[dict[str, Any]]:
    """The ranked tokenizers that have a vocabulary, most efficient first."""
    sizes = {row.tokenizer: row.vocab_size for row in survey.rows if (row.vocab_size or 0) > 0}
    points: list[dict[str, Any]] = [
        {
            "tokenizer": for_terminal(standing.tokenizer)
            + (LOSSY_MARK if standing.lossy_languages else ""),
            "size": sizes[standing.tokenizer],
            "efficiency": 1e6 / standing.tokens_per_mb,
            "lossy": standing.lossy_languages > 0,
        }
        for standing in survey.ranking
        if standing.tokenizer in sizes and standing.tokens_per_mb >= 1
    ]
    return sorted(points, key=lambda point: -point["efficiency"])


def size_against_efficiency(survey: Survey) -> Spec:
    """A named point for each tokenizer, over the languages and weights of the ranking."""
    if not (points := size_points(survey)):
        raise SplitbenchError("No ranked tokenizer here has a vocabulary, so none has a size.")
    sizes = [point["size"] for point in points]
    domain = [min(sizes) / 1.4, max(sizes) * 1.4]
    top = points[0]["efficiency"] * 1.12
    # Labels that are apart on a phone are apart at any width.
    _spread_labels(points, log10(domain[1] / domain[0]) / PHONE_WIDTH, top / _HEIGHT)
    x_scale = {"type": "log", "domain": domain, "nice": False}
    x_axis = {"format": "~s", "tickCount": 6, "labelOverlap": "greedy", "labelSeparation": 6}
    y: Spec = {"scale": {"domain": [0, top], "nice": False}, "title": "Bytes of content per token"}
    shape = {"condition": {"test": "datum.lossy", "value": "triangle-down"}, "value": "circle"}
    label_limit = _LABEL_CHARACTERS * _LABEL_CHARACTER_WIDTH
    body = {
        "width": _WIDTH,
        "height": _HEIGHT,
        "encoding": {
            "x": field("size", scale=x_scale, axis=x_axis, title="Vocabulary size (log scale)"),
            "y": field("efficiency", **y),
            "tooltip": [
                field("tokenizer", "nominal", title="Tokenizer"),
                field("size", title="Vocabulary size", format=","),
                field("efficiency", title=y["title"], format=".2f"),
            ],
        },
        "layer": [
            {"mark": {"type": "rule", "opacity": 0.35}, "encoding": {"y2": {"field": "label_at"}}},
            {
                "mark": {"type": "point", "filled": True, "size": 90, "opacity": 1},
                "encoding": {"shape": shape},
            },
            {
                "mark": {"type": "text", "align": "left", "dx": 9, "limit": label_limit},
                "encoding": {"y": field("label_at", **y), "text": field("tokenizer", "nominal")},
            },
        ],
    }
    notes = ["Over the ranked languages. Up and to the left does more with fewer entries."]
    notes += [LOSSY_NOTE] if any(point["lossy"] for point in points) else []
    return chart("Vocabulary size against efficiency", notes, points, body)


def _spread_labels(points: list[dict[str, Any]], x_per_pixel: float, y_per_pixel: float) -> None:
    """Set each point's `label_at`, lower than the point where a label above is in the way."""
    placed: list[tuple[float, float, float]] = []
    for point in points:
        left = log10(point["size"]) / x_per_pixel
        right = left + 12 + _LABEL_CHARACTER_WIDTH * min(len(point["tokenizer"]), _LABEL_CHARACTERS)
        free = (y - _LABEL_HEIGHT for start, end, y in placed if start < right and left < end)
        y = min([point["efficiency"] / y_per_pixel, *free])
        placed.append((left, right, y))
        point["label_at"] = y * y_per_pixel


def by_script(makeups: Sequence[Makeup], scope: Scope = "vocabulary") -> Spec:
    """A panel for each tokenizer with the share of its tokens in each of the largest scripts."""
    if not (chosen := [makeup for makeup in makeups if makeup.scope == scope]):
        what = "vocabulary" if scope == "vocabulary" else "record of the tokens that were used"
        raise SplitbenchError(f"These results hold no {what} to divide by script.")
    totals: Counter[str] = Counter()
    for makeup in chosen:
        totals.update(makeup.scripts)
    scripts = [script for script, _ in totals.most_common(_SCRIPTS_SHOWN)]
    records = [
        {
            "panel": f"{for_terminal(makeup.tokenizer)} ({makeup.size:,})",
            "order": order,
            "script": for_terminal(script),
            "line": line,
            "share": share,
            "shown": "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}",
        }
        for order, makeup in enumerate(chosen)
        for line, (script, share) in enumerate(_shares(makeup, scripts))
    ]
    x = bar_length("share", max(max(makeup.scripts.values(), default=0) for makeup in chosen))
    tooltip = [
        field("panel", "nominal", title="Tokenizer"),
        field("script", "nominal", title="Script"),
        field("shown", "nominal", title="Share"),
    ]
    layers = [{"mark": "bar", "encoding": {"x": x}}, bar_label(x)]
    body = bar_panels(ordered("panel", "order"), ordered("script", "line"), layers, tooltip)
    if scope == "used":
        note = (
            "Share of the distinct tokens that the whole survey used; their number is in brackets."
        )
        return chart("Tokens used, by script", [note], records, body)
    note = "Share of each vocabulary's tokens; its size is in brackets."
    return chart("Vocabulary by script", [note], records, body)


def _shares(makeup: Makeup, scripts: Sequence[str]) -> list[tuple[str, float]]:
    rest = fsum(share for script, share in makeup.scripts.items() if script not in scripts)
    return [*((script, makeup.scripts.get(script, 0.0)) for script in scripts), (_REST, rest)]
