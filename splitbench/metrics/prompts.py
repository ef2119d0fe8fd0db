"""A chat, a completion or a text as a prompt that can be drawn, with its trained tokens."""

from collections import Counter

from splitbench.chat.messages import Chat
from splitbench.chat.prompt import MessageSpan, Prompt
from splitbench.metrics.cells import Cell
from splitbench.metrics.chats import ChatCount, count_chat
from splitbench.sequences import shared_length
from splitbench.sources.texts.documents.answers import Completion
from splitbench.tokenizer import Bounds, Prepared

# The role of a row that is no chat.
_TEXT = "text"
_NO_CHAT = "a plain text has no prompt and no answer"


def count_input(tokenizer: Prepared, given: str | Chat) -> ChatCount:
    """A row may be a text, which is its own prompt."""
    if isinstance(given, Chat):
        return count_chat(tokenizer, given)
    prompt = Prompt(str(given), [MessageSpan(0, len(given), _TEXT)])
    codes = tokenizer.codes(prompt.text)
    by_role = Counter({_TEXT: len(codes)})
    if not isinstance(given, Completion):
        return ChatCount(by_role, 0, prompt, Counter(), no_mask=_NO_CHAT)
    # As in `count`, the answer starts where the tokens depart from those of the prompt alone.
    spans = tokenizer.spans(prompt.text)
    shared = shared_length(codes, tokenizer.codes(given.prompt))
    answer = [MessageSpan(spans[shared].start, len(given), _TEXT)] if spans[shared:] else []
    prompt = prompt._replace(trained=answer)
    return ChatCount(by_role, 0, prompt, Counter(), mask=prompt.mask(Bounds.of(spans)))


def cell_in_prompt(cell: Cell, prompt: Prompt) -> Cell:
    """Which says whether the template wrote it, and which of its tokens are trained."""
    cell = cell._replace(template=prompt.role_of(cell.start, cell.end) is None)
    if prompt.trained is None:
        return cell
    return cell._replace(trained=tuple(prompt.is_trained(s.start, s.end) for s in cell.spans))
