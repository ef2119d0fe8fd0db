"""Rank tokenizers for your languages and your code.

examples:
  splitbench survey -t smollm3,olmo2,xlm-r --languages hindi,ja,de,python
  splitbench survey -t smollm3,gpt-4 --preset european --weights de=3 --price 2.5 --context 128k
  splitbench survey -t ./my-tokenizer,smollm3,olmo2 --corpus ./texts ./src -o results.json

With over six languages, the first tokenizer is also set against each of the others.
Finished work is cached, so a run that was interrupted goes on where it stopped.
"""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from splitbench.cli import old_destination as destination
from splitbench.cli import options, output
from splitbench.cli.old_progress import progress_bar
from splitbench.cli.survey_options import (
    add_survey_options,
    check_table,
    chosen_languages,
    list_languages,
)
from splitbench.errors import SplitbenchError
from splitbench.jobs.workers import all_cores
from splitbench.commands.survey.collector import Progress
from splitbench.commands.survey.job import run_survey
from splitbench.result import Result
from splitbench.sources.texts.corpora.opening import DEFAULT_CORPORA

SUMMARY = "rank tokenizers across natural and programming languages"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_tokenizers(parser)
    add_survey_options(parser)
    destination.add_arguments(parser)
    options.add_reading(parser)
    options.add_teaching(parser, trained_on="the built-in English text")


def run(args: argparse.Namespace) -> Result:
    if args.list_languages:
        return list_languages()
    if not args.tokenizers:
        raise SplitbenchError("Name the tokenizers to survey, as in `-t smollm3,olmo2`.")
    check_table(args)
    # The survey loads the others itself, so that one that fails is a failed row and no more.
    tokenizers = options.unloaded_tokenizers(args)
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
            language_column=args.language_column,
            **options.reading_options(args),
            pattern=args.pattern,
            train=options.training_text(args),
            engine=args.engine,
            workers=args.workers or all_cores(),
            cache=args.cache,
            preview=args.preview,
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
