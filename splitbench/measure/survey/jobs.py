"""The pieces of work that a survey is made of. Each can be done anywhere, and cached."""

from dataclasses import asdict, dataclass
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.commands.survey.measuring import measure_cell
from splitbench.measure.survey.composition import measure_composition
from splitbench.sources.texts.corpora.base import Sample
from splitbench.tokenizer import Prepared

# A job's result as JSON data, or the reason why it failed.
Outcome = dict[str, Any] | str


@dataclass(frozen=True)
class Job:
    """Measure the named tokenizer on a sample or, with none, measure its vocabulary."""

    tokenizer: str
    sample: Sample | None = None

    def perform(self, tokenizer: Prepared) -> Outcome:
        """Do the work. A user's own tokenizer may raise anything, and fails only this job."""
        try:
            if self.sample is not None:
                return measure_cell(tokenizer, self.sample)
            return asdict(measure_composition(tokenizer))
        except Exception as error:
            return reason(error)


def reason(error: BaseException) -> str:
    """An error as a failed row states it."""
    return str(error) if isinstance(error, SplitbenchError) else f"{type(error).__name__}: {error}"
