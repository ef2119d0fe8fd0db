from functools import partial

import pytest

from splitbench.commands.speed.timing import (
    Value,
    interleave,
    judge,
    time_fresh,
    time_repeated,
)
from tests.commands.speed.clocks import FakeClock


def test_short_work_is_repeated_until_the_value_is_long_enough():
    clock = FakeClock()
    value = time_repeated(partial(clock.advance, 0.003), clock, 0.1)
    assert value == pytest.approx((0.003, 34 * 0.003))


def test_long_work_runs_once():
    clock = FakeClock()
    assert time_repeated(partial(clock.advance, 2), clock, 0.1) == (2, 2)


def test_a_clock_that_steps_by_a_millisecond_still_times_microseconds():
    clock = FakeClock()
    value = time_repeated(partial(clock.advance, 37e-6), lambda: clock() // 1e-3 * 1e-3, 0.1)
    assert value.seconds == pytest.approx(37e-6, rel=0.01)


def test_every_fresh_run_follows_a_reset_that_is_off_the_clock():
    clock, events = FakeClock(), []

    def step(name, seconds):
        events.append(name)
        clock.advance(seconds)

    value = time_fresh(partial(step, "work", 0.04), partial(step, "reset", 0.05), clock, 0.1)
    assert events == ["reset", "work"] * 3
    assert value == pytest.approx((0.04, 0.12))


def test_a_slow_reset_cuts_the_value_short():
    clock = FakeClock()
    value = time_fresh(partial(clock.advance, 0.001), partial(clock.advance, 2), clock, 0.1)
    assert value == pytest.approx((0.001, 0.001))


def test_rivals_take_turns_and_the_warm_up_is_dropped():
    order = []

    def measure(name, number):
        order.append(name)
        return Value(number, 1)

    def run():
        values = yield from interleave({name: partial(measure, name) for name in "abc"}, 2)
        yield values

    *pauses, values = run()
    assert "".join(order) == "abcbcacab"
    assert len(pauses) == 9
    assert values == {name: [(1, 1), (2, 1)] for name in "abc"}


@pytest.mark.parametrize(
    ("new", "old", "verdict"),
    [
        ([8, 8.1, 8.2], [10, 10.1, 10.2], "faster"),
        ([10, 10.1, 10.2], [8, 8.1, 8.2], "slower"),
        ([9.8, 9.81, 9.82], [10, 10.01, 10.02], "no clear difference"),  # steady but tiny
        ([5, 8, 14], [7, 10, 13], "no clear difference"),  # large but noisy
        ([8] * 6 + [10.05], [10, 11, 11, 11, 11, 11, 11], "faster"),  # one stray pair in 49
        ([7, 8, 9], [9.6, 11, 13], "no clear difference"),  # apart, by less than the noise
        ([1, 1], [10, 10], "no clear difference"),
        ([1], [10, 10, 10], "no clear difference"),
        ([], [], "no clear difference"),
    ],
)
def test_verdicts(new, old, verdict):
    assert judge(new, old) == verdict
