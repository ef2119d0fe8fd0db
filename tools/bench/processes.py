"""Time a whole process of this Python, and watch its memory and that of its workers."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

Command = Sequence[str | Path]


class Run(NamedTuple):
    output: str
    seconds: float
    cpu_seconds: float
    peak_mb: float  # The sum over all processes, so a page that they share is counted for each.


def note_peaks(pid: int, peaks_kb: dict[int, int]) -> None:
    """Of a process and all below it, as Linux reports them."""
    with suppress(OSError, IndexError):  # it has just ended
        peaks_kb[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                note_peaks(int(child), peaks_kb)


def run_python(
    command: Command, variables: Mapping[str, str] | None = None, statuses: Sequence[int] = (0,)
) -> Run:
    """`variables` are added to the environment. Any other exit status than these is an error."""
    peaks_kb: dict[int, int] = {}
    ended, before, start = Event(), os.times(), time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, **(variables or {})},
    )

    def watch() -> None:
        # Often at first, to see a short process at all; then seldom, to leave it the cores.
        while not ended.wait(min(0.1, 0.01 + (time.perf_counter() - start) / 10)):
            note_peaks(process.pid, peaks_kb)

    (watcher := Thread(target=watch, daemon=True)).start()
    out, errors = process.communicate()
    seconds, after = time.perf_counter() - start, os.times()
    ended.set()
    watcher.join()
    if process.returncode not in statuses or b"Traceback" in errors:
        raise RuntimeError(errors.decode(errors="replace"))
    cpu_seconds = sum(after[2:4]) - sum(before[2:4])
    return Run(out.decode(), seconds, cpu_seconds, sum(peaks_kb.values()) / 1e3)
