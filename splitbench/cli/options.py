"""The input options that commands share, each `add_` beside the function that reads it."""

import argparse
import os
import re
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

from splitbench.cli import output
from splitbench.errors import SplitbenchError
from splitbench.sources.texts import textfile
from splitbench.sources.tokenizers.names import Labelled, split_label, teaching_name
from splitbench.sources.tokenizers.native.choice import ENGINES
from splitbench.sources.tokenizers.prepare import prepare_all
from splitbench.teaching import TeachingSettings
from splitbench.tokenizer import Prepared

_STDIN = Path("-")
# What else is read with it: nothing, a model's settings, all of a folder, or its text by language.
InputKind = Literal["file", "tokenizer", "documents", "corpus"]

_PATTERN_HELP = (
    "the split pattern for a tiktoken rank file, which holds none: an expression, or a preset "
    "such as o200k"
)


def _int_from(lowest: int, value: str) -> int:
    """An argparse type: a whole number from `lowest` up."""
    if not value.isdecimal() or int(value) < lowest:
        raise argparse.ArgumentTypeError(f"expected a whole number from {lowest} up, not {value!r}")
    return int(value)


positive_int, non_negative_int = partial(_int_from, 1), partial(_int_from, 0)


def argument_text(value: str) -> str:
    """An argparse type: text as it was typed, even where the locale could not decode it."""
    try:
        return value.encode("utf-8", "surrogateescape").decode("utf-8")
    except UnicodeError as error:
        raise argparse.ArgumentTypeError(
            "the text is not UTF-8; put it in a file and name its --encoding"
        ) from error


def split_commas(values: Iterable[str] | None) -> list[str]:
    """The items of an option that repeats or takes commas, each once. A path stays whole."""
    items: list[str] = []
    for value in values or ():
        # Unlike Path.exists, this is also False for a list that is too long to be a path.
        is_path = any(os.access(path, os.F_OK) for path in (value, re.sub("^[^,=]*=", "", value)))
        items += [value] if is_path else filter(None, map(str.strip, value.split(",")))
    return list(dict.fromkeys(items))


def add_input(
    group: argparse._ActionsContainer, *flags: str, names: InputKind = "file", **settings: Any
) -> None:
    """An argument that may name files to read, which -o then refuses to write over."""
    action = group.add_argument(*flags, **settings)
    group.set_defaults(inputs={**(group.get_default("inputs") or {}), action.dest: names})


def add_tokenizers(
    parser: argparse.ArgumentParser,
    *,
    required: bool = False,
    default_help: str = "",
    pattern_help: str = _PATTERN_HELP,
) -> None:
    """-t and --pattern."""
    add_input(
        parser,
        "-t",
        "--tokenizer",
        "--tokenizers",
        names="tokenizer",
        dest="tokenizers",
        action="append",
        required=required,
        metavar="SPEC",
        help="a name from `splitbench list`, a Hub id[@revision], a file or a folder, with "
        "LABEL= before it to rename it; repeat it or use commas"
        + (f" (default: {default_help})" if default_help else ""),
    )
    add_pattern(parser, pattern_help)


def add_pattern(parser: argparse.ArgumentParser, pattern_help: str = _PATTERN_HELP) -> None:
    parser.add_argument("--pattern", type=argument_text, help=pattern_help)


def document_paths(args: argparse.Namespace, purpose: str) -> list[Path]:
    """What `paths` names, or else stdin."""
    paths = args.paths or ["-"]
    if "-" in paths and (not sys.stdin or (sys.stdin.isatty() and not args.paths)):
        raise SplitbenchError(f"Name the files or folders {purpose}, or pipe a text in.")
    return _paths(paths)


def corpus_paths(args: argparse.Namespace) -> list[Path] | None:
    """What an optional --corpus names, for a command that has `add_documents`."""
    if not args.paths and (args.column or args.whole_files or args.skip_bad):
        raise SplitbenchError("--column, --whole-files and --skip-bad are for a --corpus.")
    return _paths(args.paths) if args.paths else None


def _paths(paths: list[str]) -> list[Path]:
    if "" in paths:
        raise SplitbenchError("One of the paths is empty. For this folder, give a dot.")
    return [*map(Path, paths)]


def add_engine(group: argparse._ActionsContainer) -> None:
    """--engine."""
    group.add_argument(
        "--engine",
        choices=ENGINES,
        default="auto",
        help="what encodes: splitbench's own code (python), or tiktoken or tokenizers if known to "
        "give the same ids (native, which says why if neither can); auto, the default, takes the "
        "quicker",
    )


def tokenizer_specs(args: argparse.Namespace, default: Sequence[str] = ()) -> list[str]:
    """What -t names, in order; `default` if it was not given."""
    specs = split_commas(args.tokenizers)
    if args.tokenizers and not specs:
        raise SplitbenchError("-t names no tokenizer. `splitbench list` shows the short names.")
    return specs or list(default)


def load_tokenizers(args: argparse.Namespace, default: Sequence[str] = ()) -> list[Prepared]:
    """Load what -t names. With `add_teaching`, its options apply and --train has trained them."""
    teaching = teaching_settings(args)._replace(training_text=training_text(args) or "")
    return prepare_all(tokenizer_specs(args, default), args.pattern, teaching)


