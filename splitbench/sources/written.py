"""Results that were written among a run's inputs, which later runs must not read as input."""

from pathlib import Path

from splitbench.sources.store import Store


def remember_written(path: Path) -> None:
    """Mark a result among its inputs: as text or Markdown, nothing in it tells it from them."""
    Store("written").put(_stamp(path), True)


def was_written_here(path: Path) -> bool:
    """Whether a file is a result that `remember_written` marked, and unchanged since."""
    return bool(Store("written").get(_stamp(path)))


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_ino, status.st_size, status.st_mtime_ns]
