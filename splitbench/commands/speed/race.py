"""Run one case for one vocabulary: check each engine's answers, then time them in turn."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import median
from typing import Any, NamedTuple

from splitbench.commands.speed import cold_start, hosts
from splitbench.commands.speed.engines import OURS
from splitbench.commands.speed.hosts import Host, describe_failure
from splitbench.commands.speed.interface import Engine
from splitbench.commands.speed.loading import LoadedEngine
from splitbench.commands.speed.rounds import (
    Round,
    bytes_needed,
    make_round,
    method_for,
    round_texts,
)
from splitbench.commands.speed.rows import SpeedRow
from splitbench.commands.speed.scenarios import Case
from splitbench.commands.speed.timing import (
    VALUE_SECONDS,
    Clock,
    Value,
    deviation,
    interleave,
    time_fresh,
    time_repeated,
)
from splitbench.errors import SplitbenchError

_ONE_CALL = "one call"
_CUT_SHORT = "values are under 100 ms, because this engine takes long to empty its cache"
_SAME_PROCESS = "timed in a running interpreter; memory is Python's allocations"


class Schedule(NamedTuple):
    """How many values to take, with which clock, and how long to warm up."""

    values: int
    clock: Clock
    warm_up_seconds: float = VALUE_SECONDS


@dataclass
class _Lane:
    """What is known so far of one engine in one case."""

    contender: LoadedEngine
    matches: bool = True
    failure: str | None = None
    peaks: list[int] = field(default_factory=list)


def race(
    case: Case, contenders: Sequence[LoadedEngine], data: bytes, schedule: Schedule
) -> Generator[None, None, list[SpeedRow]]:
    """A row for each of `contenders`, the first of which is ours. Yields between steps."""
    rows = {contender.engine_name: _blank_row(contender, case, data) for contender in contenders}
    lanes = {e.engine_name: _Lane(e) for e in contenders if rows[e.engine_name].status == "ok"}
    if not lanes:
        return list(rows.values())
    ours = contenders[0].loaded
    rounds = []
    for texts in round_texts(case, data, schedule.values + 1):
        try:
            taken = texts[:1] if case.scenario == "cold-start" else texts
            rounds.append(ours.run(partial(make_round, case, taken)))
        except SplitbenchError as error:  # such as a word that a vocabulary with no unknown lacks
            failure: dict[str, Any] = {"status": "failed", "note": describe_failure(error)}
            return [replace(row, **failure) if name in lanes else row for name, row in rows.items()]
        yield
    timers = {name: partial(_value, lane, case, rounds, schedule) for name, lane in lanes.items()}
    for lane in lanes.values():
        yield from _check(lane, case, rounds)
    if case.scenario == "stream-encode":
        whole = [round_._replace(inputs=round_.texts) for round_ in rounds]
        timers[_ONE_CALL] = partial(_run, ours, case._replace(scenario="encode"), whole, schedule)
    values = yield from interleave(timers, schedule.values)
    for name, lane in lanes.items():
        rows[name] = _filled_row(rows[name], lane, values[name], rounds[1:])
    if _ONE_CALL in values and rows[OURS].status == "ok":
        pairs = zip(values[OURS], values[_ONE_CALL], strict=True)
        overhead = median(stream.seconds / call.seconds for stream, call in pairs) - 1
        rows[OURS] = replace(rows[OURS], overhead=_rounded(overhead))
    return list(rows.values())


def _blank_row(contender: LoadedEngine, case: Case, data: bytes) -> SpeedRow:
    reason = contender.lacks(case)
    if not reason and len(data) < bytes_needed(case):
        reason = f"the text has only {len(data):,} bytes"
    return SpeedRow(
        tokenizer=contender.tokenizer_name,
        engine=contender.engine_name,
        scenario=case.scenario,
        case=case.label,
        pass_name=case.pass_name,
        vocab_size=contender.vocab_size,
        engine_version=contender.version,
        status="failed" if contender.has_failed else "n/a" if reason else "ok",
        note=reason,
    )


def _check(lane: _Lane, case: Case, rounds: Sequence[Round]) -> Generator[None, None, None]:
    """Compare every answer that will be timed. A cold start is compared as it runs."""
    gave_answers = lane.contender.engine_name == OURS and case.scenario in ("encode", "decode")
    if gave_answers or case.scenario == "cold-start":
        return
    for round_ in rounds:
        try:
            answers = lane.contender.loaded.run(_answers, case, round_.inputs)
            lane.matches &= answers == round_.expected
        except BaseException as error:
            lane.failure = describe_failure(error)
            return
        yield


def _answers(engine: Engine, case: Case, inputs: Sequence[Any]) -> list[Any]:
    return list(map(method_for(engine, case.scenario), inputs))


def _value(lane: _Lane, case: Case, rounds: Sequence[Round], plan: Schedule, number: int) -> Value:
    """An engine that fails loses its row, and the others go on."""
    if lane.failure is None:
        try:
            if case.scenario == "cold-start":
                return _start(lane, rounds, plan.clock, number)
            return _run(lane.contender.loaded, case, rounds, plan, number)
        except BaseException as error:
            lane.failure = describe_failure(error)
    return Value(0, 0)


def _run(host: Host, case: Case, rounds: Sequence[Round], schedule: Schedule, number: int) -> Value:
    least = VALUE_SECONDS if number else schedule.warm_up_seconds
    return host.run(_time, case, rounds[number].inputs, schedule.clock, least)


def _time(engine: Engine, case: Case, inputs: Sequence[Any], clock: Clock, least: float) -> Value:
    call = method_for(engine, case.scenario)

    def work() -> None:
        for item in inputs:
            call(item)

    if case.pass_name == "first":
        return time_fresh(work, engine.clear_cache, clock, least)
    if case.pass_name == "repeat":
        engine.make_room()
        work()
    return time_repeated(work, clock, least)


def _start(lane: _Lane, rounds: Sequence[Round], clock: Clock, number: int) -> Value:
    recipe, (text,) = lane.contender.recipe, rounds[number].texts
    assert recipe is not None
    if hosts.HAS_PROCESSES:
        start = cold_start.start_in_child(recipe, text)
    elif number == 0:
        start = cold_start.weigh_here(recipe, text)
    else:
        return time_repeated(partial(cold_start.start_here, recipe, text), clock, VALUE_SECONDS)
    lane.matches &= [start.ids] == rounds[number].expected
    if start.peak_bytes is not None:
        lane.peaks.append(start.peak_bytes)
    return Value(start.seconds, start.seconds)


def _filled_row(
    row: SpeedRow, lane: _Lane, values: Sequence[Value], rounds: Sequence[Round]
) -> SpeedRow:
    if lane.failure is not None:
        return replace(row, status="failed", note=lane.failure)
    timed = [(round_, value.seconds) for round_, value in zip(rounds, values, strict=True)]
    latencies = [_rounded(1000 * seconds / round_.calls) for round_, seconds in timed]
    if row.scenario == "cold-start":
        note = "" if hosts.HAS_PROCESSES else _SAME_PROCESS
    else:
        note = _CUT_SHORT if min(value.timed_seconds for value in values) < VALUE_SECONDS else ""
    return replace(
        row,
        matches=lane.matches,
        **_spread("bytes_per_second", [round_.bytes / seconds for round_, seconds in timed]),
        **_spread("tokens_per_second", [round_.tokens / seconds for round_, seconds in timed]),
        **_spread("latency_ms", latencies),
        deviation=_rounded(deviation(latencies)),
        peak_memory_mb=_rounded(median(lane.peaks) / 1e6) if lane.peaks else None,
        texts=len({text for round_ in rounds for text in round_.texts}),
        values_ms=" ".join(map(str, latencies)),
        note=note,
    )


def _spread(key: str, values: Sequence[float]) -> dict[str, Any]:
    figures = {key: median(values), f"{key}_low": min(values), f"{key}_high": max(values)}
    return {name: _rounded(figure) for name, figure in figures.items()}


def _rounded(figure: float) -> float:
    """Six digits are more than any timing has, and keep a result file readable."""
    return float(f"{figure:.6g}")
