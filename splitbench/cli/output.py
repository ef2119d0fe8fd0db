"""Where a command's words go: results to stdout or a file, everything else to stderr."""

import io
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from shutil import get_terminal_size
from textwrap import fill
from typing import TYPE_CHECKING

from splitbench.cli.remedies import WORDS
from splitbench.document.display import Display
from splitbench.document.escape import for_terminal_lines
from splitbench.errors import Message, reworded
from splitbench.sources.files import WriteError, write_whole
from splitbench.sources.texts.textfile import readable

if TYPE_CHECKING:
    from rich.console import Console

    from splitbench.document.blocks import Block


def emit(result: bytes, path: Path | None = None) -> None:
    """Write a finished, escaped result to `path` or stdout."""
    if path is not None:
        write_whole(path, result)
        note(f"Wrote {path}")
        return
    try:
        sys.stdout.flush()
        # Unbuffered (`python -u`), one call may write only a part.
        rest = memoryview(result)
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as failure:
        raise WriteError(f"Cannot write the result: {failure.strerror}.") from failure


def show(blocks: Iterable["Block"], display: Display) -> None:
    """Write to the screen. Where colour is not wanted, no other style is either."""
    from rich.text import Text

    from splitbench.document.text import TextWriter

    screen = console()
    colour = bool(screen.color_system) and not screen.no_color
    lines = TextWriter(display, screen.width, screen=True, colour=colour).lines(blocks)
    if text := Text("\n").join(Text.assemble(*line) for line in lines):
        screen.print(text if colour else Text(text.plain), soft_wrap=True)


def note(message: str, *, wrap: bool = False) -> None:
    """Tell the user something that is no part of the result. It is escaped here."""
    message = _readable(reworded(message, WORDS))
    if wrap and sys.stderr.isatty():
        message = fill(message, get_terminal_size().columns, break_on_hyphens=False)
    with suppress(OSError):  # A note that can't be written must not cost the result.
        print(for_terminal_lines(message), file=sys.stderr)


def error(message: str) -> None:
    note(Message("splitbench: error:", message))


def on_terminal(path: Path | None = None) -> bool:
    """Whether a result sent to `path` (stdout if None) is read on a screen."""
    return path is None and sys.stdout.isatty()


def console(*, stderr: bool = False) -> "Console":
    """A rich console that honours NO_COLOR and reads no markup in what it prints."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def stdout_was_closed() -> bool:
    return sys.__stdout__ is None and getattr(sys.stdout, "name", None) == os.devnull


def prepare_streams() -> None:
    """Write UTF-8 whatever the locale, as files are written, and nowhere if a stream is closed."""
    for name in ("stdout", "stderr"):
        # Python makes a closed stream None, and `print` takes that to mean stdout.
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _readable(message: str) -> str:
    """Join the bytes of file names again. A message may also quote surrogates that are no bytes."""
    try:
        return readable(message)
    except UnicodeError:
        return message
