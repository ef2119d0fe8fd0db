"""Count the chats of a data set's rows, under every tokenizer and with a job's settings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from splitbench.chat.messages import Chat, ChatError
from splitbench.chat.tools import is_padded
from splitbench.errors import Message, Remedy, SplitbenchError
from splitbench.jobs.chat_options import NoTemplateError, with_settings
from splitbench.metrics.chats import ChatCount, as_seen_by, chat_length, count_chat
from splitbench.sources.texts.documents import Completion, Diagnostics, Document
from splitbench.tokenizer import Prepared

_REFUSED = "Chats skipped for every tokenizer, as a template refuses them ({count}): {}."
_JOINED = "Rows counted as joined text ({count}): {}."
_DROPPED = Message(
    "Chats of which the template leaves something out ({count}): {}.",
    "A model neither sees that nor is trained on it.",
    Remedy.OTHER_TEMPLATE,
)
_PADDED = Message(
    "Chats whose tools have null for a parameter ({count}): {}.",
    "`datasets` pads tools and calls so in `to_json`. The nulls are counted, as a trainer would "
    "see them, so take them out of the file.",
)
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
        remarks: dict[str, None] = {}
        if any(is_padded(tool) for chat in chats for tool in chat.tools or ()):
            remarks[_PADDED] = None
        for counts in table:
            for tokenizer, count in zip(self.tokenizers, counts, strict=True):
                for remark, kinds in _remarks(count):
                    diagnostics.specify(remark, tokenizer.name, kinds)
                    remarks[remark] = None
        for remark in remarks:
            (diagnostics.miss if remark == _UNMEASURED else diagnostics.add)(remark, document.place)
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


def _remarks(count: Counted) -> Iterator[tuple[str, Iterable[str]]]:
    """Each, with what it is about."""
    if isinstance(count, str):
        yield _JOINED, ["no chat template"]
        return
    if count.dropped:
        yield _DROPPED, count.dropped
    if count.unmeasured:
        yield _UNMEASURED, [count.unmeasured]


def _has_template(tokenizer: Prepared, chat: Chat) -> bool:
    try:
        is_hosted = tokenizer.chat.hosted and chat.template is None
        return is_hosted or bool(tokenizer.chat.template_for(chat))
    except ChatError:
        return False
