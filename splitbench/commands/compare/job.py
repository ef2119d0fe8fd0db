"""The options of a comparison, and its walk through the tokenizers for a text."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, replace
from typing import Any

from splitbench.commands.compare.measuring import as_asked, row_steps, tally_steps
from splitbench.commands.compare.result import TextComparison, Window
from splitbench.errors import SplitbenchError
from splitbench.jobs.chat_options import ChatOptions
from splitbench.jobs.flags import whole_tokens
from splitbench.jobs.options import JobOptions, job, option
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.reading import ColumnOption, TextOptions
from splitbench.jobs.signature import describe_text, make_signature
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.metrics.cells import Stripe, window_cells
from splitbench.metrics.cutoff import cutoff_steps
from splitbench.metrics.words import count_units
from splitbench.sources.tokenizers.prepare import TokenizerSpecs
from splitbench.steps import finish
from splitbench.tokenizer import require_text

# Characters drawn by default: a few screens on a terminal, more in a file or a pipe.
TERMINAL_WINDOW = 1_000
FILE_WINDOW = 10_000
PROMPT_WINDOW = 100_000

_ITERATIONS = 5
# One pass over a text this long takes long enough to time.
_LONG_TEXT = 100_000


class BenchmarkOptions(JobOptions):
    tokenizers: TokenizerSpecs
    corpus: str
    _: KW_ONLY
    iterations: int = option(default=_ITERATIONS, least=1)
    train: bool = True


class CompareOptions(JobOptions, ChatOptions, ColumnOption, TextOptions):
    """Those of the command, which also draws."""

    _: KW_ONLY
    row: int | None = option(
        default=None,
        least=1,
        signed=False,
        help="the row of the chat's data set, by the number that `count` shows for it",
    )
    special_tokens: bool = option(
        default=False,
        help="draw and count what a model's input has around a text, such as [CLS]",
    )
    context: int | None = option(
        default=None,
        least=1,
        type=whole_tokens,
        help="a context size in tokens, such as 512, 8k or 1M: mark where each model would cut the "
        "text off, its special tokens counted, and say how many chunks `fit` would make",
    )
    chunks: bool = option(default=False, signed=False, help="with --context, list those chunks")
    iterations: int | None = option(
        default=None,
        least=1,
        help=f"timed passes (default: {_ITERATIONS}, or 1 above {_LONG_TEXT:,} characters)",
    )
    start: int = option(
        default=0, least=0, signed=False, help="the first character to draw, counted from 0"
    )
    window: int | None = option(
        default=None,
        least=0,
        signed=False,
        help=f"characters to draw (default: {TERMINAL_WINDOW:,} on a terminal, else "
        f"{FILE_WINDOW:,}; of a prompt {PROMPT_WINDOW:,}); 0 leaves only the figures",
    )


@job(BenchmarkOptions)
def run_benchmark(options: BenchmarkOptions) -> Steps[TextComparison]:
    """Measure each tokenizer on `corpus`. The result is a sequence of `rows` in the same order.

    Whatever has a `train` method is first trained on `corpus`, outside the timing; with
    `train=False` it keeps what it has learned. Encoding and decoding are then timed `iterations`
    times, each pass starting with an empty cache. An empty corpus is an error.

    A row has `name`, `token_count`, `teaching`, `correct_round_trip`, `round_trip_loss`,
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
    require_text(options.corpus, "corpus")
    if not options.corpus:
        raise SplitbenchError("The corpus is empty. Give a text of one character or more.")
    tokenizers = TokenizerSet(options.tokenizers, options.pattern)
    return _figure_steps(
        tokenizers, options.corpus, "memory", options.signature(), retrain=options.train
    )


def text_steps(
    tokenizers: TokenizerSet,
    text: str,
    options: CompareOptions,
    *,
    source: str,
    signed: Mapping[str, Any],
    size: int,
) -> Steps[TextComparison]:
    """The figures, with stripes for `size` characters. `signed` is added to the signature."""
    iterations = options.iterations or (_ITERATIONS if len(text) <= _LONG_TEXT else 1)
    signed = {**options.signature(), "iterations": iterations, **signed}
    figures = yield from _figure_steps(tokenizers, text, source, signed, retrain=False)
    special, context = options.special_tokens, options.context
    rows, stripes = [], []
    for tokenizer, row in zip(tokenizers, figures, strict=True):
        rows.append(as_asked(row, tokenizer, special=special, context=context))
        if size:
            cells = window_cells(tokenizer, text, options.start, size).cells
            stripe = Stripe(row.name, row.tokens, cells, row.round_trip_loss or 0, row.teaching)
            cutoff = yield from cutoff_steps(tokenizer, text, context, tokens=row.tokens)
            stripe = stripe.with_cutoff(cutoff)
            if special:
                stripe = stripe.with_special_tokens(tokenizer, len(text))
            stripes.append(stripe)
    window = Window.of(options.start, size, len(text))
    result = replace(figures, rows=rows, window=window, _stripes=stripes)
    if context and not all(row.fits_context for row in rows):
        result = yield from _with_chunks(result, tokenizers, text, context)
    return result if options.chunks else replace(result, chunks=None)


def _with_chunks(
    result: TextComparison, tokenizers: TokenizerSet, text: str, context: int
) -> Steps[TextComparison]:
    from splitbench.commands.compare.chunks import chunk_steps

    rows, chunks = [*result.rows], {}
    for at, (tokenizer, row) in enumerate(zip(tokenizers, result, strict=True)):
        if not row.fits_context:
            yield Progress(at, len(rows), f"making the chunks of {row.name}")
            places, error = finish(chunk_steps(tokenizer, text, context))
            rows[at] = replace(row, chunks=None if error else len(places), no_chunks=error)
            if places:
                chunks[row.name] = places
    return replace(result, rows=rows, chunks=chunks, _text=text)


def _figure_steps(
    tokenizers: TokenizerSet, text: str, source: str, signed: Mapping[str, Any], *, retrain: bool
) -> Steps[TextComparison]:
    units, rows = count_units([text]), []
    for done, tokenizer in enumerate(tokenizers):
        yield Progress(done, len(tokenizers), f"measuring {tokenizer.name}")
        tokenizer.learn(text, again=retrain)
        tally = finish(tally_steps(tokenizer, text, signed["iterations"]))
        rows.append((yield from row_steps(tokenizer, text, tally, units)))
    corpus = describe_text("text", source, text) | {"characters": len(text)}
    signature = make_signature(tokenizers, options=signed, corpora=[corpus])
    return TextComparison(signature=signature, rows=rows)
