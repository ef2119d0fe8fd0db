"""Ids to text, at once or as a stream: one table look-up an id, then the remaining steps."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from splitbench.engine.decoders import Step, TokenStep, TokenStream
from splitbench.engine.memo import Memo
from splitbench.engine.vocabulary import Vocabulary
from splitbench.errors import SplitbenchError


class Decoder:
    """A chain of steps. Those at its head that take one token at a time are tabled by id."""

    def __init__(self, steps: Sequence[Step], vocabulary: Vocabulary) -> None:
        head = takewhile(lambda step: isinstance(step, TokenStep), steps)
        self.vocabulary = vocabulary
        self._tabled = [step for step in head if isinstance(step, TokenStep)]
        self._rest = steps[len(self._tabled) :]
        self.table = Memo(self.convert)

    def convert(self, id_: int, first: bool = False) -> str:
        token = self.vocabulary.spellings.get(id_) or self.vocabulary.token(id_)
        for step in self._tabled:
            token = step.convert(token, first)
        return token

    def streams(self) -> list[TokenStream]:
        """New streams for the steps after the table."""
        streams, fused = [], False
        for step in self._rest:
            streams.append(step.stream_fused() if fused else step.stream())
            fused = fused or step.fuses
        return streams


class StreamDecoder:
    """Turns ids into text as they arrive. The results add up to what `decode_ids` gives, and none
    of them ends inside a character."""

    def __init__(self, decoder: Decoder, skip_special_tokens: bool) -> None:
        self._decoder = decoder
        self._skipped = decoder.vocabulary.skipped_ids if skip_special_tokens else None
        self._streams = decoder.streams()
        self._started = False

    def feed(self, ids: Iterable[int]) -> str:
        """Return the text that later ids can't change."""
        return self._advance(ids, False)

    def finish(self) -> str:
        """Return the rest. The decoder is then ready for another text."""
        text = self._advance((), True)
        self._streams, self._started = self._decoder.streams(), False
        return text

    def _advance(self, ids: Iterable[int], final: bool) -> str:
        if isinstance(ids, int):
            raise SplitbenchError(f"ids come in a list, even a single one: [{ids}]")
        if self._skipped:
            ids = [id_ for id_ in ids if id_ not in self._skipped]
        if self._started:
            tokens = [*map(self._decoder.table.__getitem__, ids)]
        else:
            rest = iter(ids)
            if (first := next(rest, None)) is None:
                return ""
            tokens = [self._decoder.convert(first, True)]
            tokens += map(self._decoder.table.__getitem__, rest)
            self._started = True
        for stream in self._streams:
            tokens = stream.feed(tokens, final)
        return "".join(tokens)


def decode(decoder: Decoder, ids: Iterable[int], skip_special_tokens: bool) -> str:
    """Decode a whole text."""
    return StreamDecoder(decoder, skip_special_tokens)._advance(ids, True)
