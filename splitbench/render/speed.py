"""Speed results as tables and notes, from rows as a result file stores them.

Rows from several files each have a `run` key that names theirs.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import asdict
from statistics import geometric_mean
from typing import Any, TypeVar

from splitbench.measure.signature import Signature
from splitbench.measure.speed.baseline import FASTER, NEW, SLOWER, judge
from splitbench.measure.speed.rows import SpeedResult, SpeedRow
from splitbench.measure.speed.scenarios import SCENARIOS
from splitbench.measure.speed.timing import NOISY_DEVIATION
from splitbench.render.escape import for_html, for_markdown, for_terminal
from splitbench.render.table import Column, Row, Table

_Key = TypeVar("_Key", bound=Hashable)


def three_digits(figure: float) -> str:
    """A figure to three significant digits, never with an exponent."""
    rounded = float(f"{figure:.3g}")
    exponent = int(f"{rounded:e}".partition("e")[2])
    return f"{rounded:,.{max(0, 2 - exponent)}f}"


def duration(milliseconds: float) -> str:
    """A time in the unit that suits it."""
    for unit, size in (("s", 1e3), ("ms", 1.0), ("µs", 1e-3)):
        if milliseconds >= size * 0.9995:
            return f"{three_digits(milliseconds / size)} {unit}"
    return f"{three_digits(milliseconds * 1e6)} ns"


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
    Column("lead", "lead", lambda lead: f"{three_digits(lead)}x"),
    Column("second", "over"),
)


def speed_tables(rows: Sequence[Row]) -> list[tuple[str, Table]]:
    """A titled table for each scenario that was timed and, if engines raced, one of the winners."""
    tables = []
    for scenario, own in by_scenario(rows).items():
        if any(map(is_timed, own)):
            title = f"{scenario}: {SCENARIOS[scenario]}" if scenario in SCENARIOS else scenario
            tables.append((title, _table(_COLUMNS, _scenario_rows(own))))
    if winners := list(_winners(rows)):
        tables.append(("The fastest engine in each scenario", _table(_WINNER_COLUMNS, winners)))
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
    if noisy := sum(map(_is_noisy, rows)):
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


def speed_text(result: SpeedResult) -> str:
    """Every table under its title, for a terminal. Notes are not results, and are left out."""
    tables = (f"{for_terminal(t)}\n\n{table.to_text()}" for t, table in _tables_of(result))
    return "\n\n".join((for_terminal(describe_run(result.signature)), *tables))


def speed_markdown(result: SpeedResult) -> str:
    """Every table under its heading, then the notes."""
    tables = (f"## {for_markdown(t)}\n\n{table.to_markdown()}" for t, table in _tables_of(result))
    notes = "\n".join(f"- {for_markdown(note)}" for note in all_notes(result))
    return "\n\n".join((for_markdown(describe_run(result.signature)), *tables, notes)).rstrip()


def result_html(result: SpeedResult) -> str:
    """The same for a notebook."""
    tables = "".join(table.to_html(title) for title, table in _tables_of(result))
    notes = "".join(f"<li>{for_html(note)}</li>" for note in all_notes(result))
    return f"<p>{for_html(describe_run(result.signature))}</p>{tables}<ul>{notes}</ul>"


def row_html(row: SpeedRow) -> str:
    """One row for a notebook."""
    return _table(_COLUMNS, _ranked([asdict(row)])).to_html(row.scenario)


def all_notes(result: SpeedResult) -> list[str]:
    """The run's own warnings, then the notes on its rows."""
    return [*result.warnings, *speed_notes(result.to_rows())]


def is_timed(row: Row) -> bool:
    return bool(row.get("status", "ok") == "ok")


def grouped(rows: Iterable[Row], key: Callable[[Row], _Key]) -> dict[_Key, list[Row]]:
    """The rows under each value of `key`, in order of first appearance."""
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def by_scenario(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """The rows of each scenario, in the usual order of scenarios."""
    groups = grouped(rows, lambda row: str(row["scenario"]))
    return {name: groups[name] for name in (*SCENARIOS, *groups) if name in groups}


def _tables_of(result: SpeedResult) -> list[tuple[str, Table]]:
    return speed_tables(result.to_rows())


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
            shown += _ranked(race)
        absent = {row["engine"]: row for row in its if row["engine"] not in present}
        shown += ({**row, "case": "all", "pass_name": None} for row in absent.values())
    return shown


def _race_of(row: Row) -> tuple[object, ...]:
    return row.get("pass_name"), row["case"]


def _ranked(race: Sequence[Row]) -> list[Row]:
    """The engines of one case from the fastest down, with what the table says of each."""
    timed = sorted(filter(is_timed, race), key=lambda row: row["latency_ms"])
    sound = [row for row in timed if row.get("matches") is not False]
    shown: list[Row] = []
    for row in timed:
        flags = {"other ids": row.get("matches") is False, "noisy": _is_noisy(row)}
        words = {
            "standing": _standing(row, sound) if len(sound) > 1 and row in sound else None,
            "change": _change(row),
            "flags": ", ".join(flag for flag, raised in flags.items() if raised) or None,
        }
        shown.append({**row, **words})
    untimed = (row for row in race if not is_timed(row))
    return shown + [{**r, "flags": "failed" if r["status"] == "failed" else None} for r in untimed]


def _standing(row: Row, sound: Sequence[Row]) -> str:
    best = sound[0]
    if row is best:
        return "fastest" if _clearly_faster(best, sound[1]) else "level"
    if not _clearly_faster(best, row):
        return "level"
    return f"{three_digits(row['latency_ms'] / best['latency_ms'])}x slower"


def _clearly_faster(row: Row, other: Row) -> bool:
    ours, theirs = ([*map(float, r.get("values_ms", "").split())] for r in (row, other))
    return judge(ours, theirs) == FASTER


def _change(row: Row) -> str | None:
    verdict, speedup = row.get("verdict"), row.get("speedup")
    if verdict in (FASTER, SLOWER) and speedup:
        return f"{three_digits(max(speedup, 1 / speedup))}x {verdict}"
    return verdict if verdict == NEW or speedup else None


def _winners(rows: Sequence[Row]) -> Iterator[dict[str, Any]]:
    """By the geometric mean over a scenario's cases. An engine with other ids can't win."""
    keys = ("run", "tokenizer", "scenario", "pass_name")
    for key, own in grouped(filter(is_timed, rows), lambda r: tuple(map(r.get, keys))).items():
        cases = {row["case"] for row in own}
        engines = {
            engine: {row["case"]: row for row in its}
            for engine, its in grouped(own, lambda row: str(row["engine"])).items()
            if {row["case"] for row in its if row.get("matches") is not False} == cases
        }
        if len(engines) < 2:
            continue
        mean = {e: geometric_mean(r["latency_ms"] for r in engines[e].values()) for e in engines}
        first, second, *_ = sorted(engines, key=mean.__getitem__)
        others = [its for engine, its in engines.items() if engine != first]
        wins = sum(all(_clearly_faster(engines[first][c], o[c]) for o in others) for c in cases)
        yield dict(zip(keys, key, strict=True)) | {
            "engine": first,
            "wins": f"{wins} of {len(cases)}",
            "lead": mean[second] / mean[first],
            "second": second,
        }


def _is_noisy(row: Row) -> bool:
    return bool((row.get("deviation") or 0) > NOISY_DEVIATION)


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
