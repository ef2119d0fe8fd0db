"""The teaching tokenizers behind the interface that the package measures through."""

from array import array
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, islice
from typing import Any

from splitbench.teaching import TEACHING
from splitbench.teaching.base import TrainableTokenizer
from splitbench.teaching.naive_bpe import NaiveBpeTokenizer
from splitbench.teaching.simple import CharTokenizer, blocks_of_runs
from splitbench.teaching.toy_unigram import ToyUnigramTokenizer, tokens_from_the_end
from splitbench.tokenizer import EncodedPart, Prepared, text_sha256

PART_CHARACTERS = 8192


class PreparedTeaching(Prepared):
    teaching = True

    def in_parts(self, text: str) -> Iterator[EncodedPart]:
        if isinstance(self.tokenizer, ToyUnigramTokenizer):
            return self._best_cut_in_parts(self.tokenizer, text)
        return self._blocks(text)

    def _blocks(self, text: str) -> Iterator[EncodedPart]:
        """The others cut each word, and each run of whitespace, on its own."""
        read = 0
        for block in blocks_of_runs(text):
            read += len(block)
            yield next(self.at_once(block))._replace(done=read / len(text))

    def _best_cut_in_parts(self, model: ToyUnigramTokenizer, text: str) -> Iterator[EncodedPart]:
        """The best cut depends on the whole text, so no token is known until all is searched."""
        lengths, forwards = array("i"), model.last_token_lengths(text)
        while len(lengths) < len(text):
            lengths.extend(islice(forwards, PART_CHARACTERS))
            yield EncodedPart(0, str, 0.9 * len(lengths) / len(text))
        backwards = tokens_from_the_end(text, lengths)
        parts = []
        while tokens := [*islice(backwards, PART_CHARACTERS)]:
            parts.append(array("i", map(len, reversed(tokens))))
            yield EncodedPart(0, str, 0.9)
        start = 0
        for part in reversed(parts):
            edges = [*accumulate(part, initial=start)]
            tokens, start = [*map(text.__getitem__, map(slice, edges, edges[1:]))], edges[-1]
            done = 1 - 0.1 * (len(text) - start) / len(text)
            yield EncodedPart(len(tokens), partial(self.decode, tokens), done)

    def unit_lengths(self, units: Sequence[str]) -> Iterable[int]:
        if isinstance(self.tokenizer, NaiveBpeTokenizer) and self.tokenizer.trained:
            return map(len, self.tokenizer.cut_words(units))
        if type(self.tokenizer) is CharTokenizer:
            return map(len, units)
        return map(len, map(self.tokenizer.encode, units))

    @property
    def untrained(self) -> bool:
        return isinstance(self.tokenizer, TrainableTokenizer) and not self.tokenizer.trained

    def learning(self, text: str, *, again: bool = False) -> Generator[None, None, None]:
        if not (again or (text and self.untrained)):
            return
        if isinstance(self.tokenizer, TrainableTokenizer) and self._is_ours:
            yield from self.tokenizer.train_steps(text)
        else:
            yield from super().learning(text, again=True)

    def describe(self) -> dict[str, Any]:
        if not isinstance(model := self.tokenizer, TrainableTokenizer):
            return super().describe()
        learned = text_sha256(model.fingerprint()) if model.trained else None
        return super().describe() | {
            "source": "built-in",
            "sha256": learned,
            "options": model.options,
        }

    def identity(self) -> list[object] | None:
        return [type(self.tokenizer).__name__, self.describe()["sha256"]] if self._is_ours else None

    @property
    def _is_ours(self) -> bool:
        """A user's subclass may cut and train in ways of its own."""
        return type(self.tokenizer) in TEACHING.values()
