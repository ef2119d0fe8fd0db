"""Work out a tally's figures, for whatever price, lengths and batch size are asked about."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from splitbench.commands.count.batches import cut_to, packed_sequences, padding_share
from splitbench.commands.count.lengths import beyond, percentiles
from splitbench.commands.count.options import CountOptions
from splitbench.commands.count.rows import AtLength, Flagged, TokenStats
from splitbench.commands.count.tally import LengthTally
from splitbench.commands.count.training import TrainingTally
from splitbench.jobs.prices import cost_of
from splitbench.jobs.records import plain
from splitbench.tokenizer import Limit

_NO_FIGURES = ("tokenizer", "source", "no_mask")


def figures_of(
    tally: LengthTally, name: str, limits: Sequence[Limit], options: CountOptions
) -> tuple[TokenStats, list[AtLength]]:
    """Of the tokenizer with that name."""
    lengths, documents, tokens = tally.lengths, tally.lengths.total(), tally.tokens
    median, p95, p99 = percentiles(lengths, 50, 95, 99)
    cost, has_chats = cost_of(tokens, name, options.price), tally.overhead is not None
    batch_size = options.batch_size
    cuts = [_at_length(tally, name, limit, batch_size) for limit in limits]
    stats = TokenStats(
        tokenizer=name,
        tokens=tokens,
        documents=documents,
        bytes=tally.bytes,
        bytes_per_token=tally.bytes / tokens if tokens and not has_chats else None,
        mean=sum(length * n for length, n in lengths.items()) / documents,
        median=median,
        p95=p95,
        p99=p99,
        max=max(lengths),
        too_long=cuts[0].too_long if len(cuts) == 1 else None,
        truncated=cuts[0].truncated if len(cuts) == 1 else None,
        cost=cost,
        cost_per_1000=None if cost is None else 1000 * cost / documents,
        overhead=tally.overhead,
        roles=dict(tally.roles),
        dropped_tokens=tally.dropped.total() if has_chats else None,
        dropped=dict(tally.dropped),
        estimate=tally.estimate or None,
        padding=padding_share(tally.sequences, batch_size) if batch_size else None,
        at=dict(figure for cut in cuts for figure in _spread(cut)),
    )
    return _with_training(stats, tally.training) if tally.training else stats, cuts


def flagged_in(training: TrainingTally, name: str, limits: Sequence[Limit]) -> Iterator[Flagged]:
    if training.untrained.documents:
        yield Flagged(tokenizer=name, kind="untrained", **vars(training.untrained))
    for length in sorted({limit.tokens for limit in limits}):
        if (cut := training.left_untrained(length)).documents:
            yield Flagged(tokenizer=name, kind="left-untrained", max_length=length, **vars(cut))
    if training.no_mask:
        yield Flagged(tokenizer=name, kind="no-mask", **vars(training.unknown))
    by_token = training.control_tokens
    for token in sorted(by_token, key=lambda token: (-by_token[token].documents, token)):
        yield Flagged(tokenizer=name, kind="control-token", token=token, **vars(by_token[token]))


def _with_training(stats: TokenStats, training: TrainingTally) -> TokenStats:
    return replace(
        stats,
        trained_tokens=training.trained_beyond(0) if training.has_masks else None,
        untrained_documents=training.untrained.documents if training.has_masks else None,
        no_mask_documents=training.unknown.documents,
        no_mask=training.no_mask or None,
        control_token_documents=training.with_control_tokens,
    )


def _at_length(tally: LengthTally, name: str, limit: Limit, batch_size: int | None) -> AtLength:
    length, sequences, training = limit.tokens, tally.sequences, tally.training
    kept = cut_to(sequences, length)
    cut = AtLength(
        tokenizer=name,
        max_length=length,
        source=limit.source,
        too_long=tally.too_long(length),
        truncated=beyond(sequences, length),
        padding=padding_share(kept, batch_size) if batch_size else None,
        packed=packed_sequences(kept, length),
    )
    if not training:
        return cut
    if not training.has_masks:
        return replace(cut, no_mask=training.no_mask)
    untrained = training.untrained.documents + training.left_untrained(length).documents
    lost = training.trained_beyond(length)
    return replace(cut, trained_truncated=lost, untrained_documents=untrained)


def _spread(cut: AtLength) -> Iterator[tuple[str, int | float | None]]:
    """Its figures under keys that a flat row can hold beside those of other lengths."""
    for key, figure in plain(cut).items():
        if key not in _NO_FIGURES and (cut.source or key != "max_length"):
            yield f"{cut.label}_{key}", figure
