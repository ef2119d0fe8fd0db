"""Find what is wrong with a tokenizer, or worth knowing, and what that means for a model.

examples:
  splitbench audit -t smollm3,modernbert,xlm-r
  splitbench audit -t ./my-fine-tune --fail-on faults
  splitbench audit -t my-tokenizer --corpus "data/*.jsonl"
  splitbench audit -t my-tokenizer --fail-on unreachable,missing-bytes,double-bos
  splitbench audit -t qwen3 --examples 0 -o audit.json

A model's folder, Hub id or GGUF is also set against its chat template and the model's settings.

Each finding is a fault, a note (usual, but worth knowing) or harmless. --fail-on exits with 1 if a
kind that it names has a count above 0, so digits fails if they are cut by no one rule. It passes,
and says so, where the finding is harmless or the check does not apply, and fails where a kind that
it names could not be checked.
"""

from splitbench.commands.audit.job import AuditOptions, audit_steps
from splitbench.commands.audit.kinds import KINDS
from splitbench.commands.audit.result import Audit
from splitbench.jobs.call import Call, corpus_flag, details_flag, tokenizers_flag
from splitbench.jobs.progress import Steps

EPILOG = "kinds of finding, and what each counts:" + "".join(
    f"\n  {name:<19}{kind.counts}" for name, kind in KINDS.items()
)
FLAGS = [
    tokenizers_flag(required=True),
    corpus_flag("find the tokens that this text never uses"),
    *AuditOptions.flags(),
    details_flag("the findings that are harmless or usual, and each example's outcome"),
]


def run(call: Call) -> Steps[Audit]:
    return audit_steps(
        call.options(AuditOptions, tokenizers=call.tokenizers(), corpus=call.corpus())
    )
