"""Count a document's chats under every tokenizer, and say what their templates made of them."""

from collections.abc import Iterable, Sequence
from functools import partial

from splitbench.chat.messages import Chat, ChatError
from splitbench.commands.count.completions import completion_size
from splitbench.commands.count.control_tokens import ControlTokens
from splitbench.commands.count.options import NoTemplateError, WorkerSetup
from splitbench.commands.count.tally import DocumentSize, Subtotal
from splitbench.commands.count.training import Training, runs_in
from splitbench.errors import Remedy, SplitbenchError
from splitbench.jobs.chat_options import with_settings
from splitbench.metrics.chats import ChatCount, as_seen_by, count_chat
from splitbench.sources.texts.documents import Completion, Document
from splitbench.tokenizer import Prepared

_REFUSED = "Chats skipped for every tokenizer, as a template refuses them ({count}): {}."
_JOINED = "Rows counted as joined text, for lack of a chat template ({count}): {}."
_DROPPED = "Chats of which the template leaves something out ({count}): {}."
_UNMEASURED = "Chats with something that could not be measured ({count}): {}."


class ChatCounter:
    def __init__(self, setup: WorkerSetup, subtotal: Subtotal) -> None:
        self._setup, self._subtotal = setup, subtotal
        self._control_tokens = {one.name: ControlTokens(one) for one in setup.tokenizers}

    def sizes(self, chats: Sequence[Chat], document: Document) -> list[list[DocumentSize]] | None:
        """Each chat's under each tokenizer, or None if the document is skipped.

        Nothing is tallied until every template has taken every chat.
        """
        setup, settings = self._setup, self._setup.options.chat_settings()
        chats = [with_settings(one, {"date": one.date or setup.today} | settings) for one in chats]
        try:
            table = [[_counted(one, chat, document) for one in setup.tokenizers] for chat in chats]
        except ChatError as error:
            if not setup.options.skip_bad:
                place = f"That is {document.place}."
                raise SplitbenchError(error.message, place, Remedy.SKIP_BAD) from None
            self._subtotal.diagnostics.miss(_REFUSED, document.place)
            return None
        for tokenizer, column in zip(setup.tokenizers, zip(*table, strict=True), strict=True):
            _tally(tokenizer.name, column, document, self._subtotal)
        return [
            [*map(partial(self._size, chat), row, setup.tokenizers)]
            for chat, row in zip(chats, table, strict=True)
        ]

    def _size(self, chat: Chat, count: ChatCount | Completion, tokenizer: Prepared) -> DocumentSize:
        control_tokens = self._control_tokens[tokenizer.name]
        if isinstance(count, Completion):
            spelled = control_tokens.spelled_in(chat, "")
            return completion_size(count, tokenizer, self._setup, spelled)
        training = Training(runs_in(count.mask or b""), count.no_mask)
        if count.prompt:  # What a hosted model makes of a token's spelling is not public.
            spelled = control_tokens.spelled_in(chat, tokenizer.chat.template_for(chat))
            training = training._replace(control_tokens=spelled)
        total = count.total
        return DocumentSize(total, total, (total,), count.dropped.total(), training)


def _counted(tokenizer: Prepared, chat: Chat, document: Document) -> ChatCount | Completion:
    """Or the text that stands for the chat, where a model with no template has one."""
    if isinstance(seen := as_seen_by(tokenizer, chat), Completion):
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
