"""Speed results as tables and notes, from rows as a result file stores them.

Rows from several files each have a `run` key that names theirs.
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from splitbench.measure.signature import Signature
from splitbench.measure.speed.rows import SpeedResult, SpeedRow
from splitbench.measure.speed.scenarios import SCENARIOS
from splitbench.measure.speed.timing import NOISY_DEVIATION
from splitbench.render.escape import for_html
from splitbench.render.figures import duration, three_digits
from splitbench.render.grouping import grouped
from splitbench.render.sections import Section, sections_markdown
from splitbench.render.speed_race import answers, is_noisy, is_timed, ranked, winners
from splitbench.render.table import Column, Row, Table

_LABELS = {"run", "tokenizer", "scenario", "case", "pass_name", "engine"}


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
    Column("engine", "fastest"),
    Column("wins", "clear wins"),
    Column("lead", "lead", lambda lead: f"{three_digits(lead)}×"),
    Column("second", "over"),
)


def speed_tables(rows: Sequence[Row]) -> list[tuple[str, Table]]:
    """A titled table for each scenario that was timed and, if engines raced, one of the winners."""
    tables = []
    for scenario, own in by_scenario(rows).items():
        if any(map(is_timed, own)):
            title = f"{scenario}: {SCENARIOS[scenario]}" if scenario in SCENARIOS else scenario
            tables.append((title, _table(_COLUMNS, _scenario_rows(own))))
    if won := list(winners(rows)):
        tables.append(("The fastest engine in each scenario", _table(_WINNER_COLUMNS, won)))
    return tables


def speed_notes(rows: Sequence[Row]) -> list[str]:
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


def speed_sections(result: SpeedResult) -> list[Section]:
    """Who won, if engines raced, then how it was measured and every table. Notes are left out."""
    rows = result.to_rows()
    tables = (
        Section(title, table, labels=sum(column.key in _LABELS for column in table.columns))
        for title, table in speed_tables(rows)
    )
    return [*map(Section, answers(rows)), Section(describe_run(result.signature)), *tables]


def speed_markdown(result: SpeedResult) -> str:
    """The sections, then the notes."""
    sections = speed_sections(result)
    if notes := all_notes(result):
        sections.append(Section("Notes", remarks=notes))
    return sections_markdown(sections)


def result_html(result: SpeedResult) -> str:
    """The same for a notebook."""
    tables = "".join(table.to_html(title) for title, table in speed_tables(result.to_rows()))
    notes = "".join(f"<li>{for_html(note)}</li>" for note in all_notes(result))
    return f"<p>{for_html(describe_run(result.signature))}</p>{tables}<ul>{notes}</ul>"


def row_html(row: SpeedRow) -> str:
    """One row for a notebook."""
    return _table(_COLUMNS, ranked([asdict(row)])).to_html(row.scenario)


def all_notes(result: SpeedResult) -> list[str]:
    """The run's own warnings, then the notes on its rows."""
    return [*result.warnings, *speed_notes(result.to_rows())]


def by_scenario(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """The rows of each scenario, in the usual order of scenarios."""
    groups = grouped(rows, lambda row: str(row["scenario"]))
    return {name: groups[name] for name in (*SCENARIOS, *groups) if name in groups}


def _table(columns: Sequence[Column], rows: Sequence[Row]) -> Table:
    """Without the columns that have nothing to say."""
    used = [column for column in columns if any(row.get(column.key) is not None for row in rows)]
    if {row["engine"] for row in rows} == {"splitbench"} and columns is _COLUMNS:
        used = [column for column in used if column.key != "engine"]
    return Table(used, rows)


def _scenario_rows(own: Sequence[Row]) -> list[Row]:
    """Each tokenizer's races. An engine that lacks the whole scenario gets one line, at the end."""
    shown: list[Row] = []
    for its in grouped(own, lambda row: (row.get("run"), row["tokenizer"])).values():
        present = {row["engine"] for row in its if row.get("status") != "n/a"}
        for race in grouped((row for row in its if row["engine"] in present), _race_of).values():
            shown += ranked(race)
        absent = {row["engine"]: row for row in its if row["engine"] not in present}
        shown += ({**row, "case": "all", "pass_name": None} for row in absent.values())
    return shown


def _race_of(row: Row) -> tuple[object, ...]:
    return row.get("pass_name"), row["case"]


def _who(row: Row) -> str:
    return f"{row['engine']} with {row['tokenizer']}" + (f" ({row['run']})" if "run" in row else "")


def _scenarios(rows: Iterable[Row]) -> str:
    return ", ".join(dict.fromkeys(row["scenario"] for row in rows))


def _reasons(rows: Iterable[Row], status: str) -> list[str]:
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
