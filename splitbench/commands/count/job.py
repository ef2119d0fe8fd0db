"""A count's walk through the input, in this process or shared among workers."""

from contextlib import closing

from splitbench.commands.count.counter import PartCounter
from splitbench.commands.count.long_text import parts_of
from splitbench.commands.count.options import CountOptions, WorkerSetup
from splitbench.commands.count.result import CountResult
from splitbench.commands.count.tally import Subtotal
from splitbench.commands.count.total import GrandTotal
from splitbench.document.figures import size
from splitbench.jobs.max_lengths import limits_for
from splitbench.jobs.options import job
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.jobs.walk import Walk, is_packed, text_bytes_of
from splitbench.sources.texts.documents import Part
from splitbench.steps import finish, reporting

_REPORTS_IN_A_PART = 32


@job(CountOptions)
def count(options: CountOptions) -> Steps[CountResult]:
    """Count the tokens of files, folders and patterns, or of texts, message lists or rows.

    The data may also be a data frame, a `Dataset` or a `DatasetDict`. To rename tokenizers, give
    "label=spec" or a mapping from labels. One that can't be sent to a worker counts in this
    process. An exception from `progress` cancels the work.

    >>> result = count("smollm3", ["Hello world", "Hello"], max_length=1)
    >>> result.tokens, result.totals[0].too_long
    ({'smollm3': 3}, 1)

    The options are those of `splitbench count`; `template`, `add_generation_prompt` and
    `variables` are those of `render_chat`. One string alone is a path; in a list, a string is a
    text and a `Path` is a file. A large input is shared among all cores, unless `workers` says
    otherwise or an `executor` or a Dask client is given. `budget` and `fail_on` raise nothing:
    the totals that don't pass are in `result.failed`. `max_length` is a number, "model" or a list
    of them, and `result.limits` has a row for each.
    """
    return count_steps(options)


def count_steps(options: CountOptions) -> Steps[CountResult]:
    total = yield from adding_up(options)
    return total.result(options)


def adding_up(options: CountOptions, *, keeps_index: bool = False) -> Steps[GrandTotal]:
    """All of the work but the result, for which another price or limit may then be chosen."""
    tokenizers = TokenizerSet(options.tokenizers, options.pattern)
    tokenizers.train(options.train)
    # A price for a wrong name, or a length that a model does not state, is refused before the work.
    tokenizers.by_name("price", options.price)
    for tokenizer in tokenizers:
        limits_for(tokenizer, options.max_lengths)
    with options.open(options.sources) as dataset:
        tokenizers.use_engine(options.engine, text_bytes_of(dataset, options.sources))
        setup = WorkerSetup(options, [*tokenizers], dataset.reading.part_bytes, keeps_index)
        total = GrandTotal(setup, tokenizers, dataset)
        walk = Walk(options, dataset, parts_of(dataset, setup.tokenizers), len(tokenizers))
        total.notes += walk.notes
        yield total.progress()
        with closing(walk.in_order(_count, setup)) as outcomes:
            for part, subtotal in outcomes:
                total.add(part, subtotal or (yield from _here(part, total)))
                yield total.progress()
    return total


def _here(part: Part, total: GrandTotal) -> Steps[Subtotal]:
    """Within a part it pauses after each document, and now and then says how far it is."""
    before, reported = total.progress(), 0
    interval = total.setup.part_bytes // _REPORTS_IN_A_PART

    def report(text_bytes: int) -> Progress | None:
        nonlocal reported
        if text_bytes - reported < interval:
            return None
        reported = text_bytes
        if is_packed(part):  # How much of the file that is, is unknown.
            return before._replace(label=f"{size(total.text_bytes + text_bytes)} counted", unit="")
        return before._replace(done=before.done + min(text_bytes, part.size))

    return (yield from reporting(PartCounter(total.setup).steps(part), report))


def _count(part: Part, setup: WorkerSetup) -> Subtotal:
    return finish(PartCounter(setup).steps(part))
