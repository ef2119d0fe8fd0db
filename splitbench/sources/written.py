"""Results that were written among a run's inputs, which later runs must not read as input."""

import os
from contextlib import suppress
from pathlib import Path

from splitbench.sources.store import Store


class WrittenResults:
    """Those that are marked, and unchanged since: as text, nothing in them tells them apart."""

    def __init__(self) -> None:
        self._store, self._marks = Store("written"), set[str]()
        with suppress(OSError):
            self._marks.update(path.name for path in self._store.folder.iterdir())

    def add(self, path: Path) -> None:
        self._store.put(_stamp(path.stat()), True)

    def __contains__(self, status: os.stat_result) -> bool:
        return bool(self._marks) and self._store.path(_stamp(status)).name in self._marks


def _stamp(status: os.stat_result) -> list[int]:
    return [status.st_ino, status.st_size, status.st_mtime_ns]
