"""The token counts of one text."""

from collections.abc import Sequence

from splitbench.commands.compare.rows import ChatRow, TextRow
from splitbench.document.charts.names import short_names
from splitbench.document.charts.parts import bar_label, bar_length, chart, field, naming, ordered
from splitbench.document.charts.theme import Spec
from splitbench.document.figures import LOSSY_MARK, LOSSY_NOTE, TEACHING_NOTE
from splitbench.document.stripes.standing import Score, standings


def token_counts(rows: Sequence[TextRow | ChatRow], text_name: str) -> Spec:
    """A bar for each of a comparison's rows, in the order of the stripes' ranks."""
    places = standings([*map(_score, rows)])
    records = [
        {
            "tokenizer": row.tokenizer,
            "rank": place.rank,
            "tokens": place.score.tokens,
            "shown": f"{place.score.tokens:,}{LOSSY_MARK if place.score.lossy else ''}",
        }
        for row, place in zip(rows, places, strict=True)
    ]
    x = bar_length("tokens", max(place.score.tokens for place in places))
    body = {
        "width": 420,
        "height": {"step": 24},
        "encoding": {
            "y": ordered("tokenizer", "rank", axis={"ticks": False, "labelLimit": 260}),
            "tooltip": [field("tokenizer", "nominal"), field("tokens", format=",")],
        },
        "layer": [{"mark": "bar", "encoding": {"x": x}}, bar_label(x)],
    }
    notes = [f"For {text_name}. Fewer is better."]
    if any(place.score.lossy for place in places):
        notes.append(LOSSY_NOTE)
    if len({row.teaching for row in rows}) > 1:
        notes.append(TEACHING_NOTE)
    if any(row.round_trip_loss is None for row in rows):
        notes.append("What a round trip loses was not measured.")
    names = short_names(row.tokenizer for row in rows)
    return naming(chart("Tokens", notes, records, body), names)


def _score(row: TextRow | ChatRow) -> Score:
    """Where no share was measured, any lost character counts against a tokenizer."""
    loss = row.round_trip_loss
    if loss is None:
        loss = 1.0 if isinstance(row, TextRow) and row.lost_characters else 0.0
    return Score(row.tokens or 0, loss, bool(row.teaching))
