"""Time tokenizers and engines: encoding, batches, streams, cold starts and decoding.

Ids are compared before anything is timed, engines take turns on one thread, and each figure is a
median with its spread. With no -t, it times the teaching tokenizers and synthetic BPE
vocabularies, and downloads nothing.

examples:
  splitbench speed -t gpt2 --quick
  splitbench speed -t gpt2 --engines --filter stream-decode   # which engine streams fastest?
  splitbench speed -t gpt2 --vocab-sizes 1000,10000 --filter encode/10kB -f book.txt
  splitbench speed -t gpt2 -o old.json; splitbench speed -t gpt2 --baseline old.json
"""

import argparse
from pathlib import Path

from splitbench.cli import destination, options, output
from splitbench.cli.progress import progress_bar
from splitbench.errors import SplitbenchError
from splitbench.measure.speed.engines import RIVALS
from splitbench.measure.speed.rows import SpeedResult
from splitbench.measure.speed.run import Plan, Progress, Text, make_plan, speed_steps
from splitbench.measure.speed.scenarios import SCENARIOS
from splitbench.render.escape import to_json
from splitbench.render.speed import all_notes, speed_markdown, speed_sections
from splitbench.render.table import data_table
from splitbench.sources.files import WriteError
from splitbench.sources.textfile import readable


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
        help=f"run only these: {', '.join(SCENARIOS)}, or narrower, as in encode/1kB/first",
    )
    parser.add_argument(
        "--vocab-sizes",
        action="append",
        metavar="N,M",
        help="repeat the run with each BPE cut to its first N tokens; with no -t, the sizes of the "
        "synthetic vocabularies (default: 1000,10000,50000,128000)",
    )
    parser.add_argument("--quick", action="store_true", help="take 3 values of each case, not 7")
    parser.add_argument(
        "--baseline", type=Path, metavar="FILE", help="compare with a result saved as JSON"
    )
    group = parser.add_argument_group("text (default: seeded pseudo-English)")
    source = group.add_mutually_exclusive_group()
    source.add_argument("-f", "--file", type=Path, help="a text file; - for stdin")
    source.add_argument("--corpus", metavar="NAME", help="udhr, code, fineweb, starcoder or a path")
    group.add_argument(
        "-l",
        "--languages",
        action="append",
        metavar="A,B",
        help="the corpus's languages (default: all of its usual ones; of a download, the first)",
    )
    options.add_reading(parser)
    destination.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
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
    statuses = {row.status for row in result}
    try:
        if statuses == {"n/a"}:
            raise SplitbenchError(
                "Nothing could be timed. Choose another text, tokenizer or filter."
            )
        _write(result, args.format, args.output)
    except WriteError:
        if args.output:
            output.emit_sections(speed_sections(result))
        raise
    finally:
        for note in all_notes(result):
            output.note(note)
    return 1 if "failed" in statuses else 0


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
    from splitbench.measure.speed.corpus_text import corpus_text
    from splitbench.sources.corpora.files import Reading

    reading = Reading(encoding=args.encoding, keep_line_ends=args.keep_line_ends)
    return corpus_text(args.corpus, options.split_commas(args.languages), reading, output.warn)


def _measure(plan: Plan, args: argparse.Namespace) -> SpeedResult:
    """Timings are not cached, so after Ctrl-C those that are finished go to stdout."""
    latest: Progress | None = None
    try:
        with progress_bar() as show:
            for progress in speed_steps(plan):
                if latest is None or progress.label != latest.label:
                    show(progress.done, progress.total, progress.label)
                latest = progress
    except KeyboardInterrupt:
        if latest and latest.done:
            # A part of a run must not take the place of a whole one in a file.
            _write(latest.result, "text" if args.output else args.format, None)
            output.note(f"Only {latest.done} of {latest.total} cases were timed.")
        raise
    return progress.result


def _write(result: SpeedResult, form: str, path: Path | None) -> None:
    if form == "text":
        output.emit_sections(speed_sections(result), path)
    else:
        output.emit(_document(result, form), path)


def _document(result: SpeedResult, form: str) -> str:
    match form:
        case "json":
            return to_json(result.to_dict(), indent=2)
        case "csv":
            return data_table(result.to_rows()).to_csv()
        case "markdown":
            return speed_markdown(result)
    from splitbench.measure.saved import saved_from
    from splitbench.render.report.page import compose_page

    return compose_page({}, [saved_from(result.to_dict(), "speed")])
