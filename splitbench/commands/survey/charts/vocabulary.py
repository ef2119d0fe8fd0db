"""Charts of whole vocabularies: what their size buys, and which scripts they are spent on."""

from collections import Counter
from collections.abc import Sequence
from math import fsum, log10
from typing import TYPE_CHECKING, Any

from splitbench.commands.survey.rows import Composition, Scope
from splitbench.commands.survey.verdict import unmeasured_note
from splitbench.document.charts.names import short_names
from splitbench.document.charts.parts import (
    PHONE_WIDTH,
    bar_label,
    bar_length,
    bar_panels,
    chart,
    field,
    ordered,
    tooltips,
    with_index,
)
from splitbench.document.charts.theme import Spec
from splitbench.document.figures import LOSSY_MARK, LOSSY_NOTE, share
from splitbench.errors import SplitbenchError

if TYPE_CHECKING:
    from splitbench.commands.survey.result import Survey

_WIDTH = 560
_HEIGHT = 340
_LABEL_HEIGHT = 14
_LABEL_CHARACTER_WIDTH = 7
_SCRIPTS_SHOWN = 13
_REST = "All others"
_ONE_RUN = "To chart the tokens used, survey just these languages and texts in one run."


def size_points(survey: "Survey") -> list[dict[str, Any]]:
    """The ranked tokenizers that have a vocabulary, most efficient first."""
    sizes = {row.tokenizer: row.vocab_size for row in survey.rows if (row.vocab_size or 0) > 0}
    short = short_names(sizes)
    points: list[dict[str, Any]] = [
        {
            "tokenizer": standing.tokenizer + mark,
            "label": short[standing.tokenizer] + mark,
            "size": sizes[standing.tokenizer],
            "efficiency": 1e6 / standing.tokens_per_mb,
            "lossy": standing.lossy_languages > 0,
        }
        for standing in survey.ranking
        if standing.tokenizer in sizes and standing.tokens_per_mb >= 1
        for mark in [LOSSY_MARK if standing.lossy_languages else ""]
    ]
    return sorted(points, key=lambda point: -point["efficiency"])


def size_against_efficiency(survey: "Survey") -> Spec:
    """A named point for each tokenizer, over the languages and weights of the ranking."""
    if not (points := size_points(survey)):
        raise SplitbenchError("No ranked tokenizer here has a vocabulary, so none has a size.")
    sizes = [point["size"] for point in points]
    domain = [min(sizes) / 1.4, max(sizes) * 1.4]
    top = points[0]["efficiency"] * 1.12
    # Labels that are apart on a phone are apart at any width.
    _spread_labels(points, domain, top / _HEIGHT)
    x_scale = {"type": "log", "domain": domain, "nice": False}
    x_axis = {"format": "~s", "tickCount": 6, "labelOverlap": "greedy", "labelSeparation": 6}
    y: Spec = {"scale": {"domain": [0, top], "nice": False}, "title": "Bytes of content per token"}
    shape = {"condition": {"test": "datum.lossy", "value": "triangle-down"}, "value": "circle"}
    side = {
        "align": {"expr": "datum.leftward ? 'right' : 'left'"},
        "dx": {"expr": "datum.leftward ? -9 : 9"},
    }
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
                "mark": {"type": "text", **side},
                "encoding": {"y": field("label_at", **y), "text": field("label", "nominal")},
            },
        ],
    }
    notes = ["Over the ranked languages. Up and to the left does more with fewer entries."]
    if any(point["lossy"] for point in points):
        notes.append(LOSSY_NOTE)
    notes += unmeasured_note(survey.rows)
    return chart("Vocabulary size against efficiency", notes, points, body)


def _spread_labels(points: list[dict[str, Any]], domain: list[float], y_per_pixel: float) -> None:
    """Turn each label to the middle, and set it lower than its point if one above is in the way."""
    placed: list[tuple[float, float, float]] = []
    for point in points:
        x = PHONE_WIDTH * log10(point["size"] / domain[0]) / log10(domain[1] / domain[0])
        width = 12 + _LABEL_CHARACTER_WIDTH * len(point["label"])
        point["leftward"] = x > PHONE_WIDTH / 2
        left, right = (x - width, x + 6) if point["leftward"] else (x - 6, x + width)
        free = (y - _LABEL_HEIGHT for start, end, y in placed if start < right and left < end)
        y = min([point["efficiency"] / y_per_pixel, *free])
        placed.append((left, right, y))
        point["label_at"] = y * y_per_pixel


def by_script(survey: "Survey", scope: Scope) -> Spec:
    """A panel for each tokenizer with the share of its tokens in each of the largest scripts."""
    if not (chosen := [one for one in survey.vocabulary if one.scope == scope]):
        what = "vocabulary" if scope == "vocabulary" else "record of the tokens that were used"
        advice = _ONE_RUN if survey.vocabulary else ""
        raise SplitbenchError(f"These results hold no {what} to divide by script.", advice)
    totals: Counter[str] = Counter()
    for composition in chosen:
        totals.update(composition.scripts)
    scripts = [script for script, _ in totals.most_common(_SCRIPTS_SHOWN)]
    short = short_names(composition.tokenizer for composition in chosen)
    records = [
        {
            "panel": f"{short[composition.tokenizer]} ({composition.size:,})",
            "order": order,
            "script": script,
            "line": line,
            "share": part,
            "shown": share(part),
        }
        for order, composition in enumerate(chosen)
        for line, (script, part) in enumerate(_shares(composition, scripts))
    ]
    x = bar_length("share", max(max(one.scripts.values(), default=0) for one in chosen))
    tooltip = tooltips(panel="Tokenizer", script="Script", shown="Share")
    layers = [{"mark": "bar", "encoding": {"x": x}}, bar_label(x)]
    body = bar_panels(ordered("panel", "order"), ordered("script", "line"), layers, tooltip)
    if scope == "used":
        title = "Tokens used, by script"
        notes = [
            "Share of the distinct tokens that the whole survey used; their number is in brackets."
        ]
        if lacking := lacking_used(survey):
            notes.append(f"Not shown: {', '.join(lacking)}. {_ONE_RUN}")
    else:
        title = "Vocabulary by script"
        notes = ["Share of each vocabulary's tokens; its size is in brackets."]
    names = dict(enumerate(composition.tokenizer for composition in chosen))
    return with_index(chart(title, notes, records, body), "tokenizers", "order", names)


def lacking_used(survey: "Survey") -> list[str]:
    """The tokenizers whose used tokens are not known: those are kept only for a whole run."""
    known = {one.tokenizer for one in survey.vocabulary if one.scope == "used"}
    return [
        *dict.fromkeys(one.tokenizer for one in survey.vocabulary if one.tokenizer not in known)
    ]


def _shares(composition: Composition, scripts: Sequence[str]) -> list[tuple[str, float]]:
    rest = fsum(part for script, part in composition.scripts.items() if script not in scripts)
    return [*((script, composition.scripts.get(script, 0.0)) for script in scripts), (_REST, rest)]
