"""Worker processes that are safe to start from any program.

ProcessPoolExecutor either forks, which can hang a program that has threads, or runs the program's
main module again in each worker. A plain subprocess does neither. A fork starts half a second
sooner with a large vocabulary, so it is used where it is asked for and no thread is running.
"""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from subprocess import PIPE, Popen
from threading import Thread, get_ident
from typing import Any

_WORKER = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class ProcessPool(ThreadPoolExecutor):
    """Each thread passes its calls to a process of its own. A call that raises ends its process."""

    def __init__(self, workers: int, *, forks: int = 0) -> None:
        super().__init__(workers)
        self._forked: list[_Fork] = []
        with suppress(OSError):  # Fewer will do, or none.
            while len(self._forked) < forks:
                self._forked.append(_Fork(self._forked))
        self._processes: dict[int, Any] = {}
        self._is_ending = False

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._call, pickle.dumps((fn, args, kwargs)))

    def __exit__(self, *_: object) -> None:
        self._is_ending = True
        for process in [*self._forked, *self._processes.values()]:
            process.kill()
        self.shutdown(cancel_futures=True)
        for process in [*self._forked, *self._processes.values()]:
            process.communicate()

    def _call(self, call: bytes) -> Any:
        if (thread := get_ident()) not in self._processes:
            self._processes[thread] = self._new_process()
        process = self._processes[thread]
        if self._is_ending:  # It started too late to be ended with the others.
            process.kill()
        try:
            process.stdin.write(call)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except Exception as error:
            self._processes.pop(thread).communicate()
            raise BrokenExecutor from error

    def _new_process(self) -> Any:
        with suppress(IndexError):
            return self._forked.pop()
        # In a session of its own, so that Ctrl-C reaches only the caller.
        argv = [sys.executable, "-c", _WORKER, *map(str, sys.path)]
        return Popen(argv, stdin=PIPE, stdout=PIPE, start_new_session=True)


class _Fork:
    """A copy of this process that serves, with what the pool uses of a Popen."""

    def __init__(self, earlier: "list[_Fork]") -> None:
        (requests, stdin), (stdout, answers) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(stdin, "wb"), os.fdopen(stdout, "rb")
        sys.stderr.flush()
        try:
            self._pid = os.fork()
            if not self._pid:
                self._serve(requests, answers, [*earlier, self])
        finally:
            os.close(requests)
            os.close(answers)

    @staticmethod
    def _serve(requests: int, answers: int, forks: "list[_Fork]") -> None:
        try:
            os.setsid()
            for number in (signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, signal.SIG_DFL)
            gc.freeze()  # The caller's garbage is for the caller to finalize.
            for fork in forks:  # or their pipes would outlive the caller
                fork.stdin.close()
                fork.stdout.close()
            _answer(requests, answers)
        finally:
            os._exit(1)

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGKILL)

    def communicate(self) -> None:
        with suppress(OSError):
            self.stdin.close()
        self.stdout.close()
        with suppress(ChildProcessError):
            os.waitpid(self._pid, 0)


def serve() -> None:
    _answer(os.dup(0), os.dup(1))


def _answer(reading: int, writing: int) -> None:
    """A worker's life: answer calls until their pipe closes, as it does if the caller is killed."""
    requests, answers = os.fdopen(reading, "rb"), os.fdopen(writing, "wb")
    # Or numpy starts a thread for each core as it is imported, and they spin for a while.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Nothing that a call reads or prints may touch the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    calls: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        with suppress(Exception):
            while True:
                calls.put(pickle.load(requests))
        os._exit(0)

    Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError, KeyboardInterrupt):
        for fn, args, kwargs in iter(calls.get, None):
            pickle.dump(fn(*args, **kwargs), answers)
            answers.flush()
    os._exit(0)  # A normal exit would flush the broken pipe again, and complain.
