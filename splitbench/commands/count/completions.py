"""Count a text that is a prompt and its completion, of which only the second is trained."""

from collections.abc import Sequence

from splitbench.commands.count.options import WorkerSetup
from splitbench.commands.count.tally import DocumentSize
from splitbench.commands.count.training import Training
from splitbench.sequences import shared_length
from splitbench.sources.texts.documents.answers import Completion
from splitbench.tokenizer import Prepared


def completion_size(
    text: Completion,
    tokenizer: Prepared,
    setup: WorkerSetup,
    control_tokens: Sequence[str] | None = None,
) -> DocumentSize:
    """As in TRL, the completion starts where the text's tokens depart from the prompt's alone.

    So a token that holds some of both is trained.
    """
    encode = tokenizer.codes if setup.options.match_special else tokenizer.ordinary_codes
    whole = encode(str(text))
    shared = shared_length(whole, encode(text.prompt))
    before, after = map(len, tokenizer.special_ids_around)
    end = before + len(whole) + (after if setup.options.special_tokens else 0)
    runs = [(before + shared, end)] if shared < len(whole) else []
    size = DocumentSize.of_text(len(whole), before + after, setup)
    return size._replace(training=Training(runs, "", control_tokens))
