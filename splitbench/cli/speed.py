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

from splitbench.cli import options, output
from splitbench.errors import SplitbenchError
from splitbench.measure.speed.engines import RIVALS
from splitbench.measure.speed.rows import SpeedResult
from splitbench.measure.speed.run import Plan, Text, make_plan, speed_steps
from splitbench.measure.speed.scenarios import SCENARIOS
from splitbench.render.document import envelope, json_document
from splitbench.render.escape import for_terminal
from splitbench.render.speed import all_notes, speed_markdown, speed_text
from splitbench.render.table import data_table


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
        "--languages",
        action="append",
        metavar="A,B",
        help="the corpus's languages (default: all of its usual ones; of a download, the first)",
    )
    options.add_reading(parser)
    options.add_output(parser)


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
    result = _measure(plan)
    for note in all_notes(result):
        output.note(note)
    statuses = {row.status for row in result}
    if statuses == {"n/a"}:
        raise SplitbenchError("Nothing could be timed. Choose another text, tokenizer or filter.")
    output.emit(_formatted(result, options.output_format(args)), args.output)
    return 1 if "failed" in statuses else 0


def _size(value: str) -> int:
    if not value.isdecimal() or len(value) > 20:
        raise SplitbenchError(f"--vocab-sizes takes whole numbers like 1000,10000, not {value!r}.")
    return int(value)


def _text(args: argparse.Namespace) -> Text | None:
    if args.languages and args.corpus is None:
        raise SplitbenchError("--languages chooses from a corpus. Name one with --corpus.")
    if args.file is not None:
        return Text(options.read_file(args.file, args), args.file.name, str(args.file))
    if args.corpus is None:
        return None
    from splitbench.measure.speed.corpus_text import corpus_text
    from splitbench.sources.corpora.files import Reading

    reading = Reading(encoding=args.encoding, keep_line_ends=args.keep_line_ends)
    return corpus_text(args.corpus, options.split_commas(args.languages), reading, output.warn)


def _measure(plan: Plan) -> SpeedResult:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    console = output.console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
    # Drawn between values only: a thread that refreshed it would run on the clock.
    with Progress(
        *columns,
        console=console,
        auto_refresh=False,
        transient=True,
        disable=not console.is_terminal,
    ) as display:
        task = display.add_task("Loading", total=None)
        for progress in speed_steps(plan):
            if (label := for_terminal(progress.label)) != display.tasks[0].description:
                display.update(task, completed=progress.done, total=progress.total)
                display.update(task, description=label, refresh=True)
    return progress.result


def _formatted(result: SpeedResult, chosen: str) -> str:
    match chosen:
        case "json":
            return json_document("speed", result.signature, result.to_rows())
        case "csv":
            return data_table(result.to_rows()).to_csv()
        case "markdown":
            return speed_markdown(result)
        case "html":
            from splitbench.measure.saved import saved_from
            from splitbench.render.report.page import report_page

            document = envelope("speed", result.signature, result.to_rows())
            return report_page([saved_from(document, "speed")])
    return speed_text(result)
