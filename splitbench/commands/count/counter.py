"""Count one part of the input under every tokenizer, in whichever process has it."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from operator import sub
from typing import TYPE_CHECKING

from splitbench.chat.messages import Chat
from splitbench.commands.count.completions import completion_size
from splitbench.commands.count.long_text import Stretch
from splitbench.commands.count.options import WorkerSetup
from splitbench.commands.count.tally import DocumentSize, Subtotal
from splitbench.jobs.spellings import SpecialSpellings
from splitbench.metrics.round_trip import loss_of
from splitbench.metrics.running_count import RunningCounts
from splitbench.sources.texts.documents import Completion, Document, LongText, Part
from splitbench.sources.texts.documents.document import message_texts

if TYPE_CHECKING:
    from splitbench.commands.count.chats import ChatCounter

_STRETCHES_IN_A_PART = 8
# Loss is judged on the starts of texts: on so many characters of a part, and a share of the rest.
_SAMPLE_OF_A_TEXT = 2000
_SAMPLE_OF_A_PART = 4000
_SAMPLED_SHARE = 0.002


class PartCounter:
    """Its steps yield the bytes of text that it has counted."""

    def __init__(self, setup: WorkerSetup) -> None:
        self._setup, self._subtotal = setup, Subtotal(setup)
        self._stretch = max(1, setup.part_bytes // _STRETCHES_IN_A_PART)
        self._counters = [
            partial(tokenizer.count, match_special=setup.options.match_special)
            for tokenizer in setup.tokenizers
        ]
        self._text_size = partial(DocumentSize.of_text, setup=setup)
        self._spellings = SpecialSpellings(
            setup.tokenizers, self._subtotal.diagnostics, match_special=setup.options.match_special
        )
        self._may_lose = [tokenizer for tokenizer in setup.tokenizers if not tokenizer.keeps_text]

    def steps(self, part: Part) -> Generator[int, None, Subtotal]:
        subtotal = self._subtotal
        if isinstance(part, Stretch):
            text = replace(part.text, diagnostics=subtotal.diagnostics)
            lengths = yield from self._long(text, Document(text.file.name, ()))
            subtotal.text_bytes -= len(part.seam.encode())
            twice = (count(part.seam) if part.seam else 0 for count in self._counters)
            subtotal.stretch_tokens = [*map(sub, lengths, twice)]
            return subtotal
        for document in part.read(subtotal.diagnostics):
            before = subtotal.text_bytes
            if (sizes := (yield from self._sizes(document))) is not None:
                subtotal.add(document, sizes, subtotal.text_bytes - before)
            yield subtotal.text_bytes
        return subtotal

    @cached_property
    def _chats(self) -> "ChatCounter":
        from splitbench.commands.count.chats import ChatCounter  # Texts need no Jinja.

        return ChatCounter(self._setup, self._subtotal)

    def _sizes(self, document: Document) -> Generator[int, None, Iterable[DocumentSize] | None]:
        """Under each tokenizer, or None if it is skipped."""
        columns: list[Iterable[DocumentSize]] = []
        if chats := [one for one in document.contents if isinstance(one, Chat)]:
            if (table := self._chats.sizes(chats, document)) is None:
                return None
            columns += table
            for content in chain.from_iterable(map(message_texts, chats)):
                self._weigh(content)
        for text in document.contents or ("",):
            if isinstance(text, Chat):
                continue
            if isinstance(text, Completion):
                self._weigh(text)
                self._spellings.finds(text, document)
                setup = self._setup
                columns.append([completion_size(text, one, setup) for one in setup.tokenizers])
                continue
            if isinstance(text, str) and len(text) <= self._stretch:
                self._weigh(text)
                self._spellings.finds(text, document)
                lengths = [count(text) for count in self._counters]
            else:
                lengths = yield from self._long(text, document)
            columns.append(map(self._text_size, lengths, self._setup.around_a_text))
        if len(columns) == 1:
            return columns[0]
        return [
            DocumentSize.of_row(sizes, separate=document.separate)
            for sizes in zip(*columns, strict=True)
        ]

    def _long(self, text: str | LongText, document: Document) -> Generator[int, None, list[int]]:
        match_special = self._setup.options.match_special
        running = RunningCounts(self._setup.tokenizers, self._stretch, match_special=match_special)
        has_special = False
        for chunk in [text] if isinstance(text, str) else text.chunks():
            has_special = has_special or self._spellings.finds(chunk, document)
            for block in running.feeding(chunk):
                self._weigh(block)
                yield self._subtotal.text_bytes
        return running.finish()

    def _weigh(self, text: str) -> None:
        """Add a text's bytes and, if it is time for a sample, see what of it is lost."""
        subtotal = self._subtotal
        subtotal.text_bytes += len(
            text if text.isascii() else text.encode("utf-8", "surrogatepass")
        )
        if subtotal.sampled < _SAMPLE_OF_A_PART + _SAMPLED_SHARE * subtotal.text_bytes:
            subtotal.sampled += len(sample := text[:_SAMPLE_OF_A_TEXT])
            for tokenizer in self._may_lose:
                subtotal.lost[tokenizer.name] += len(sample) * loss_of(tokenizer, sample).rate
