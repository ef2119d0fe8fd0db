"""A chart for each speed scenario: a panel for each case, and in it a bar for each contender."""

from collections.abc import Sequence

from splitbench.measure.speed.scenarios import SCENARIOS
from splitbench.render.charts.parts import bar_label, bar_length, bar_panels, chart, field, ordered
from splitbench.render.charts.theme import Spec
from splitbench.render.escape import for_terminal
from splitbench.render.speed import duration, grouped, is_timed, three_digits
from splitbench.render.table import Row

_LABEL_LIMIT = 230
_SPREAD = "Bars are medians, and lines run from the least value to the greatest."


def speed_charts(rows: Sequence[Row]) -> dict[str, Spec]:
    """The Vega-Lite spec of each scenario that has a figure."""
    colours = list(dict.fromkeys(_colour(row, rows) for row in rows))
    scenarios = grouped(filter(is_timed, rows), lambda row: str(row["scenario"]))
    return {name: _chart(name, _records(own, rows), colours) for name, own in scenarios.items()}


def _varies(key: str, rows: Sequence[Row]) -> bool:
    return any(row.get(key) != rows[0].get(key) for row in rows)


def _colour(row: Row, rows: Sequence[Row]) -> str:
    """Colour goes to the difference that a reader compares first."""
    key = next((key for key in ("engine", "run") if _varies(key, rows)), "tokenizer")
    return for_terminal(str(row.get(key)))


def _records(own: Sequence[Row], rows: Sequence[Row]) -> list[dict[str, object]]:
    parts = ["tokenizer", *(key for key in ("engine", "run") if _varies(key, rows))]
    records = []
    for order, row in enumerate(own):
        if row["scenario"] == "cold-start":
            key, scale, label = "latency_ms", 1.0, duration(row["latency_ms"])
        elif row["scenario"] == "stream-decode":
            key, scale, label = "tokens_per_second", 1e-6, ""
        else:
            key, scale, label = "bytes_per_second", 1e-6, ""
        panel = f"{row['case']}, {row['pass_name']} pass" if row.get("pass_name") else row["case"]
        mark = "*" if row.get("matches") is False else ""
        records.append(
            {
                "panel": for_terminal(panel),
                "bar": for_terminal(" · ".join(str(row.get(part)) for part in parts)),
                "colour": _colour(row, rows),
                "order": order,
                "length": row[key] * scale,
                "low": row[f"{key}_low"] * scale,
                "high": row[f"{key}_high"] * scale,
                "shown": (label or three_digits(row[key] * scale)) + mark,
                "latency": duration(row["latency_ms"]),
            }
        )
    return records


def _chart(scenario: str, records: Sequence[Row], colours: Sequence[str]) -> Spec:
    measure = {
        "cold-start": "Time to the first ids; shorter is faster.",
        "stream-decode": "Million tokens a second; longer is faster.",
    }.get(scenario, "MB a second; longer is faster.")
    notes = [measure, _SPREAD]
    if any(record["shown"].endswith("*") for record in records):
        notes.append("* This engine gives other ids or text than splitbench.")
    longest = max(record["high"] for record in records)
    colour = field("colour", "nominal", legend=None, scale={"domain": colours})
    layers: list[Spec] = [
        {"mark": "bar", "encoding": {"x": bar_length("length", longest), "color": colour}},
        {
            "mark": {"type": "rule", "strokeWidth": 1.5, "aria": False},
            "encoding": {"x": bar_length("low", longest), "x2": {"field": "high"}},
        },
        bar_label(bar_length("high", longest)),
    ]
    tooltip = [
        field("bar", "nominal", title="Tokenizer"),
        field("panel", "nominal", title="Case"),
        field("shown", "nominal", title=measure.partition(";")[0]),
        field("latency", "nominal", title="Latency"),
    ]
    body = bar_panels(ordered("panel", "order"), ordered("bar", "order"), layers, tooltip)
    # A label here may hold a tokenizer, an engine and a run.
    body["spec"]["encoding"]["y"]["axis"]["labelLimit"] = body["usermeta"]["margin"] = _LABEL_LIMIT
    title = f"{scenario}: {SCENARIOS[scenario]}" if scenario in SCENARIOS else scenario
    return chart(for_terminal(title), notes, records, body)
