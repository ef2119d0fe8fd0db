"""What batches of some sequences come to, from a table of each length to its number alone."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from math import prod

_NEGLIGIBLE_CHANCE = 1e-20


def cut_to(lengths: Mapping[int, int], max_length: int) -> Counter[int]:
    """The table after truncation."""
    cut = Counter[int]()
    for length, sequences in lengths.items():
        cut[min(length, max_length)] += sequences
    return cut


def padding_share(lengths: Counter[int], batch_size: int) -> float:
    """Padding's share of all the places in an average epoch.

    An epoch shuffles the sequences and pads each batch to its longest. The last may be short.

    >>> padding_share(Counter({1: 1, 3: 1}), 2)
    0.3333333333333333
    """
    tokens = sum(length * sequences for length, sequences in lengths.items())
    if batch_size == 1 or not tokens:
        return 0.0
    full_batches, rest = divmod(lengths.total(), batch_size)
    places = sum(
        batches * size * _mean_longest(lengths, size)
        for batches, size in ((full_batches, batch_size), (1, rest))
        if batches and size
    )
    return (places - tokens) / places


def _mean_longest(lengths: Counter[int], size: int) -> float:
    """Of `size` sequences that are drawn without replacement."""
    descending = sorted(lengths, reverse=True)
    mean, left = float(descending[0]), lengths.total()
    chance = 1.0  # that the batch has none of the sequences passed so far
    for length, shorter in pairwise(descending):
        chance *= _chance_to_miss(lengths[length], size, left)
        if chance < _NEGLIGIBLE_CHANCE:
            break
        left -= lengths[length]
        mean -= chance * (length - shorter)
    return mean


def _chance_to_miss(marked: int, drawn: int, among: int) -> float:
    """That no marked one is drawn. The two may trade places, so the fewer make the factors."""
    few, many = sorted((marked, drawn))
    if few + many > among:
        return 0.0
    return prod((among - many - taken) / (among - taken) for taken in range(few))


def packed_sequences(lengths: Mapping[int, int], max_length: int) -> int:
    """How many are left after packing by best fit decreasing. None may be over `max_length`.

    Each, from the longest down, goes into the pack with the least room that holds it. That pack
    is then the best fit for as long as it holds another, so packs of equal room fill alike.

    This equals TRL's `pack_dataset` with `map_kwargs={"batch_size": None}`.

    >>> packed_sequences({4: 1, 3: 1, 2: 1, 1: 1}, 4)
    3
    """
    packs = Counter[int]()  # by the room that they have left
    rooms: list[int] = []  # its keys, in order

    def put(room: int, number: int) -> None:
        if number and room not in packs:
            insort(rooms, room)
        if number:
            packs[room] += number

    for length in sorted(filter(None, lengths), reverse=True):
        waiting = lengths[length]
        while waiting:
            at = bisect_left(rooms, length)
            if at == len(rooms):
                put(max_length, -(-waiting // (max_length // length)))
            room = rooms.pop(at)
            available, in_each = packs.pop(room), room // length
            filled = min(available, waiting // in_each)
            put(room % length, filled)
            waiting -= filled * in_each
            available -= filled
            if waiting and available:
                put(room - waiting * length, 1)
                waiting, available = 0, available - 1
            put(room, available)
    return packs.total()
