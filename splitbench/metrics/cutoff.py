"""Where a limit on a model's input falls among a text's tokens, if the end is cut off."""

from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from splitbench.metrics.cells import Cell, spans_starting_in, tokens_cut_off
from splitbench.tokenizer import Prepared, Span

# The characters that are searched between two pauses, and how much further a step may go to end
# at a space. Inside a very long word, tokens may depend on where the word began.
_STEP = 16_000
_REACH = 100_000


class Cutoff(NamedTuple):
    """The first token to be cut off covers `text[start:end]`, and so do `sharing` kept ones.

    Of the text's tokens, `kept` fit the `limit` beside the special ones, and `lost` don't.
    """

    limit: int
    kept: int
    lost: int
    start: int
    end: int
    sharing: int

    def kept_of(self, cells: Sequence[Cell]) -> int:
        """How many tokens of a window's cells are kept, or -1 if the cut lies before them."""
        if cells and cells[0].start > self.start:
            return -1
        here = self.start, self.end
        places = [(span.start, span.end) for cell in cells for span in cell.spans]
        return sum(place < here for place in places) + min(self.sharing, places.count(here))


def cutoff_steps(
    tokenizer: Prepared,
    text: str,
    limit: int | None,
    *,
    tokens: int | None = None,
    prompt: bool = False,
) -> Generator[None, None, Cutoff | None]:
    """None if nothing is cut off. `tokens` is the text's own count, if that is known.

    The special tokens around a text are kept and take their share of the `limit`. A chat's
    `prompt` gets none, since its template writes them all.
    """
    if limit is None:
        return None
    tokenizer.learn(text)
    added = 0 if prompt else tokenizer.tokens_around
    tokens = tokenizer.count(text) if tokens is None else tokens
    lost = tokens_cut_off(tokens, added, limit)
    if not lost:
        return None
    kept, passed = tokens - lost, 0
    for spans in _spans_in_steps(tokenizer, text):
        if passed + len(spans) > kept:
            *before, first = spans[: kept - passed + 1]
            sharing = sum((span.start, span.end) == (first.start, first.end) for span in before)
            return Cutoff(limit, kept, lost, first.start, first.end, sharing)
        passed += len(spans)
        yield
    return Cutoff(limit, kept, lost, len(text), len(text), 0)


def _spans_in_steps(tokenizer: Prepared, text: str) -> Iterator[list[Span]]:
    start = 0
    while start <= len(text):  # A token for no text may lie at the very end.
        space = text.find(" ", start + _STEP, start + _REACH)
        stop = space if space >= 0 else start + _REACH
        yield spans_starting_in(tokenizer, text, start, stop)
        start = stop
