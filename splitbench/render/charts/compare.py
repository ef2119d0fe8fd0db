"""The token counts of one text."""

from collections.abc import Sequence

from splitbench.render.charts.grid import LOSSY_MARK
from splitbench.render.charts.parts import bar_label, bar_length, chart, field, ordered
from splitbench.render.charts.theme import Spec
from splitbench.render.escape import for_terminal
from splitbench.render.table import Row


def token_counts(rows: Sequence[Row], text_name: str) -> Spec:
    """A bar for each of a comparison's rows, fewest tokens first."""
    records = [
        {
            "tokenizer": for_terminal(row["tokenizer"]),
            "tokens": row["tokens"],
            "shown": f"{row['tokens']:,}" + (LOSSY_MARK if row.get("lost_characters") else ""),
        }
        for row in rows
    ]
    x = bar_length("tokens", max(row["tokens"] for row in rows))
    body = {
        "width": 420,
        "height": {"step": 24},
        "encoding": {
            "y": ordered("tokenizer", "tokens", axis={"ticks": False, "labelLimit": 260}),
            "tooltip": [field("tokenizer", "nominal"), field("tokens", format=",")],
        },
        "layer": [{"mark": "bar", "encoding": {"x": x}}, bar_label(x)],
    }
    notes = [f"For {for_terminal(text_name)}. Fewer is better."]
    if any(row.get("lost_characters") for row in rows):
        notes.append(f"{LOSSY_MARK.strip()} Loses some of the text, which flatters the count.")
    return chart("Tokens", notes, records, body)
