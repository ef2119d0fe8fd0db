"""A model's whole prompt: whose text each stretch of it is, and which the model is trained on."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

NO_MESSAGE = -1

# Where each of a prompt's tokens starts, and where each ends. None is empty.
_Bounds = tuple[Sequence[int], Sequence[int]]


class MessageSpan(NamedTuple):
    """`text[start:end]` of a prompt is what a message of this role says, thinks or calls."""

    start: int
    end: int
    role: str


class ChatContent(NamedTuple):
    """A text of a chat, or a tool or a call as JSON. `role` is empty for those two.

    `message` is the index of the message that has it.
    """

    text: str
    kind: str
    role: str = ""
    message: int = NO_MESSAGE


class Prompt(NamedTuple):
    """All of `text` outside `spans` is the template's, and so are the tools' schemas.

    `trained` is what the model itself would have written. It is None where that can't be told,
    and `no_mask` then says why.
    """

    text: str
    spans: list[MessageSpan]
    dropped: Sequence[ChatContent] = ()
    trained: Sequence[MessageSpan] | None = None
    no_mask: str = ""

    def role_of(self, start: int, end: int) -> str | None:
        """Whose text a stretch holds some of."""
        return role_at(self.spans, start, end)

    def is_trained(self, start: int, end: int) -> bool:
        """Whether the loss falls on a token that covers this stretch."""
        return role_at(self.trained or (), start, end) is not None

    def edges(self) -> Iterator[int]:
        """The places at which `mask` and `by_role` look."""
        for start, end, _ in (*self.spans, *(self.trained or ())):
            yield from (start, end)

    def mask(self, bounds: _Bounds) -> bytes:
        """`is_trained` for each of the prompt's tokens."""
        mask = bytearray(len(bounds[0]))
        for _, first, last in _covering(bounds, self.trained or ()):
            mask[first:last] = b"\1" * (last - first)
        return bytes(mask)

    def by_role(self, bounds: _Bounds) -> Counter[str]:
        """How many of the prompt's tokens have each `role_of`."""
        counts: Counter[str] = Counter()
        for role, first, last in _covering(bounds, self.spans):
            counts[role] += last - first
        return counts


def _covering(bounds: _Bounds, spans: Sequence[MessageSpan]) -> Iterator[tuple[str, int, int]]:
    """Each span's role, and the slice of the tokens that hold some of it and of no earlier one."""
    starts, ends = bounds
    last = 0
    for start, end, role in spans:
        first = bisect_right(ends, start, last)
        last = bisect_left(starts, end, first)
        if first < last:
            yield role, first, last


def role_at(spans: Sequence[MessageSpan], start: int, end: int) -> str | None:
    """An empty stretch goes with what follows it."""
    at = bisect_right(spans, start, key=attrgetter("end"))
    reaches = at < len(spans) and spans[at].start < max(end, start + 1)
    return spans[at].role if reaches else None
