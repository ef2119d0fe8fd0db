"""A speed run as a reader sees it: the winners, each scenario's figures, and notes on them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from splitbench.commands.speed.charts import scenario_chart
from splitbench.commands.speed.roster import Roster, not_measured
from splitbench.commands.speed.rows import SpeedRow
from splitbench.commands.speed.scenarios import CASES, SCENARIOS
from splitbench.commands.speed.timing import NOISY_DEVIATION
from splitbench.commands.speed.winners import Outcome, latency, standing
from splitbench.document.blocks import Block, Chart, Heading
from splitbench.document.figures import duration, three_digits
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Record, Table, Worded
from splitbench.jobs.signature import Signature

# More answers than this read better as a table.
_ANSWERS_SHOWN = 3
# Within a scenario the cases are listed by size, which "1 kB" and "100 B" would not sort by.
_CASE_ORDER = {(case.scenario, case.label): at for at, case in enumerate(CASES)}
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
    Column("fastest", "fastest"),
    Column("wins", "clear wins", missing=""),
    Column("lead", "lead", lambda lead: f"{three_digits(lead)}×", missing=""),
    Column("second", "over", missing=""),
    Column("left_out", "left out", missing=""),
)


def answers(outcomes: Sequence[Outcome], rivals: str) -> Iterator[Block]:
    """A sentence on the fastest of each scenario, where there are few."""
    if len(outcomes) > _ANSWERS_SHOWN:
        # A full run has its tables of winners, but tokenizers still answer for the first scenario.
        outcomes = () if rivals == "engine" else outcomes[:1]
    return (_answer(one, rivals) for one in outcomes)


def _answer(outcome: Outcome, rivals: str) -> Heading:
    passes = f", {outcome.pass_name} pass," if outcome.pass_name else ""
    tokenizer = f" with {outcome.tokenizer}" if outcome.tokenizer else ""
    run = f" in {outcome.run}" if outcome.run else ""
    scope = f"At {outcome.scenario}{passes}{tokenizer}{run}".removesuffix(",")
    kind = "" if rivals in ("engine", "tokenizer") else f" {rivals}"
    among = " of those compared" if outcome.left_out else ""
    if outcome.winner:
        answer = (
            f"{outcome.winner} is the fastest{kind}{among}: "
            f"{three_digits(outcome.lead)}× the speed of {outcome.second}, "
            f"and clearly ahead in {outcome.clear_wins} of {outcome.cases} cases"
        )
    else:
        *some, last = outcome.leaders
        answer = (
            f"no {rivals}{among} is clearly the fastest: "
            f"{', '.join(some)} and {last} can't be told apart"
        )
    left_out = f" Left out: {', '.join(outcome.left_out)}." if outcome.left_out else ""
    return Heading(f"{scope}, {answer}.{left_out}", level=3)


def describe_run(signature: Signature) -> str:
    """One line on the text, the engines and the machine. The loader checks none of their keys."""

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


def winners_section(outcomes: Sequence[Outcome], rivals: str) -> Iterator[Block]:
    if outcomes:
        yield Heading(f"The fastest {rivals} in each scenario")
        yield _table(_WINNER_COLUMNS, [*map(_winner_line, outcomes)])


def _winner_line(outcome: Outcome) -> Record:
    line = {**outcome._asdict(), "left_out": ", ".join(outcome.left_out) or None}
    if outcome.winner:
        return line | {
            "fastest": outcome.winner,
            "wins": Worded(f"{outcome.clear_wins} of {outcome.cases}", outcome.clear_wins),
        }
    tie = f"can't be told apart: {', '.join(outcome.leaders)}"
    return line | {"fastest": tie, "wins": None, "lead": None, "second": None}


def scenario_sections(
    rows: Sequence[SpeedRow], rosters: dict[str | None, Roster]
) -> Iterator[Block]:
    """A chart and its figures for each scenario that was timed, in the usual order.

    Synthetic vocabularies that stand beside other tokenizers get a second chart.
    """

    def is_synthetic(row: SpeedRow) -> bool:
        return rosters[row.run].kind_of(row.tokenizer) == "synthetic vocabulary"

    groups = grouped(rows, lambda row: (row.scenario, is_synthetic(row)))
    for scenario in dict.fromkeys([*SCENARIOS, *(row.scenario for row in rows)]):
        heading = f"{scenario}: {SCENARIOS[scenario]}" if scenario in SCENARIOS else scenario
        gaps, name = [*not_measured(rosters, scenario)], scenario
        for synthetic in (False, True):
            own = groups.get((scenario, synthetic), ())
            if not any(row.is_timed for row in own):
                continue
            has_rivals = any(row.engine != "splitbench" for row in own)
            columns = [column for column in _COLUMNS if has_rivals or column.key != "engine"]
            table = _table(columns, [*_scenario_lines(own)], f"{name} table")
            yield Heading(f"{heading}, with synthetic vocabularies" if synthetic else heading)
            yield Chart(name, partial(scenario_chart, own, rows, gaps), [table])
            name = f"{scenario}-synthetic"


def _table(columns: Sequence[Column], lines: Sequence[Record], title: str = "") -> Table:
    """Without the columns that have nothing to say."""
    used = Table(columns, lines).filled().columns
    return Table(used, lines, title=title, labels=sum(column.key in _LABELS for column in used))


def _scenario_lines(rows: Sequence[SpeedRow]) -> Iterator[Record]:
    """Each tokenizer's races. An engine that lacks the whole scenario gets one line, at the end."""
    for own in grouped(rows, lambda row: (row.run, row.tokenizer)).values():
        present = {row.engine for row in own if row.status != "n/a"}
        racing = (row for row in own if row.engine in present)
        for race in grouped(racing, lambda row: (row.pass_name, row.case)).values():
            timed = sorted((row for row in race if row.is_timed), key=latency)
            for row in (*timed, *(row for row in race if not row.is_timed)):
                words = {"standing": standing(row, race), "change": _change(row)}
                case = Worded(row.case, _CASE_ORDER.get((row.scenario, row.case)))
                yield {**vars(row), **words, "case": case, "flags": _flags(row)}
        absent = {row.engine: row for row in own if row.engine not in present}
        yield from ({**vars(row), "case": "all", "pass_name": None} for row in absent.values())


