"""How many tokens a text takes at every size, from one encoding of it."""

import struct
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from itertools import chain

from splitbench.commands.train.measured_text import MeasuredText
from splitbench.commands.train.merges import Merges
from splitbench.metrics.intervals import ratio_interval
from splitbench.metrics.round_trip import RoundTrips
from splitbench.tokenizer import Prepared

_STEPS_IN_A_DOUBLING = 4
_FEWEST_MERGES_SHOWN = 16
_COUNT_BITS = 32

# Of a whole text, and then of each of its batches.
Counts = Sequence[int]


class Curve:
    """The tokens of a text with only the first k new merges.

    The counts for one k lie side by side in one integer, so that one sum serves all the batches.
    """

    def __init__(self, packed: Sequence[int], width: int) -> None:
        self._packed, self._layout = packed, struct.Struct(f"<{width}I")

    def __getitem__(self, merges: int) -> Counts:
        return self._layout.unpack(self._packed[merges].to_bytes(self._layout.size, "little"))


def ratio(counts: Counts, bases: Counts) -> tuple[float | None, float | None, float | None]:
    """The one over the other, and the ends of its 95% interval."""
    if not counts[0] or not bases[0]:
        return None, None, None
    value = counts[0] / bases[0]
    if not (interval := ratio_interval(counts[1:], bases[1:])):
        return value, None, None
    # Stretches may take a token or two more than the text that they were cut from.
    shift = value / (sum(counts[1:]) / sum(bases[1:]))
    low, high = interval
    return value, low * shift, high * shift


def curve_of(trained: Prepared, merges: Merges, text: MeasuredText) -> Generator[None, None, Curve]:
    """A token is made by one merge alone. So to take back the last merge is to put its two halves
    in the place of each of its tokens."""
    uses, adds_up = Counter[int](), text.is_batched_whole
    for at, batch in enumerate(text.batches):
        codes = Counter[int]()
        for document in batch:
            codes.update(trained.codes(document))
            yield
        unit = (1 << _COUNT_BITS * (at + 1)) + adds_up
        for code, times in codes.items():
            uses[code] += times * unit
    for document in () if adds_up else text.documents:
        uses.update(trained.codes(document))
        yield
    packed, first = [uses.total()], merges.start.next_id
    for at in reversed(range(len(merges))):
        if times := uses.get(first + at, 0):
            left, right, _ = merges.learned[at]
            uses[left] += times
            uses[right] += times
        packed.append(packed[-1] + times if times else packed[-1])
    return Curve(packed[::-1], 1 + len(text.batches))


def counts_of(text: MeasuredText, count: Callable[[str], int]) -> Generator[None, None, Counts]:
    """`count` summed over the documents, and over each batch."""
    known: dict[str, int] = {}
    for document in chain(text.documents, *text.batches):
        if document not in known:
            known[document] = count(document)
            yield
    return [sum(map(known.__getitem__, part)) for part in (text.documents, *text.batches)]


def tokens_and_loss(
    tokenizer: Prepared, text: MeasuredText, *, is_code: bool
) -> Generator[None, None, tuple[Counts, float]]:
    """How many tokens a text takes, and the share of it that does not come back."""
    tokens, trips = {}, RoundTrips(tokenizer, is_code=is_code)
    for document in text.documents:
        codes = tokenizer.codes(document)
        tokens[document] = len(codes)
        if not tokenizer.keeps_text:
            yield from trips.add(document, tokenizer.text_of(codes))
        yield
    counts = yield from counts_of(text, lambda one: tokens.get(one) or len(tokenizer.codes(one)))
    return counts, (yield from trips.loss()).rate


def sizes_shown(first: int, last: int, *, extended: bool) -> list[int]:
    """Both ends, and even steps on a log scale: of the size, or of the tokens that are added."""
    ladder = [
        round(2 ** (step / _STEPS_IN_A_DOUBLING)) for step in range(21 * _STEPS_IN_A_DOUBLING)
    ]
    if extended:
        ladder = [first + added for added in ladder if added >= _FEWEST_MERGES_SHOWN]
    return [*dict.fromkeys([first, *(size for size in ladder if first < size < last), last])]
