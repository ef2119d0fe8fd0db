"""`compare`: the figures of one text, with the stripes of a window of it."""

from collections.abc import Mapping, Sequence
from typing import Any

from splitbench.jobs.signature import describe_text, make_signature
from splitbench.commands.compare.measuring import BenchmarkResult, result_row, run_benchmark
from splitbench.commands.compare.result import Comparison, Extent
from splitbench.metrics.cells import Stripe, window_cells
from splitbench.result import Record
from splitbench.tokenizer import Prepared


def compare(
    tokenizers: Sequence[Prepared],
    text: str,
    *,
    source: str,
    options: Mapping[str, Any],
    start: int,
    size: int,
) -> Comparison:
    """`options` go into the signature. They hold `iterations`, and may hold `special_tokens`."""
    special = options.get("special_tokens", False)
    results = run_benchmark(tokenizers, text, iterations=options["iterations"], train=False)
    stripes = [
        Stripe(
            result.name,
            result.token_count,
            window_cells(tokenizer, text, start, size).cells,
            result.round_trip_loss,
            result.teaching,
        )
        for tokenizer, result in zip(tokenizers, results, strict=True)
        if size
    ]
    if special:
        pairs = zip(stripes, tokenizers, strict=False)
        stripes = [stripe.with_special_tokens(tokenizer, len(text)) for stripe, tokenizer in pairs]
    rows = [figures_row(*pair, special) for pair in zip(results, tokenizers, strict=True)]
    corpus = describe_text("text", source, text) | {"characters": len(text)}
    signature = make_signature(tokenizers, options=options, corpora=[corpus])
    extent = Extent(start, min(start + size, len(text)), len(text))
    return Comparison(signature, rows, stripes, extent)


def figures_row(
    result: BenchmarkResult,
    tokenizer: Prepared,
    special_tokens: bool,
    price: float | None = None,
    context: float | None = None,
) -> Record:
    """A result's row, with what its tokens cost at `price` a million and take of `context`."""
    tokens = result.token_count + special_tokens * sum(map(len, tokenizer.special_ids_around))
    return {**result_row(result), "tokens": tokens, **costs(tokens, price, context)}


def costs(tokens: int, price: float | None, context: float | None) -> Record:
    row: dict[str, Any] = {}
    if price:
        row["cost"] = tokens * price / 1_000_000
    if context:
        row |= {"context_used": tokens / context, "fits_context": tokens <= context}
    return row
