"""The one way to run work in parallel: a stream of jobs that use a few large, shared objects."""

import os
import pickle
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import KW_ONLY
from enum import Enum
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from splitbench.jobs.forking import can_fork
from splitbench.jobs.options import Options, option
from splitbench.sources.tokenizers.native.choice import ENGINES
from splitbench.sources.tokenizers.native.prepared import LibraryLost, give_up_libraries

if TYPE_CHECKING:
    from concurrent.futures import Executor

RUNNING_GROUP = "running"
# Workers take a second or so to start and load, in which one core counts about this much.
_WORTH_WORKERS_BYTES = 8_000_000
_WORTH_FORKS_BYTES = 500_000

J = TypeVar("J")
R = TypeVar("R")

# The shared objects by run and name. Threads find the caller's own here; other workers get copies.
_shared_by_run: dict[bytes, dict[str, Any]] = {}
_Lack = Enum("_Lack", ["NOT_SENT", "UNREADABLE", "LIBRARY"])


class RunningOptions(Options):
    """What does the work, on which no figure depends. An `executor` may be a Dask client."""

    _: KW_ONLY
    engine: str = option(
        default="auto",
        choices=ENGINES,
        signed=False,
        group=RUNNING_GROUP,
        help="what encodes: splitbench's own code (python), or another library "
        "if known to give the same ids (native, which says why if none can); auto, the default, "
        "takes the quickest",
    )
    workers: int | None = option(
        default=None,
        least=1,
        signed=False,
        group=RUNNING_GROUP,
        help="processes to use (default: all cores, if there is work enough to repay their start)",
    )
    executor: "Executor | None" = None

    def pool(self, *, is_large: bool) -> "tuple[int, Executor | None]":
        """The `workers` and the `executor` for `run_jobs`."""
        executor, threads = self.executor, None
        if hasattr(executor, "get_executor"):
            from splitbench.jobs.cluster import executor_of

            executor, threads = executor_of(executor)
        usual = all_cores() if is_large or executor else 1
        return self.workers or threads or usual, executor


class WorkerDiedError(Exception):
    """A job's worker died, and so did the next, which had no other job beside it."""


def all_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def bytes_worth_workers() -> int:
    """Less text, over all tokenizers, is counted before workers repay their start."""
    return _WORTH_FORKS_BYTES if can_fork() else _WORTH_WORKERS_BYTES