def unloaded_tokenizers(args: argparse.Namespace) -> list[Labelled]:
    """What -t names, with only the teaching tokenizers made: set up, but untrained."""
    teaching = teaching_settings(args)
    return [
        Labelled(label, teaching.create(name) if (name := teaching_name(spec)) else spec)
        for label, spec in map(split_label, tokenizer_specs(args))
    ]


def teaching_settings(args: argparse.Namespace) -> TeachingSettings:
    return TeachingSettings(
        **{key: vars(args)[key] for key in TeachingSettings._fields if key in args}
    )


def add_teaching(parser: argparse.ArgumentParser, *, trained_on: str = "the text itself") -> None:
    """--train, --num-merges, --max-token-length and --vocab-size. Needs `add_reading` too."""
    group = parser.add_argument_group("teaching tokenizers")
    add_input(
        group,
        "--train",
        type=Path,
        metavar="FILE",
        help=f"train naive-bpe and toy-unigram on this text (default: {trained_on})",
    )
    defaults = TeachingSettings()._asdict()
    for name, kind, meaning in (
        ("num_merges", non_negative_int, "naive-bpe: the most merges to learn"),
        ("max_token_length", positive_int, "toy-unigram: the longest token, in characters"),
        ("vocab_size", positive_int, "toy-unigram: the tokens to keep"),
    ):
        group.add_argument(
            "--" + name.replace("_", "-"),
            type=kind,
            default=defaults[name],
            metavar="N",
            help=f"{meaning} (default: %(default)s)",
        )


def training_text(args: argparse.Namespace) -> str | None:
    """The text of --train, if it was given."""
    if getattr(args, "train", None) is None:
        return None
    if not (corpus := read_file(args.train, args)):
        raise SplitbenchError(f"{args.train} is empty. Give --train a file with some text.")
    return corpus


def add_reading(parser: argparse.ArgumentParser) -> None:
    """--encoding and --keep-line-ends."""
    group = parser.add_argument_group("reading text files")
    group.add_argument(
        "--encoding", default="utf-8", metavar="NAME", help="their encoding (default: %(default)s)"
    )
    group.add_argument(
        "--keep-line-ends", action="store_true", help="keep CRLF and CR, which are otherwise LF"
    )


def add_documents(group: argparse._ActionsContainer, *, may_skip: bool = True) -> None:
    """--column, --whole-files and --skip-bad, of which a sample has no need."""
    add = group.add_argument
    add(
        "--column",
        action="append",
        type=argument_text,
        metavar="NAME",
        help="a table's column, with dots for a nested field; repeat it or use commas (default: "
        "a text, a chat, a prompt and its answers, Alpaca's columns or a batch request)",
    )
    add("--whole-files", action="store_true", help="take every file as one text, none as a table")
    if may_skip:
        meaning = "leave out broken rows and files that can't be read as text, and say how many"
        add("--skip-bad", action="store_true", help=meaning)


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """What `add_documents` and `add_reading` set, as the library's keywords."""
    names = ("column", "whole_files", "skip_bad", "encoding", "keep_line_ends")
    return {name: getattr(args, name) for name in names if name in args}


def add_text(parser: argparse.ArgumentParser, purpose: str) -> argparse._ActionsContainer:
    """TEXT and -f, in a group of which one may be given. Needs `add_reading` too."""
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", type=argument_text, metavar="TEXT", help=purpose)
    add_input(source, "-f", "--file", type=Path, help="read the text from FILE; - is stdin")
    return source


def given_text(args: argparse.Namespace, limit: int = textfile.TEXT_LIMIT) -> tuple[str, str]:
    """The source and the text of TEXT, -f or a pipe. The text is "" only if there is none of them.

    A script's stdin is often an empty pipe or /dev/null, which counts as no pipe.
    """
    if args.text is not None:
        source, text = "TEXT", args.text
        if "." in text and os.path.isfile(text):  # noqa: PTH113 (Path's raises on a long text)
            output.note(f"This is the name {text} as a text. To read that file, use -f.")
    elif args.file:
        source, text = textfile.readable(args.file), read_file(args.file, args, limit)
    else:
        piped = sys.stdin and not sys.stdin.isatty() and args.train != _STDIN
        return "-", read_file(_STDIN, args, limit) if piped else ""
    if not text:
        name = "Standard input" if source == "-" else source
        raise SplitbenchError(f"{name} is empty. Give a text of one character or more.")
    return source, text


def read_file(path: Path, args: argparse.Namespace, limit: int = textfile.TEXT_LIMIT) -> str:
    """A text file, or stdin for `-`, read as the options say. The result gets the notes."""
    if path == _STDIN:
        name = "Standard input"
        data = textfile.read_stream(sys.stdin.buffer, name, limit=limit) if sys.stdin else b""
    else:
        name, data = str(path), textfile.read_bytes(path, limit=limit)
    return textfile.decode_text(
        data, name, encoding=args.encoding, keep_line_ends=args.keep_line_ends, notes=args.warnings
    )
