"""Remember finished jobs, so that a rerun does only the rest."""

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.engine.splitters import Split
from splitbench.measure.signature import describe_tokenizer
from splitbench.measure.survey.entrants import Entrants
from splitbench.measure.survey.jobs import Job, Outcome
from splitbench.sources.store import Store
from splitbench.teaching import TEACHING
from splitbench.tokenizer import Tokenizer
from splitbench.version import __version__


class FinishedJobs:
    """Outcomes by what determines them: the version, the tokenizer's content and the sample's.

    A user's own tokenizer object has no content to go by, so its work is never cached. Nor is a
    failure, which may pass.
    """

    def __init__(self, entrants: Entrants, notes: list[str]) -> None:
        self._store = Store("measurements")
        self._notes = notes
        self._tokenizers = {
            name: _identity(tokenizer)
            for name, tokenizer in entrants.ready.items()
            if type(tokenizer) in (PretrainedTokenizer, *TEACHING.values())
        }

    def get(self, job: Job) -> Outcome | None:
        """The outcome of an earlier run, if it is intact."""
        return self._store.get(self._key(job)) if job.tokenizer in self._tokenizers else None

    def put(self, job: Job, outcome: Outcome) -> None:
        """Keep a job's outcome; if that can't be done, add a note."""
        if isinstance(outcome, str) or job.tokenizer not in self._tokenizers:
            return
        if not self._store.put(self._key(job), outcome):
            self._notes.append(self._store.unwritable_note)

    def _key(self, job: Job) -> object:
        sample = job.sample and [job.sample.language, job.sample.sha256]
        return [__version__, self._tokenizers[job.tokenizer], sample]


def _identity(tokenizer: Tokenizer) -> list[object]:
    content = describe_tokenizer(tokenizer)["sha256"]
    if not isinstance(tokenizer, PretrainedTokenizer):
        return [type(tokenizer).__name__, content]
    # One rank file makes different tokenizers with different split patterns.
    stages = tokenizer.pipeline.pre_tokenizers
    return [content, *(stage.pattern.source for stage in stages if isinstance(stage, Split))]
