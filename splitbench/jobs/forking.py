"""Whether workers may be copies of this process, which start half a second sooner."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

_forking = ContextVar("forking", default=False)


@contextmanager
def forking() -> Iterator[None]:
    """Let workers be forked. That is for the command: a program may hold what no copy should."""
    before = _forking.set(True)
    try:
        yield
    finally:
        _forking.reset(before)


def can_fork() -> bool:
    """Only Linux lists a process's threads, those of native libraries too."""
    with suppress(OSError):
        return _forking.get() and len([*Path("/proc/self/task").iterdir()]) == 1
    return False
