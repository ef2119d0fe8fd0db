"""A survey's walk: choose the samples, prepare the tokenizers, and measure each on each."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

from splitbench.commands.survey.cache import FinishedTasks
from splitbench.commands.survey.collector import Collector
from splitbench.commands.survey.measuring import Outcome, Task, reason
from splitbench.commands.survey.options import SurveyOptions
from splitbench.commands.survey.result import Survey
from splitbench.errors import Message, Remedy
from splitbench.jobs.options import job
from splitbench.jobs.progress import Steps
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.jobs.workers import WorkerDiedError, bytes_worth_workers, run_jobs
from splitbench.sources.texts.corpora.given import is_by_name
from splitbench.sources.texts.corpora.opening import DEFAULT_CORPORA, open_corpora, or_short_sample
from splitbench.sources.texts.corpora.plan import SurveyPlan, make_plan
from splitbench.sources.texts.morphemes import Morphemes
from splitbench.sources.tokenizers.prepare import listed

_DIED = Message("The worker process died, perhaps for lack of memory.", Remedy.LESS_MEMORY)
# A corpus gives no size for a small sample. This is about that of a translation of the UDHR.
_SMALL_SAMPLE_BYTES = 10_000
_COUNTS_IN_A_SURVEY = 3  # A text takes about so many times as long to survey as to count.


@job(SurveyOptions)
def run_survey(options: SurveyOptions) -> Steps[Survey]:
    """Measure each tokenizer on each language, and rank the tokenizers.

        survey = run_survey(["smollm3", "olmo2"], languages=["hindi", "ja", "python"], price=2.5)
        survey.ranking[0].tokenizer, pandas.DataFrame(survey.rows)

    The options are those of `splitbench survey`, but `train` is a text, and a corpus may also be
    a mapping or a DataFrame of documents by language. Much work is shared among all cores, unless
    `workers` says how many, or an `executor` or a Dask client is given. Finished cells are reused
    across runs unless `cache` is false or the tokenizer is an object of your own. A teaching
    tokenizer that you have trained is used as it is. `progress` is called with an object that has
    `done`, `total` and `label`. Rows quote your own text only if `preview` is true.
    `morphemes` is a file or a folder, several of them, or a mapping of them by language.

    The survey has `rows`, `ranking`, `vocabulary`, `signature`, `notes` and `to_dict()`.

    Bad options raise SplitbenchError before any work. A language or tokenizer that fails raises
    nothing: it has rows in `survey.failed`, with the reason.
    """
    return survey_steps(options)


def survey_steps(options: SurveyOptions) -> Steps[Survey]:
    plan = _plan(options)
    text_bytes = sum(
        corpus.rough_bytes(key) or _SMALL_SAMPLE_BYTES
        for corpus in plan.corpora
        for key in plan.to_read(corpus)
    )
    morphemes, unused = _morphemes(options, plan)
    tokenizers = TokenizerSet(options.tokenizers, options.pattern, keep_going=True)
    tokenizers.train(options.train)
    tokenizers.use_engine(options.engine, text_bytes)
    collector = Collector(tokenizers, plan, options, morphemes)
    collector.notes += unused
    cache = FinishedTasks(tokenizers, collector.notes) if options.cache else None

    def remaining() -> Iterator[tuple[Task, str]]:
        for task in collector.tasks():
            if cache and (outcome := cache.get(task)):
                collector.record(task, outcome)
            else:
                yield task, task.tokenizer

    def finish(task: Task, outcome: Outcome | BaseException) -> None:
        if isinstance(outcome, BaseException):
            outcome = _DIED if isinstance(outcome, WorkerDiedError) else reason(outcome)
        if cache:
            cache.put(task, outcome)
        collector.record(task, outcome)

    work_bytes = _COUNTS_IN_A_SURVEY * len(tokenizers) * text_bytes
    workers, executor = options.pool(is_large=work_bytes >= bytes_worth_workers())
    work = run_jobs(
        Task.perform, remaining(), tokenizers.ready, finish, workers=workers, executor=executor
    )
    with closing(work):
        yield from collector.new_progress()
        for _ in work:
            yield from collector.new_progress()
    yield from collector.new_progress()
    return collector.result()


def _plan(options: SurveyOptions) -> SurveyPlan:
    given = options.corpus
    corpora = open_corpora(listed([given] if is_by_name(given) else given), options.sampling())
    plan_for = partial(
        make_plan,
        languages=options.language_names(),
        natural=options.natural,
        code=options.code,
        reference=options.reference,
    )
    plan = plan_for(corpora)
    if given is DEFAULT_CORPORA:
        return plan_for([or_short_sample(corpus, plan.to_read(corpus)) for corpus in corpora])
    return plan


def _morphemes(options: SurveyOptions, plan: SurveyPlan) -> tuple[dict[str, Morphemes], list[str]]:
    if options.morphemes is None:
        return {}, []
    from splitbench.sources.texts.morphemes.matching import morphemes_for

    return morphemes_for(options.morphemes, plan.languages, options.encoding)
