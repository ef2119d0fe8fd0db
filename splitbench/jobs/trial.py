"""Hold a library's trial in a process of its own, which the library is free to kill."""

from splitbench.engine.pipeline import Pipeline
from splitbench.sources.tokenizers.native.library import Library, Plan, UnfitError
from splitbench.sources.tokenizers.native.trial import FailedError, tried_plan


def tried_apart(pipeline: Pipeline, library: Library) -> Plan:
    """As `tried_plan`."""
    from splitbench.jobs.processes import ProcessPool  # The site's Python has no threads.

    try:
        with ProcessPool(1) as pool:
            outcome = pool.submit(_outcome, pipeline, library).result()
    except Exception:
        raise FailedError("the process of its trial died, or could not start") from None
    if isinstance(outcome, UnfitError):
        raise outcome
    return Plan(*outcome)


def _outcome(pipeline: Pipeline, library: Library) -> Plan | UnfitError:
    try:
        return tried_plan(pipeline, library)
    except UnfitError as error:
        return error
