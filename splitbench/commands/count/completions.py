"""Count a text that is a prompt and its completion, of which only the second is trained."""

from collections.abc import Sequence
from functools import partial

from splitbench.commands.count.options import WorkerSetup
from splitbench.commands.count.tally import DocumentSize
from splitbench.commands.count.training import Training
from splitbench.metrics.bounds import SEAM_LENGTH, seam_before
from splitbench.sequences import shared_length
from splitbench.sources.texts.documents.answers import Completion
from splitbench.tokenizer import Prepared

_SHORT_PROMPT = 128  # characters, which cost less to encode twice than a seam does to find


def completion_size(
    text: Completion,
    tokenizer: Prepared,
    setup: WorkerSetup,
    control_tokens: Sequence[str] | None = None,
) -> DocumentSize:
    """As in TRL, the completion starts where the text's tokens depart from the prompt's alone.

    So a token that holds some of both is trained.
    """
    shared, tokens = _lengths(text, tokenizer, match_special=setup.options.match_special)
    before, after = map(len, tokenizer.special_ids_around)
    end = before + tokens + (after if setup.options.special_tokens else 0)
    runs = [(before + shared, end)] if shared < tokens else []
    size = DocumentSize.of_text(tokens, before + after, setup)
    return size._replace(training=Training(runs, "", control_tokens))


def _lengths(text: Completion, tokenizer: Prepared, *, match_special: bool) -> tuple[int, int]:
    """How many tokens it shares with its prompt, as it does all before a seam, and has in all."""
    prompt, settled = text.prompt, 0
    at = seam_before(tokenizer, prompt, 0, len(prompt)) if len(prompt) > _SHORT_PROMPT else None
    if at:
        count = partial(tokenizer.count, match_special=match_special)
        settled = count(prompt[: at + SEAM_LENGTH]) - count(prompt[at : at + SEAM_LENGTH])
    encode = tokenizer.codes if match_special else tokenizer.ordinary_codes
    rest = encode(str(text)[at:])
    return settled + shared_length(rest, encode(prompt[at:])), settled + len(rest)
