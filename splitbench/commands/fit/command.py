"""Split, drop or truncate what is too long for a model, and write the data.

examples:
  splitbench fit docs -t bert --max-length 512 --overlap 32 -o chunks.jsonl
  splitbench fit posts.csv --column body -t bert --max-length 256 --prefix "passage: " -o p.parquet
  splitbench fit chats.jsonl -t smollm3 --max-length 4k --over drop -o ok.jsonl --dropped long.jsonl
  splitbench fit chats.jsonl -t smollm3 --max-length model --over truncate -o - | head

split     cuts each text into chunks, at the largest unit that fits. A chunk has its row's other
          columns, and text, file, row, start, end and tokens.
drop      writes the rows that fit, unchanged.
truncate  keeps a text's start, and a chat's first turns up to an answer of the assistant's.
"""

from pathlib import Path
from tempfile import TemporaryFile

from splitbench.commands.fit.files import fit_to_files
from splitbench.commands.fit.options import FitOptions
from splitbench.commands.fit.result import FitResult
from splitbench.jobs.call import Call, paths_flag, tokenizers_flag
from splitbench.jobs.chat_options import chat_keywords
from splitbench.jobs.flags import Flag
from splitbench.jobs.progress import Steps

FLAGS = [
    paths_flag(),
    tokenizers_flag(required=True),
    Flag(
        "-o",
        "--output",
        writes=True,
        dest="kept",
        required=True,
        metavar="FILE",
        help="the data: .jsonl, .csv, .tsv or .parquet; - is JSON Lines on stdout",
    ),
    Flag("--dropped", writes=True, metavar="FILE", help="write the rows that are dropped here"),
    *FitOptions.flags(),
]


def run(call: Call) -> Steps[FitResult]:
    options = call.options(
        FitOptions, tokenizer=call.tokenizers(), sources=call.paths("to fit"), **chat_keywords(call)
    )
    names = [str(path) for path in (call.args.kept, call.args.dropped) if path]
    # Beside the data, since the usual place for temporary files may be in memory.
    folder = next((Path(name).parent for name in names if Path(name).suffix), None)
    return fit_to_files(options, names, call.open_files, lambda: TemporaryFile(dir=folder))
