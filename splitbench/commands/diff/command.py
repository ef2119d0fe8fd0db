"""Tell whether two tokenizers agree, and show the shortest texts on which they do not.

examples:
  splitbench diff google-t5/t5-small spiece.model
  splitbench diff HuggingFaceTB/SmolLM2-135M-Instruct model.gguf
  splitbench diff base/ fine-tuned/ --corpus data.jsonl --column text -o diff.html

Exit status 1 means that they differ in ids, in decoding or in a rendered chat; 0, that no such text
was found. Files that differ only in how they are written count as agreeing.
"""

import argparse

from splitbench.cli import old_destination as destination
from splitbench.cli import options
from splitbench.cli.old_progress import share_progress
from splitbench.commands.diff.job import diff
from splitbench.result import Result

SUMMARY = "find texts on which two tokenizers differ"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(
        parser,
        "a",
        names="tokenizer",
        metavar="A",
        help="a name from `splitbench list`, a Hub id[@revision], a file or a folder, with LABEL= "
        "before it to rename it",
    )
    options.add_input(
        parser, "b", names="tokenizer", metavar="B", help="the tokenizer to compare it with"
    )
    options.add_pattern(parser)
    parser.add_argument(
        "--details", action="store_true", help="show every example, and each sort of text tried"
    )
    parser.set_defaults(to_see_all="--details shows them.")
    group = parser.add_argument_group("your own text")
    options.add_input(
        group,
        "--corpus",
        names="documents",
        dest="paths",
        action="append",
        metavar="PATH",
        help="also try this file, folder or pattern, read as `count` reads it; - is stdin; repeats",
    )
    options.add_documents(group)
    destination.add_arguments(parser)
    options.add_reading(parser)


def run(args: argparse.Namespace) -> Result:
    corpus = options.corpus_paths(args)
    with share_progress() as show:
        return diff(
            args.a,
            args.b,
            corpus=corpus,
            **options.reading_options(args),
            pattern=args.pattern,
            progress=lambda step: show(step.done / step.total, step.label),
        )
