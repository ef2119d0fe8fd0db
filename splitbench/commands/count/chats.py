"""Count a document's chats under every tokenizer, and say what their templates made of them."""

from collections.abc import Sequence
from functools import partial

from splitbench.chat.messages import Chat
from splitbench.commands.count.completions import completion_size
from splitbench.commands.count.control_tokens import ControlTokens
from splitbench.commands.count.options import WorkerSetup
from splitbench.commands.count.tally import DocumentSize, Subtotal
from splitbench.commands.count.training import Training, runs_in
from splitbench.jobs.chat_rows import ChatRows
from splitbench.metrics.chats import ChatCount
from splitbench.sources.texts.documents import Completion, Document
from splitbench.tokenizer import Prepared


class ChatCounter:
    def __init__(self, setup: WorkerSetup, subtotal: Subtotal) -> None:
        self._setup, self._subtotal = setup, subtotal
        self._control_tokens = {one.name: ControlTokens(one) for one in setup.tokenizers}
        settings, skip_bad = setup.options.chat_settings(), setup.options.skip_bad
        self._rows = ChatRows(setup.tokenizers, settings, setup.today, skip_bad)

    def sizes(self, chats: Sequence[Chat], document: Document) -> list[list[DocumentSize]] | None:
        """Each chat's under each tokenizer, or None if the document is skipped."""
        tokenizers, chats = self._setup.tokenizers, [*map(self._rows.settled, chats)]
        if (table := self._rows.table(chats, document, self._subtotal.diagnostics)) is None:
            return None
        for row in table:
            for tokenizer, count in zip(tokenizers, row, strict=True):
                if isinstance(count, ChatCount):
                    tally = self._subtotal.of(document.file)[tokenizer.name]
                    tally.add_chat(count.by_role, count.overhead, count.dropped, count.estimate)
        return [
            [*map(partial(self._size, chat), row, tokenizers)]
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
