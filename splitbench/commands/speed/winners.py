"""Who is the fastest in a speed run: case by case, and over a whole scenario."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import geometric_mean
from typing import NamedTuple

from splitbench.commands.speed.roster import Kind, Roster
from splitbench.commands.speed.rows import SpeedRow
from splitbench.commands.speed.timing import LEAST_CHANGE, judge
from splitbench.document.figures import three_digits
from splitbench.document.grouping import grouped
from splitbench.document.table import Worded

_Lanes = Mapping[str, Sequence[SpeedRow]]


class Outcome(NamedTuple):
    """Of one scenario and pass. Where engines race, they do so with one `tokenizer`."""

    run: str | None
    tokenizer: str | None
    scenario: str
    pass_name: str | None
    leaders: list[str]
    """The winner alone, or all that can't be told apart at the front, by name."""
    second: str
    lead: float
    clear_wins: int
    """The cases in which the first is clearly ahead of the `second`."""
    cases: int
    left_out: list[str]
    """Each that has no part in the outcome, with the reason."""

    @property
    def winner(self) -> str | None:
        return self.leaders[0] if len(self.leaders) == 1 else None


def latency(row: SpeedRow) -> float:
    assert row.latency_ms is not None
    return row.latency_ms


def standing(row: SpeedRow, race: Sequence[SpeedRow]) -> str | None:
    """Among the engines of one case. One with other ids has none."""
    rivals = sorted((one for one in race if one.is_timed and not one.differs), key=latency)
    if len(rivals) < 2 or row not in rivals:
        return None
    best = rivals[0]
    if row is best:
        return Worded("fastest" if _clearly_faster(best, rivals[1]) else "too close to tell", 1)
    ratio = latency(row) / latency(best)
    if not _clearly_faster(best, row):
        return Worded("too close to tell", ratio)
    return Worded(f"{three_digits(ratio)}× slower", ratio)


def engine_races(roster: Roster) -> Iterator[Outcome]:
    """For each tokenizer and scenario that the run got through."""
    rows = (row for row in roster.rows if row.status != "n/a")
    for race, own in grouped(rows, lambda r: (r.tokenizer, r.scenario, r.pass_name)).items():
        if roster.has_finished(*race):
            yield from _outcome(grouped(own, lambda row: row.engine), race[0])


def tokenizer_races(roster: Roster, kind: Kind) -> Iterator[Outcome]:
    """For each scenario, in our engine, among the tokenizers of one kind."""
    names = [name for name in roster.names if roster.kind_of(name) == kind]
    ours = (row for row in roster.rows if row.engine == "splitbench" and row.is_timed)
    for race, own in grouped(ours, lambda row: (row.scenario, row.pass_name)).items():
        timed = grouped(map(_by_text, own), lambda row: row.tokenizer)
        yield from _outcome(
            {
                name: timed.get(name, ()) if roster.has_finished(name, *race) else ()
                for name in names
            }
        )


def _by_text(row: SpeedRow) -> SpeedRow:
    """With times for a byte of text: a step of a stream holds more text for some tokenizers."""
    scale = 1 / ((row.bytes_per_second or 0) * latency(row) or 1)
    values = " ".join(str(value * scale) for value in row.values)
    return replace(row, latency_ms=latency(row) * scale, values_ms=values)


def _outcome(lanes: _Lanes, tokenizer: str | None = None) -> Iterator[Outcome]:
    """Among those that got all of a scenario's cases right, if there are two.

    The first by the geometric mean wins only if it leads each of the others by 5% in that mean,
    and clearly in most cases.
    """
    cases = {row.case for rows in lanes.values() for row in rows if row.is_timed}
    field = {
        name: {row.case: row for row in rows}
        for name, rows in lanes.items()
        if len(rows) == len(cases) > 0
        and {row.case for row in rows if row.is_timed and not row.differs} == cases
    }
    if len(field) < 2:
        return
    mean = {name: geometric_mean(map(latency, its.values())) for name, its in field.items()}
    first, *others = sorted(field, key=mean.__getitem__)
    wins = {
        name: sum(_clearly_faster(field[first][case], field[name][case]) for case in cases)
        for name in others
    }
    close = [n for n in others if mean[n] < mean[first] * LEAST_CHANGE or wins[n] <= len(cases) / 2]
    left_out = [
        f"{name} ({'other ids' if any(row.differs for row in rows) else 'not measured'})"
        for name, rows in lanes.items()
        if name not in field
    ]
    row, second = lanes[first][0], others[0]
    race = (row.run, tokenizer, row.scenario, row.pass_name)
    lead = mean[second] / mean[first]
    yield Outcome(*race, sorted([first, *close]), second, lead, wins[second], len(cases), left_out)


def _clearly_faster(row: SpeedRow, other: SpeedRow) -> bool:
    return judge(row.values, other.values) == "faster"
