"""The ranking on its own: the answer, a bar for each tokenizer, and the caveats."""

from collections.abc import Iterable
from textwrap import wrap
from typing import TYPE_CHECKING, Any

from splitbench.commands.survey.rows import Standing
from splitbench.commands.survey.verdict import text_lost
from splitbench.document.charts.parts import (
    PHONE_WIDTH,
    bar_length,
    chart,
    faded_unless,
    field,
    ordered,
)
from splitbench.document.charts.theme import Spec
from splitbench.document.figures import money, times
from splitbench.errors import SplitbenchError

if TYPE_CHECKING:
    from splitbench.commands.survey.result import Survey


def ranking_chart(survey: "Survey", *, phone: bool = False) -> Spec:
    """Each name stands above its bar, where it has the chart's whole width."""
    verdict = survey.verdict
    if not (ranking := survey.ranking):
        raise SplitbenchError(verdict.answer)
    records: list[dict[str, Any]] = [
        {
            "rank": one.rank,
            "tokenizer": f"{one.rank}. {one.tokenizer}",
            "tokens": one.tokens_per_mb,
            **_whisker(one, ranking[0]),
            "shown": times(one.relative_tokens)
            if len(ranking) > 1
            else f"{one.tokens_per_mb:,.0f}",
            "remark": _remark(one),
            "sound": not one.lossy_languages and one.teaching == ranking[0].teaching,
        }
        for one in ranking
    ]
    size, width = (12, PHONE_WIDTH) if phone else (15, 900)
    x = bar_length("tokens", max(one["end"] for one in records) * (1 if phone else 0.85))
    text = {"type": "text", "align": "left", "fontSize": size, "aria": False}
    # On a phone the remark has a line of its own.
    remark = {"x": 0, "dy": 22} if phone else {"x": "width", "dy": -20, "align": "right"}
    scale = ", against the first in rank" if len(ranking) > 1 else ": a megabyte"
    notes = [f"Tokens for the same content{scale}. Fewer is better."]
    if any(one["start"] < one["end"] for one in records):
        notes[0] += " A line is a 95% interval that pairs the two on the same documents."
    notes += [caveat.text for caveat in verdict.caveats]
    # An axis with nothing but its title sets the small print under the bars.
    foot = dict.fromkeys(("labels", "ticks", "grid", "domain"), False) | {
        "title": _lines(notes, 50 if phone else 150),
        "titleAnchor": "start",
        "titleLineHeight": 16,
    }
    bar = {"x": x | {"axis": foot}, "opacity": faded_unless("datum.sound")}
    body = {
        "width": width,
        "height": {"step": 62 if phone else 54},
        "encoding": {
            "y": ordered("tokenizer", "rank", axis=None),
            "tooltip": [
                field("tokenizer", "nominal", title="Tokenizer"),
                field("tokens", title="Tokens per MB", format=",.0f"),
            ],
        },
        "resolve": {"axis": {"x": "independent"}},
        "layer": [
            {"mark": {"type": "bar", "height": 20}, "encoding": bar},
            {
                "transform": [{"filter": "datum.start < datum.end"}],
                "mark": {"type": "rule", "strokeWidth": 2, "aria": False},
                "encoding": {"x": x | {"field": "start"}, "x2": {"field": "end"}},
            },
            {
                "mark": text | {"dx": 6},
                "encoding": {"x": x | {"field": "end"}, "text": field("shown", "nominal")},
            },
            {
                "mark": text
                | {"x": 0, "dy": -20, "fontWeight": 600, "limit": width * (1.4 if phone else 0.64)},
                "encoding": {"text": field("tokenizer", "nominal")},
            },
            {
                "mark": text | {"fontSize": size - 2} | remark,
                "encoding": {"text": field("remark", "nominal")},
            },
        ],
    }
    lead, *rest = verdict.sentences
    spec = chart(lead, filter(None, [" ".join(rest)]), records, body)
    title = _lines([spec["title"]["text"]], 36 if phone else 88)
    spec["title"] |= {"text": title, "fontSize": size + 3, "subtitleFontSize": size}
    return spec


def _whisker(standing: Standing, first: Standing) -> dict[str, float]:
    """The ends of its interval on the bars' scale."""
    low, high = standing.relative_tokens_low, standing.relative_tokens_high
    if low is None or high is None or standing.is_vague:
        return {"start": standing.tokens_per_mb, "end": standing.tokens_per_mb}
    return {"start": low * first.tokens_per_mb, "end": high * first.tokens_per_mb}


def _lines(texts: Iterable[str], characters: int) -> list[str]:
    wrapped = (wrap(text, characters, break_on_hyphens=False) for text in texts)
    return [line for lines in wrapped for line in lines]


def _remark(standing: Standing) -> str:
    cost = "" if standing.cost_per_mb is None else f"{money(standing.cost_per_mb)} per MB"
    loss = "for teaching" if standing.teaching else f"text lost: {text_lost(standing)}"
    return " · ".join(filter(None, (cost, loss)))
