"""A count's walk through the input, in this process or shared among workers."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from math import inf
from typing import TYPE_CHECKING

from splitbench.commands.count.counter import PartCounter
from splitbench.commands.count.long_text import parts_of
from splitbench.commands.count.options import CountOptions, WorkerSetup
from splitbench.commands.count.result import CountResult
from splitbench.commands.count.tally import Subtotal
from splitbench.commands.count.total import GrandTotal
from splitbench.document.figures import size
from splitbench.errors import WorkFailedError
from splitbench.jobs.max_lengths import limits_for
from splitbench.jobs.options import job
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.jobs.workers import WorkerDiedError, run_jobs
from splitbench.sources.texts.documents import Part
from splitbench.sources.texts.documents.parts import Rows, TextFiles
from splitbench.steps import finish, reporting

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Workers take a second or so to start and load, in which one core counts about this much.
_WORTH_WORKERS_BYTES = 8_000_000
_USUAL_PACKING = 4
_REPORTS_IN_A_PART = 32
_NOT_SHARED = "A pipe's text lies on this machine alone, so the cluster was not used."

_NumberedPart = tuple[int, Part]


@job(CountOptions)
def count(options: CountOptions) -> Steps[CountResult]:
    """Count the tokens of files, folders and patterns, or of texts, message lists or rows.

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


def adding_up(options: CountOptions) -> Steps[GrandTotal]:
    """All of the work but the result, for which another price or limit may then be chosen."""
    tokenizers = TokenizerSet(options.tokenizers, options.pattern)
    tokenizers.train(options.train)
    # A price for a wrong name, or a length that a model does not state, is refused before the work.
    tokenizers.by_name("price", options.price)
    for tokenizer in tokenizers:
        limits_for(tokenizer, options.max_lengths)
    with options.open(options.sources) as dataset:
        text_bytes = _rough_bytes(options.sources) if dataset.size is None else dataset.size
        tokenizers.use_engine(options.engine, text_bytes)
        setup = WorkerSetup(options, [*tokenizers], dataset.reading.part_bytes)
        total, parts = GrandTotal(setup, tokenizers, dataset), parts_of(dataset, setup.tokenizers)
        if dataset.is_local and hasattr(options.executor, "get_executor"):
            options = replace(options, executor=None)
            total.notes.append(_NOT_SHARED)
        workers, executor = options.pool(is_large=True)
        if workers > 1 and not executor:
            least_bytes = 0 if options.workers else _WORTH_WORKERS_BYTES / len(tokenizers)
            parts, is_large = _looking_ahead(parts, least_bytes)
            workers = workers if is_large else 1
        yield total.progress()
        if workers > 1 or executor:
            yield from _in_workers(parts, total, workers, executor)
        else:
            for part in parts:
                yield from _here(part, total)
    return total


def _looking_ahead(parts: Iterator[Part], least_bytes: float) -> tuple[Iterator[Part], bool]:
    """The same parts, and whether they are several and hold more text than `least_bytes`."""
    ahead, text_bytes = [], 0
    for part in parts:
        ahead.append(part)
        text_bytes += part.size * _USUAL_PACKING if _is_packed(part) else part.size
        if len(ahead) > 1 and text_bytes > least_bytes:
            return chain(ahead, parts), True
    return iter(ahead), False


def _here(part: Part, total: GrandTotal) -> Steps[None]:
    """Within a part it pauses after each document, and now and then says how far it is."""
    before, reported = total.progress(), 0
    interval = total.setup.part_bytes // _REPORTS_IN_A_PART

    def report(text_bytes: int) -> Progress | None:
        nonlocal reported
        if text_bytes - reported < interval:
            return None
        reported = text_bytes
        if _is_packed(part):  # How much of the file that is, is unknown.
            return before._replace(label=f"{size(total.text_bytes + text_bytes)} counted", unit="")
        return before._replace(done=before.done + min(text_bytes, part.size))

    total.add(part, (yield from reporting(PartCounter(total.setup).steps(part), report)))
    yield total.progress()


def _in_workers(
    parts: Iterable[Part], total: GrandTotal, workers: int, executor: "Executor | None"
) -> Steps[None]:
    """Parts are added in their order, so that rows, notes and the first error are always alike."""
    early: dict[int, tuple[Part, Subtotal | BaseException]] = {}
    turn = 0

    def take(numbered: _NumberedPart, outcome: Subtotal | BaseException) -> None:
        nonlocal turn
        number, part = numbered
        early[number] = part, outcome
        while turn in early:
            part, outcome = early.pop(turn)
            if isinstance(outcome, BaseException):
                raise _explained(outcome)
            total.add(part, outcome)
            turn += 1

    jobs = ((numbered, "setup") for numbered in enumerate(parts))
    shared = {"setup": total.setup}
    with closing(run_jobs(_count, jobs, shared, take, workers=workers, executor=executor)) as work:
        for _ in work:
            yield total.progress()


def _count(numbered: _NumberedPart, setup: WorkerSetup) -> Subtotal:
    return finish(PartCounter(setup).steps(numbered[1]))


def _explained(error: BaseException) -> BaseException:
    if isinstance(error, WorkerDiedError):
        return WorkFailedError("Workers died, perhaps for lack of memory. Try fewer of them.")
    if type(error).__module__.startswith(("distributed.", "concurrent.")):
        return WorkFailedError(f"The workers did not finish: {type(error).__name__}: {error}")
    return error


def _is_packed(part: Part) -> bool:
    """Whether its size on disk says little about how much text it has."""
    if isinstance(part, Rows):
        return bool(part.file.compression) or part.file.suffix in (".parquet", ".xlsx")
    return isinstance(part, TextFiles) and part.is_compressed


def _rough_bytes(items: object) -> float:
    """Going by the first of a list. Any other iterable may be endless."""
    if not isinstance(items, list | tuple):
        return inf
    first = items[:100]
    return sum(len(str(item)) for item in first) * len(items) / len(first)
