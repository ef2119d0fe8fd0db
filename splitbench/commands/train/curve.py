"""How many tokens held-out text takes at every size, from one encoding of it."""

from collections import Counter
from collections.abc import Generator, Sequence
from itertools import accumulate
from operator import sub

from splitbench.commands.train.merges import Merges
from splitbench.metrics.round_trip import RoundTrips
from splitbench.tokenizer import Prepared

_STEPS_IN_A_DOUBLING = 4
_FEWEST_MERGES_SHOWN = 16


def tokens_by_merges(
    trained: Prepared, merges: Merges, texts: Sequence[str]
) -> Generator[None, None, list[int]]:
    """`[k]` is how many tokens the texts take with only the first k new merges.

    A token is made by one merge alone. So to take back the last merge is to put its two halves
    in the place of each of its tokens.
    """
    uses = Counter[int]()
    for text in texts:
        uses.update(trained.codes(text))
        yield
    tokens, first = uses.total(), merges.start.next_id
    saved = [0] * len(merges)
    for at in reversed(range(len(merges))):
        if times := uses.get(first + at):
            left, right, _ = merges.learned[at]
            saved[at] = times
            uses[left] += times
            uses[right] += times
    return [*accumulate(saved, sub, initial=tokens + sum(saved))]


def tokens_and_loss(
    tokenizer: Prepared, texts: Sequence[str], *, is_code: bool
) -> Generator[None, None, tuple[int, float]]:
    """How many tokens the texts take, and the share of them that does not come back."""
    tokens, trips = 0, RoundTrips(tokenizer, is_code=is_code)
    for text in texts:
        codes = tokenizer.codes(text)
        tokens += len(codes)
        if not tokenizer.keeps_text:
            yield from trips.add(text, tokenizer.text_of(codes))
        yield
    return tokens, (yield from trips.loss()).rate


def sizes_shown(first: int, last: int, *, extended: bool) -> list[int]:
    """Both ends, and even steps on a log scale: of the size, or of the tokens that are added."""
    ladder = [
        round(2 ** (step / _STEPS_IN_A_DOUBLING)) for step in range(21 * _STEPS_IN_A_DOUBLING)
    ]
    if extended:
        ladder = [first + added for added in ladder if added >= _FEWEST_MERGES_SHOWN]
    return [first, *(size for size in ladder if first < size < last), last]
