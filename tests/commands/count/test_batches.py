"""Packing equals TRL's `pack_dataset`, and padding what shuffled batches come to."""

from collections import Counter
from itertools import permutations
from random import Random

import datasets
import numpy
import pytest

import splitbench as sb
from splitbench.commands.count.batches import packed_sequences, padding_share
from tests.commands.count.data import TEXTS, lengths, trl

ALL_AT_ONCE = {"batch_size": None}


def counted(sizes, **options):
    return sb.count("char", ["a" * size for size in sizes], workers=1, **options)


def packed_by_trl(sizes, max_length, map_kwargs=None):
    rows = datasets.Dataset.from_dict({"input_ids": [[0] * size for size in sizes]})
    return len(trl().pack_dataset(rows, max_length, map_kwargs=map_kwargs))


def places(order, batch_size):
    batches = (order[at : at + batch_size] for at in range(0, len(order), batch_size))
    return sum(len(batch) * max(batch) for batch in batches)


@pytest.mark.parametrize("seed", range(20))
def test_packing_equals_that_of_trl(seed):
    random = Random(seed)
    kinds = [int(random.lognormvariate(2.5, 1.2)) for _ in range(random.choice([3, 10, 300]))]
    sizes = [1, *random.choices(kinds, k=random.choice([1, 40, 900]))]
    limits = counted(sizes, max_length=[1, 7, 33, 64, 100, 4096]).limits
    assert [one.packed for one in limits] == [packed_by_trl(sizes, o.max_length) for o in limits]


def test_over_a_thousand_rows_are_packed_all_at_once():
    sizes = [6] * 1000 + [4] * 1000
    (limit,) = counted(sizes, max_length=10).limits
    assert limit.packed == packed_by_trl(sizes, 10, ALL_AT_ONCE) < packed_by_trl(sizes, 10)


@pytest.mark.parametrize(
    "sizes", [[5], [0, 1], [3, 3, 3], [0, 1, 2, 2, 9, 4], [7, 1, 1, 1, 5, 5, 2]]
)
@pytest.mark.parametrize("batch_size", [1, 2, 3, 4, 50])
def test_padding_is_that_of_every_order_together(sizes, batch_size):
    result = counted(sizes, max_length=4, batch_size=batch_size)
    for row, kept in ((result.totals[0], sizes), (result.limits[0], [min(s, 4) for s in sizes])):
        epochs = [places(order, batch_size) for order in permutations(kept)]
        padding = sum(epochs) - sum(kept) * len(epochs)
        assert row.padding == pytest.approx(padding / (sum(epochs) or 1), abs=1e-14)
        assert (row.padding == 0) == (padding == 0)


@pytest.mark.parametrize("batch_size", [2, 8, 64])
def test_padding_equals_a_simulation_with_the_special_tokens_of_a_text(batch_size):
    result = sb.count("bert", TEXTS, max_length=100, batch_size=batch_size)
    whole, random = numpy.array(lengths("bert", special_tokens=True)), numpy.random.default_rng(0)
    for row, kept in ((result.totals[0], whole), (result.limits[0], whole.clip(max=100))):
        epochs = [places(random.permutation(kept).tolist(), batch_size) for _ in range(4000)]
        assert row.padding == pytest.approx(1 - kept.sum() / numpy.mean(epochs), abs=0.003)
    assert result.limits[0].packed == packed_by_trl(whole, 100)


def test_both_sides_of_a_preference_are_sequences():
    rows = [{"prompt": "ab", "chosen": "c", "rejected": "d" * more} for more in (2, 5, 9)]
    sizes = [3, 4, 3, 7, 3, 11]
    ours, plain = (
        result.limits[0]
        for result in (
            sb.count("char", rows, max_length=8, batch_size=4),
            counted(sizes, max_length=8, batch_size=4),
        )
    )
    assert (ours.packed, ours.padding) == (packed_by_trl(sizes, 8), plain.padding)


def test_the_work_goes_by_the_table_and_not_by_the_rows():
    each = 10**12
    table = Counter(dict.fromkeys(range(1, 1001), each))
    assert packed_sequences(table, 1001) == 500 * each  # Each length pairs off with another.
    longest = sum(1 - (below / 1000) ** 8 for below in range(1000))  # as if with replacement
    assert padding_share(table, 8) == pytest.approx(1 - 500.5 / longest)
