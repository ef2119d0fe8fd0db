"""Speed results as tables and notes, from rows as a result file stores them.

Rows from several files each have a `run` key that names theirs.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from splitbench.commands.speed.scenarios import SCENARIOS
from splitbench.commands.speed.timing import NOISY_DEVIATION
from splitbench.commands.speed.winners import (
    fastest_tokenizers,
    is_noisy,
    is_timed,
    ranked,
    winners,
)
from splitbench.document.figures import duration, three_digits
from splitbench.document.grouping import grouped
from splitbench.render.table import Column, Table
from splitbench.result import Record, Signature


def _millions(figure: float) -> str:
    return three_digits(figure / 1e6)


_COLUMNS = (
    Column("run", "run"),
    Column("tokenizer", "tokenizer"),
    Column("case", "case"),
    Column("pass_name", "pass", missing=""),
    Column("engine", "engine"),
    Column("bytes_per_second", "MB/s", _millions),
    Column("tokens_per_second", "Mtok/s", _millions),
    Column("latency_ms", "latency", duration),
    Column("deviation", "spread", lambda deviation: f"±{deviation:.0%}"),
    Column("overhead", "overhead", "+.0%"),
    Column("peak_memory_mb", "peak MB", three_digits),
    Column("standing", "standing", missing=""),
    Column("change", "against baseline", missing=""),
    Column("flags", "flags", missing=""),
)
_WINNER_COLUMNS = (
    Column("run", "run"),
    Column("tokenizer", "tokenizer"),
    Column("scenario", "scenario"),
    Column("pass_name", "pass", missing=""),
    Column("fastest", "fastest"),
    Column("wins", "clear wins"),
    Column("lead", "lead", lambda lead: f"{three_digits(lead)}×"),
    Column("second", "over"),
)


def speed_tables(rows: Sequence[Record], teaching: Collection[str] = ()) -> list[tuple[str, Table]]:
    """A titled table for each scenario that was timed and, for each kind of rivals, the winners."""
    tables = []
    for scenario, own in by_scenario(rows).items():
        if any(map(is_timed, own)):
            title = f"{scenario}: {SCENARIOS[scenario]}" if scenario in SCENARIOS else scenario
            tables.append((title, _timings(_scenario_rows(own))))
    if won := list(winners(rows)):
        tables.append(("The fastest engine in each scenario", Table(_WINNER_COLUMNS, won).filled()))
    if won := list(fastest_tokenizers(rows, teaching)):
        columns = [column for column in _WINNER_COLUMNS if column.key != "tokenizer"]
        tables.append(("The fastest tokenizer in each scenario", Table(columns, won).filled()))
    return tables


def speed_notes(rows: Sequence[Record]) -> list[str]:
    """What a reader must know beside the figures: wrong ids first, then failures, noise and n/a."""
    notes = []
    for who, own in grouped((r for r in rows if r.get("matches") is False), _who).items():
        notes.append(
            f"{who} gives other ids or text than splitbench in {_scenarios(own)}, so those "
            "figures do not time the same work."
        )
    for status, words in (("failed", "failed"), ("ok", "")):
        notes += _reasons((r for r in rows if r.get("status", "ok") == status), words)
    if noisy := sum(map(is_noisy, rows)):
        notes.append(
            f"{noisy} of {sum(map(is_timed, rows))} figures are noisy: their values deviate by "
            f"more than {NOISY_DEVIATION:.0%}. Close other programs and run again."
        )
    return notes + _reasons((row for row in rows if row.get("status") == "n/a"), "n/a")


def describe_run(signature: Signature) -> str:
    """One line on the text, the engines and the machine, as far as a file records them."""

    def part(key: str) -> dict[str, Any]:
        return signature[key] if isinstance(signature.get(key), dict) else {}

    machine = part("machine")
    texts = ", ".join(str(corpus["name"]) for corpus in signature.get("corpora", ()))
    engines = ", ".join(f"{name} {version}" for name, version in part("engines").items())
    where = (engines, machine.get("python"), machine.get("browser") or machine.get("processor"))
    return (
        f"Medians of {part('options').get('values', 'several')} values on {texts or 'a text'}, one "
        f"thread. {'; '.join(str(fact) for fact in where if fact)}"
    )


def row_table(row: Record) -> Table:
    return _timings(ranked([row]))


def by_scenario(rows: Iterable[Record]) -> dict[str, list[Record]]:
    """The rows of each scenario, in the usual order of scenarios."""
    groups = grouped(rows, lambda row: str(row["scenario"]))
    return {name: groups[name] for name in (*SCENARIOS, *groups) if name in groups}


def _timings(rows: Sequence[Record]) -> Table:
    """Without the columns that have nothing to say."""
    alone = {row["engine"] for row in rows} == {"splitbench"}
    return Table([c for c in _COLUMNS if not (alone and c.key == "engine")], rows).filled()


def _scenario_rows(own: Sequence[Record]) -> list[Record]:
    """Each tokenizer's races. An engine that lacks the whole scenario gets one line, at the end."""
    shown: list[Record] = []
    for its in grouped(own, lambda row: (row.get("run"), row["tokenizer"])).values():
        present = {row["engine"] for row in its if row.get("status") != "n/a"}
        for race in grouped((row for row in its if row["engine"] in present), _race_of).values():
            shown += ranked(race)
        absent = {row["engine"]: row for row in its if row["engine"] not in present}
        shown += ({**row, "case": "all", "pass_name": None} for row in absent.values())
    return shown


def _race_of(row: Record) -> tuple[object, ...]:
    return row.get("pass_name"), row["case"]


def _who(row: Record) -> str:
    return f"{row['engine']} with {row['tokenizer']}" + (f" ({row['run']})" if "run" in row else "")


def _scenarios(rows: Iterable[Record]) -> str:
    return ", ".join(dict.fromkeys(row["scenario"] for row in rows))


def _reasons(rows: Iterable[Record], status: str) -> list[str]:
    """A sentence for each engine and note, naming the tokenizers and scenarios that it is about."""
    sentences = []
    noted = (row for row in rows if row.get("note"))
    for (engine, note), own in grouped(noted, lambda row: (row["engine"], row["note"])).items():
        names = ", ".join(dict.fromkeys(row["tokenizer"] for row in own))
        everywhere = {row["scenario"] for row in own} >= SCENARIOS.keys()
        where = "" if everywhere else f" in {_scenarios(own)}"
        lead = f"{status}: " if status else ""
        sentences.append(f"{lead}{engine} with {names}{where} ({note.rstrip('.')}).")
    return sentences
