"""Where each engine stands in a speed run: case by case, and over a whole scenario."""

from collections.abc import Collection, Iterator, Sequence
from statistics import geometric_mean
from typing import Any

from splitbench.commands.speed.baseline import FASTER, NEW, SLOWER, judge
from splitbench.commands.speed.timing import NOISY_DEVIATION
from splitbench.document.figures import three_digits
from splitbench.document.grouping import grouped
from splitbench.result import Record

# More answers than this read better as a table.
_ANSWERS_SHOWN = 3


def is_timed(row: Record) -> bool:
    return bool(row.get("status", "ok") == "ok")


def answers(rows: Sequence[Record], teaching: Collection[str] = ()) -> list[str]:
    """A sentence on the fastest engine and tokenizer of each scenario, where there are few."""
    engines, tokenizers = list(winners(rows)), list(fastest_tokenizers(rows, teaching))
    said = [_answer(one, "engine", f" with {one['tokenizer']}") for one in engines]
    said = said if len(said) <= _ANSWERS_SHOWN else []
    # A full run has its table of winners, but still answers for the first scenario.
    shown = tokenizers if len(tokenizers) <= _ANSWERS_SHOWN else tokenizers[:1]
    return said + [_answer(one, "tokenizer", "") for one in shown]


def _answer(winner: Record, rivals: str, means: str) -> str:
    passes = f", {winner['pass_name']} pass," if winner["pass_name"] else ""
    run = f" in {winner['run']}" if winner["run"] else ""
    scope = f"At {winner['scenario']}{passes}{means}{run}".removesuffix(",")
    first, second = winner[rivals], winner["second"]
    if not winner["clear_wins"]:
        return f"{scope}, no {rivals} is clearly the fastest: {first} and {second} are too close."
    return (
        f"{scope}, {first} is the fastest: {three_digits(winner['lead'])}× the speed of {second}, "
        f"and clearly ahead in {winner['wins']} cases."
    )


def ranked(race: Sequence[Record]) -> list[Record]:
    """The engines of one case from the fastest down, with what the table says of each."""
    timed = sorted(filter(is_timed, race), key=lambda row: row["latency_ms"])
    sound = [row for row in timed if row.get("matches") is not False]
    shown: list[Record] = []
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


def _standing(row: Record, sound: Sequence[Record]) -> str:
    best = sound[0]
    if row is best:
        return "fastest" if _clearly_faster(best, sound[1]) else "level"
    if not _clearly_faster(best, row):
        return "level"
    return f"{three_digits(row['latency_ms'] / best['latency_ms'])}× slower"


def _clearly_faster(row: Record, other: Record) -> bool:
    ours, theirs = ([*map(float, r.get("values_ms", "").split())] for r in (row, other))
    return judge(ours, theirs) == FASTER


def _change(row: Record) -> str | None:
    verdict, speedup = row.get("verdict"), row.get("speedup")
    if verdict in (FASTER, SLOWER) and speedup:
        return f"{three_digits(max(speedup, 1 / speedup))}× {verdict}"
    return verdict if verdict == NEW or speedup else None


def winners(rows: Sequence[Record]) -> Iterator[dict[str, Any]]:
    """The fastest engine for each tokenizer and scenario. One with other ids can't win."""
    return _fastest(rows, "engine", within="tokenizer")


def fastest_tokenizers(
    rows: Sequence[Record], teaching: Collection[str]
) -> Iterator[dict[str, Any]]:
    """The fastest tokenizer of each scenario, in our engine. Teaching ones race only each other."""
    ours = [row for row in rows if row["engine"] == "splitbench" and is_timed(row)]
    real = [row for row in ours if row["tokenizer"] not in teaching]
    return _fastest([*map(_by_text, real or ours)], "tokenizer", within="engine")


def _by_text(row: Record) -> Record:
    """With times for a byte of text: a step of a stream holds more text for some tokenizers."""
    scale = 1 / (row["bytes_per_second"] * row["latency_ms"] or 1)
    values = " ".join(str(float(value) * scale) for value in row.get("values_ms", "").split())
    return {**row, "latency_ms": row["latency_ms"] * scale, "values_ms": values}


def _fastest(rows: Sequence[Record], rivals: str, *, within: str) -> Iterator[dict[str, Any]]:
    """By the geometric mean over a scenario's cases."""
    keys = ("run", within, "scenario", "pass_name")
    for key, own in grouped(filter(is_timed, rows), lambda r: tuple(map(r.get, keys))).items():
        cases = {row["case"] for row in own}
        field = {
            name: {row["case"]: row for row in its}
            for name, its in grouped(own, lambda row: str(row[rivals])).items()
            if {row["case"] for row in its if row.get("matches") is not False} == cases
        }
        if len(field) < 2:
            continue
        mean = {
            name: geometric_mean(r["latency_ms"] for r in field[name].values()) for name in field
        }
        first, second, *_ = sorted(field, key=mean.__getitem__)
        others = [its for name, its in field.items() if name != first]
        wins = sum(all(_clearly_faster(field[first][c], o[c]) for o in others) for c in cases)
        yield dict(zip(keys, key, strict=True)) | {
            rivals: first,
            "fastest": first if wins else f"too close to call: {first}",
            "wins": f"{wins} of {len(cases)}",
            "clear_wins": wins,
            "lead": mean[second] / mean[first],
            "second": second,
        }


def is_noisy(row: Record) -> bool:
    return bool((row.get("deviation") or 0) > NOISY_DEVIATION)
