"""Token count, round trip, fragmentation and timing of several tokenizers on one text."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.measure.given import TokenizerSpec, listed, loaded
from splitbench.measure.notebook import ShownAsHtml
from splitbench.measure.units import Fragmentation, count_units, measure_fragmentation
from splitbench.teaching.base import TrainableTokenizer
from splitbench.tokenizer import Tokenizer, require_at_least

_WARM_UP_CHARACTERS = 1000


@dataclass(frozen=True)
class EncodeTiming:
    """The time of all passes and of one. The rate is None if the clock did not move."""

    total_ms: float
    mean_ms: float
    chars_per_second: float | None


@dataclass(frozen=True)
class DecodeTiming:
    """The time of all passes and of one. The rate is None if the clock did not move."""

    total_ms: float
    mean_ms: float
    tokens_per_second: float | None


@dataclass(frozen=True)
class BenchmarkResult:
    """One tokenizer's figures.

    `lost_characters` counts what a pretrained tokenizer drops or turns into its unknown token,
    whitespace aside. For any other it is 0 if the round trip holds, and otherwise None.
    """

    name: str
    token_count: int
    correct_round_trip: bool
    lost_characters: int | None
    fragmentation: Fragmentation
    encode: EncodeTiming
    decode: DecodeTiming


class BenchmarkResults(list[BenchmarkResult], ShownAsHtml):
    """A list that a notebook shows as a table."""

    _renderer = "summary:comparison_html"


def run_benchmark(
    tokenizers: TokenizerSpec | Iterable[TokenizerSpec],
    corpus: str,
    *,
    iterations: int = 5,
    train: bool = True,
) -> BenchmarkResults:
    """Measure each tokenizer on `corpus`, and return the results in the same order.

    Whatever has a `train` method is first trained on `corpus`, outside the timing; with
    `train=False` it keeps what it has learned. Encoding and decoding are then timed `iterations`
    times, each pass starting with an empty cache.

    >>> from splitbench import CharTokenizer
    >>> run_benchmark([CharTokenizer()], "to be")[0].fragmentation.avg_tokens_per_word
    2.0
    """
    require_at_least(1, iterations, "iterations")
    if not isinstance(corpus, str):
        raise SplitbenchError(f"The corpus must be one string, not {type(corpus).__name__}.")
    if not corpus:
        raise SplitbenchError("The corpus is empty. Give a text of one character or more.")
    units = count_units([corpus])
    results = BenchmarkResults()
    for tokenizer in [*map(loaded, listed(tokenizers))]:
        untrained = isinstance(tokenizer, TrainableTokenizer) and not tokenizer.trained
        if (train or untrained) and hasattr(tokenizer, "train"):
            tokenizer.train(corpus)
        results.append(_measure(tokenizer, corpus, units, iterations))
    return results


def _measure(
    tokenizer: Tokenizer, corpus: str, units: Mapping[str, int], iterations: int
) -> BenchmarkResult:
    if isinstance(tokenizer, PretrainedTokenizer):
        # Tables that are built on first use are part of loading, not of a pass.
        tokenizer.decode_ids(tokenizer.encode_ids(corpus[:_WARM_UP_CHARACTERS]))
    passes = [_one_pass(tokenizer, corpus) for _ in range(iterations)]
    count, round_trip = passes[0].token_count, all(each.round_trip for each in passes)
    encode_seconds = sum(each.encode_seconds for each in passes)
    decode_seconds = sum(each.decode_seconds for each in passes)
    return BenchmarkResult(
        name=tokenizer.name,
        token_count=count,
        correct_round_trip=round_trip,
        lost_characters=0 if round_trip else _lost_characters(tokenizer, corpus),
        fragmentation=measure_fragmentation(tokenizer, units),
        encode=EncodeTiming(*timing(encode_seconds, iterations, len(corpus))),
        decode=DecodeTiming(*timing(decode_seconds, iterations, count)),
    )


@dataclass(frozen=True)
class _Pass:
    token_count: int
    round_trip: bool
    encode_seconds: float
    decode_seconds: float


def _one_pass(tokenizer: Tokenizer, corpus: str) -> _Pass:
    encode: Callable[[str], list[Any]] = tokenizer.encode
    decode: Callable[[list[Any]], str] = tokenizer.decode
    if isinstance(tokenizer, PretrainedTokenizer):
        encode, decode = tokenizer.encode_ids, tokenizer.decode_ids
        tokenizer.pipeline.clear_cache()
    started = time.perf_counter()
    tokens = encode(corpus)
    encoded = time.perf_counter()
    text = decode(tokens)
    decoded = time.perf_counter()
    return _Pass(len(tokens), text == corpus, encoded - started, decoded - encoded)


def _lost_characters(tokenizer: Tokenizer, corpus: str) -> int | None:
    return (
        tokenizer.pipeline.lost_characters(corpus)
        if isinstance(tokenizer, PretrainedTokenizer)
        else None
    )


def timing(seconds: float, iterations: int, size: int) -> tuple[float, float, float | None]:
    """The fields of an `EncodeTiming` or a `DecodeTiming`, from the time of all passes."""
    rate = size * iterations / seconds if seconds > 0 else None
    return seconds * 1000, seconds * 1000 / iterations, rate
