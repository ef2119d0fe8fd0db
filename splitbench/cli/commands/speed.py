"""Time tokenizers and engines: encoding, batches, streams, cold starts and decoding.

Ids are compared before anything is timed, engines take turns on one thread, and each figure is a
median with its spread. With no -t, it times the teaching tokenizers and synthetic BPE
vocabularies, and downloads nothing.

examples:
  splitbench speed -t olmo2 --quick
  splitbench speed -t olmo2 --engines --filter stream-decode   # which engine streams fastest?
  splitbench speed -t olmo2 --vocab-sizes 1000,10000 --filter encode/10kB -f book.txt
  splitbench speed -t olmo2 -o old.json; splitbench speed -t olmo2 --baseline old.json
"""

import argparse
from pathlib import Path

from splitbench.cli import old_destination as destination
from splitbench.cli import options, output
from splitbench.cli.old_progress import progress_bar
from splitbench.commands.speed.engines import RIVALS
from splitbench.commands.speed.job import SpeedPlan, SpeedProgress, Text, make_plan, speed_steps
from splitbench.commands.speed.result import SpeedResult
from splitbench.commands.speed.scenarios import SCENARIOS
from splitbench.errors import SplitbenchError
from splitbench.render.writer import renderer_of
from splitbench.result import Result
from splitbench.sources.texts.textfile import readable

SUMMARY = "time tokenizers and engines in several scenarios"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_tokenizers(parser, default_help="the teaching tokenizers and synthetic BPE")
    parser.add_argument(
        "--engines",
        action="append",
        nargs="?",
        const="all",
        metavar="A,B",
        help=f"also race these engines: {', '.join(RIVALS)}; with no value, all that are installed",
    )
    parser.add_argument(
        "--filter",
        action="append",
        metavar="A,B",
        help=f"run only these: {', '.join(SCENARIOS)}, or narrower, as in encode/1kB/first; part "
        "of a name, such as stream, selects all that hold it",
    )
    parser.add_argument(
        "--vocab-sizes",
        action="append",
        metavar="N,M",
        help="repeat the run with each BPE cut to its first N tokens, from 256 to 1,000,000 "
        "(SentencePiece files are not cut); with no -t, the sizes of the synthetic vocabularies "
        "(default: 1000,10000,50000,128000)",
    )
    parser.add_argument("--quick", action="store_true", help="take 3 values of each case, not 7")
    options.add_input(
        parser, "--baseline", type=Path, metavar="FILE", help="compare with a result saved as JSON"
    )
    group = parser.add_argument_group("text (default: seeded pseudo-English)")
    source = group.add_mutually_exclusive_group()
    options.add_input(source, "-f", "--file", type=Path, help="a text file; - for stdin")
    options.add_input(
        source,
        "--corpus",
        names="corpus",
        metavar="NAME",
        help="udhr, code, fineweb, starcoder or a path",
    )
    group.add_argument(
        "-l",
        "--languages",
        action="append",
        metavar="A,B",
        help="the corpus's languages (default: all of its usual ones; of a download, the first)",
    )
    options.add_documents(group, may_skip=False)
    options.add_reading(parser)
    destination.add_arguments(parser)


def run(args: argparse.Namespace) -> Result:
    plan = make_plan(
        options.tokenizer_specs(args) or None,
        text=_text(args),
        terms=options.split_commas(args.filter),
        engines=options.split_commas(args.engines),
        vocab_sizes=[_size(size) for size in options.split_commas(args.vocab_sizes)],
        quick=args.quick,
        baseline=args.baseline,
        pattern=args.pattern,
    )
    result = _measure(plan, args)
    if {row.status for row in result} == {"n/a"}:
        for note in renderer_of(result).notes():
            output.note(note)
        raise SplitbenchError("Nothing could be timed. Choose another text, tokenizer or filter.")
    return result


def _size(value: str) -> int:
    if not value.isdecimal() or len(value) > 20:
        raise SplitbenchError(f"--vocab-sizes takes whole numbers like 1000,10000, not {value!r}.")
    return int(value)


def _text(args: argparse.Namespace) -> Text | None:
    if args.languages and args.corpus is None:
        raise SplitbenchError("--languages chooses from a corpus. Name one with --corpus.")
    if args.file is not None:
        return Text(
            options.read_file(args.file, args), readable(args.file.name), readable(args.file)
        )
    if args.corpus is None:
        return None
    from splitbench.commands.speed.corpus_text import corpus_text
    from splitbench.sources.texts.corpora.sampling import Sampling

    sampling = Sampling.checked(**options.reading_options(args))
    return corpus_text(
        args.corpus, options.split_commas(args.languages), sampling, args.warnings.append
    )


def _measure(plan: SpeedPlan, args: argparse.Namespace) -> SpeedResult:
    """Timings are not cached, so after Ctrl-C those that are finished go to stdout."""
    latest: SpeedProgress | None = None
    try:
        with progress_bar() as show:
            for progress in speed_steps(plan):
                if latest is None or progress.label != latest.label:
                    show(progress.done, progress.total, progress.label)
                latest = progress
    except KeyboardInterrupt:
        if latest and latest.done:
            # A part of a run must not take the place of a whole one in a file.
            args.format, args.output = "text" if args.output else args.format, None
            destination.deliver(latest.result, args)
        raise
    return progress.result
