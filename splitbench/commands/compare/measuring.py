"""Token count, round trip, fragmentation and timing of several tokenizers on one text."""

import time
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field

from splitbench.errors import SplitbenchError
from splitbench.commands.compare.result import Comparison
from splitbench.metrics.round_trip import Difference, Loss, first_difference, loss_steps
from splitbench.metrics.words import Fragmentation, count_units, fragmentation_steps
from splitbench.result import Displayable, Record, Result
from splitbench.sources.tokenizers.prepare import TokenizerSpecs, listed_specs, prepare
from splitbench.steps import finish
from splitbench.teaching.simple import blocks_of_runs
from splitbench.tokenizer import Prepared, require_at_least, require_text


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
    `round_trip_loss` is the share of the text that decoding does not give back, for any tokenizer.
    """

    name: str
    token_count: int
    correct_round_trip: bool
    lost_characters: int | None
    fragmentation: Fragmentation
    encode: EncodeTiming
    decode: DecodeTiming
    round_trip_loss: float = 0.0
    round_trip_lost: str = ""
    round_trip_changes: str = ""
    first_difference: Difference | None = None
    teaching: bool = False


class BenchmarkResults(list[BenchmarkResult], Displayable):
    """A list that a notebook shows as a table."""

    def as_result(self) -> Result:
        return Comparison({}, [*map(result_row, self)])


def result_row(result: BenchmarkResult) -> Record:
    """Every figure of a result, under the keys that JSON and CSV output use."""
    position, went_in, came_back = result.first_difference or (None, None, None)
    return {
        "tokenizer": result.name,
        "tokens": result.token_count,
        **vars(result.fragmentation),
        "lost_characters": result.lost_characters,
        "correct_round_trip": result.correct_round_trip,
        **{f"encode_{key}": value for key, value in vars(result.encode).items()},
        **{f"decode_{key}": value for key, value in vars(result.decode).items()},
        "round_trip_loss": result.round_trip_loss,
        "round_trip_lost": result.round_trip_lost,
        "round_trip_changes": result.round_trip_changes,
        "first_difference": position,
        "went_in": went_in,
        "came_back": came_back,
        "teaching": result.teaching,
    }


def run_benchmark(
    tokenizers: TokenizerSpecs,
    corpus: str,
    *,
    iterations: int = 5,
    train: bool = True,
) -> BenchmarkResults:
    """Measure each tokenizer on `corpus`, and return the results in the same order.

    Whatever has a `train` method is first trained on `corpus`, outside the timing; with
    `train=False` it keeps what it has learned. Encoding and decoding are then timed `iterations`
    times, each pass starting with an empty cache. An empty corpus is an error.

    A result has `name`, `token_count`, `teaching`, `correct_round_trip`, `round_trip_loss`,
    `round_trip_lost`, `round_trip_changes`, and:

    - `lost_characters`: None for your own tokenizer if its round trip fails
    - `first_difference`: `position`, `went_in`, `came_back`; None if the round trip holds
    - `fragmentation`: `word_count`, `avg_tokens_per_word`, `fragmented_word_ratio`,
      `continued_word_rate`
    - `encode` and `decode`: `total_ms`, `mean_ms`, and `chars_per_second` or `tokens_per_second`,
      which is None if the clock did not move

    >>> from splitbench import CharTokenizer
    >>> run_benchmark([CharTokenizer()], "to be")[0].fragmentation.avg_tokens_per_word
    2.0
    """
    require_at_least(1, iterations, "iterations")
    require_text(corpus, "corpus")
    if not corpus:
        raise SplitbenchError("The corpus is empty. Give a text of one character or more.")
    units = count_units([corpus])
    results = BenchmarkResults()
    for tokenizer in [*map(prepare, listed_specs(tokenizers))]:
        tokenizer.learn(corpus, again=train)
        tally = finish(tally_steps(tokenizer, corpus, iterations))
        results.append(finish(result_steps(tokenizer, corpus, tally, units)))
    return results


@dataclass
class Tally:
    """What some passes over a text find. The times are those of all passes."""

    passes: int
    tokens: int = 0
    difference: Difference | None = None
    loss: Loss = field(default_factory=Loss)
    lost_characters: int | None = 0
    encode_seconds: float = 0.0
    decode_seconds: float = 0.0


def tally_steps(
    tokenizer: Prepared, text: str, passes: int = 1, *, in_parts: bool = False
) -> Generator[float | None, None, Tally]:
    """Encode and decode `text`, yielding the share of a pass that is done.

    `in_parts` pauses often, as a page needs for a long text, and times streams in place of calls.
    """
    tally, decoded = Tally(passes), list[str]()
    tokenizer.warm_up(text)
    for _ in range(passes):
        tokenizer.clear_cache()
        parts = tokenizer.in_parts(text) if in_parts else tokenizer.at_once(text)
        tally.tokens, decoded, done = 0, [], 0.0
        while done < 1:
            started = time.perf_counter()
            tokens, decode, done = next(parts)
            encoded = time.perf_counter()
            decoded.append(decode())
            tally.decode_seconds += time.perf_counter() - encoded
            tally.encode_seconds += encoded - started
            tally.tokens += tokens
            yield done
    restored = "".join(decoded)
    if difference := first_difference(text, restored):
        tally.difference = difference
        tally.loss = yield from loss_steps(tokenizer, text, restored)
        tally.lost_characters = yield from _lost_character_steps(tokenizer, text, in_parts)
    return tally


def _lost_character_steps(
    tokenizer: Prepared, text: str, in_parts: bool
) -> Generator[None, None, int | None]:
    if not tokenizer.vocabulary:
        return None
    lost = 0
    for block in blocks_of_runs(text) if in_parts else [text]:
        lost += tokenizer.lost_characters([block])
        yield
    return lost


def result_steps(
    tokenizer: Prepared, text: str, tally: Tally, units: Mapping[str, int]
) -> Generator[None, None, BenchmarkResult]:
    """Complete a tally with the fragmentation of the text's `units`."""
    return BenchmarkResult(
        name=tokenizer.name,
        token_count=tally.tokens,
        correct_round_trip=tally.difference is None,
        lost_characters=tally.lost_characters,
        fragmentation=(yield from fragmentation_steps(tokenizer, units)),
        encode=EncodeTiming(*_timing(tally.encode_seconds, tally.passes, len(text))),
        decode=DecodeTiming(*_timing(tally.decode_seconds, tally.passes, tally.tokens)),
        round_trip_loss=tally.loss.rate,
        round_trip_lost=tally.loss.lost,
        round_trip_changes=tally.loss.changes,
        first_difference=tally.difference,
        teaching=tokenizer.teaching,
    )


def _timing(seconds: float, passes: int, size: int) -> tuple[float, float, float | None]:
    rate = size * passes / seconds if seconds > 0 else None
    return seconds * 1000, seconds * 1000 / passes, rate
