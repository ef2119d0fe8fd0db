"""`run_benchmark`'s figures for a long text, as generators that pause between slices of work."""

import re
from array import array
from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from time import perf_counter

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.measure.benchmark import BenchmarkResult, DecodeTiming, EncodeTiming, timing
from splitbench.measure.units import count_by_length, count_units, fragmentation_of
from splitbench.teaching.simple import blocks_of_runs
from splitbench.teaching.toy_unigram import ToyUnigramTokenizer, tokens_from_the_end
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

    A teaching tokenizer that learns must have been trained: see its `train_steps`.
    """
    if isinstance(tokenizer, PretrainedTokenizer):
        return _tally_streams(tokenizer, text)
    if isinstance(tokenizer, ToyUnigramTokenizer):
        return _tally_best_cut(tokenizer, text)
    return _tally_blocks(tokenizer, text)


def _tally_streams(tokenizer: PretrainedTokenizer, text: str) -> Generator[float, None, Tally]:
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


def _tally_blocks(tokenizer: Tokenizer, text: str) -> Generator[float, None, Tally]:
    """For a tokenizer that cuts each word, and each run of whitespace, on its own."""
    tally, read = Tally(), 0
    for block in blocks_of_runs(text):
        started = perf_counter()
        tokens = tokenizer.encode(block)
        encoded = perf_counter()
        tally.round_trip &= tokenizer.decode(tokens) == block
        tally.decode_seconds += perf_counter() - encoded
        tally.encode_seconds += encoded - started
        tally.tokens += len(tokens)
        read += len(block)
        yield read / len(text)
    return tally


def _tally_best_cut(tokenizer: ToyUnigramTokenizer, text: str) -> Generator[float, None, Tally]:
    """The best cut depends on the whole text, so its tokens come only on the way back."""
    tally, lengths = Tally(), array("i")
    forwards = tokenizer.last_token_lengths(text)
    while len(lengths) < len(text):
        started = perf_counter()
        lengths.extend(islice(forwards, SLICE_CHARACTERS))
        tally.encode_seconds += perf_counter() - started
        yield len(lengths) / len(text)
    backwards, end = tokens_from_the_end(text, lengths), len(text)
    while end:
        started = perf_counter()
        tokens = [*islice(backwards, SLICE_CHARACTERS)][::-1]
        encoded = perf_counter()
        decoded = tokenizer.decode(tokens)
        tally.decode_seconds += perf_counter() - encoded
        tally.encode_seconds += encoded - started
        tally.tokens += len(tokens)
        tally.round_trip &= text.endswith(decoded, 0, end)
        end -= len(decoded)
        yield 1.0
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
    by_length: Counter[int] = Counter()
    pending = iter(units.items())
    while some := dict(islice(pending, _SLICE_UNITS)):
        by_length += count_by_length(tokenizer, some)
        yield
    return BenchmarkResult(
        name=tokenizer.name,
        token_count=tally.tokens,
        correct_round_trip=tally.round_trip,
        lost_characters=tally.lost_characters,
        fragmentation=fragmentation_of(by_length),
        encode=EncodeTiming(*timing(tally.encode_seconds, 1, len(text))),
        decode=DecodeTiming(*timing(tally.decode_seconds, 1, tally.tokens)),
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
