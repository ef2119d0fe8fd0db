"""Where a command's words go: results to stdout or a file, everything else to stderr."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from splitbench.render.escape import for_terminal_lines
from splitbench.render.sections import Section, sections_text, text_blocks
from splitbench.sources.files import WriteError, write_whole
from splitbench.sources.textfile import readable

if TYPE_CHECKING:
    from rich.console import Console

_STYLES = {"heading": "bold", "remarks": "dim"}


def emit(result: str | bytes, path: Path | None = None) -> None:
    """Write a finished, escaped result to `path` or stdout. Text gets a final newline."""
    if isinstance(result, str):
        result = (result.removesuffix("\n") + "\n").encode("utf-8", "backslashreplace")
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


def emit_sections(sections: Iterable[Section], path: Path | None = None) -> None:
    """Write sections as text. On a screen, prose is wrapped and a wide table comes in parts."""
    if not on_terminal(path):
        emit(sections_text(sections), path)
        return
    screen = console()
    for role, text in text_blocks(sections, screen.width):
        screen.print(text, style=_STYLES.get(role), soft_wrap=True, end="\n\n")


def note(message: str) -> None:
    """Tell the user something that is no part of the result. It is escaped here."""
    print(for_terminal_lines(_readable(message)), file=sys.stderr)


def warn(message: str) -> None:
    note(f"splitbench: warning: {message}")


def error(message: str) -> None:
    note(f"splitbench: error: {message}")


def on_terminal(path: Path | None = None) -> bool:
    """Whether a result sent to `path` (stdout if None) is read on a screen."""
    return path is None and sys.stdout.isatty()


def console(*, stderr: bool = False) -> "Console":
    """A rich console that honours NO_COLOR and reads no markup in what it prints."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def use_utf8() -> None:
    """Write UTF-8 whatever the locale, as files are written."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _readable(message: str) -> str:
    """Join the bytes of file names again. A message may also quote surrogates that are no bytes."""
    try:
        return readable(message)
    except UnicodeError:
        return message
