"""Rank tokenizers for your languages and your code.

examples:
  splitbench survey -t gpt2,xlm-r,smollm2 --languages hindi,ja,de,python
  splitbench survey -t gpt2,xlm-r --preset european --weights de=3,fr=2 --price 2.5 --context 128k
  splitbench survey -t gpt2,./my-tokenizer --corpus ./texts --corpus ./src -o results.json

Finished work is cached, so a run that was interrupted goes on where it stopped.
"""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from shutil import get_terminal_size
from textwrap import fill

from splitbench.cli import options, output
from splitbench.cli.survey_options import add_survey_options, chosen_languages, list_languages
from splitbench.errors import SplitbenchError
from splitbench.measure.survey.ledger import Progress
from splitbench.measure.survey.results import Survey
from splitbench.measure.survey.run import all_cores, run_survey
from splitbench.render.escape import for_terminal, to_json
from splitbench.render.survey import survey_csv
from splitbench.render.survey_text import (
    Section,
    failures,
    ranking_section,
    shortened,
    survey_markdown,
    survey_sections,
    text_blocks,
)
from splitbench.sources.corpora.opening import DEFAULT_CORPORA
from splitbench.teaching import TEACHING

_LINES_ON_SCREEN = 12
_STYLES = {"heading": "bold", "remarks": "dim"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_tokenizers(parser)
    add_survey_options(parser)
    options.add_output(parser)
    options.add_reading(parser)
    options.add_teaching(parser, trained_on="the built-in English text")


def run(args: argparse.Namespace) -> int:
    if args.list_languages:
        output.emit(list_languages(), args.output)
        return 0
    if not args.tokenizers:
        raise SplitbenchError("Name the tokenizers to survey, as in `-t gpt2,xlm-r`.")
    survey = _measure(args)
    try:
        _write(survey, args)
    finally:
        for note in survey.notes:
            output.note(_wrapped(note))
        for failure in failures(survey):
            output.error(failure)
    return 1 if survey.failed else 0


def _wrapped(note: str) -> str:
    """On a screen, lines end between words."""
    return fill(note, get_terminal_size().columns) if sys.stderr.isatty() else note


def _measure(args: argparse.Namespace) -> Survey:
    # The survey loads the others itself, so that one that fails is a failed row and no more.
    tokenizers = [
        options.load_tokenizer(spec, args) if spec in TEACHING else spec
        for spec in options.tokenizer_specs(args)
    ]
    with _progress_bar(resumable=args.cache) as progress:
        return run_survey(
            tokenizers,
            options.split_commas(args.corpus) if args.corpus else DEFAULT_CORPORA,
            chosen_languages(args),
            natural=args.natural,
            code=args.code,
            reference=args.reference,
            weights=args.weights,
            price=args.price,
            context=args.context,
            sample_mb=args.sample_mb,
            parallel=args.parallel,
            text_field=args.text_field,
            encoding=args.encoding,
            keep_line_ends=args.keep_line_ends,
            pattern=args.pattern,
            train=options.training_text(args),
            workers=args.workers or all_cores(),
            cache=args.cache,
            progress=progress,
        )


@contextmanager
def _progress_bar(*, resumable: bool) -> Iterator[Callable[[Progress], None]]:
    from rich import progress as rich

    bar = rich.Progress(
        rich.BarColumn(24),
        rich.MofNCompleteColumn(),
        rich.TimeRemainingColumn(),
        rich.TextColumn("{task.description}", markup=False),
        console=output.console(stderr=True),
        transient=True,
        # A refresh thread could hold a lock at the moment when the workers are forked.
        auto_refresh=False,
        disable=not sys.stderr.isatty(),
    )
    task = bar.add_task("loading tokenizers", total=None)
    latest = Progress(0, 0, "")

    def show(progress: Progress) -> None:
        nonlocal latest
        latest = progress
        label = for_terminal(progress.label) or "reading text"
        bar.update(task, completed=progress.done, total=progress.total, description=label)
        bar.refresh()

    try:
        with bar:
            yield show
    except KeyboardInterrupt:
        if resumable and latest.done:
            output.note(f"{latest.done} of {latest.total} are done; run again for the rest.")
        raise


def _write(survey: Survey, args: argparse.Namespace) -> None:
    sections = survey_sections(survey, metric=args.metric, details=args.details)
    chosen = options.output_format(args)
    if chosen == "text" and output.on_terminal(args.output):
        ranking, *others = sections
        _show([ranking, *(s if args.details else shortened(s, _LINES_ON_SCREEN) for s in others)])
        return
    output.emit(_document(survey, sections, chosen), args.output)
    if args.output and output.on_terminal():
        _show([ranking_section(survey)])


def _document(survey: Survey, sections: Sequence[Section], chosen: str) -> str:
    match chosen:
        case "json":
            return to_json(survey.to_dict(), indent=2)
        case "csv":
            return survey_csv(survey)
        case "markdown":
            return survey_markdown(survey, sections)
        case "html":
            from splitbench.render.report.page import survey_page

            return survey_page(survey)
    return "\n\n".join(text for _, text in text_blocks(sections, sys.maxsize))


def _show(sections: Sequence[Section]) -> None:
    console = output.console()
    for role, text in text_blocks(sections, console.width):
        console.print(text, style=_STYLES.get(role), soft_wrap=True, end="\n\n")
