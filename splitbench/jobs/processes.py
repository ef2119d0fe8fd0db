"""Worker processes that are safe to start from any program.

ProcessPoolExecutor either forks, which can hang a program that has threads, or runs the program's
main module again in each worker. A plain subprocess does neither.
"""

import os
import pickle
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

    def __init__(self, workers: int) -> None:
        super().__init__(workers)
        self._processes: dict[int, Any] = {}
        self._is_ending = False

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._call, pickle.dumps((fn, args, kwargs)))

    def __exit__(self, *_: object) -> None:
        self._is_ending = True
        for process in [*self._processes.values()]:
            process.kill()
        self.shutdown(cancel_futures=True)
        for process in self._processes.values():
            process.communicate()

    def _call(self, call: bytes) -> Any:
        if (thread := get_ident()) not in self._processes:
            # In a session of its own, so that Ctrl-C reaches only the caller.
            argv = [sys.executable, "-c", _WORKER, *map(str, sys.path)]
            self._processes[thread] = Popen(argv, stdin=PIPE, stdout=PIPE, start_new_session=True)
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


def serve() -> None:
    """A worker's life: answer calls until their pipe closes, as it does if the caller is killed."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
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
