"""The chunks of a text that is over the context size. A `text` of None means the open file."""

from typing import Any
from weakref import WeakKeyDictionary

from splitbench.commands.compare.chunks import Chunking, chunk_steps
from splitbench.commands.compare.page.measured import MeasuredText, measured_text
from splitbench.jobs import session
from splitbench.jobs.progress import Progress, Steps
from splitbench.steps import reporting

# Of a longer chunk, so many characters are shown from each end.
_END = 1500

# For each tokenizer's edition, the latest context size and its chunks.
_made: WeakKeyDictionary[MeasuredText, dict[str, tuple[int, Chunking]]] = WeakKeyDictionary()


def summary(key: str, text: str | None, context: int) -> Steps[dict[str, Any]]:
    """The `count` of the chunks and the `fewest` and `most` tokens of one, or else an `error`."""
    places, error = yield from _chunking(measured_text(text), key, context)
    tokens = [place.tokens for place in places]
    extremes = {"fewest": min(tokens, default=0), "most": max(tokens, default=0)}
    return {"count": len(places), "error": error, **extremes}


def listed(
    key: str, text: str | None, context: int, first: int, size: int
) -> Steps[list[dict[str, Any]]]:
    """`size` chunks from the `first`. A long one's `head` and `tail` have `omitted` between."""
    measured = measured_text(text)
    places, _ = yield from _chunking(measured, key, context)
    return [
        vars(place) | _shown(measured.text[place.start : place.end])
        for place in places[first : first + size]
    ]


def _shown(chunk: str) -> dict[str, Any]:
    if len(chunk) <= 3 * _END:
        return {"head": chunk, "omitted": 0, "tail": ""}
    return {"head": chunk[:_END], "omitted": len(chunk) - 2 * _END, "tail": chunk[-_END:]}


def _chunking(measured: MeasuredText, key: str, context: int) -> Steps[Chunking]:
    made, edition = _made.setdefault(measured, {}), session.edition_of(key)
    if edition not in made or made[edition][0] != context:
        [tokenizer] = yield from measured.tokenizers([key])
        chunking = yield from reporting(chunk_steps(tokenizer, measured.text, context), Progress)
        made[edition] = context, chunking
    return made[edition][1]
