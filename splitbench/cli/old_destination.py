"""--format and -o: which form a result takes, and where it may be written."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from splitbench.cli import inputs, output
from splitbench.errors import SplitbenchError
from splitbench.formats.table import USUAL_NAMES
from splitbench.render.renderer import Display
from splitbench.render.sections import text_blocks
from splitbench.render.writer import renderer_of, write_bytes
from splitbench.result import Result
from splitbench.sources.files import WriteError, check_writable
from splitbench.sources.results import is_saved
from splitbench.sources.tokenizers.folder import Folder
from splitbench.sources.tokenizers.model_names import repositories_behind

FORMATS = ("text", "json", "csv", "markdown", "html")
_SUFFIX_OF_FORMAT = {"text": "txt", "markdown": "md"}
_FORMAT_OF_SUFFIX = {"txt": "text", "md": "markdown", "htm": "html"}
# A name such as `run.1` or `out.log` promises nothing about the content. These do.
_KNOWN_FORMATS = {
    *FORMATS,
    *("svg", "png", "jpg", "jpeg", "gif", "webp", "pdf", "docx", "pptx", "xls", "xlsx", "ods"),
    *("tsv", "jsonl", "parquet", "xml", "yaml", "yml", "tex"),
}
# Beside a tokenizer, a file of one of these names is obeyed as soon as it exists.
_SETTINGS = (
    *("config.json", "generation_config.json", "tokenizer_config.json", "tiktoken.json"),
    *("special_tokens_map.json", "added_tokens.json", "chat_template.json", "chat_template.jinja"),
)
_RECORD = "train.json"  # It is a result too, but a training's folder is known by it.
_PARTS = ("vocab.json", "vocab.txt", "merges.txt", _RECORD)


def add_arguments(parser: argparse.ArgumentParser, formats: Sequence[str] = FORMATS) -> None:
    """The first of `formats` is the default."""
    group = parser.add_argument_group("output")
    group.add_argument(
        "--format",
        choices=formats,
        type=str.lower,
        help=f"default: by the extension of -o, else {formats[0]}",
    )
    group.add_argument(
        "-o", "--output", type=_output_path, metavar="FILE", help="write here, not to stdout"
    )
    parser.set_defaults(formats=formats)


def settle(args: argparse.Namespace) -> None:
    """Before any work: fill in `args.format`, and refuse an input or a hopeless place as -o."""
    args.format_given = bool(args.format)
    args.format = args.format or _format_of(args.output, args.formats)
    if args.output:
        inputs.protect(args)
        _protect_models(args.output)
        check_writable(args.output)
    elif output.stdout_was_closed():
        raise WriteError("Standard output is closed. Name a file for the result with -o.")


def deliver(result: Result, args: argparse.Namespace) -> None:
    """Write the result where it was asked for, then what is said beside it."""
    display = Display(**{key: vars(args)[key] for key in Display._fields if key in args})
    renderer = renderer_of(result, display._replace(errors_beside=not args.output))
    try:
        if args.format == "text" and output.on_terminal(args.output) and not display.table:
            screen = output.console()
            colour = bool(screen.color_system) and not screen.no_color
            show(renderer.screen(screen.width, colour=colour))
        else:
            output.emit(write_bytes(renderer, args.format), args.output)
        if args.output:
            inputs.mark_result(args)
        if args.output and output.on_terminal():
            show(text_blocks(renderer.headline(), output.console().width))
    except WriteError:
        if args.output and renderer.costly:
            output.emit(write_bytes(renderer, "text"))
        raise
    finally:
        origins = repositories_behind(result.signature.get("tokenizers", ()))
        for note in (*origins, *renderer.notes(), *args.closing_notes):
            output.note(note, wrap=True)
        for error in renderer.errors():
            output.error(error)


def _protect_models(path: Path) -> None:
    """A result under one of these names would spoil the model in its folder, input or not."""
    name, folder = path.name.lower(), Folder(path.parent)
    is_part = name in (*USUAL_NAMES, *_SETTINGS) or (name in _PARTS and path.exists())
    if not is_part or (name != _RECORD and is_saved(path)) or not os.access(path.parent, os.R_OK):
        return
    if folder.find(*USUAL_NAMES, "tokenizer_config.json", "merges.txt"):
        raise SplitbenchError(
            f"{path} is read as a part of the tokenizer in its folder. Write to another file."
        )


def _format_of(path: Path | None, formats: Sequence[str]) -> str:
    suffix = path.suffix.lower().removeprefix(".") if path else ""
    promised = _FORMAT_OF_SUFFIX.get(suffix, suffix)
    if promised in formats:
        return promised
    if promised not in _KNOWN_FORMATS:
        return formats[0]
    offered = ", ".join(f".{_SUFFIX_OF_FORMAT.get(name, name)}" for name in formats)
    charts = " `splitbench report` draws charts from a saved .json." * (promised in ("svg", "png"))
    raise SplitbenchError(f"The result can't be a .{suffix} file. Use one of {offered}.{charts}")


def _output_path(value: str) -> Path | None:
    """Refuse a hopeless path now, not after the work is done."""
    if value == "-":
        return None
    path = Path(value)
    try:
        if path.is_dir():
            raise argparse.ArgumentTypeError(f"{value} is a folder; name a file in it")
        if not path.parent.is_dir():
            raise argparse.ArgumentTypeError(f"the folder {path.parent} does not exist")
    except OSError as error:
        raise argparse.ArgumentTypeError(f"cannot write {value}: {error.strerror}") from error
    return path


def show(blocks: Any) -> None:
    """Write to the screen."""
    screen = output.console()
    for block in blocks:
        if isinstance(block, str):
            output.emit(f"{block}\n".encode("utf-8", "backslashreplace"))
        else:
            role, text = block if isinstance(block, tuple) else ("", block)
            screen.print(
                text,
                style={"heading": "bold", "remarks": "dim"}.get(role),
                soft_wrap=True,
                end="\n\n",
            )
