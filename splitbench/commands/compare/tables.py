"""A comparison's tables."""

from collections.abc import Iterable, Sequence

from splitbench.document.escape import for_terminal
from splitbench.document.figures import LOSS_MARK, share
from splitbench.commands.compare.measuring import BenchmarkResult, result_row
from splitbench.metrics.round_trip import LOSS_LIMIT
from splitbench.render.table import Column, Table
from splitbench.result import Record

# On a shorter text, a rate is mostly the cost of the call and the noise of the clock.
TIMED_CHARACTERS = 10_000

_NAME = Column("tokenizer", "tokenizer")
_COUNTS = (
    Column("tokens", "tokens", "d"),
    Column("avg_tokens_per_word", "avg tokens/word", ".2f"),
)
_COSTS = (
    Column("cost", "cost", lambda cost: f"{cost:,.2f}" if cost >= 1 else f"{cost:.6f}"),
    Column("context_used", "context used", ".2%"),
    Column("fits_context", "fits"),
)
_FIDELITY = (
    Column("fragmented_word_ratio", "fragmented words", ".1%"),
    Column("lost_characters", "lost characters", "d"),
    Column("correct_round_trip", "round trip"),
)
_ROUND_TRIP = (
    Column("text_lost", "text lost", missing="not measured"),
    Column("round_trip_changes", "changes", missing=""),
    Column("difference", "first difference", missing=""),
)
_RATES = (
    Column("encode_chars_per_second", "encode chars/s", ".0f"),
    Column("decode_tokens_per_second", "decode tokens/s", ".0f"),
)


def render_summary_table(results: Iterable[BenchmarkResult]) -> str:
    """The results of `run_benchmark` as plain text, with no final newline. For example:

    tokenizer    tokens  avg tokens/word  encode chars/s  decode tokens/s
    -----------  ------  ---------------  --------------  ---------------
    toy-unigram     122             3.04          841208              n/a
    """
    return Table((_NAME, *_COUNTS, *_RATES), [*map(result_row, results)]).to_text()


def summary_table(rows: Sequence[Record]) -> Table:
    return Table((_NAME, *_COUNTS, *_RATES), [*map(_shown, rows)])


def fidelity_table(rows: Sequence[Record]) -> Table:
    """What the summary table leaves out: how many words are split, and whether text survives."""
    return Table((_NAME, *cost_columns(rows), *_FIDELITY), rows)


def comparison_table(rows: Sequence[Record]) -> Table:
    """Both tables in one, for a medium that is wider than a terminal."""
    (tokens, per_word), shown = _COUNTS, [*map(_shown, rows)]
    round_trip = _ROUND_TRIP if not all(row.get("correct_round_trip") for row in rows) else ()
    rates = _RATES if any(map(is_timed, rows)) else ()
    return Table(
        (_NAME, tokens, *cost_columns(rows), per_word, *_FIDELITY, *round_trip, *rates), shown
    )


def table_notes(rows: Sequence[Record]) -> list[str]:
    """What the two narrow tables have no room for: each failed round trip, and why no rates."""
    notes = []
    for row in filter(lambda row: row["difference"], map(_shown, rows)):
        facts = {"text lost": row["text_lost"], "changes": row["round_trip_changes"]}
        said = "".join(f"{title} {fact}; " for title, fact in facts.items() if fact)
        notes.append(
            for_terminal(f"{row['tokenizer']}: {said}first difference {row['difference']}.")
        )
    if not any(map(is_timed, rows)):
        notes.append(f"The text is too short to time: rates need {TIMED_CHARACTERS:,} characters.")
    return notes


def is_timed(row: Record) -> bool:
    """Whether its text was long enough. A saved row tells the length only by its rate and time."""
    rate, milliseconds = row.get("encode_chars_per_second"), row.get("encode_mean_ms")
    return round((rate or 0) * (milliseconds or 0) / 1000) >= TIMED_CHARACTERS


def _shown(row: Record) -> Record:
    rates = {} if is_timed(row) else {column.key: None for column in _RATES}
    return {**row, **rates, "text_lost": _text_lost(row), "difference": _difference(row)}


def _text_lost(row: Record) -> str | None:
    if not (rate := row.get("round_trip_loss")):
        return "none" if rate == 0 or row.get("correct_round_trip") else None
    mark = f" {LOSS_MARK}" if rate > LOSS_LIMIT else ""
    return f"{share(rate)} ({row.get('round_trip_lost')}){mark}"


def _difference(row: Record) -> str | None:
    if (position := row.get("first_difference")) is None:
        return None
    went_in, came_back = (_quoted(row.get(key) or "") for key in ("went_in", "came_back"))
    return f"at character {position:,}, {went_in} came back as {came_back}"


def _quoted(text: str) -> str:
    """With the first character's number where it may look just like another."""
    if not text:
        return "nothing"
    return f'"{text}"' + ("" if text[0].isascii() else f" (U+{ord(text[0]):04X})")


def cost_columns(rows: Sequence[Record]) -> list[Column]:
    return [column for column in _COSTS if any(column.key in row for row in rows)]
