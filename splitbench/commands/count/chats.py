"""Count a document's chats under every tokenizer, and say what their templates made of them."""

from collections.abc import Iterable, Sequence

from splitbench.chat.messages import Chat, ChatError
from splitbench.commands.count.options import NoTemplateError, WorkerSetup
from splitbench.commands.count.tally import DocumentSize, Subtotal
from splitbench.errors import Remedy, SplitbenchError
from splitbench.jobs.chat_options import with_settings
from splitbench.metrics.chats import ChatCount, as_seen_by, count_chat
from splitbench.sources.texts.documents import Document
from splitbench.tokenizer import Prepared

_REFUSED = "Chats skipped for every tokenizer, as a template refuses them ({count}): {}."
_JOINED = "Rows counted as joined text, for lack of a chat template ({count}): {}."
_DROPPED = "Chats of which the template leaves something out ({count}): {}."
_UNMEASURED = "Chats with something that could not be measured ({count}): {}."


def chat_sizes(
    chats: Sequence[Chat], document: Document, setup: WorkerSetup, subtotal: Subtotal
) -> list[list[DocumentSize]] | None:
    """Each chat's under each tokenizer, or None if the document is skipped.

    Nothing is tallied until every template has taken every chat.
    """
    settings = setup.options.chat_settings()
    chats = [with_settings(chat, {"date": chat.date or setup.today} | settings) for chat in chats]
    try:
        table = [[_counted(one, chat, document) for one in setup.tokenizers] for chat in chats]
    except ChatError as error:
        if not setup.options.skip_bad:
            place = f"That is {document.place}."
            raise SplitbenchError(error.message, place, Remedy.SKIP_BAD) from None
        subtotal.diagnostics.miss(_REFUSED, document.place)
        return None
    for tokenizer, column in zip(setup.tokenizers, zip(*table, strict=True), strict=True):
        _tally(tokenizer.name, column, document, subtotal)

    def size(count: ChatCount | str, tokenizer: Prepared, around: int) -> DocumentSize:
        if isinstance(count, str):
            tokens = tokenizer.count(count, match_special=setup.options.match_special)
            return DocumentSize.of_text(tokens, around, setup)
        return DocumentSize(count.total, count.total, (count.total,), count.dropped.total())

    return [[*map(size, row, setup.tokenizers, setup.around_a_text)] for row in table]


def _counted(tokenizer: Prepared, chat: Chat, document: Document) -> ChatCount | str:
    """Or the text that stands for the chat, where a model with no template has one."""
    if isinstance(seen := as_seen_by(tokenizer, chat), str):
        return seen
    try:
        return count_chat(tokenizer, chat)
    except ChatError as error:
        if _has_template(tokenizer, chat):
            raise ChatError(f"{tokenizer.name}:", error.message) from None
        # No row is at fault, so none may be skipped.
        cause = f"There is a chat in {document.file}. {tokenizer.name}:"
        raise NoTemplateError(cause, error.message) from None


def _tally(
    name: str, counts: Iterable[ChatCount | str], document: Document, subtotal: Subtotal
) -> None:
    tally, remarks = subtotal.of(document.file)[name], {}
    for count in counts:
        if isinstance(count, str):
            remarks[_JOINED] = name
            continue
        tally.add_chat(count.by_role, count.overhead, count.dropped, count.estimate)
        if count.dropped:
            remarks[_DROPPED] = f"{name}: {', '.join(count.dropped)}"
        if count.unmeasured:
            remarks[_UNMEASURED] = f"{name}: {count.unmeasured}"
    for remark, what in remarks.items():
        note = subtotal.diagnostics.miss if remark == _UNMEASURED else subtotal.diagnostics.add
        note(remark, f"{document.place} ({what})")


def _has_template(tokenizer: Prepared, chat: Chat) -> bool:
    try:
        is_hosted = tokenizer.chat.hosted and chat.template is None
        return is_hosted or bool(tokenizer.chat.template_for(chat))
    except ChatError:
        return False
