"""--format and -o: which form a result takes, and where it may be written."""

import argparse
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import IO, cast

from splitbench.cli import inputs, output
from splitbench.cli.parser import STDOUT, output_path
from splitbench.cli.remedies import WORDS
from splitbench.document.display import Display
from splitbench.document.figures import listed
from splitbench.errors import SplitbenchError
from splitbench.jobs.call import FORMATS, IMAGES, Call
from splitbench.jobs.flags import Flag
from splitbench.jobs.result import Result
from splitbench.jobs.saved import is_saved
from splitbench.sources.files import WriteError, check_writable, writing_together
from splitbench.sources.tokenizers.folder import would_spoil_tokenizer
from splitbench.sources.tokenizers.model_names import repositories_behind

_SUFFIX_OF_FORMAT = {"text": "txt", "markdown": "md", "latex": "tex"}
_FORMAT_OF_SUFFIX = {"txt": "text", "md": "markdown", "htm": "html", "tex": "latex"}
# A name such as `run.1` or `out.log` promises nothing about the content. These do.
_KNOWN_FORMATS = {
    *FORMATS,
    *IMAGES,
    *("jpg", "jpeg", "gif", "webp", "eps", "docx", "pptx", "xls", "xlsx", "ods"),
    *("tsv", "jsonl", "parquet", "xml", "yaml", "yml"),
}
_BINARY = ("png", "pdf")
_EMPTY_BOXES = (
    "Some characters are drawn as empty boxes: no font here has them, or a label mixes scripts. "
    "Write a .svg or a .html, which a browser draws with its own fonts and can print as PDF."
)
_TABLE_FORMATS = ("text", "csv", "markdown", "latex")


def flags(command: ModuleType) -> Iterator[Flag]:
    """A command that has an -o of its own, for what else it writes, sends its result to stdout."""
    formats = _formats(command)
    has_own = any("-o" in flag.names for flag in command.FLAGS)
    default = formats[0] if has_own else f"by the extension of -o, else {formats[0]}"
    yield Flag(
        "--format", group="output", choices=formats, type=str.lower, help=f"default: {default}"
    )
    if not has_own:
        meaning = "write here, not to stdout"
        yield Flag("-o", "--output", group="output", type=output_path, metavar="FILE", help=meaning)


def settle(args: argparse.Namespace, command: ModuleType) -> Call:
    """Before any work: choose the format, and refuse an input or a hopeless place as -o."""
    args.output, format_given = getattr(args, "output", None), bool(args.format)
    args.format = args.format or _format_of(args.output, _formats(command))
    files = _data_files(args)
    if len({*map(os.path.realpath, files)}) < len(files):
        raise SplitbenchError(f"{files[-1]} is named for two outputs. Give each a file of its own.")
    for path in _written(args):
        inputs.protect(args, path)
        if would_spoil_tokenizer(path, is_saved):
            raise SplitbenchError(
                f"{path} is read as a part of the tokenizer in its folder. Write to another file."
            )
        check_writable(path)
    if STDOUT in files:
        inputs.protect_from_stdout(args)
    if not args.output and output.stdout_was_closed():
        raise WriteError("Standard output is closed. Name a file for the result with -o.")
    if getattr(args, "table", None) and args.format not in _TABLE_FORMATS:
        raise SplitbenchError(
            f"--table has no {args.format} form. Write to a .csv, .md or .tex file."
        )
    on_terminal = output.on_terminal(args.output)
    if on_terminal and args.format in _BINARY:
        raise SplitbenchError(f"Name a file for the picture, as in `-o chart.{args.format}`.")
    return Call(args, output.note, format_given, on_terminal, partial(_open_files, args))


def _data_files(args: argparse.Namespace) -> list[Path]:
    """What the command's own flags name for it to write."""
    return [path for name in args.data_files if (path := getattr(args, name))]


def _written(args: argparse.Namespace) -> list[Path]:
    return [path for path in (args.output, *_data_files(args)) if path and path != STDOUT]


@contextmanager
def _open_files(args: argparse.Namespace) -> Iterator[list[IO[bytes]]]:
    files = _data_files(args)
    paths = [path for path in files if path != STDOUT]
    with writing_together(paths) as streams:
        by_path = dict(zip(paths, streams, strict=True))
        yield [by_path.get(path) or cast(IO[bytes], _Stdout()) for path in files]
    for path in paths:
        inputs.mark_result(args, path)
        output.note(f"Wrote {path}")


class _Stdout:
    def write(self, data: bytes) -> None:
        output.emit(data)


def deliver(result: Result, call: Call) -> None:
    """Write the result where it was asked for, then what is said beside it."""
    args = call.args
    try:
        _write(result, call, args.format, args.output)
        if args.output:
            inputs.mark_result(args, args.output)
        if args.output and output.on_terminal():
            output.show(result.headline(), _display(args))
    except WriteError:
        if args.output:  # The work must not be lost with its file.
            _write(result, call, "text", None)
        raise
    finally:
        if call.measures:
            if origins := repositories_behind(result.signature.get("tokenizers", ())):
                output.note(f"{listed(origins)}.", wrap=True)
            for note in result.remarks():
                output.note(note, wrap=True)
        for note in call.closing_notes:
            output.note(note, wrap=True)
        for error in result.errors() if call.measures else ():
            output.error(error)


def show_instead(partial: Result, call: Call) -> None:
    """A part of a result goes to stdout: it must not take the place of a whole one in a file."""
    if call.args.output:
        call.args.format, call.args.output = "text", None
    deliver(partial, call)


def _write(result: Result, call: Call, form: str, path: Path | None) -> None:
    display = _display(call.args)
    if form == "text":
        display = display._replace(notes_apart=call.measures and not path, words=WORDS)
    if STDOUT in _data_files(call.args):
        output.note(result.write(form, display).removesuffix("\n"))
    elif form in _BINARY:
        from splitbench.document.charts.images import converted, lacks_glyphs

        svg = result.write("svg", display._replace(theme=display.theme or "light"))
        output.emit(converted(svg, form), path)
        if lacks_glyphs(svg):
            output.note(_EMPTY_BOXES, wrap=True)
    elif form == "text" and output.on_terminal(path):
        from splitbench.jobs.writing import shown

        output.show(shown(result, display), display)
    else:
        output.emit(result.write(form, display).encode("utf-8", "backslashreplace"), path)


def _display(args: argparse.Namespace) -> Display:
    """From the flags that have the names of its fields."""
    names = ("details", "metric", "chart", "theme", "table")
    return Display(**{name: getattr(args, name) for name in names if name in args})


def _formats(command: ModuleType) -> Sequence[str]:
    """The first is the default."""
    return getattr(command, "FORMATS", FORMATS)


def _format_of(path: Path | None, formats: Sequence[str]) -> str:
    suffix = path.suffix.lower().removeprefix(".") if path else ""
    promised = _FORMAT_OF_SUFFIX.get(suffix, suffix)
    if promised in formats:
        return promised
    if promised not in _KNOWN_FORMATS:
        return formats[0]
    offered = ", ".join(f".{_SUFFIX_OF_FORMAT.get(name, name)}" for name in formats)
    advice = [f"Use one of {offered}."]
    if promised in IMAGES:
        advice.append(
            f"For a chart, save a .json, then run `splitbench report FILE.json -o chart.{suffix}`."
        )
    raise SplitbenchError(f"The result can't be a .{suffix} file.", *advice)
