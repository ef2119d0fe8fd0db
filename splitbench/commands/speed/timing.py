"""The stopwatch: values long enough for any clock, taken from each rival in turn, and judged."""

import gc
import statistics
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import NamedTuple, TypeVar

Clock = Callable[[], float]
Key = TypeVar("Key")

VALUE_SECONDS = 0.1
"""Browser clocks step by as much as 1 ms, which is 1% of this."""
PATIENCE_SECONDS = 0.3
"""How long one value may spend on emptying caches before it is cut short."""
NOISY_DEVIATION = 0.10
LEAST_CHANGE = 1.05
LEAST_AGREEMENT = 0.95
LEAST_VALUES = 3


class Value(NamedTuple):
    """The mean time of one run of the work, and the time on the clock behind that mean."""

    seconds: float
    timed_seconds: float


def time_repeated(work: Callable[[], object], clock: Clock, least: float) -> Value:
    """Run `work` back to back until `least` seconds have passed."""
    gc.collect(1)  # so that no rival pays for the garbage of the one before
    runs, start = 0, clock()
    while True:
        work()
        runs += 1
        if (elapsed := clock() - start) >= least:
            return Value(elapsed / runs, elapsed)


def time_fresh(
    work: Callable[[], object], reset: Callable[[], object], clock: Clock, least: float
) -> Value:
    """Like `time_repeated`, but call `reset`, off the clock, before every run.

    `tokenizers` 1.0 takes seconds to reset and under a millisecond to run, so the value ends
    early once resetting has used up `PATIENCE_SECONDS`. `timed_seconds` then shows it.
    """
    gc.collect(1)
    runs, timed, began = 0, 0.0, clock()
    while True:
        reset()
        start = clock()
        work()
        end = clock()
        runs += 1
        timed += end - start
        if timed >= least or (timed > 0 and end - began - timed >= PATIENCE_SECONDS):
            return Value(timed / runs, timed)


def interleave(
    contenders: Mapping[Key, Callable[[int], Value]], count: int
) -> Generator[None, None, dict[Key, list[Value]]]:
    """Take `count` values from each contender, after a warm-up that is dropped.

    Each is called with the number of the round, 0 for the warm-up. A round goes through all of
    them and the next starts one further on, so that a machine that drifts favours nobody.
    Yields after every value, which is when a caller can show progress or stop.
    """
    keys = list(contenders)
    values: dict[Key, list[Value]] = {key: [] for key in keys}
    for number in range(count + 1):
        for turn in range(len(keys)):
            key = keys[(number + turn) % len(keys)]
            value = contenders[key](number)
            if number:
                values[key].append(value)
            yield
    return values


def deviation(values: Sequence[float]) -> float:
    """The standard deviation of some values over their mean."""
    mean = statistics.fmean(values)
    return statistics.stdev(values) / mean if len(values) > 1 and mean else 0.0


def judge(new: Sequence[float], old: Sequence[float]) -> str:
    """Whether the `new` times are "faster" or "slower", or show "no clear difference".

    A difference is clear when, in 95% of all (new, old) pairs, one side leads by 5%, or by the
    greater of the two deviations if that is more. So noisy values need a longer lead.
    """
    if min(len(new), len(old)) >= LEAST_VALUES:
        lead = max(LEAST_CHANGE, 1 + deviation(new), 1 + deviation(old))
        for verdict, short, long in (("faster", new, old), ("slower", old, new)):
            agreeing = sum(a * lead <= b for a in short for b in long)
            if agreeing >= LEAST_AGREEMENT * len(new) * len(old):
                return verdict
    return "no clear difference"
