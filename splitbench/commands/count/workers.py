"""Share a count's parts among processes or an executor, if that is worth their start."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from splitbench.commands.count.counter import count_part
from splitbench.commands.count.options import Counts, Rules
from splitbench.commands.count.plan import CountProgress, CountRun, is_packed
from splitbench.errors import WorkFailedError
from splitbench.jobs.workers import WorkerDiedError, all_cores, run_jobs
from splitbench.sources.texts.documents import Part

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Workers take a second or so to start and load, in which one core counts about this much.
_WORTH_WORKERS_BYTES = 8_000_000
_USUAL_PACKING = 4

Report = Callable[[CountProgress], object]
_Numbered = tuple[int, Part]


def work(run: CountRun, workers: int | None, executor: "Executor | None", report: Report) -> None:
    """With no number of `workers`, all cores share a large input."""
    most, least_bytes = workers or all_cores(), 0 if workers else _WORTH_WORKERS_BYTES
    ahead, weight = [], 0
    for part in run.jobs if most > 1 and not executor else ():
        ahead.append(part)
        weight += part.size * len(run.rules.tokenizers) * (_USUAL_PACKING if is_packed(part) else 1)
        if len(ahead) > 1 and weight > least_bytes:
            return _share(run, chain(ahead, run.jobs), most, None, report)
    if executor:
        return _share(run, run.jobs, most, executor, report)
    for progress in run.steps(chain(ahead, run.jobs)):
        report(progress)
    return None


def _share(
    run: CountRun, parts: Iterator[Part], workers: int, executor: "Executor | None", report: Report
) -> None:
    """Parts are taken in their order, so that rows, notes and the first error are always alike."""
    early: dict[int, tuple[Part, Counts | BaseException]] = {}
    turn = 0

    def finish(job: _Numbered, outcome: Counts | BaseException) -> None:
        nonlocal turn
        early[job[0]] = job[1], outcome
        while turn in early:
            part, outcome = early.pop(turn)
            if isinstance(outcome, BaseException):
                raise _explained(outcome)
            run.total.add(part, outcome)
            turn += 1
        report(run.progress())

    jobs = ((job, "rules") for job in enumerate(parts))
    [*run_jobs(_count, jobs, {"rules": run.rules}, finish, workers=workers, executor=executor)]


def _count(job: _Numbered, rules: Rules) -> Counts:
    return count_part(job[1], rules)


def _explained(error: BaseException) -> BaseException:
    if isinstance(error, WorkerDiedError):
        return WorkFailedError("Workers died, perhaps for lack of memory. Try fewer of them.")
    if type(error).__module__.startswith(("distributed.", "concurrent.")):
        return WorkFailedError(f"The workers did not finish: {type(error).__name__}: {error}")
    return error
