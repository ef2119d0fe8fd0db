"""A survey in small steps, with no processes, files or network: the way that the site runs it."""

from collections.abc import Generator, Sequence

from splitbench.measure.survey.entrants import enter
from splitbench.measure.survey.ledger import Ledger, Progress
from splitbench.measure.survey.plan import make_plan
from splitbench.measure.survey.results import Survey
from splitbench.sources.corpora.base import Corpus
from splitbench.tokenizer import Tokenizer


def survey_steps(
    tokenizers: Sequence[Tokenizer],
    corpora: Sequence[Corpus],
    languages: Sequence[str] | None = None,
) -> Generator[Progress, None, Survey]:
    """Measure one cell for each step, and return what `run_survey` would."""
    entrants = enter(tokenizers)
    ledger = Ledger(entrants, make_plan(corpora, languages))
    for job in ledger.jobs():
        ledger.record(job, job.perform(entrants.ready[job.tokenizer]))
        yield ledger.progress
    return ledger.result()
