"""Rank tokenizers for your languages and your code.

examples:
  splitbench survey -t gpt2,xlm-r,smollm2 --languages hindi,ja,de,python
  splitbench survey -t gpt2,xlm-r --preset european --weights de=3,fr=2 --price 2.5 --context 128k
  splitbench survey -t ./my-tokenizer,gpt2,xlm-r --corpus ./texts ./src -o results.json

With over six languages, the first tokenizer is also set against each of the others.
Finished work is cached, so a run that was interrupted goes on where it stopped.
"""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from shutil import get_terminal_size
from textwrap import fill

from splitbench.cli import destination, options, output
from splitbench.cli.progress import progress_bar
from splitbench.cli.survey_options import add_survey_options, chosen_languages, list_languages
from splitbench.errors import SplitbenchError
from splitbench.measure.survey.ledger import Progress
from splitbench.measure.survey.results import Survey
from splitbench.measure.survey.run import all_cores, run_survey
from splitbench.render.sections import Section, shortened
from splitbench.render.survey_text import failures, survey_document, survey_sections
from splitbench.sources.corpora.opening import DEFAULT_CORPORA
from splitbench.teaching import TEACHING

_LINES_ON_SCREEN = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_tokenizers(parser)
    add_survey_options(parser)
    destination.add_arguments(parser)
    options.add_reading(parser)
    options.add_teaching(parser, trained_on="the built-in English text")


def run(args: argparse.Namespace) -> int:
    if args.list_languages:
        output.emit(list_languages(args.format), args.output)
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
    with _progress(resumable=args.cache) as progress:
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
def _progress(*, resumable: bool) -> Iterator[Callable[[Progress], None]]:
    latest = Progress(0, 0, "")

    def report(progress: Progress) -> None:
        nonlocal latest
        latest = progress
        show(progress.done, progress.total, progress.label or "reading text")

    try:
        with progress_bar() as show:
            yield report
    except KeyboardInterrupt:
        if resumable and latest.done:
            output.note(f"{latest.done} of {latest.total} are done; run again for the rest.")
        raise


def _write(survey: Survey, args: argparse.Namespace) -> None:
    ranking, *others = survey_sections(survey, metric=args.metric, details=args.details)
    if args.format != "text":
        output.emit(_document(survey, [ranking, *others], args.format), args.output)
    elif output.on_terminal(args.output) and not args.details:
        output.emit_sections([ranking, *(shortened(each, _LINES_ON_SCREEN) for each in others)])
    else:
        output.emit_sections([ranking, *others], args.output)
    if args.output and output.on_terminal():
        output.emit_sections([ranking])


def _document(survey: Survey, sections: Sequence[Section], form: str) -> str:
    if form != "html":
        return survey_document(survey, sections, form)
    from splitbench.render.report.page import survey_page

    return survey_page(survey)
