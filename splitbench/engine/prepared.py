"""A pretrained tokenizer behind the interface that the package measures through."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, dropwhile, islice
from typing import TYPE_CHECKING, Any

from splitbench.engine import seams
from splitbench.engine.normalizers.rewriters import ByteLevel
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.plain_text.word_encoder import WordEncoder
from splitbench.engine.pre_tokenizers.splitters import Split
from splitbench.engine.stage import Placed
from splitbench.engine.vocabulary import Vocabulary
from splitbench.errors import SplitbenchError
from splitbench.model_settings import ModelSettings
from splitbench.tokenizer import Bounds, EncodedPart, Prepared, Span

if TYPE_CHECKING:
    from splitbench.engine.pretrained import PretrainedTokenizer

PART_CHARACTERS = 8192
_WARM_UP_CHARACTERS = 1000
# A call to the pipeline for each word would cost more than encoding it.
_BATCH = 128


class PreparedPipeline(Prepared):
    tokenizer: "PretrainedTokenizer"
    vocabulary: Vocabulary

    def __init__(self, tokenizer: "PretrainedTokenizer") -> None:
        super().__init__(tokenizer)
        self._pipeline = tokenizer.pipeline
        self.vocabulary = self._pipeline.vocabulary
        self.special_spellings = self.vocabulary.special_spellings
        self.special_ids_around = self._pipeline.post_processor
        self.chat, self.warnings = tokenizer.chat, tokenizer.warnings

    @property
    def settings(self) -> ModelSettings:
        return self.tokenizer.settings

    @property
    def _counting(self) -> Pipeline:
        """What gives ids and counts, where a library may stand in."""
        return self._pipeline

    def codes(self, text: str) -> list[int]:
        return self.tokenizer.encode_ids(text)

    def ordinary_codes(self, text: str) -> list[int]:
        return self.tokenizer.encode_ids(text, match_special=False)

    def count(self, text: str, *, match_special: bool = True) -> int:
        if not self.tokenizer.is_subclassed and text and self._pipeline.is_plain(text):
            with suppress(SplitbenchError):  # `encode_ids` words it
                return self._pipeline.encoder.count(text)
        return len(self.tokenizer.encode_ids(text, match_special=match_special))

    def is_seam(self, seam: str) -> bool:
        return not self.tokenizer.is_subclassed and seams.holds(self._pipeline, seam)

    def count_stream(self, *, match_special: bool) -> Callable[[str, bool], int]:
        stream = self.tokenizer.stream_encoder(match_special=match_special)
        return lambda text, final: len(stream.feed(text)) + (len(stream.finish()) if final else 0)

    def text_of(self, codes: list[int]) -> str:
        return self.tokenizer.decode_ids(codes)

    def bytes_of(self, code: int) -> bytes:
        return self.vocabulary.token_bytes(code)

    def in_parts(self, text: str) -> Iterator[EncodedPart]:
        encoder, decoder = self.tokenizer.stream_encoder(), self.tokenizer.stream_decoder()
        for start in range(0, len(text), PART_CHARACTERS):
            ids = encoder.feed(text[start : start + PART_CHARACTERS])
            yield EncodedPart(len(ids), partial(decoder.feed, ids), start / len(text))
        rest = encoder.finish()
        yield EncodedPart(len(rest), lambda: decoder.feed(rest) + decoder.finish(), 1.0)

    def spans(self, text: str) -> list[Span]:
        return self._pipeline.spans(text)

    def ordinary_spans(self, text: str) -> list[Span]:
        return self._pipeline.spans(text, match_special=False)

    def quick_bounds(self, text: str, places: Sequence[int]) -> Bounds | None:
        with suppress(SplitbenchError):  # `encode_ids` words it
            if not self.tokenizer.is_subclassed:
                return self._counting.quick_bounds(text, places)
        return None

    def unit_lengths(self, units: Sequence[str]) -> Iterable[int]:
        spaces = self.vocabulary.space_ids
        # A vocabulary holds most words with the space before them; bare, they would seem split.
        return [
            len([*dropwhile(spaces.__contains__, ids)]) if ids and ids[0] in spaces else len(ids)
            for ids in encode_words(self._counting, units)
        ]

    @property
    def keeps_text(self) -> bool:
        stages = (*self._pipeline.normalizers, *self._pipeline.pre_tokenizers)
        return not self._pipeline.offsets.may_lose and all(
            isinstance(stage, ByteLevel) or (isinstance(stage, Split) and not stage.removes)
            for stage in stages
        )

    def may_have_lost(self, codes: list[int]) -> bool:
        unknown = self.vocabulary.unknown_id
        return unknown is None or unknown in codes

    def lost_characters(self, texts: Iterable[str]) -> int:
        return lost_in_texts(self._pipeline, texts)

    def warm_up(self, text: str) -> None:
        self.text_of(self.codes(text[:_WARM_UP_CHARACTERS]))

    def clear_cache(self) -> None:
        self._pipeline.clear_cache()

    def describe(self) -> dict[str, Any]:
        file = self.tokenizer.provenance
        return super().describe() | {
            "source": file.source,
            "sha256": file.sha256,
            "format": file.format,
        }

    def identity(self) -> list[object] | None:
        if self.tokenizer.is_subclassed:
            return None
        # One rank file makes different tokenizers with different split patterns.
        splits = (stage for stage in self._pipeline.pre_tokenizers if isinstance(stage, Split))
        file = self.tokenizer.provenance
        patterns = (split.pattern.source for split in splits)
        return [file.sha256, *patterns, *filter(None, [file.variant])]


def encode_words(pipeline: Pipeline, words: Iterable[str]) -> Iterator[Sequence[int]]:
    """`pipeline.encode(" " + word)` for each word, looking for added tokens a batch at a time."""
    waiting = iter(words)
    batches = iter(lambda: [*islice(waiting, _BATCH)], [])
    return chain.from_iterable(_encode_batch(pipeline, batch) for batch in batches)


def _encode_batch(pipeline: Pipeline, words: list[str]) -> Sequence[Sequence[int]]:
    if pipeline.is_plain(" " + " ".join(words)):
        return pipeline.encoder.encode_words(words)
    return [pipeline.encode(" " + word) for word in words]


def lost_in_texts(pipeline: Pipeline, texts: Iterable[str]) -> int:
    """The sum of `pipeline.lost_characters`, looking at a word only once if words stand alone."""
    unknown, encoder = pipeline.vocabulary.unknown_id, pipeline.encoder
    if unknown is None or not isinstance(encoder, WordEncoder):
        return sum(map(pipeline.lost_characters, texts))
    words: Counter[str] = Counter()
    lost = 0
    for text in texts:
        if pipeline.is_plain(text):
            first, others = encoder.apart(text)
            lost += pipeline.lost_characters(first)
            words.update(others)
        else:
            lost += pipeline.lost_characters(text)
    for word, ids in zip(words, encoder.encode_words([*words]), strict=True):
        if unknown in ids:
            if (count := encoder.count_unknown(word, ids)) is None:
                count = pipeline.offsets.lost_in(Placed.original(spaced := " " + word), spaced)
            lost += words[word] * count
    return lost
