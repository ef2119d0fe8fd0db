"""A progress bar on stderr, if that is a screen."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from functools import cache
from time import monotonic

from splitbench.cli import output
from splitbench.document.escape import for_terminal
from splitbench.document.figures import size

REDRAW_SECONDS = 0.25


@contextmanager
def progress_bar(*, steps: bool = True) -> Iterator[Callable[[int, int, str], None]]:
    """Yield a function to call with the steps done, their total and what is being worked on."""
    from rich import progress as rich

    bar = rich.Progress(
        rich.BarColumn(24),
        *(rich.MofNCompleteColumn(), rich.TimeRemainingColumn()) * steps,
        rich.TextColumn("{task.description}", markup=False),
        console=output.console(stderr=True),
        transient=True,
        # A refresh thread would run on `speed`'s clock.
        auto_refresh=False,
        disable=not sys.stderr.isatty(),
    )
    task = bar.add_task("loading tokenizers", total=None)

    def show(done: int, total: int, label: str) -> None:
        bar.update(task, completed=done, total=total, description=for_terminal(label), refresh=True)

    with bar:
        yield show


@contextmanager
def _now_and_then() -> Iterator[Callable[[Callable[[float], tuple[int, int, str]]], None]]:
    """A bar that may be updated very often, with a function of the seconds gone by.

    A run that is over in a moment draws nothing.
    """
    started = drawn = monotonic()
    on_screen = sys.stderr.isatty()
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(progress_bar(steps=False)))

        def show(state: Callable[[float], tuple[int, int, str]]) -> None:
            nonlocal drawn
            if on_screen and (now := monotonic()) - drawn > REDRAW_SECONDS:
                drawn = now
                bar()(*state(now - started))

        yield show


@contextmanager
def share_progress() -> Iterator[Callable[[float, str], None]]:
    """Yield a function to call with the share that is done and what is being worked on."""
    with _now_and_then() as show:
        yield lambda share, label: show(lambda _: (round(share * 1000), 1000, label))


@contextmanager
def byte_progress() -> Iterator[Callable[[int, int | None, int], None]]:
    """Yield a function to call with the bytes done, their total and the text that they held."""
    with _now_and_then() as show:
        yield lambda done, total, text_bytes: show(
            lambda seconds: (done, total or 0, _byte_figures(done, total, text_bytes, seconds))
        )


def _byte_figures(done: int, total: int | None, text_bytes: int, seconds: float) -> str:
    rate = f"{size(int(text_bytes / seconds))}/s"
    if not (done and total):
        return f"{size(text_bytes)} of text, {rate}" if text_bytes else "starting"
    left = timedelta(seconds=round(seconds * (total - done) / done))
    return f"{size(done)} of {size(total)}, {rate}, {left} left"
