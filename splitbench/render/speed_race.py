"""Where each engine stands in a speed run: case by case, and over a whole scenario."""

from collections.abc import Iterator, Sequence
from statistics import geometric_mean
from typing import Any

from splitbench.measure.speed.baseline import FASTER, NEW, SLOWER, judge
from splitbench.measure.speed.timing import NOISY_DEVIATION
from splitbench.render.figures import three_digits
from splitbench.render.grouping import grouped
from splitbench.render.table import Row

# More answers than this read better as a table.
_ANSWERS_SHOWN = 3


def is_timed(row: Row) -> bool:
    return bool(row.get("status", "ok") == "ok")


def answers(rows: Sequence[Row]) -> list[str]:
    """A sentence on the winner of each scenario, if there are only a few."""
    found = list(winners(rows))
    return [*map(_answer, found)] if len(found) <= _ANSWERS_SHOWN else []


def _answer(winner: Row) -> str:
    passes = f", {winner['pass_name']} pass," if winner["pass_name"] else ""
    run = f" in {winner['run']}" if winner["run"] else ""
    scope = f"At {winner['scenario']}{passes} with {winner['tokenizer']}{run}"
    engine, second = winner["engine"], winner["second"]
    if not winner["clear_wins"]:
        return f"{scope}, no engine is clearly the fastest: {engine} and {second} lead."
    return (
        f"{scope}, {engine} is the fastest: {three_digits(winner['lead'])}× the speed of {second}, "
        f"and clearly ahead in {winner['wins']} cases."
    )


def ranked(race: Sequence[Row]) -> list[Row]:
    """The engines of one case from the fastest down, with what the table says of each."""
    timed = sorted(filter(is_timed, race), key=lambda row: row["latency_ms"])
    sound = [row for row in timed if row.get("matches") is not False]
    shown: list[Row] = []
    for row in timed:
        flags = {"other ids": row.get("matches") is False, "noisy": is_noisy(row)}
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
    return f"{three_digits(row['latency_ms'] / best['latency_ms'])}× slower"


def _clearly_faster(row: Row, other: Row) -> bool:
    ours, theirs = ([*map(float, r.get("values_ms", "").split())] for r in (row, other))
    return judge(ours, theirs) == FASTER


def _change(row: Row) -> str | None:
    verdict, speedup = row.get("verdict"), row.get("speedup")
    if verdict in (FASTER, SLOWER) and speedup:
        return f"{three_digits(max(speedup, 1 / speedup))}× {verdict}"
    return verdict if verdict == NEW or speedup else None


def winners(rows: Sequence[Row]) -> Iterator[dict[str, Any]]:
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
            "clear_wins": wins,
            "lead": mean[second] / mean[first],
            "second": second,
        }


def is_noisy(row: Row) -> bool:
    return bool((row.get("deviation") or 0) > NOISY_DEVIATION)