def _change(row: SpeedRow) -> str | None:
    if row.verdict in ("faster", "slower") and row.speedup:
        ratio = max(row.speedup, 1 / row.speedup)
        return Worded(f"{three_digits(ratio)}× {row.verdict}", row.speedup)
    return row.verdict and Worded(row.verdict, row.speedup)


def _flags(row: SpeedRow) -> str | None:
    flags = {"failed": row.status == "failed", "other ids": row.differs, "noisy": row.is_noisy}
    return ", ".join(flag for flag, raised in flags.items() if raised) or None


def notes(rows: Sequence[SpeedRow]) -> Iterator[str]:
    """What a reader must know beside the figures: wrong ids first, then noise and what is n/a."""
    for who, own in grouped((row for row in rows if row.differs), _who).items():
        yield (
            f"{who} gives other ids or text than splitbench in {_scenarios(own)}, so those "
            "figures do not time the same work."
        )
    yield from reasons(rows, "ok")
    if noisy := sum(row.is_noisy for row in rows):
        yield (
            f"{noisy} of {sum(row.is_timed for row in rows)} figures are noisy: their values "
            f"deviate by more than {NOISY_DEVIATION:.0%}. Close other programs and run again."
        )
    yield from reasons(rows, "n/a")


def reasons(rows: Iterable[SpeedRow], status: str) -> Iterator[str]:
    """A sentence for each engine and note, naming the tokenizers and scenarios that it is about."""
    noted = (row for row in rows if row.status == status and row.note)
    lead = "" if status == "ok" else f"{status}: "
    for (engine, note), own in grouped(noted, lambda row: (row.engine, row.note)).items():
        names = ", ".join(dict.fromkeys(row.tokenizer for row in own))
        everywhere = {row.scenario for row in own} >= SCENARIOS.keys()
        where = "" if everywhere else f" in {_scenarios(own)}"
        yield f"{lead}{engine} with {names}{where} ({note.rstrip('.')})."


def _who(row: SpeedRow) -> str:
    return f"{row.engine} with {row.tokenizer}" + (f" ({row.run})" if row.run else "")


def _scenarios(rows: Iterable[SpeedRow]) -> str:
    return ", ".join(dict.fromkeys(row.scenario for row in rows))
