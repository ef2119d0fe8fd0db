"""The only module that the site calls. It routes each request to a function.

The route `"count.run"` is the public function `run` of `commands/count/page.py`, and
`"compare.chat.draw"` is `draw` of `commands/compare/page/chat.py`. What no command owns is in this
package: `"results.draw"`. A handler gets the request's JSON parameters as keyword arguments, and
its bytes, if any, as `data`. It returns JSON data, or a result, which is sent as the text of its
file. One with much to do is a job, a generator of its progress: Pyodide has no threads, so only
between slices can the worker take other requests.

A reply is its kind and its JSON text: `result`, `progress` (call `resume` for more) or `error`.
"""

import json
from collections.abc import Callable, Generator
from importlib import import_module
from importlib.util import find_spec
from time import perf_counter
from types import FunctionType, GeneratorType
from typing import Any

from splitbench.errors import Remedy, SplitbenchError, reworded
from splitbench.jobs import session as page_session  # `session` here is web/session.py
from splitbench.jobs.progress import Progress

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
        text = json.dumps(value, allow_nan=False, separators=(",", ":"), default=_file_of)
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
    page_session.listeners.append(listener)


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
                return "progress", _report(progress)
    except StopIteration as finished:
        return "result", finished.value


def _report(progress: object) -> object:
    if not isinstance(progress, Progress):
        return progress
    report: dict[str, object] = {"fraction": progress.fraction}
    if label := progress.label[:1].upper() + progress.label[1:]:
        report["label"] = f"{label}: {progress.amount}" if progress.unit == "bytes" else label
    return report | ({"partial": progress.partial} if progress.partial else {})


def _file_of(result: Any) -> str:
    """The page holds a result as the text of its file, so a restart of Python loses none."""
    return str(result.write("json"))


def _handler(route: str) -> Callable[..., object]:
    owner, *inside, name = route.split(".")
    if find_spec(f"{__name__}.{owner}"):
        module = import_module(f"{__name__}.{owner}")
    else:
        module = import_module(".".join(["splitbench.commands", owner, "page", *inside]))
    handler = getattr(module, name, None)
    public = isinstance(handler, FunctionType) and not name.startswith("_")
    if handler is None or not public or handler.__module__ != module.__name__:
        raise LookupError(f"no handler for {route!r}")
    return handler  # type: ignore[no-any-return]


def _describe(error: Exception) -> dict[str, str]:
    if isinstance(error, SplitbenchError):
        reply = {"kind": "input", "message": reworded(error.message, _WORDS)}
        remedies = error.message.remedies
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
