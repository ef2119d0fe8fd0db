"""Who is the fastest in a speed run: case by case, and over a whole scenario."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from statistics import geometric_mean
from typing import Literal, NamedTuple

from splitbench.commands.speed.rows import SpeedRow
from splitbench.commands.speed.timing import judge
from splitbench.document.figures import three_digits
from splitbench.document.grouping import grouped

_Field = Literal["engine", "tokenizer"]


class Winner(NamedTuple):
    """Of one scenario and pass. Where engines race, they do so with one `tokenizer`."""

    run: str | None
    tokenizer: str | None
    scenario: str
    pass_name: str | None
    first: str
    second: str
    lead: float
    clear_wins: int
    cases: int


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
        return "fastest" if _clearly_faster(best, rivals[1]) else "level"
    if not _clearly_faster(best, row):
        return "level"
    return f"{three_digits(latency(row) / latency(best))}× slower"


def fastest_engines(rows: Sequence[SpeedRow]) -> list[Winner]:
    """For each tokenizer and scenario. One with other ids can't win."""
    return [*_fastest([row for row in rows if row.is_timed], "engine", within="tokenizer")]


def fastest_tokenizers(rows: Sequence[SpeedRow], teaching: Collection[str]) -> list[Winner]:
    """For each scenario, in our engine. Teaching tokenizers race only each other."""
    ours = [row for row in rows if row.engine == "splitbench" and row.is_timed]
    real = [row for row in ours if row.tokenizer not in teaching]
    return [*_fastest([*map(_by_text, real or ours)], "tokenizer", within="engine")]


def _by_text(row: SpeedRow) -> SpeedRow:
    """With times for a byte of text: a step of a stream holds more text for some tokenizers."""
    scale = 1 / ((row.bytes_per_second or 0) * latency(row) or 1)
    values = " ".join(str(value * scale) for value in row.values)
    return replace(row, latency_ms=latency(row) * scale, values_ms=values)


def _fastest(rows: Sequence[SpeedRow], rivals: _Field, *, within: _Field) -> Iterator[Winner]:
    """By the geometric mean over a scenario's cases, among those that got all of them right."""
    races = grouped(rows, lambda row: (row.run, getattr(row, within), row.scenario, row.pass_name))
    for (run, shared, scenario, pass_name), own in races.items():
        cases = {row.case for row in own}
        field = {
            name: {row.case: row for row in its}
            for name, its in grouped(own, lambda row: getattr(row, rivals)).items()
            if {row.case for row in its if not row.differs} == cases
        }
        if len(field) < 2:
            continue
        mean = {name: geometric_mean(map(latency, its.values())) for name, its in field.items()}
        first, second, *_ = sorted(field, key=mean.__getitem__)
        others = [its for name, its in field.items() if name != first]
        wins = sum(
            all(_clearly_faster(field[first][case], other[case]) for other in others)
            for case in cases
        )
        tokenizer = shared if within == "tokenizer" else None
        lead = mean[second] / mean[first]
        yield Winner(run, tokenizer, scenario, pass_name, first, second, lead, wins, len(cases))


def _clearly_faster(row: SpeedRow, other: SpeedRow) -> bool:
    return judge(row.values, other.values) == "faster"
