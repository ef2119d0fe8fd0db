"""A text that is over the context size, in the chunks that `fit` would make of it."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

from splitbench.commands.compare.rows import ChunkPlace
from splitbench.engine.splitting import Splitter
from splitbench.errors import SplitbenchError
from splitbench.tokenizer import Prepared


class Chunking(NamedTuple):
    """All of a text's chunks, or none and the `error` that says why."""

    places: Sequence[ChunkPlace] = ()
    error: str | None = None


def chunk_steps(tokenizer: Prepared, text: str, context: int) -> Generator[float, None, Chunking]:
    """Yields the share that is done."""
    places = []
    try:
        for chunk in Splitter([(tokenizer, context)]).split(text):
            places.append(ChunkPlace(chunk.start, chunk.end, chunk.tokens))
            yield chunk.end / len(text)
    except SplitbenchError as error:
        return Chunking(error=error.message.removeprefix(f"{tokenizer.name}: "))
    return Chunking(places)
