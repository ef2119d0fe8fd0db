"""The token counts of one text."""

from collections.abc import Sequence

from splitbench.document.charts.names import short_names
from splitbench.document.charts.parts import bar_label, bar_length, chart, field, naming, ordered
from splitbench.document.charts.theme import Spec
from splitbench.document.escape import for_terminal
from splitbench.document.figures import LOSSY_MARK, LOSSY_NOTE, TEACHING_NOTE
from splitbench.document.stripes.standing import Score, standings
from splitbench.result import Record


def token_counts(rows: Sequence[Record], text_name: str) -> Spec:
    """A bar for each of a comparison's rows, in the order of the stripes' ranks."""
    places = standings([*map(_score, rows)])
    records = [
        {
            "tokenizer": for_terminal(row["tokenizer"]),
            "rank": place.rank,
            "tokens": row["tokens"],
            "shown": f"{row['tokens']:,}" + LOSSY_MARK * place.score.lossy,
        }
        for row, place in zip(rows, places, strict=True)
    ]
    x = bar_length("tokens", max(row["tokens"] for row in rows))
    body = {
        "width": 420,
        "height": {"step": 24},
        "encoding": {
            "y": ordered("tokenizer", "rank", axis={"ticks": False, "labelLimit": 260}),
            "tooltip": [field("tokenizer", "nominal"), field("tokens", format=",")],
        },
        "layer": [{"mark": "bar", "encoding": {"x": x}}, bar_label(x)],
    }
    notes = [f"For {for_terminal(text_name)}. Fewer is better."]
    notes += [LOSSY_NOTE] * any(place.score.lossy for place in places)
    notes += [TEACHING_NOTE] * (len({place.score.teaching for place in places}) > 1)
    if any(map(_unmeasured, rows)):
        notes.append("An earlier version did not measure what a round trip loses.")
    names = short_names(record["tokenizer"] for record in records)
    return naming(chart("Tokens", notes, records, body), names)


def _score(row: Record) -> Score:
    """Where no share was measured, any lost character counts against a tokenizer."""
    loss = bool(row.get("lost_characters")) if _unmeasured(row) else row.get("round_trip_loss")
    return Score(row["tokens"], float(loss or 0), bool(row.get("teaching")))


def _unmeasured(row: Record) -> bool:
    return row.get("round_trip_loss") is None and not row.get("correct_round_trip")
