"""A progress bar on stderr, if that is a screen."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from splitbench.cli import output
from splitbench.render.escape import for_terminal


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int, str], None]]:
    """Yield a function to call with the steps done, their total and what is being worked on."""
    from rich import progress as rich

    bar = rich.Progress(
        rich.BarColumn(24),
        rich.MofNCompleteColumn(),
        rich.TimeRemainingColumn(),
        rich.TextColumn("{task.description}", markup=False),
        console=output.console(stderr=True),
        transient=True,
        # A refresh thread would run on `speed`'s clock, and keep `survey` from forking workers.
        auto_refresh=False,
        disable=not sys.stderr.isatty(),
    )
    task = bar.add_task("loading tokenizers", total=None)

    def show(done: int, total: int, label: str) -> None:
        bar.update(task, completed=done, total=total, description=for_terminal(label), refresh=True)

    with bar:
        yield show
