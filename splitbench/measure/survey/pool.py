"""Start worker processes in a way that is safe in any program that imports this library."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import Executor, ProcessPoolExecutor
from multiprocessing.context import SpawnContext, SpawnProcess
from pathlib import Path
from types import ModuleType


def start_pool(workers: int) -> Executor:
    """A pool that forks where that is safe, as its workers then start with every tokenizer."""
    context = multiprocessing.get_context("fork") if _can_fork() else _FreshContext()
    return ProcessPoolExecutor(workers, context, initializer=_start_worker)


def _can_fork() -> bool:
    """A lock that another thread holds stays locked in the child for ever.

    Native libraries start threads too, and only the system's own list has those.
    """
    return sys.platform == "linux" and len([*Path("/proc/self/task").glob("*")]) == 1


class _FreshProcess(SpawnProcess):
    def start(self) -> None:
        # A spawned process runs the main module again, and with it the survey of a script that
        # has no `if __name__ == "__main__"`. Shown an empty one, it runs nothing.
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = main


class _FreshContext(SpawnContext):
    Process = _FreshProcess


def _start_worker() -> None:
    # Ctrl-C reaches the whole process group, and only the parent should have a word to say.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
