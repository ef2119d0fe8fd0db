"""Run jobs on an executor, a few at a time, and outlive a worker that dies."""

import os
import pickle
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from enum import Enum, auto

from splitbench.measure.survey.jobs import Job, Outcome, reason
from splitbench.measure.survey.pool import start_pool
from splitbench.tokenizer import Tokenizer

_DIED = (
    "The worker process died, perhaps for lack of memory. "
    "Run again, which does only the rest, with fewer --workers or a smaller --sample-mb."
)

# Tokenizers by run and name. They are too large to send with each job, so threads and forked
# workers find them in `_shared`, and any other worker asks for each once and keeps it. One
# that can't be sent, such as a class defined in a notebook, has its jobs done in this process.
_shared: dict[str, Mapping[str, Tokenizer]] = {}
_received: dict[str, dict[str, Tokenizer]] = {}


class _Lack(Enum):
    """Why a worker has no tokenizer to do a job with."""

    NOT_SENT = auto()
    UNREADABLE = auto()


class Dispatcher:
    """Runs jobs on `executor`, or on `workers` processes of its own, and reports to `finish`."""

    def __init__(
        self,
        tokenizers: Mapping[str, Tokenizer],
        finish: Callable[[Job, Outcome], None],
        workers: int,
        executor: Executor | None = None,
    ) -> None:
        self._tokenizers = tokenizers
        self._finish = finish
        self._workers = workers
        self._given = executor
        self._own: Executor | None = None
        self._run = os.urandom(8).hex()
        self._pickled: dict[str, bytes | None] = {}
        self._pending: dict[Future[Outcome | _Lack], Job] = {}

    def run(self, jobs: Iterable[Job]) -> None:
        """Do every job. Few are in flight, so that only a few samples are in memory."""
        _shared[self._run] = self._tokenizers
        try:
            for job in jobs:
                self._submit(job)
                self._collect(leave=2 * self._workers - 1)
            self._collect(leave=0)
        finally:
            self._close()
            del _shared[self._run]

    def _submit(self, job: Job, pickled: bytes | None = None) -> None:
        future: Future[Outcome | _Lack]
        try:
            future = self._executor().submit(_perform, self._run, job, pickled)
        except Exception as error:
            future = Future()
            future.set_exception(error)
        self._pending[future] = job

    def _collect(self, leave: int) -> None:
        """Take in what has finished, and wait until at most `leave` jobs are in flight."""
        while done := self._wait(None if len(self._pending) > leave else 0):
            suspects = self._settle(done)
            if suspects:
                self._retry_alone(suspects)

    def _wait(self, timeout: float | None) -> set[Future[Outcome | _Lack]]:
        return wait(self._pending, timeout, return_when=FIRST_COMPLETED).done

    def _settle(self, done: Iterable[Future[Outcome | _Lack]]) -> list[Job]:
        """Report finished jobs, and return those that were lost with the executor."""
        lost = []
        for future in done:
            job = self._pending.pop(future)
            if isinstance(error := future.exception(), BrokenExecutor):
                lost.append(job)
            elif error is not None:
                self._finish(job, reason(error))
            elif not isinstance(outcome := future.result(), _Lack):
                self._finish(job, outcome)
            elif outcome is _Lack.NOT_SENT and (pickled := self._pickle(job.tokenizer)):
                self._submit(job, pickled)
            else:
                self._pickled[job.tokenizer] = None
                self._finish(job, job.perform(self._tokenizers[job.tokenizer]))
        return lost

    def _drain(self) -> list[Job]:
        lost = []
        while self._pending:
            lost += self._settle(self._wait(None))
        return lost

    def _retry_alone(self, suspects: list[Job]) -> None:
        """One death takes down a whole pool. Only a job that also dies alone has failed."""
        suspects += self._drain()
        self._close()
        for job in suspects:
            self._submit(job)
            if self._drain():
                self._finish(job, _DIED)
                self._close()

    def _executor(self) -> Executor:
        if self._given is not None:
            return self._given
        self._own = self._own or start_pool(self._workers)
        return self._own

    def _pickle(self, name: str) -> bytes | None:
        if name not in self._pickled:
            try:
                self._pickled[name] = pickle.dumps(self._tokenizers[name])
            except Exception:
                self._pickled[name] = None
        return self._pickled[name]

    def _close(self) -> None:
        """Stop what has not begun and keep what has finished, as after Ctrl-C."""
        pending, self._pending = self._pending, {}
        finished = [future for future in pending if future.done()]
        for future in pending:
            future.cancel()
        for future in finished:
            if future.exception() is None and not isinstance(outcome := future.result(), _Lack):
                self._finish(pending[future], outcome)
        if self._own is not None:
            self._own.shutdown()
            self._own = None


def _perform(run: str, job: Job, pickled: bytes | None) -> Outcome | _Lack:
    """Do a job in a worker."""
    if run in _shared:
        return job.perform(_shared[run][job.tokenizer])
    if run not in _received:
        _received.clear()
    known = _received.setdefault(run, {})
    if job.tokenizer not in known:
        if pickled is None:
            return _Lack.NOT_SENT
        try:
            known[job.tokenizer] = pickle.loads(pickled)
        except Exception:
            return _Lack.UNREADABLE
    return job.perform(known[job.tokenizer])
