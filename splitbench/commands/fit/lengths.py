"""How long a document is as a model's input, as `count` measures it."""

from collections.abc import Generator, Iterable, Sequence
from functools import cached_property
from operator import add, gt
from typing import TYPE_CHECKING

from splitbench.chat.messages import Chat, ChatError
from splitbench.commands.fit.setup import WorkerSetup
from splitbench.metrics.inputs import inputs_of
from splitbench.metrics.running_count import RunningCounts
from splitbench.sources.texts.documents import Diagnostics, Document, LongText

if TYPE_CHECKING:
    from splitbench.jobs.chat_rows import ChatRows

_STRETCHES_IN_A_PART = 8

Lengths = Sequence[int]  # under each tokenizer


class Measure:
    def __init__(self, setup: WorkerSetup, diagnostics: Diagnostics) -> None:
        self._setup, self._diagnostics = setup, diagnostics
        self._tokenizers = [tokenizer for tokenizer, _ in setup.limits]
        self._limits = [limit for _, limit in setup.limits]
        self._around = [one.tokens_around for one in self._tokenizers]
        self._stretch = max(1, setup.part_bytes // _STRETCHES_IN_A_PART)

    def is_over(self, lengths: Lengths) -> bool:
        return any(map(gt, lengths, self._limits))

    def of_document(self, document: Document) -> Generator[None, None, Lengths | None]:
        """Of its longest input, or None if it is skipped. It pauses within a long text."""
        table: list[Lengths] = []
        if chats := [one for one in document.contents if isinstance(one, Chat)]:
            settled = [*map(self._chats.settled, chats)]
            if (counts := self._chats.table(settled, document, self._diagnostics)) is None:
                return None
            table += (
                self._of_counts(c if isinstance(c, str) else c.total for c in row) for row in counts
            )
        for text in document.contents or ("",):
            if isinstance(text, str) and len(text) <= self._stretch:
                table.append(self.of_short_text(str(text)))
            elif not isinstance(text, Chat):
                table.append((yield from self._of_long_text(text)))
        if len(table) == 1:
            return table[0]
        columns = zip(*table, strict=True)
        return [inputs_of(column, separate=document.separate)[0] for column in columns]

    def of_chat(self, chat: Chat) -> Lengths | None:
        """With no remark. None if a template refuses it."""
        try:
            return self._of_counts(self._chats.lengths(self._chats.settled(chat)))
        except ChatError:
            return None

    @cached_property
    def _chats(self) -> "ChatRows":
        from splitbench.jobs.chat_rows import ChatRows  # Texts need no Jinja.

        options = self._setup.options
        settings = options.chat_settings()
        return ChatRows(self._tokenizers, settings, self._setup.today, options.skip_bad)

    def _of_counts(self, counts: Iterable[int | str]) -> Lengths:
        return [
            self.of_short_text(str(count))[at] if isinstance(count, str) else count
            for at, count in enumerate(counts)
        ]

    def of_short_text(self, text: str) -> Lengths:
        match_special = self._setup.options.match_special
        return [
            tokenizer.count(text, match_special=match_special) + around
            for tokenizer, around in zip(self._tokenizers, self._around, strict=True)
        ]

    def _of_long_text(self, text: str | LongText) -> Generator[None, None, Lengths]:
        match_special = self._setup.options.match_special
        running = RunningCounts(self._tokenizers, self._stretch, match_special=match_special)
        for chunk in [text] if isinstance(text, str) else text.chunks():
            for _ in running.feeding(chunk):
                yield
        return [*map(add, running.finish(), self._around)]
