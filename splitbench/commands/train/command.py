"""Train a byte-level BPE, and see what each vocabulary size buys, on held-out and other text.

examples:
  splitbench train corpus --vocab-size 32000 -o mine -t smollm3,olmo2
  splitbench train hindi.txt --vocab-size 16k --eval news.txt -t gemma3,gpt-oss
  splitbench train en.txt hi.txt --vocab-size 8k --weights hindi=3 --special "<|eos|>" -o mine
  splitbench train thai.jsonl --extend smollm2 --vocab-size 52000 -o smollm2-thai
  splitbench report mine/train.json -o curve.html

The folder gets tokenizer.json and tokenizer_config.json for `transformers` and `tokenizers`,
tokenizer.tiktoken with its pattern and special tokens in tiktoken.json, and the result, train.json.
Only an unchanged earlier training is replaced, and never one with a model beside it.

Documents are held out by a hash of their content. A document is a cell, a message or a text file.
In a language with some text files but under 100, and in any text of over 100,000 characters, it is
a line, with the blank or indented lines after it if they come to under 1,000 characters.

Held-out text flatters a new tokenizer, so a claim against another rests on text from another
source: --eval, or else the built-in text in that language. A file's name tells its language.
"""

from pathlib import Path

from splitbench.commands.train.job import train_steps
from splitbench.commands.train.options import TrainOptions
from splitbench.commands.train.result import Trained
from splitbench.commands.train.start import DEFAULT_PATTERN
from splitbench.errors import SplitbenchError
from splitbench.formats.patterns import NAMED_PATTERNS
from splitbench.jobs.call import IMAGES, Call, paths_flag, tokenizers_flag
from splitbench.jobs.flags import Flag
from splitbench.jobs.progress import Steps
from splitbench.sources.texts.corpora.opening import is_built_in

EPILOG = f"The presets for --pattern: {', '.join(NAMED_PATTERNS)} (default: {DEFAULT_PATTERN})."
FLAGS = [
    paths_flag("CORPUS"),
    Flag(
        "-o",
        "--output",
        reads="file",
        dest="folder",
        metavar="DIR",
        help="the folder to write (default: none, only the figures)",
    ),
    tokenizers_flag(default="none to compare with"),
    *TrainOptions.flags(),
]


def run(call: Call) -> Steps[Trained]:
    paths, folder = call.paths("to train on"), call.args.folder
    if folder in ("", "-"):
        raise SplitbenchError("-o needs the name of a folder.")
    if folder and (suffix := Path(folder).suffix.lower())[1:] in ("tex", *IMAGES):
        raise SplitbenchError(
            "-o names a folder for the tokenizer. For its tables or its curve, then run "
            f"`splitbench report FOLDER/train.json -o training{suffix}`."
        )
    others = call.args.eval or []
    if "" in others or ("-" in others and Path("-") in paths):
        raise SplitbenchError("--eval needs a corpus of its own: a file, a folder or a name.")
    given = [name if is_built_in(name) else Path(name) for name in others]
    options = call.options(
        TrainOptions, sources=paths, output=folder, tokenizers=call.tokenizers(), eval=given or None
    )
    result = yield from train_steps(options)
    if folder:
        call.closing_notes.append(f"Wrote {', '.join(result.files())} to {folder}")
    else:
        call.closing_notes.append("Nothing was written. -o names a folder for the tokenizer.")
    return result
