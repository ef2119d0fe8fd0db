"""Train a byte-level BPE, and see what each vocabulary size buys on held-out text.

examples:
  splitbench train corpus --vocab-size 32000 -o mine -t smollm3,olmo2
  splitbench train en.txt hi.txt --vocab-size 8k --weights hindi=3 --special "<|eos|>" -o mine
  splitbench train thai.jsonl --extend smollm2 --vocab-size 52000 -o smollm2-thai
  splitbench report mine/train.json -o curve.html

The folder gets tokenizer.json and tokenizer_config.json for `transformers` and `tokenizers`,
tokenizer.tiktoken with its pattern and special tokens in tiktoken.json, and the result, train.json.
Only an unchanged earlier training is replaced, and never one with a model beside it.

Documents are held out by a hash of their content. A document is a cell, a message or a text file.
In a language with some text files but under 100, and in any text of over 100,000 characters, it is
a line, with the blank or indented lines after it if they come to under 1,000 characters.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

from splitbench.cli import old_destination as destination
from splitbench.cli import options
from splitbench.cli.old_progress import REDRAW_SECONDS, progress_bar
from splitbench.cli.survey_options import figures, whole_tokens
from splitbench.commands.train.blocks import progress_text
from splitbench.commands.train.job import train
from splitbench.commands.train.result import TrainProgress
from splitbench.commands.train.start import DEFAULT_PATTERN
from splitbench.commands.train.training import HELD_OUT
from splitbench.errors import SplitbenchError
from splitbench.formats.patterns import NAMED_PATTERNS
from splitbench.result import Result

SUMMARY = "train a byte-level BPE, and see what each size buys"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(
        parser,
        "paths",
        names="documents",
        nargs="*",
        metavar="CORPUS",
        help="files, folders or patterns; - is stdin",
    )
    parser.add_argument(
        "--vocab-size",
        type=whole_tokens,
        required=True,
        metavar="N",
        help="the tokens in all, with the 256 bytes, the special tokens and any that are extended",
    )
    options.add_input(
        parser,
        "-o",
        "--output",
        dest="folder",
        metavar="DIR",
        help="the folder to write (default: none, only the figures)",
    )
    options.add_tokenizers(
        parser,
        default_help="none to compare with",
        pattern_help=f"how text is split: a regular expression, or {', '.join(NAMED_PATTERNS)} "
        f"(default: {DEFAULT_PATTERN}); also serves a rank file, which holds none",
    )
    _add_training(parser.add_argument_group("training"))
    options.add_documents(group := parser.add_argument_group("documents"))
    group.add_argument(
        "--language-column",
        type=options.argument_text,
        metavar="NAME",
        help="the column that has each row's language (default: go by file and folder names)",
    )
    options.add_reading(parser)
    parser.add_argument(
        "--format", choices=destination.FORMATS, type=str.lower, help="of stdout (default: text)"
    )
    parser.set_defaults(output=None, formats=destination.FORMATS)


def _add_training(group: argparse._ActionsContainer) -> None:
    add = group.add_argument
    add("--extend", metavar="SPEC", help="continue this byte-level BPE, keeping all its ids")
    add(
        "--special",
        "--special-token",
        action="append",
        type=options.argument_text,
        metavar="TOKEN",
        help="a special token, numbered after the merges; repeat it for more",
    )
    add(
        "--weights",
        type=figures,
        metavar="A=N,B=N",
        help="count the text of a language or a folder N times; the rest counts once, and text "
        "that counts 0 times is only measured",
    )
    add(
        "--held-out",
        type=float,
        default=HELD_OUT,
        metavar="SHARE",
        help="the share of documents kept for the figures (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> Result:
    paths = options.document_paths(args, "to train on")
    if args.folder in ("", "-"):
        raise SplitbenchError("-o needs the name of a folder.")
    with _progress() as show:
        result = train(
            paths,
            args.vocab_size,
            args.folder and Path(args.folder),
            tokenizers=options.unloaded_tokenizers(args),
            extend=args.extend,
            pattern=args.pattern,
            special_tokens=args.special or (),
            weights=args.weights,
            held_out=args.held_out,
            **options.reading_options(args),
            language_column=args.language_column,
            progress=show,
        )
    args.closing_notes.append(
        f"Wrote {', '.join(result.files())} to {args.folder}"
        if args.folder
        else "Nothing was written. -o names a folder for the tokenizer."
    )
    return result


@contextmanager
def _progress() -> Iterator[Callable[[TrainProgress], None] | None]:
    drawn, stage = 0.0, ""

    def show(step: TrainProgress) -> None:
        nonlocal drawn, stage
        if monotonic() - drawn > REDRAW_SECONDS or step.stage != stage:
            drawn, stage = monotonic(), step.stage
            bar(step.done, step.total or 0, progress_text(step))

    with progress_bar(steps=False) as bar:
        yield show if sys.stderr.isatty() else None
