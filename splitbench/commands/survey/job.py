"""`run_survey`: from names and options to a finished survey."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from splitbench.errors import Remedy
from splitbench.jobs.tokenizers import SurveyTokenizers
from splitbench.jobs.workers import WorkerDiedError, all_cores, run_jobs
from splitbench.commands.survey.collector import Collector, Progress
from splitbench.measure.survey.jobs import Job, Outcome, reason
from splitbench.commands.survey.ranking import PerTokenizer, Weights
from splitbench.commands.survey.result import Survey
from splitbench.commands.survey.cache import FinishedJobs
from splitbench.sources.texts.corpora.base import DEFAULT_SAMPLE_MB
from splitbench.sources.texts.corpora.given import is_by_name
from splitbench.sources.texts.corpora.opening import (
    DEFAULT_CORPORA,
    CorpusSpec,
    open_corpora,
    or_short_sample,
)
from splitbench.sources.texts.corpora.plan import make_plan
from splitbench.sources.texts.corpora.sampling import Sampling
from splitbench.sources.tokenizers.prepare import TokenizerSpecs, listed, listed_specs
from splitbench.tokenizer import require_at_least, require_names, require_text

if TYPE_CHECKING:
    from concurrent.futures import Executor

_DIED = f"The worker process died, perhaps for lack of memory. {Remedy.LESS_MEMORY}"


def run_survey(
    tokenizers: TokenizerSpecs,
    corpus: CorpusSpec | Iterable[CorpusSpec] = DEFAULT_CORPORA,
    languages: str | Iterable[str] | None = None,
    *,
    natural: int | None = None,
    code: int | None = None,
    reference: str | None = None,
    weights: Weights = None,
    price: PerTokenizer = None,
    context: PerTokenizer = None,
    sample_mb: float = DEFAULT_SAMPLE_MB,
    parallel: bool = False,
    text_field: str = "text",
    column: str | Iterable[str] | None = None,
    language_column: str | None = None,
    whole_files: bool = False,
    encoding: str = "utf-8",
    keep_line_ends: bool = False,
    pattern: str | None = None,
    train: str | None = None,
    engine: str = "auto",
    workers: int | None = None,
    executor: "Executor | None" = None,
    cache: bool = True,
    preview: bool = False,
    progress: Callable[[Progress], object] | None = None,
) -> Survey:
    """Measure each tokenizer on each language, and rank the tokenizers.

        survey = run_survey(["smollm3", "olmo2"], languages=["hindi", "ja", "python"], price=2.5)
        survey.ranking[0].tokenizer, pandas.DataFrame(survey.rows)

    The options are those of `splitbench survey`, but `train` is a text, and a corpus may also be
    a mapping or a DataFrame of documents by language. The work is done in this process, unless
    `workers` asks for a pool of processes or an `executor` is given. Finished cells are reused
    across runs unless `cache` is false or the tokenizer is an object of your own. A teaching
    tokenizer that you have trained is used as it is. `progress` is called with an object that has
    `done`, `total` and `label`. Rows quote your own text only if `preview` is true.

    The survey has `rows`, `ranking`, `vocabulary`, `signature`, `notes` and `to_dict()`.

    Bad options raise SplitbenchError before any work. A language or tokenizer that fails raises
    nothing: it has rows in `survey.failed`, with the reason.
    """
    sampling = Sampling.checked(
        sample_mb,
        parallel,
        column=column or (None if text_field == "text" else text_field),
        language_column=language_column,
        whole_files=whole_files,
        encoding=encoding,
        keep_line_ends=keep_line_ends,
    )
    names = None if languages is None else require_names(languages, "name of a language")
    weights, price, context = map(_from_series, (weights, price, context))
    if train is not None:
        require_text(train, "training text")
    corpora = open_corpora(listed([corpus] if is_by_name(corpus) else corpus), sampling)
    plan_for = partial(make_plan, languages=names, natural=natural, code=code, reference=reference)
    plan = plan_for(corpora)
    if corpus is DEFAULT_CORPORA:
        plan = plan_for([or_short_sample(one, plan.to_read(one)) for one in corpora])
    if workers is None:
        workers = all_cores() if executor else 1
    require_at_least(1, workers, "workers")
    text_bytes = sum(one.rough_bytes(key) for one in plan.corpora for key in plan.to_read(one))
    chosen = SurveyTokenizers(listed_specs(tokenizers), pattern, train)
    chosen.use_engine(engine, text_bytes)
    collector = Collector(
        chosen, plan, weights=weights, price=price, context=context, preview=preview
    )
    finished = FinishedJobs(chosen, collector.notes) if cache else None
    _work(collector, chosen, finished, workers, executor, progress or (lambda _: None))
    return collector.result(**sampling.signature(), text_field=text_field, pattern=pattern)


def _from_series(figures: Any) -> Any:
    return dict(figures.items()) if is_by_name(figures) else figures


def _work(
    collector: Collector,
    tokenizers: SurveyTokenizers,
    finished: FinishedJobs | None,
    workers: int,
    executor: "Executor | None",
    progress: Callable[[Progress], object],
) -> None:
    def record(job: Job, outcome: Outcome) -> None:
        collector.record(job, outcome)
        progress(collector.progress)

    def finish(job: Job, outcome: Outcome | BaseException) -> None:
        if isinstance(outcome, BaseException):
            outcome = _DIED if isinstance(outcome, WorkerDiedError) else reason(outcome)
        if finished:
            finished.put(job, outcome)
        record(job, outcome)

    def remaining() -> Iterator[tuple[Job, str]]:
        for job in collector.jobs():
            if finished and (outcome := finished.get(job)):
                record(job, outcome)
            else:
                yield job, job.tokenizer

    progress(collector.progress)
    [
        *run_jobs(
            Job.perform, remaining(), tokenizers.ready, finish, workers=workers, executor=executor
        )
    ]
