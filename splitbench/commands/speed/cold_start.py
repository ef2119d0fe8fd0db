"""Time a load and the first text, and weigh their memory, in a process that has done nothing else.

Pyodide can't start a process. There the load is timed in this one, and tracemalloc weighs it.
"""

import re
import sys
import time
import tracemalloc
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from splitbench.commands.speed.engines import open_engine
from splitbench.commands.speed.hosts import ChildHost
from splitbench.commands.speed.interface import Recipe


class Start(NamedTuple):
    """One cold start. `peak_bytes` is the most that it added to the process, if known."""

    seconds: float
    ids: list[int]
    peak_bytes: int | None


def start_in_child(recipe: Recipe, text: str) -> Start:
    """A cold start in a new interpreter. Starting it and importing the library are not timed."""
    with closing(ChildHost(recipe.engine)) as child:
        return child.run(_weighed_start, recipe, text)


def start_here(recipe: Recipe, text: str) -> Start:
    """A start in this process, not weighed."""
    began = time.perf_counter()
    engine = open_engine(recipe)  # kept in a name, so that freeing it is not timed
    ids = engine.encode(text)
    return Start(time.perf_counter() - began, ids, None)


def weigh_here(recipe: Recipe, text: str) -> Start:
    """A start in this process whose time means nothing, because tracing slows it."""
    tracemalloc.start()
    try:
        return start_here(recipe, text)._replace(peak_bytes=tracemalloc.get_traced_memory()[1])
    finally:
        tracemalloc.stop()


def _weighed_start(_: object, recipe: Recipe, text: str) -> Start:
    before = peak_bytes()
    start = start_here(recipe, text)
    after = peak_bytes()
    return start if before is None or after is None else start._replace(peak_bytes=after - before)


def peak_bytes() -> int | None:
    """The most memory that this process has held."""
    if sys.platform == "linux":
        # Not getrusage: on Linux a child's ru_maxrss starts at the size of its parent.
        status = Path("/proc/self/status").read_bytes()
        peak = re.search(rb"VmHWM:\s*(\d+) kB", status)
        return int(peak[1]) * 1024 if peak else None
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return None
