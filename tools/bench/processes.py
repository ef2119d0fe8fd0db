"""Time a whole process of this Python, and watch its memory and that of its workers."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

Command = Sequence[str | Path]


class Run(NamedTuple):
    output: str
    seconds: float
    cpu_seconds: float
    peak_mb: float


def _note_peaks(pid: int, peaks_kb: dict[int, int]) -> None:
    """Of a process and all below it, as Linux reports them."""
    with suppress(OSError, IndexError):  # it has just ended
        peaks_kb[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                _note_peaks(int(child), peaks_kb)


def run_python(command: Command) -> Run:
    peaks_kb: dict[int, int] = {}
    ended, before, start = Event(), os.times(), time.perf_counter()
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen([sys.executable, *command], stdin=subprocess.DEVNULL, **pipes)  # type: ignore[call-overload]

    def watch() -> None:
        while not ended.wait(0.1):
            _note_peaks(process.pid, peaks_kb)

    (watcher := Thread(target=watch, daemon=True)).start()
    out, errors = process.communicate()
    seconds, after = time.perf_counter() - start, os.times()
    ended.set()
    watcher.join()
    if process.returncode:
        raise RuntimeError(errors.decode(errors="replace"))
    cpu_seconds = sum(after[2:4]) - sum(before[2:4])
    return Run(out.decode(), seconds, cpu_seconds, sum(peaks_kb.values()) / 1e3)
