"""Count the tokens of files, folders, data sets and chats.

examples:
  cat prompt.txt | splitbench count -t gpt-4
  splitbench count -t smollm3,gpt-4 src docs --by file
  splitbench count -t smollm3 chats.jsonl --max-length 2048 --fail-on too-long
  splitbench count -t smollm3 "data/*.parquet" --column question,answer
  splitbench count -t gpt-4 prompts --price 2.5 --budget 128k

A document is a file, a row of a table or a chat. With one tokenizer, no other question and a pipe
on either side, only the number is printed; `--format text` gives the tables.
"""

import argparse
from contextlib import nullcontext
from pathlib import Path

from splitbench.cli import chat_options, options, output
from splitbench.cli import old_destination as destination
from splitbench.cli.old_progress import byte_progress
from splitbench.cli.survey_options import figure_or_figures, whole_tokens
from splitbench.commands.count.job import count
from splitbench.commands.count.result import GROUPINGS, TOO_LONG
from splitbench.jobs.cluster import connected
from splitbench.result import Result

SUMMARY = "count the tokens of files, folders, data sets and chats"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(
        parser,
        "paths",
        names="documents",
        nargs="*",
        metavar="PATH",
        help="files, folders or patterns; - is stdin",
    )
    options.add_tokenizers(parser, required=True)
    _add_documents(parser.add_argument_group("documents"))
    _add_questions(parser.add_argument_group("questions"))
    chat_options.add_arguments(parser)
    options.add_engine(running := parser.add_argument_group("running"))
    add = running.add_argument
    add(
        "--workers",
        type=options.positive_int,
        metavar="N",
        help="processes to use (default: all cores, if the input is large)",
    )
    add(
        "--scheduler",
        metavar="ADDRESS",
        help="use this Dask cluster, whose workers have splitbench and the same paths; needs the "
        "`cluster` extra",
    )
    destination.add_arguments(parser)
    options.add_reading(parser)
    options.add_teaching(parser, trained_on="the built-in English text")


def _add_documents(group: argparse._ActionsContainer) -> None:
    options.add_documents(group)
    for flag, meaning in (
        ("--special-tokens", "add what the model puts around a text, such as [CLS]"),
        ("--match-special", "count text that spells a special token as that token, not as text"),
    ):
        group.add_argument(flag, action="store_true", help=meaning)


def _add_questions(group: argparse._ActionsContainer) -> None:
    add = group.add_argument
    add("--by", choices=GROUPINGS, default="total", help="a row for each (default: %(default)s)")
    add(
        "--max-length",
        type=whole_tokens,
        metavar="N",
        help="show the documents over N tokens, as in 8192 or 8k, special tokens included, and "
        "what truncation would lose",
    )
    add(
        "--price",
        type=figure_or_figures,
        metavar="P",
        help="the price of a million tokens: 2.5, or for each tokenizer: gpt-4=2.5,smollm3=1",
    )
    add(
        "--budget",
        type=whole_tokens,
        metavar="N",
        help="exit with 1 if a total is over N tokens, or some of the input was not measured",
    )
    add(
        "--fail-on",
        choices=[TOO_LONG],
        help="likewise if a document is over --max-length",
    )


def run(args: argparse.Namespace) -> Result:
    paths = options.document_paths(args, "to count")
    tokenizers = options.unloaded_tokenizers(args)
    asks_more = args.by != "total" or args.max_length is not None or args.price is not None
    piped = Path("-") in paths or not output.on_terminal()
    if len(tokenizers) == 1 and piped and not (asks_more or args.format_given or args.output):
        args.format = "number"
    date = {"date": args.chat_date} if args.chat_date else {}
    cluster = nullcontext() if args.scheduler is None else connected(args.scheduler)
    with cluster as client, byte_progress() as show:
        return count(
            tokenizers,
            paths,
            **options.reading_options(args),
            by=args.by,
            max_length=args.max_length,
            price=args.price,
            budget=args.budget,
            fail_on=args.fail_on or (),
            special_tokens=args.special_tokens,
            match_special=args.match_special,
            template=chat_options.given_template(args),
            add_generation_prompt=args.generation_prompt,
            variables=dict(args.chat_variable or ()) | date,
            pattern=args.pattern,
            train=options.training_text(args),
            engine=args.engine,
            workers=args.workers,
            executor=client,
            progress=lambda progress: show(*progress),
        )