def run_jobs(
    work: Callable[[J, Any], R],
    jobs: Iterable[tuple[J, str] | None],
    shared: Mapping[str, Any],
    finish: Callable[[J, R | BaseException], None],
    *,
    workers: int,
    executor: "Executor | None" = None,
) -> Generator[None, None, None]:
    """For each job and name, hand `finish` what `work(job, shared[name])` returns or raises.

    It pauses after each, and closing it stops the workers. None among the jobs makes it wait
    for one that is in hand, if there is any, and pause.

    The work is done on `executor`, or else on `workers` processes, or here if that is 1. At most
    two jobs for each worker are in hand. A worker is sent a shared object only when it lacks it,
    and the jobs of one that can't be sent are done here. Losing a cluster raises WorkFailedError.
    If a worker dies, or can't open a tokenizer's library, the libraries are given up.
    """
    if executor is None and workers == 1:
        for job, name in filter(None, jobs):
            finish(job, _attempt(work, job, shared[name]))
            yield
        return

    # The site's Python has none of these.
    from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait

    import cloudpickle

    from splitbench.jobs.cluster import ClusterWatch
    from splitbench.jobs.processes import ProcessPool

    run, watch = os.urandom(8), ClusterWatch(executor)
    pending: dict[Future[Any], tuple[J, str]] = {}

    @cache
    def pickled(name: str) -> bytes | None:
        try:
            return bytes(cloudpickle.dumps(shared[name]))
        except Exception:
            return None

    def submit(job: J, name: str, sent: bytes | None = None) -> None:
        try:
            future = pool.submit(_do, work, job, run, name, sent)
        except Exception as error:
            (future := Future()).set_exception(error)
        pending[future] = job, name

    def do_without_libraries() -> None:
        """Under a new name for the run, every worker asks for new copies."""
        nonlocal run
        if give_up_libraries():
            pickled.cache_clear()
            _shared_by_run.pop(run, None)
            _shared_by_run[run := os.urandom(8)] = dict(shared)

    def finished(waiting: bool) -> set[Future[Any]]:
        seconds = watch.seconds_between_looks if waiting else 0
        while not (done := wait(pending, seconds, FIRST_COMPLETED).done) and waiting and pending:
            watch.look()
        return done

    def outcome_of(future: Future[Any]) -> Any:
        """What a job raises is its result, so an exception here is the executor's own."""
        failure = (
            CancelledError("the job was cancelled") if future.cancelled() else future.exception()
        )
        if failure:
            watch.check(failure)
        return failure or future.result()

    def collect(leave: int, alone: bool = False) -> Generator[None, None, None]:
        """Take in what has finished, and wait until at most `leave` jobs are in hand."""
        lost: list[tuple[J, str]] = []
        while done := finished(waiting=bool(lost) or len(pending) > leave):
            for future in done:
                job, name = pending.pop(future)
                outcome = outcome_of(future)
                is_lost = isinstance(outcome, BrokenExecutor) or outcome is _Lack.LIBRARY
                if is_lost and not alone:
                    do_without_libraries()
                    lost.append((job, name))
                elif isinstance(outcome, BrokenExecutor):
                    finish(job, WorkerDiedError())
                elif not isinstance(outcome, _Lack):
                    finish(job, outcome)
                elif outcome is _Lack.NOT_SENT and pickled(name):
                    submit(job, name, pickled(name))
                else:
                    finish(job, _attempt(work, job, shared[name]))
            yield
        # The memory that a worker died for may have been another job's.
        for job, name in lost:
            submit(job, name)
            yield from collect(0, alone=True)

    # Forks are all made before the first job, so few jobs must not get one for each core.
    jobs = iter(jobs)
    first = [*islice(jobs, workers if executor is None and can_fork() else 0)]
    forks, jobs = len(first) if can_fork() else 0, chain(first, jobs)
    with ExitStack() as stack:
        _shared_by_run[run] = dict(shared)  # before a fork, whose workers then lack nothing
        try:
            pool = (
                stack.enter_context(ProcessPool(workers, forks=forks))
                if executor is None
                else executor
            )
            for named in jobs:
                if named is None:
                    yield from collect(len(pending) - 1)
                    yield
                    continue
                submit(*named)
                yield from collect(2 * workers - 1)
            yield from collect(0)
        finally:
            _shared_by_run.pop(run, None)
            # After Ctrl-C, stop what has not begun and keep what has finished.
            for future in [each for each in pending if not each.cancel() and each.done()]:
                if not future.exception() and not isinstance(result := future.result(), _Lack):
                    finish(pending[future][0], result)


def _do(work: Callable[[J, Any], R], job: J, run: bytes, name: str, sent: bytes | None) -> object:
    """Do a job in a worker, which keeps the shared objects of its latest run."""
    loaded = _shared_by_run.get(run, {})
    if name not in loaded:
        if sent is None:
            return _Lack.NOT_SENT
        if run not in _shared_by_run:
            _shared_by_run.clear()
        loaded = _shared_by_run.setdefault(run, loaded)
        try:
            loaded[name] = pickle.loads(sent)
        except Exception:
            return _Lack.UNREADABLE
    try:
        return _attempt(work, job, loaded[name])
    except LibraryLost:
        return _Lack.LIBRARY


def _attempt(work: Callable[[J, Any], R], job: J, shared: object) -> R | Exception:
    try:
        return work(job, shared)
    except Exception as error:
        return error
