"""Where an engine runs: in this process, or in one of its own, whose end costs only its rows."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import IO, Any, TypeVar

from splitbench.commands.speed.engines import import_library, one_thread, open_engine
from splitbench.commands.speed.interface import Engine, Recipe
from splitbench.errors import SplitbenchError

Answer = TypeVar("Answer")

HAS_PROCESSES = sys.platform != "emscripten"
ANSWER_SECONDS = 60.0
"""A process that takes longer over an import, a load or one value is taken to hang."""


class ProcessLostError(SplitbenchError):
    """An engine's process ended, hung, or could not import its library."""


class Host:
    """Holds one engine at a time, in this process."""

    def __init__(self, engine: Engine | None = None) -> None:
        self._engine = engine

    def load(self, recipe: Recipe) -> None:
        self._engine = open_engine(recipe)

    def run(self, task: Callable[..., Answer], *arguments: Any) -> Answer:
        """What `task` gives for the engine and the `arguments`."""
        return task(self._engine, *arguments)

    def close(self) -> None:
        self._engine = None


class ChildHost(Host):
    """Holds it in a new interpreter, which does the timing too, so no message is on the clock.

    A process that ended is replaced for the next task. After a hang that would cost another
    wait, so the tasks fail at once until the next load, or for good if it was the import.
    """

    def __init__(self, engine_name: str) -> None:
        self._name = engine_name
        self._recipe: Recipe | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._held = ExitStack()
        self._import_failure = self._hang = ""

    def load(self, recipe: Recipe) -> None:
        self._recipe, self._hang = None, ""
        self._call("load", recipe)
        self._recipe = recipe

    def run(self, task: Callable[..., Answer], *arguments: Any) -> Answer:
        answer: Answer = self._call("run", task, *arguments)
        return answer

    def close(self) -> None:
        self._process = None
        with suppress(OSError):  # a request that is still in the pipe's buffer
            self._held.close()

    def _call(self, *request: Any) -> Any:
        if failure := self._import_failure or self._hang:
            raise ProcessLostError(failure)
        if self._process is None:
            self._start()
        return self._exchange(request)

    def _start(self) -> None:
        self._errors: IO[bytes] = self._held.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        # -P keeps the working folder off the path: the child must import just what this one does.
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()", self._name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        self._process = self._held.enter_context(process)
        self._held.callback(process.kill)
        try:
            self._exchange(("close",))  # any answer shows that the import is over
        except SplitbenchError as error:
            self._import_failure = f"it can't be imported: {error.message}"
            raise ProcessLostError(self._import_failure) from None
        if self._recipe:
            self._exchange(("load", self._recipe))

    def _exchange(self, request: tuple[Any, ...]) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout
        watchdog = threading.Timer(ANSWER_SECONDS, self._end_hung, [process])
        watchdog.daemon = True
        watchdog.start()
        try:
            _send(request, process.stdin)
            failure, answer = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = process.wait()
            self._errors.seek(0)
            words = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            self.close()
            ending = f"its process ended with status {status}. {words}".strip()
            raise ProcessLostError(self._hang or ending) from None
        finally:
            watchdog.cancel()
        if failure:
            raise SplitbenchError(failure)
        return answer

    def _end_hung(self, process: "subprocess.Popen[bytes]") -> None:
        self._hang = f"it gave no answer in {ANSWER_SECONDS:g} s"
        process.kill()


def host_for(engine_name: str, clock: object) -> Host:
    """A process of its own for a rival, unless the clock can only be read in this one."""
    try:
        is_portable = b"__main__" not in pickle.dumps(clock)
    except (pickle.PicklingError, AttributeError, TypeError):
        is_portable = False
    return ChildHost(engine_name) if HAS_PROCESSES and is_portable else Host()


def describe_failure(error: BaseException) -> str:
    """What an engine raised, in one line. An interruption is no failure, and is raised again."""
    # A panic in a Rust library derives from BaseException, and its class can't be imported.
    if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
        raise error
    return " ".join(str(error).split())[:300] or type(error).__name__


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    name, host = sys.argv[1], Host()
    # What a library prints must not get among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    import_library(name)
    with one_thread([name]), suppress(EOFError):
        while True:
            method, *arguments = pickle.load(sys.stdin.buffer)
            try:
                _send(("", getattr(host, method)(*arguments)), answers)
            except BaseException as error:
                _send((describe_failure(error), None), answers)
