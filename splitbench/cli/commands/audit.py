"""Find what is wrong with a tokenizer, or worth knowing, and what that means for a model.

examples:
  splitbench audit -t smollm3,modernbert,xlm-r
  splitbench audit -t my-tokenizer --corpus "data/*.jsonl"
  splitbench audit -t my-tokenizer --fail-on unreachable,missing-bytes,double-bos
  splitbench audit -t qwen3 --examples 0 -o audit.json

Each finding is a fault, a note (usual, but worth knowing) or harmless. --fail-on exits with 1 if a
kind that it names has a count above 0, so digits fails if they are cut by no one rule. It passes,
and says so, where the finding is harmless or the check does not apply.
"""

import argparse

from splitbench.cli import destination, options
from splitbench.cli.progress import share_progress
from splitbench.commands.audit.kinds import ANY_FAULT, KINDS
from splitbench.commands.audit.run import EXAMPLES, audit
from splitbench.result import Result

SUMMARY = "find a tokenizer's faults, such as tokens that no text reaches"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = (f"  {name:<19}{kind.counts}" for name, kind in KINDS.items())
    parser.epilog = "\n".join(["kinds of finding, and what each counts:", *kinds])
    options.add_tokenizers(parser, required=True)
    parser.add_argument(
        "--fail-on",
        action="append",
        metavar="KIND,...",
        help=f"exit with 1 if one of these kinds is found; {ANY_FAULT} is any that is a fault",
    )
    parser.add_argument(
        "--examples",
        type=options.non_negative_int,
        default=EXAMPLES,
        metavar="N",
        help="examples of each finding; 0 for all (default: %(default)s)",
    )
    parser.add_argument(
        "--details", action="store_true", help="with several tokenizers, each example's outcome too"
    )
    corpus = parser.add_argument_group("unused tokens")
    options.add_input(
        corpus,
        "--corpus",
        names="documents",
        dest="paths",
        action="append",
        default=[],
        metavar="PATH",
        help="a file, folder or pattern, read as `count` reads it; - is stdin; may repeat",
    )
    options.add_documents(corpus)
    destination.add_arguments(parser)
    options.add_reading(parser)


def run(args: argparse.Namespace) -> Result:
    kinds = [kind.strip() for value in args.fail_on or () for kind in value.split(",")]
    corpus = options.corpus_paths(args)
    with share_progress() as show:
        return audit(
            options.tokenizer_specs(args),
            corpus,
            fail_on=kinds,
            examples=args.examples,
            **options.reading_options(args),
            pattern=args.pattern,
            progress=lambda progress: show(*progress),
        )
