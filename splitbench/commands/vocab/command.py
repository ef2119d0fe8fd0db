"""Look inside vocabularies: search them, turn ids into text, and compare them by bytes.

With only -t: the make-up by script, the longest tokens and, for several, what they share.

examples:
  splitbench vocab -t smollm3,xlm-r
  splitbench vocab -t smollm3 --search token --script Latin
  splitbench vocab -t smollm3 --decode 9906,1917
  splitbench vocab -t smollm3,olmo2 --only --longest
"""

from splitbench.commands.vocab.job import VocabOptions, vocab_steps
from splitbench.commands.vocab.result import VocabResult
from splitbench.errors import SplitbenchError
from splitbench.jobs.call import Call, tokenizers_flag
from splitbench.jobs.progress import Steps

FLAGS = [tokenizers_flag(required=True), *VocabOptions.flags()]


def run(call: Call) -> Steps[VocabResult]:
    tokenizers = call.tokenizers()
    if (call.args.shared or call.args.only) and len(tokenizers) != 2:
        raise SplitbenchError("--shared and --only compare two tokenizers, as in -t gpt-4,olmo2.")
    return vocab_steps(call.options(VocabOptions, tokenizers=tokenizers))
