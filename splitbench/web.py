"""The only module that the site calls: it routes requests to `splitbench.views`.

The route `"compare.draw"` is the public function `draw` of `views/compare.py`. It gets the
request's JSON parameters as keyword arguments, and the request's bytes, if any, as `data`. It
returns JSON data. A handler with much to do is a generator that yields its progress and returns
its result: Pyodide has no threads, so only between slices can the worker take other requests.

Every reply is JSON text with one key: `result`, `progress` (call `resume` for more) or `error`.
"""

import json
from collections.abc import Callable, Generator
from importlib import import_module
from time import perf_counter
from types import FunctionType, GeneratorType

from splitbench.errors import SplitbenchError
from splitbench.views import session

SLICE_SECONDS = 0.02

_Job = Generator[object, None, object]
_jobs: dict[int, _Job] = {}


def start(request: int, route: str, parameters: str, data: bytes | None = None) -> str:
    """Begin a request and run its first slice."""
    _jobs[request] = _run(route, parameters, data)
    return resume(request)


def resume(request: int) -> str:
    """Run one more slice of a request that replied with `progress`."""
    job = _jobs.pop(request)
    try:
        reply = _run_slice(job)
        text = json.dumps(reply, allow_nan=False, separators=(",", ":"))
    except Exception as error:
        job.close()
        return json.dumps({"error": _describe(error)})
    if "progress" in reply:
        _jobs[request] = job
    return text


def cancel(request: int) -> None:
    """Stop a request and run its handler's clean-up. A finished request is left alone."""
    if job := _jobs.pop(request, None):
        job.close()


def watch(listener: Callable[[str], None]) -> None:
    """Tell `listener` of each tokenizer that a handler takes up, so a hang can be traced to it."""
    session.listeners.append(listener)


def _run(route: str, parameters: str, data: bytes | None) -> _Job:
    arguments = json.loads(parameters)
    if data is not None:
        arguments["data"] = data
    result = _handler(route)(**arguments)
    return (yield from result) if isinstance(result, GeneratorType) else result


def _run_slice(job: _Job) -> dict[str, object]:
    deadline = perf_counter() + SLICE_SECONDS
    progress = None
    try:
        while True:
            # A bare `yield` offers a pause and must not wipe out the last report.
            if (report := next(job)) is not None:
                progress = report
            if perf_counter() >= deadline:
                return {"progress": progress}
    except StopIteration as finished:
        return {"result": finished.value}


def _handler(route: str) -> Callable[..., object]:
    view, _, name = route.partition(".")
    module = import_module(f"splitbench.views.{view}")
    handler = getattr(module, name, None)
    public = isinstance(handler, FunctionType) and not name.startswith("_")
    if handler is None or not public or handler.__module__ != module.__name__:
        raise LookupError(f"no handler for {route!r}")
    return handler  # type: ignore[no-any-return]


def _describe(error: Exception) -> dict[str, str]:
    if isinstance(error, SplitbenchError):
        return {"kind": "input", "message": str(error)}
    if isinstance(error, MemoryError):
        message = "This browser ran out of memory. Try a shorter text or fewer tokenizers."
        return {"kind": "input", "message": message}
    import traceback

    return {
        "kind": "bug",
        "message": f"splitbench hit a fault of its own: {type(error).__name__}: {error}",
        "detail": "".join(traceback.format_exception(error)),
    }
