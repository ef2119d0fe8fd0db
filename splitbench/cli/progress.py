"""A progress bar on stderr, if that is a screen."""

import sys
from contextlib import ExitStack
from datetime import timedelta
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING

from splitbench.cli import output
from splitbench.document.escape import for_terminal
from splitbench.jobs.progress import Progress

if TYPE_CHECKING:
    import rich.progress

_REDRAW_SECONDS = 0.25


class ProgressBar(ExitStack):
    """`show` may be called very often. A job that is over in a moment draws nothing.

    Steps are few and may be long, so each new one is drawn at once.
    """

    def __init__(self) -> None:
        super().__init__()
        self.latest = Progress(0, None)
        self._on_screen = sys.stderr.isatty()
        self._started = self._drawn = monotonic()

    def show(self, progress: Progress) -> None:
        before, self.latest = self.latest, progress
        if not self._on_screen:
            return
        now = monotonic()
        if progress.unit == "steps":
            is_due = (progress.done, progress.label) != (before.done, before.label)
        else:
            is_due = now - self._drawn > _REDRAW_SECONDS
        if is_due:
            self._drawn = now
            words = for_terminal(_describe(progress, now - self._started))
            task = self._bar.task_ids[0]
            self._bar.update(task, completed=progress.done, total=progress.total, description=words)
            self._bar.refresh()

    @cached_property
    def _bar(self) -> "rich.progress.Progress":
        import rich.progress

        bar = rich.progress.Progress(
            rich.progress.BarColumn(24),
            rich.progress.TextColumn("{task.description}", markup=False),
            console=output.console(stderr=True),
            transient=True,
            auto_refresh=False,  # Its thread would disturb what is being timed.
        )
        bar.add_task("", total=None)
        return self.enter_context(bar)


def _describe(progress: Progress, seconds: float) -> str:
    from splitbench.document.figures import size

    done, total = round(progress.done), round(progress.total or 0)
    words = [progress.label]
    if progress.unit == "steps":
        words.insert(0, f"{done}/{total}")
    elif progress.unit == "bytes":
        words.append(progress.amount)
        words.append(f"{size(int(done / seconds))}/s")
    if progress.unit and done and total:
        words.append(f"{timedelta(seconds=round(seconds * max(total - done, 0) / done))} left")
    return ", ".join(filter(None, words))
