"""Token count, round trip, fragmentation and timing of one tokenizer on one text."""

import time
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field, replace

from splitbench.commands.compare.rows import TextRow, with_context, with_cost
from splitbench.metrics.round_trip import Difference, Loss, first_difference, loss_steps
from splitbench.metrics.words import fragmentation_steps
from splitbench.teaching.simple import blocks_of_runs
from splitbench.tokenizer import Prepared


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


def row_steps(
    tokenizer: Prepared, text: str, tally: Tally, units: Mapping[str, int]
) -> Generator[None, None, TextRow]:
    """Complete a tally with the fragmentation of the text's `units`."""
    fragmentation = yield from fragmentation_steps(tokenizer, units)
    position, went_in, came_back = tally.difference or (None, None, None)
    return TextRow(
        tokenizer=tokenizer.name,
        tokens=tally.tokens,
        **vars(fragmentation),
        lost_characters=tally.lost_characters,
        correct_round_trip=tally.difference is None,
        encode_total_ms=tally.encode_seconds * 1000,
        encode_mean_ms=tally.encode_seconds * 1000 / tally.passes,
        encode_chars_per_second=_rate(len(text) * tally.passes, tally.encode_seconds),
        decode_total_ms=tally.decode_seconds * 1000,
        decode_mean_ms=tally.decode_seconds * 1000 / tally.passes,
        decode_tokens_per_second=_rate(tally.tokens * tally.passes, tally.decode_seconds),
        round_trip_loss=tally.loss.rate,
        round_trip_lost=tally.loss.lost,
        round_trip_changes=tally.loss.changes,
        difference_position=position,
        went_in=went_in,
        came_back=came_back,
        teaching=tokenizer.teaching,
    )


def as_asked(
    row: TextRow,
    tokenizer: Prepared,
    *,
    special: bool,
    context: int | None,
    price: float | None = None,
) -> TextRow:
    """The special tokens always take up context, but are among its `tokens` only if `special`."""
    added = tokenizer.tokens_around
    row = with_context(row, context, added)
    return with_cost(replace(row, tokens=row.tokens + added) if special else row, price)


def _rate(amount: int, seconds: float) -> float | None:
    return amount / seconds if seconds > 0 else None
