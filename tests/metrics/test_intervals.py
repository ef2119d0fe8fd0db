"""Intervals against tables of Student's t, and against the truth in seeded simulations."""

import math
import random

import pytest
from pytest import approx

from splitbench.metrics.intervals import Spread, batches, interval, ratio_interval, stretches


def t_below(t, freedom, steps=4000):
    """Student's distribution, by integrating its density."""
    scale = math.gamma((freedom + 1) / 2) / math.gamma(freedom / 2) / math.sqrt(freedom * math.pi)
    points = ((step + 0.5) * t / steps for step in range(steps))
    return 0.5 + scale * t / steps * sum(
        (1 + x * x / freedom) ** (-(freedom + 1) / 2) for x in points
    )


@pytest.mark.parametrize("freedom", [1, 1.3, 2, 2.5, 4, 6.9, 7, 7.5, 12, 29, 200])
def test_the_bounds_are_at_student_s_quantile(freedom):
    low, high = interval(1, [Spread(0.01, freedom)])
    assert low * high == approx(1)
    assert t_below(math.log(high) / 0.1, freedom) == approx(0.975, abs=0.001)


@pytest.mark.parametrize(
    ("documents", "skew"), [(3, 0.5), (10, 1.5), (30, 0.5), (30, 1.5), (200, 1.5)]
)
def test_the_true_ratio_is_held_95_times_in_100_however_unequal_the_documents(documents, skew):
    generator, hits = random.Random(0), 0
    for _ in range(1500):
        bases = [int(1000 * generator.lognormvariate(0, skew)) + 20 for _ in range(documents)]
        counts = [round(n * generator.gauss(3, 0.2) + generator.gauss(0, n**0.5)) for n in bases]
        sums = ([sum(each[batch]) for batch in batches(each)] for each in (counts, bases))
        low, high = ratio_interval(*sums)
        hits += low <= 3 <= high
    assert 0.925 < hits / 1500 < 0.97


@pytest.mark.parametrize("pair", [([], []), ([3], [1]), ([3, 0], [1, 1]), ([3, 1], [0, 2])])
def test_one_batch_has_no_interval(pair):
    assert ratio_interval(*pair) is None


@pytest.mark.parametrize("count", [0, 1, 29, 30, 31, 1000])
def test_each_document_is_in_one_batch(count):
    parts = [range(count)[batch] for batch in batches(range(count))]
    assert [at for part in parts for at in part] == [*range(count)]
    assert len(parts) == min(count, 30) and all(parts)


@pytest.mark.parametrize("text", ["word " * 800, "語" * 1334, "a" * 9000 + " b"])
def test_stretches_are_the_whole_text_in_like_parts(text):
    parts = stretches(text)
    assert "".join(parts) == text
    assert [len(part) for part in parts] == approx([len(text) / 5] * 5, abs=101)
    assert stretches(text[:1333]) == []
