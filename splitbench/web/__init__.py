"""The only module that the site calls: it routes requests to `splitbench.views`.

The route `"compare.draw"` is the public function `draw` of `views/compare.py`. It gets the
request's JSON parameters as keyword arguments, and the request's bytes, if any, as `data`. It
returns JSON data. A handler with much to do is a generator that yields its progress and returns
its result: Pyodide has no threads, so only between slices can the worker take other requests.

A reply is its kind and its JSON text: `result`, `progress` (call `resume` for more) or `error`.
"""

import json
from collections.abc import Callable, Generator
from importlib import import_module
from time import perf_counter
from types import FunctionType, GeneratorType

from splitbench.errors import Remedy, SplitbenchError, remedies_in, reworded
from splitbench.jobs import session

SLICE_SECONDS = 0.02

# A view that has a control for a remedy offers it, going by the reply's `remedy`.
_WORDS = {
    Remedy.ENCODING: "Choose its encoding, or save it as UTF-8.",
    Remedy.UTF16: "Choose its encoding, or save it as UTF-8.",
    Remedy.PATTERN: "It needs its split pattern: a regular expression or a preset's name.",
    Remedy.TOKENIZER_NAMES: "",
    Remedy.NATURAL_CORPUS: "Choose other languages, or open your own text.",
    Remedy.CODE_CORPUS: "Choose other languages, or open your own code.",
    Remedy.SAVE_RESULT: "Export a result as JSON to get one.",
}

_Job = Generator[object, None, object]
_jobs: dict[int, _Job] = {}


def start(request: int, route: str, parameters: str, data: bytes | None = None) -> tuple[str, str]:
    """Begin a request and run its first slice."""
    _jobs[request] = _run(route, parameters, data)
    return resume(request)


def resume(request: int) -> tuple[str, str]:
    """Run one more slice of a request that replied with `progress`."""
    job = _jobs.pop(request)
    try:
        kind, value = _run_slice(job)
        text = json.dumps(value, allow_nan=False, separators=(",", ":"))
    except Exception as error:
        job.close()
        return "error", json.dumps(_describe(error))
    if kind == "progress":
        _jobs[request] = job
    return kind, text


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


def _run_slice(job: _Job) -> tuple[str, object]:
    deadline = perf_counter() + SLICE_SECONDS
    progress = None
    try:
        while True:
            # A bare `yield` offers a pause and must not wipe out the last report.
            if (report := next(job)) is not None:
                progress = report
            if perf_counter() >= deadline:
                return "progress", progress
    except StopIteration as finished:
        return "result", finished.value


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
        reply = {"kind": "input", "message": reworded(str(error), _WORDS)}
        remedies = remedies_in(str(error))
        return reply | {"remedy": remedies[0].name.lower()} if remedies else reply
    if isinstance(error, MemoryError):
        message = "This browser ran out of memory. Try a shorter text or fewer tokenizers."
        return {"kind": "input", "message": message}
    import traceback

    return {
        "kind": "bug",
        "message": f"splitbench hit a fault of its own: {type(error).__name__}: {error}",
        "detail": "".join(traceback.format_exception(error)),
    }
