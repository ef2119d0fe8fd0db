"""`run_benchmark`'s figures for a long text, as generators that pause between slices of work."""

import re
from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from time import perf_counter

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.measure.benchmark import BenchmarkResult, DecodeTiming, EncodeTiming
from splitbench.measure.units import Fragmentation, count_units, measure_fragmentation
from splitbench.tokenizer import Tokenizer

SLICE_CHARACTERS = 8192
_SLICE_UNITS = 500
_SPACE = re.compile("[ \n]")


@dataclass
class Tally:
    """What one pass over a text finds."""

    tokens: int = 0
    round_trip: bool = True
    lost_characters: int = 0
    encode_seconds: float = 0.0
    decode_seconds: float = 0.0


def tally_steps(tokenizer: Tokenizer, text: str) -> Generator[float, None, Tally]:
    """Encode and decode `text` once, yielding the share that is done.

    Only a pretrained tokenizer can stream; any other takes the text in one step.
    """
    if not isinstance(tokenizer, PretrainedTokenizer):
        return _tally_whole(tokenizer, text)
    tally = Tally()
    encoder, decoder = tokenizer.stream_encoder(), tokenizer.stream_decoder()
    read = restored = 0
    for part in _slices(text, reach=SLICE_CHARACTERS // 2):
        read += len(part)
        last = read == len(text)
        started = perf_counter()
        ids = encoder.feed(part) + (encoder.finish() if last else [])
        encoded = perf_counter()
        decoded = decoder.feed(ids) + (decoder.finish() if last else "")
        tally.decode_seconds += perf_counter() - encoded
        tally.encode_seconds += encoded - started
        tally.tokens += len(ids)
        tally.round_trip &= text.startswith(decoded, restored)
        tally.lost_characters += tokenizer.pipeline.lost_characters(part)
        restored += len(decoded)
        yield read / len(text)
    tally.round_trip &= restored == len(text)
    return tally


def unit_steps(text: str) -> Generator[None, None, Counter[str]]:
    """`count_units([text])`."""
    units: Counter[str] = Counter()
    for part in _slices(text, reach=len(text)):
        units.update(count_units([part]))
        yield
    return units


def result_steps(
    tokenizer: Tokenizer, text: str, tally: Tally, units: Mapping[str, int]
) -> Generator[None, None, BenchmarkResult]:
    """Complete a tally with the fragmentation of `units`."""
    parts = []
    pending = iter(units.items())
    while some := dict(islice(pending, _SLICE_UNITS)):
        parts.append(measure_fragmentation(tokenizer, some))
        yield
    return BenchmarkResult(
        name=tokenizer.name,
        token_count=tally.tokens,
        correct_round_trip=tally.round_trip,
        lost_characters=tally.lost_characters,
        fragmentation=_combined(parts),
        encode=EncodeTiming(*_timing(tally.encode_seconds, len(text))),
        decode=DecodeTiming(*_timing(tally.decode_seconds, tally.tokens)),
    )


def _slices(text: str, reach: int) -> Iterator[str]:
    """Each ends before a space, so that no word is cut, if there is one within `reach`."""
    start = 0
    while start < len(text):
        soonest = start + SLICE_CHARACTERS
        space = _SPACE.search(text, soonest, soonest + reach)
        end = space.start() if space else soonest + reach
        yield text[start:end]
        start = end


def _tally_whole(tokenizer: Tokenizer, text: str) -> Tally:
    started = perf_counter()
    tokens = tokenizer.encode(text)
    encoded = perf_counter()
    round_trip = tokenizer.decode(tokens) == text
    return Tally(len(tokens), round_trip, 0, encoded - started, perf_counter() - encoded)


def _combined(parts: list[Fragmentation]) -> Fragmentation:
    """Each share is a ratio of whole numbers, which rounding gets back exactly."""
    words = tokens = fragmented = continuing = 0
    for part in parts:
        part_tokens = round(part.avg_tokens_per_word * part.word_count)
        words += part.word_count
        tokens += part_tokens
        fragmented += round(part.fragmented_word_ratio * part.word_count)
        continuing += round(part.continued_word_rate * part_tokens)
    return Fragmentation(
        word_count=words,
        avg_tokens_per_word=tokens / (words or 1),
        fragmented_word_ratio=fragmented / (words or 1),
        continued_word_rate=continuing / (tokens or 1),
    )


def _timing(seconds: float, size: int) -> tuple[float, float, float | None]:
    return seconds * 1000, seconds * 1000, size / seconds if seconds > 0 else None
