"""Count the chats of a data set's rows, under every tokenizer and with a job's settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from splitbench.chat.messages import Chat, ChatError
from splitbench.errors import Remedy, SplitbenchError
from splitbench.jobs.chat_options import NoTemplateError, with_settings
from splitbench.metrics.chats import ChatCount, as_seen_by, chat_length, count_chat
from splitbench.sources.texts.documents import Completion, Diagnostics, Document
from splitbench.tokenizer import Prepared

_REFUSED = "Chats skipped for every tokenizer, as a template refuses them ({count}): {}."
_JOINED = "Rows counted as joined text, for lack of a chat template ({count}): {}."
_DROPPED = "Chats of which the template leaves something out ({count}): {}."
_UNMEASURED = "Chats with something that could not be measured ({count}): {}."

# A model with no template may have a text that stands for the chat.
Counted = ChatCount | Completion


@dataclass(frozen=True)
class ChatRows:
    """`settings` are the `chat_settings`, and `today` the date of a chat that has none."""

    tokenizers: Sequence[Prepared]
    settings: dict[str, Any]
    today: str
    skip_bad: bool

    def settled(self, chat: Chat) -> Chat:
        return with_settings(chat, {"date": chat.date or self.today} | self.settings)

    def lengths(self, chat: Chat) -> list[int | str]:
        """Only a `settled` chat's total under each tokenizer, or the text that stands for it."""
        return [
            seen if isinstance(seen := as_seen_by(one, chat), str) else chat_length(one, chat)
            for one in self.tokenizers
        ]

    def table(
        self, chats: Sequence[Chat], document: Document, diagnostics: Diagnostics
    ) -> list[list[Counted]] | None:
        """Each `settled` chat's count under each tokenizer, or None if the document is skipped.

        Nothing is remarked on until every template has taken every chat.
        """
        try:
            table = [[_counted(one, chat, document) for one in self.tokenizers] for chat in chats]
        except ChatError as error:
            if not self.skip_bad:
                place = f"That is {document.place}."
                raise SplitbenchError(error.message, place, Remedy.SKIP_BAD) from None
            diagnostics.miss(_REFUSED, document.place)
            return None
        for tokenizer, column in zip(self.tokenizers, zip(*table, strict=True), strict=True):
            _remark_on(column, tokenizer.name, document, diagnostics)
        return table


def _counted(tokenizer: Prepared, chat: Chat, document: Document) -> Counted:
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


def _remark_on(
    counts: Sequence[Counted], name: str, document: Document, diagnostics: Diagnostics
) -> None:
    remarks = {}
    for count in counts:
        if isinstance(count, str):
            remarks[_JOINED] = name
            continue
        if count.dropped:
            remarks[_DROPPED] = f"{name}: {', '.join(count.dropped)}"
        if count.unmeasured:
            remarks[_UNMEASURED] = f"{name}: {count.unmeasured}"
    for remark, what in remarks.items():
        note = diagnostics.miss if remark == _UNMEASURED else diagnostics.add
        note(remark, f"{document.place} ({what})")


def _has_template(tokenizer: Prepared, chat: Chat) -> bool:
    try:
        is_hosted = tokenizer.chat.hosted and chat.template is None
        return is_hosted or bool(tokenizer.chat.template_for(chat))
    except ChatError:
        return False
