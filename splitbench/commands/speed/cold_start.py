"""Time a load and the first text, and weigh their memory, in a process that has done nothing else.

Pyodide can't start a process. There the load is timed in this one, and tracemalloc weighs it.
"""

import json
import os
import re
import subprocess
import sys
import time
import tracemalloc
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from splitbench.commands.speed.engines import Recipe, one_thread, open_engine
from splitbench.errors import SplitbenchError

HAS_PROCESSES = sys.platform != "emscripten"


class Start(NamedTuple):
    """One cold start. `peak_bytes` is the most that it added to the process, if known."""

    seconds: float
    ids: list[int]
    peak_bytes: int | None


def start_in_child(recipe: Recipe, text: str) -> Start:
    """A cold start in a new interpreter. Starting it and importing the library are not timed."""
    # -P keeps the working folder off the path; the child must import just what this process does.
    command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"]
    child = subprocess.run(
        command,
        input=json.dumps([recipe, text]).encode(),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        check=False,
    )
    if child.returncode:
        last_line = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise SplitbenchError(f"the new process ended with status {child.returncode}. {last_line}")
    return Start(*json.loads(child.stdout))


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


def _serve() -> None:
    fields, text = json.load(sys.stdin)
    recipe = Recipe(*fields)
    import_module(recipe.engine)
    with one_thread([recipe.engine]):
        before = peak_bytes()
        start = start_here(recipe, text)
        after = peak_bytes()
    if before is not None and after is not None:
        start = start._replace(peak_bytes=after - before)
    json.dump(start, sys.stdout)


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
