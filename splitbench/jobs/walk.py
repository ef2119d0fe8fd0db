"""A walk over the parts of a data set, in their order, here or shared among workers."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from math import inf
from typing import TYPE_CHECKING, TypeVar

from splitbench.errors import WorkFailedError
from splitbench.jobs.workers import RunningOptions, WorkerDiedError, bytes_worth_workers, run_jobs
from splitbench.sources.texts.documents import Dataset, Part
from splitbench.sources.texts.documents.file import InputFile
from splitbench.sources.texts.documents.parts import Rows, TextFiles

if TYPE_CHECKING:
    from concurrent.futures import Executor

USUAL_PACKING = 4
_PARTS_AHEAD_FOR_A_WORKER = 4
_NOT_SHARED = "A pipe's text lies on this machine alone, so the cluster was not used."

_Setup = TypeVar("_Setup")
_Outcome = TypeVar("_Outcome")


class Walk:
    """Decides who does the work, by how much there is. `notes` are for the user."""

    def __init__(
        self, options: RunningOptions, dataset: Dataset, parts: Iterator[Part], tokenizers: int
    ) -> None:
        self.notes: list[str] = []
        if dataset.is_local and hasattr(options.executor, "get_executor"):
            options = replace(options, executor=None)
            self.notes.append(_NOT_SHARED)
        self._executor: Executor | None
        self._workers, self._executor = options.pool(is_large=True)
        if self._workers > 1 and not self._executor:
            least_bytes = 0 if options.workers else bytes_worth_workers() / tokenizers
            parts, is_large = _looking_ahead(parts, least_bytes)
            self._workers = self._workers if is_large else 1
        self._parts = parts

    def in_order(
        self,
        work: Callable[[Part, _Setup], _Outcome],
        setup: _Setup,
        stays: Callable[[Part], bool] = lambda _: False,
    ) -> Generator[tuple[Part, _Outcome | None], None, None]:
        """Each part with what a worker made of it, or with None if it is to be done here and now.

        So rows, notes and the first error are always alike. A part that `stays` goes to no worker.
        """
        if self._workers == 1 and not self._executor:
            yield from ((part, None) for part in self._parts)
            return
        early: dict[int, tuple[Part, _Outcome | BaseException | None]] = {}
        turn = 0

        def jobs() -> Iterator[tuple[tuple[int, Part], str] | None]:
            for number, part in enumerate(self._parts):
                # Behind a slow part, the outcomes of later ones must not pile up.
                while number - turn >= _PARTS_AHEAD_FOR_A_WORKER * self._workers:
                    yield None
                if stays(part):
                    early[number] = part, None
                else:
                    yield (number, part), "setup"

        def take(numbered: tuple[int, Part], outcome: _Outcome | BaseException) -> None:
            early[numbered[0]] = numbered[1], outcome

        shared = {"setup": (work, setup)}
        pauses = run_jobs(_do, jobs(), shared, take, workers=self._workers, executor=self._executor)
        with closing(pauses):
            for _ in chain(pauses, [None]):
                while turn in early:
                    part, outcome = early.pop(turn)
                    if isinstance(outcome, BaseException):
                        raise _explained(outcome)
                    yield part, outcome
                    turn += 1


def text_bytes_of(dataset: Dataset, sources: object) -> float:
    """About how much text is to come. A list goes by its start; an iterator may be endless."""
    if dataset.size is not None:
        files = (entry.file for entry in dataset.entries)
        return sum(file.size * (USUAL_PACKING if _is_packed_file(file) else 1) for file in files)
    if not isinstance(sources, list | tuple):
        return inf
    first = sources[:100]
    return sum(len(str(item)) for item in first) * len(sources) / len(first)


def is_packed(part: Part) -> bool:
    """Whether its size on disk says little about how much text it has."""
    if isinstance(part, Rows):
        return _is_packed_file(part.file)
    return isinstance(part, TextFiles) and part.is_compressed


def _is_packed_file(file: InputFile) -> bool:
    return bool(file.compression) or file.suffix in (".parquet", ".xlsx")


def _looking_ahead(parts: Iterator[Part], least_bytes: float) -> tuple[Iterator[Part], bool]:
    """The same parts, and whether they are several and hold more text than `least_bytes`."""
    ahead, text_bytes = [], 0
    for part in parts:
        ahead.append(part)
        text_bytes += part.size * USUAL_PACKING if is_packed(part) else part.size
        if len(ahead) > 1 and text_bytes > least_bytes:
            return chain(ahead, parts), True
    return iter(ahead), False


def _do(
    numbered: tuple[int, Part], shared: tuple[Callable[[Part, _Setup], _Outcome], _Setup]
) -> _Outcome:
    work, setup = shared
    return work(numbered[1], setup)


def _explained(error: BaseException) -> BaseException:
    if isinstance(error, WorkerDiedError):
        return WorkFailedError("Workers died, perhaps for lack of memory. Try fewer of them.")
    if type(error).__module__.startswith(("distributed.", "concurrent.")):
        return WorkFailedError(f"The workers did not finish: {type(error).__name__}: {error}")
    return error
