"""A chart for each speed scenario: a panel for each case, and in it a bar for each contender."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from splitbench.commands.speed.rows import SpeedRow
from splitbench.document.charts.names import short_names
from splitbench.document.charts.parts import (
    bar_label,
    bar_length,
    bar_panels,
    bar_range,
    chart,
    field,
    naming,
    ordered,
    tooltips,
)
from splitbench.document.charts.theme import Spec
from splitbench.document.figures import duration, three_digits
from splitbench.document.grouping import grouped
from splitbench.document.table import Record

_LABEL_LIMIT = 230


class _Measure(NamedTuple):
    """What a scenario's bars show."""

    key: str
    scale: float
    title: str
    reading: str = "Longer is faster."


_THROUGHPUT = _Measure("bytes_per_second", 1e-6, "MB a second")
_MEASURES = {
    "cold-start": _Measure("latency_ms", 1, "time to the first ids", "Shorter is faster."),
    "stream-decode": _Measure("tokens_per_second", 1e-6, "million tokens a second"),
}


def scenario_chart(shown: Sequence[SpeedRow], rows: Sequence[SpeedRow], gaps: list[str]) -> Spec:
    """Given all the `rows` too, so that an engine or a run keeps its colour from chart to chart."""
    timed = [row for row in rows if row.is_timed]
    varying = [key for key in ("engine", "run") if len({getattr(row, key) for row in timed}) > 1]
    # Numbers, because Vega throws on a domain that holds a name such as "toString".
    names = dict.fromkeys(_name(row, varying or ["tokenizer"]) for row in timed)
    colours = {name: number for number, name in enumerate(names)}
    return _chart([row for row in shown if row.is_timed], varying, colours, gaps)


def _name(row: SpeedRow, keys: Sequence[str]) -> str:
    return " · ".join(str(getattr(row, key)) for key in keys)


def _records(
    rows: Sequence[SpeedRow], measure: _Measure, varying: Sequence[str], colours: dict[str, int]
) -> Iterator[Record]:
    """A tokenizer's bars stay together, whichever run they come from."""
    key, scale = measure.key, measure.scale
    show = duration if key == "latency_ms" else three_digits
    by_tokenizer = grouped(rows, lambda row: row.tokenizer).values()
    for order, row in enumerate(chain.from_iterable(by_tokenizer)):
        panel = f"{row.case}, {row.pass_name} pass" if row.pass_name else row.case
        length, low, high = (getattr(row, key + end) * scale for end in ("", "_low", "_high"))
        yield {
            "panel": panel,
            "bar": _name(row, ["tokenizer", *varying]),
            "colour": colours[_name(row, varying or ["tokenizer"])],
            "order": order,
            "length": length,
            "low": low,
            "high": high,
            "shown": show(length) + ("*" if row.differs else ""),
            "latency": duration(row.latency_ms or 0),
        }


def _chart(
    rows: Sequence[SpeedRow], varying: list[str], colours: dict[str, int], gaps: list[str]
) -> Spec:
    scenario = rows[0].scenario
    measure = _MEASURES.get(scenario, _THROUGHPUT)
    records = list(_records(rows, measure, varying, colours))
    notes = [f"{measure.reading} Medians, with the range of values.", *gaps]
    if any(row.differs for row in rows):
        notes.append("* Gives other ids or text than splitbench.")
    longest = max(record["high"] for record in records)
    colour = field("colour", "nominal", legend=None, scale={"domain": [*colours.values()]})
    layers: list[Spec] = [
        {"mark": "bar", "encoding": {"x": bar_length("length", longest), "color": colour}},
        bar_range(bar_length("low", longest), "high"),
        bar_label(bar_length("high", longest)),
    ]
    tooltip = tooltips(bar="Tokenizer", panel="Case", shown=measure.title, latency="Latency")
    body = bar_panels(ordered("panel", "order"), ordered("bar", "order"), layers, tooltip)
    # A label here may hold a tokenizer, an engine and a run.
    body["spec"]["encoding"]["y"]["axis"]["labelLimit"] = body["usermeta"]["margin"] = _LABEL_LIMIT
    body["columns"] = min(5, len({row.case for row in rows}))  # a row of panels for each pass
    short = short_names(row.tokenizer for row in rows)
    keys = ["tokenizer", *varying]
    labels = {_name(r, keys): _name(replace(r, tokenizer=short[r.tokenizer]), keys) for r in rows}
    return naming(chart(f"{scenario}: {measure.title}", notes, records, body), labels)
