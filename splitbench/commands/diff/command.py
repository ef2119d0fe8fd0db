"""Tell whether two tokenizers agree, and show the shortest texts on which they do not.

examples:
  splitbench diff google-t5/t5-small spiece.model
  splitbench diff HuggingFaceTB/SmolLM2-135M-Instruct model.gguf
  splitbench diff base/ fine-tuned/ --corpus data.jsonl --column text -o diff.html

Exit status 1 means that they differ in ids, in decoding, in a rendered chat, in their BOS, EOS, pad
or stop ids, or in saved truncation or padding; 0, that no such difference was found. Files that
differ only in how they are written count as agreeing.
"""

from splitbench.commands.diff.job import DiffOptions, diff_steps
from splitbench.commands.diff.result import Diff
from splitbench.jobs.call import SPEC_HELP, Call, corpus_flag, details_flag
from splitbench.jobs.flags import Flag
from splitbench.jobs.progress import Steps

FLAGS = [
    Flag("a", reads="tokenizer", metavar="A", help=SPEC_HELP),
    Flag("b", reads="tokenizer", metavar="B", help="the tokenizer to compare it with"),
    corpus_flag("also try this text"),
    *DiffOptions.flags(),
    details_flag("every example, and each sort of text tried"),
]


def run(call: Call) -> Steps[Diff]:
    return diff_steps(call.options(DiffOptions, corpus=call.corpus()))
