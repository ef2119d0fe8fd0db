"""--format and -o: which form a result takes, and where it may be written."""

import argparse
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from splitbench.cli.options import split_commas
from splitbench.errors import SplitbenchError

_FORMATS = ("text", "json", "csv", "markdown", "html")
_SUFFIX_OF_FORMAT = {"text": "txt", "markdown": "md"}
_FORMAT_OF_SUFFIX = {"txt": "text", "md": "markdown", "htm": "html"}
# A name such as `run.1` or `out.log` promises nothing about the content. These do.
_KNOWN_FORMATS = {
    *_FORMATS,
    *("svg", "png", "jpg", "jpeg", "gif", "webp", "pdf", "docx", "pptx", "xls", "xlsx", "ods"),
    *("tsv", "jsonl", "parquet", "xml", "yaml", "yml", "tex"),
}


def add_arguments(parser: argparse.ArgumentParser, formats: Sequence[str] = _FORMATS) -> None:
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
    """Before any work: fill in `args.format`, and refuse to write over an input."""
    args.format = args.format or _format_of(args.output, args.formats)
    if args.output and args.output.is_file():
        for path in _inputs(args):
            if os.access(path, os.F_OK) and args.output.samefile(path):
                raise SplitbenchError(f"{args.output} is one of the inputs. Write to another file.")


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


def _inputs(args: argparse.Namespace) -> Iterator[str]:
    """All but --baseline, which a new run may well replace."""
    for name in ("file", "files", "train", "tokenizers", "corpus"):
        given = getattr(args, name, None) or []
        yield from split_commas(map(str, given if isinstance(given, list) else [given]))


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
