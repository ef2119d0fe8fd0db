"""`run_survey`: from names and options to a finished survey."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING

from splitbench.measure.given import TokenizerSpec, listed
from splitbench.measure.survey.entrants import Entrants, enter
from splitbench.measure.survey.jobs import Job, Outcome
from splitbench.measure.survey.ledger import Ledger, Progress
from splitbench.measure.survey.plan import make_plan
from splitbench.measure.survey.ranking import PerTokenizer
from splitbench.measure.survey.results import Survey
from splitbench.measure.survey.resume import FinishedJobs
from splitbench.sources.corpora.base import DEFAULT_SAMPLE_MB
from splitbench.sources.corpora.files import Reading
from splitbench.sources.corpora.opening import DEFAULT_CORPORA, CorpusSpec, open_corpora
from splitbench.tokenizer import require_at_least

if TYPE_CHECKING:
    from concurrent.futures import Executor


def run_survey(
    tokenizers: TokenizerSpec | Iterable[TokenizerSpec],
    corpus: CorpusSpec | Iterable[CorpusSpec] = DEFAULT_CORPORA,
    languages: str | Iterable[str] | None = None,
    *,
    natural: int | None = None,
    code: int | None = None,
    reference: str | None = None,
    weights: Mapping[str, float] | None = None,
    price: PerTokenizer = None,
    context: PerTokenizer = None,
    sample_mb: float = DEFAULT_SAMPLE_MB,
    parallel: bool = False,
    text_field: str = "text",
    encoding: str = "utf-8",
    keep_line_ends: bool = False,
    pattern: str | None = None,
    train: str | None = None,
    workers: int | None = None,
    executor: "Executor | None" = None,
    cache: bool = True,
    progress: Callable[[Progress], object] | None = None,
) -> Survey:
    """Measure each tokenizer on each language, and rank the tokenizers.

        survey = run_survey(["gpt2", "xlm-r"], languages=["hindi", "ja", "python"], price=2.5)
        survey.ranking[0].tokenizer, pandas.DataFrame(survey.rows)

    The options are those of `splitbench survey`, but `train` is a text, and a corpus may also be
    a mapping from languages to their documents. The work is done in this process, unless `workers`
    asks for a pool of processes or an `executor` is given. Finished cells are reused across runs
    unless `cache` is false.

    Bad options raise SplitbenchError before any work. A language or tokenizer that fails raises
    nothing: it has rows in `survey.failed`, with the reason.
    """
    reading = Reading(sample_mb, parallel, text_field, encoding, keep_line_ends)
    names = languages.split(",") if isinstance(languages, str) else languages
    plan = make_plan(
        open_corpora(listed(corpus), reading),
        None if names is None else list(names),
        natural=natural,
        code=code,
        reference=reference,
    )
    if workers is None:
        workers = all_cores() if executor else 1
    require_at_least(1, workers, "workers")
    entrants = enter(listed(tokenizers), pattern=pattern, train=train)
    ledger = Ledger(entrants, plan, weights=weights, price=price, context=context)
    finished = FinishedJobs(entrants, ledger.notes) if cache else None
    _work(ledger, entrants, finished, workers, executor, progress or (lambda _: None))
    return ledger.result({**asdict(reading), "pattern": pattern})


def all_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _work(
    ledger: Ledger,
    entrants: Entrants,
    finished: FinishedJobs | None,
    workers: int,
    executor: "Executor | None",
    progress: Callable[[Progress], object],
) -> None:
    def record(job: Job, outcome: Outcome) -> None:
        ledger.record(job, outcome)
        progress(ledger.progress)

    def finish(job: Job, outcome: Outcome) -> None:
        if finished:
            finished.put(job, outcome)
        record(job, outcome)

    def remaining() -> Iterator[Job]:
        for job in ledger.jobs():
            if finished and (outcome := finished.get(job)):
                record(job, outcome)
            else:
                yield job

    progress(ledger.progress)
    if executor is None and workers == 1:
        for job in remaining():
            finish(job, job.perform(entrants.ready[job.tokenizer]))
    else:
        # Pyodide has no processes, so this is imported only when they are asked for.
        from splitbench.measure.survey.workers import Dispatcher

        workers = min(workers, ledger.progress.total)
        Dispatcher(entrants.ready, finish, workers, executor).run(remaining())
