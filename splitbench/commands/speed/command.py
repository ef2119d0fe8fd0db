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

from pathlib import Path

from splitbench.commands.speed.job import SpeedOptions, Text, make_plan, speed_steps
from splitbench.commands.speed.result import SpeedResult
from splitbench.errors import SplitbenchError
from splitbench.jobs.call import Call, split_commas, tokenizers_flag
from splitbench.jobs.flags import Flag
from splitbench.jobs.progress import Steps
from splitbench.jobs.reading import DocumentOptions
from splitbench.sources.texts.textfile import readable

_TEXT = "text (default: seeded pseudo-English)"

FLAGS = [
    tokenizers_flag(default="the teaching tokenizers and synthetic BPE"),
    *SpeedOptions.flags(),
    Flag(
        "-f",
        "--file",
        group=_TEXT,
        exclusive="text",
        reads="file",
        type=Path,
        help="a text file; - for stdin",
    ),
    Flag(
        "--corpus",
        group=_TEXT,
        exclusive="text",
        reads="corpus",
        metavar="NAME",
        help="udhr, code, fineweb, starcoder or a path",
    ),
    Flag(
        "-l",
        "--languages",
        group=_TEXT,
        action="append",
        metavar="A,B",
        help="the corpus's languages (default: all of its usual ones; of a download, the first)",
    ),
    *DocumentOptions.flags(),
]


def run(call: Call) -> Steps[SpeedResult]:
    options = call.options(SpeedOptions, tokenizers=call.tokenizers() or None)
    result = yield from speed_steps(make_plan(options, _text(call)))
    if all(row.status == "n/a" for row in result):
        for remark in result.remarks():
            call.note(remark)
        raise SplitbenchError("Nothing could be timed. Choose another text, tokenizer or filter.")
    return result


def _text(call: Call) -> Text | None:
    args = call.args
    if args.languages and args.corpus is None:
        raise SplitbenchError("--languages chooses from a corpus. Name one with --corpus.")
    if args.file is not None:
        return Text(call.read_file(args.file), readable(args.file.name), readable(args.file))
    if args.corpus is None:
        return None
    from splitbench.commands.speed.corpus_text import corpus_text
    from splitbench.sources.texts.corpora.sampling import Sampling

    sampling = Sampling.checked(**vars(call.options(DocumentOptions)))
    return corpus_text(args.corpus, split_commas(args.languages), sampling, call.warnings.append)
