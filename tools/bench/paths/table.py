"""Check that the sides of a case agree, and set their times beside each other."""

import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import Any

from tools.bench.paths.cases import TENTH, WAYS, Case
from tools.bench.paths.ways import Timing
from tools.bench.sides import Ratio

Row = dict[str, Any]
Timings = Mapping[str, Sequence[Timing]]
SPEED = "our speed over it"
OVER_LIBRARY = "time over the library's"


def check_agreement(timings: Timings) -> None:
    """Every figure that two runs give must be the same, or their times are of different work."""
    first: dict[str, tuple[str, int]] = {}
    for side, runs in timings.items():
        for key, value in (item for run in runs if side != TENTH for item in run.figures.items()):
            other, expected = first.setdefault(key, (side, value))
            if value != expected:
                raise ValueError(f"{key}: {side} has {value:,} and {other} has {expected:,}")


def rows_of(case: Case, timings: Timings) -> Iterator[Row]:
    """One for each of our ways and each script. The page is set against our library instead."""
    check_agreement(timings)
    for way in filter(timings.__contains__, WAYS):
        ours, clock = timings[way], "seconds" if way == "terminal" else "call_seconds"
        seconds = _all(ours, clock)
        row: Row = {"run": case.name, "way": way, SPEED: "", "script": ""}
        row |= _costs(ours, clock, "")
        row["MB/s"] = f"{case.mb / median(seconds):.2f}" if case.mb >= 0.1 else ""
        if way == "page" and "library" in timings:
            row[OVER_LIBRARY] = Ratio.of(seconds, _all(timings["library"], clock))
        scripts = [name for name in case.scripts if name in timings and way != "page"]
        if not scripts:
            yield row | {"note": ours[0].note}
        for name in scripts:
            theirs = timings[name]
            notes = [ours[0].note, theirs[0].note and f"its {theirs[0].note}"]
            beside = row | {"script": name} | _costs(theirs, clock, "its ")
            if name == TENTH:
                time, memory = (
                    Ratio.of(_all(ours, k), _all(theirs, k)) for k in (clock, "peak_mb")
                )
                notes = [f"{time} times the time, {memory} times the memory"]
                met, target = memory.median <= (case.target or 0), f"memory at most {case.target}"
            else:
                beside[SPEED] = speed = Ratio.of(_all(theirs, clock), seconds)
                met, target = speed.median >= (case.target or 0), f"at least {case.target}"
            if case.target:
                notes.append(f"target {target}: {'met' if met else 'MISSED'}")
            yield beside | {"note": "; ".join(filter(None, notes))}


def _all(runs: Sequence[Timing], field: str) -> list[float]:
    return [getattr(run, field) for run in runs]


def _costs(runs: Sequence[Timing], clock: str, whose: str) -> Row:
    return {
        f"{whose}s": f"{median(_all(runs, clock)):.2f}",
        f"{whose}CPU s": f"{median(_all(runs, 'cpu_seconds')):.2f}",
        f"{whose}peak MB": f"{median(_all(runs, 'peak_mb')):.0f}",
    }


def worst_first(rows: Sequence[Row]) -> list[Row]:
    """By our speed over the script's; then the page's by its time over the library's; then time."""

    def badness(row: Row) -> tuple[float, float, float]:
        speed = row[SPEED].median if row[SPEED] else math.inf
        return speed, -row[OVER_LIBRARY].median if OVER_LIBRARY in row else 0, -float(row["s"])

    return sorted(rows, key=badness)


def line_of(row: Row) -> str:
    shown = (f"{key} {value}" for key, value in [*row.items()][2:] if value)
    return f"{row['run']}, {row['way']}: {', '.join(shown)}"
