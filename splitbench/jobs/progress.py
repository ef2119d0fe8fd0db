"""How far a job is. A job is a generator of these, and closing the generator cancels it."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, Literal, NamedTuple, TypeVar

from splitbench.steps import finish, reporting

_Outcome = TypeVar("_Outcome")


class Progress(NamedTuple):
    """`done` of `total` is done, which is None if it is unknown. `label` says what is in hand.

    The `unit` is "bytes", "steps" where they are few, or "" for a share. `partial` is what a
    reader is left with if the job goes no further.
    """

    done: float
    total: float | None = 1
    label: str = ""
    unit: Literal["bytes", "steps", ""] = ""
    partial: Any = None

    @property
    def fraction(self) -> float:
        return min(self.done / self.total, 1) if self.total else 0

    @property
    def amount(self) -> str:
        """For the unit "bytes", as in "2.0 MB of 9.0 MB"."""
        from splitbench.document.figures import size

        done = size(round(self.done))
        return f"{done} of {size(round(self.total))}" if self.total else done


# A bare `yield` offers a pause, in which a page can redraw, and says nothing new.
Steps = Generator[Progress | None, None, _Outcome]


def complete(steps: Steps[_Outcome], progress: Callable[[Progress], object] | None) -> _Outcome:
    """Do a job to its end. Whatever `progress` raises cancels it, and is raised here."""
    with closing(steps):
        return finish(reporting(steps, lambda step: step and progress and progress(step)))
