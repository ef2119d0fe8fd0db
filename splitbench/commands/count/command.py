"""Count the tokens of files, folders, data sets and chats.

examples:
  cat prompt.txt | splitbench count -t gpt-4
  splitbench count -t smollm3,gpt-4 src docs --by file
  splitbench count -t smollm3 chats.jsonl --max-length 2048 --fail-on too-long
  splitbench count -t smollm3 chats.jsonl --max-length 1k,2k,model --batch-size 8
  splitbench count -t smollm3 "data/*.parquet" --column question,answer
  splitbench count -t gpt-4 prompts --price 2.5 --budget 128k

A document is a file, a row of a table or a chat. With one tokenizer, no other question and a pipe
on either side, only the number is printed; `--format text` gives the tables.
"""

from contextlib import nullcontext

from splitbench.commands.count.job import count_steps
from splitbench.commands.count.options import CountOptions
from splitbench.commands.count.result import NUMBER_FORMAT, CountResult
from splitbench.jobs.call import STDIN, Call, paths_flag, teaching_flags, tokenizers_flag
from splitbench.jobs.chat_options import chat_keywords
from splitbench.jobs.cluster import connected
from splitbench.jobs.flags import Flag
from splitbench.jobs.progress import Steps
from splitbench.jobs.workers import RUNNING_GROUP

FLAGS = [
    paths_flag(),
    tokenizers_flag(required=True),
    *CountOptions.flags(),
    Flag(
        "--scheduler",
        group=RUNNING_GROUP,
        metavar="ADDRESS",
        help="use this Dask cluster, whose workers have splitbench and the same paths; needs the "
        "`cluster` extra",
    ),
    *teaching_flags(trained_on="the built-in English text"),
]


def run(call: Call) -> Steps[CountResult]:
    args, paths, tokenizers = call.args, call.paths("to count"), call.tokenizers()
    asks_more = args.by != "total" or args.max_length or args.batch_size or args.price is not None
    is_piped = STDIN in paths or not call.on_terminal
    if len(tokenizers) == 1 and is_piped and not (asks_more or call.format_given or args.output):
        args.format = NUMBER_FORMAT
    with nullcontext() if args.scheduler is None else connected(args.scheduler) as client:
        options = call.options(
            CountOptions,
            tokenizers=tokenizers,
            sources=paths,
            train=call.training_text(),
            executor=client,
            **chat_keywords(call),
        )
        return (yield from count_steps(options))
