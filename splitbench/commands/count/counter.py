"""Count one part of the input under every tokenizer, in whichever process has it."""

import re
from collections.abc import Generator, Iterable, Set
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import sub

from splitbench.chat.messages import Chat
from splitbench.commands.count.jobs import Stretch
from splitbench.commands.count.long_text import RunningCount
from splitbench.commands.count.options import Counts, Rules
from splitbench.commands.count.tally import Size
from splitbench.errors import Remedy
from splitbench.metrics.round_trip import loss_of
from splitbench.sources.texts.documents import Document, LongText, Part
from splitbench.sources.texts.documents.document import message_texts
from splitbench.steps import finish

_SPELLS_SPECIAL = (
    "Texts that spell a special token, which is counted as ordinary text ({count}): {}. "
    + Remedy.MATCH_SPECIAL
)
_STRETCHES_IN_A_PART = 8
# Loss is judged on the starts of texts: on so many characters of a part, and a share of the rest.
_SAMPLE_OF_A_TEXT, _SAMPLE_OF_A_PART, _SAMPLED_SHARE = 2000, 4000, 0.002


def _any_of(spellings: Set[str]) -> re.Pattern[str] | None:
    return re.compile("|".join(map(re.escape, sorted(spellings)))) if spellings else None


def count_part(part: Part, rules: Rules) -> Counts:
    return finish(PartCounter(rules).steps(part))


class PartCounter:
    """Its steps yield the bytes of text that it has counted."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._counts = rules, Counts(rules)
        self._stretch = max(1, rules.reading.part_bytes // _STRETCHES_IN_A_PART)
        self._counters = [
            partial(tokenizer.count, match_special=rules.match_special)
            for tokenizer in rules.tokenizers
        ]
        self._around = rules.around_a_text
        spellings = {one for tokenizer in rules.tokenizers for one in tokenizer.special_spellings}
        self._special = None if rules.match_special else _any_of(spellings)
        self._may_lose = [tokenizer for tokenizer in rules.tokenizers if not tokenizer.keeps_text]

    def steps(self, part: Part) -> Generator[int, None, Counts]:
        counts = self._counts
        if isinstance(part, Stretch):
            text = replace(part.text, diagnostics=counts.diagnostics)
            lengths = yield from self._long(text, Document(text.file.name, ()))
            counts.text_bytes -= len(part.seam.encode())
            twice = (count(part.seam) if part.seam else 0 for count in self._counters)
            counts.pending = [*map(sub, lengths, twice)], counts.text_bytes
            return counts
        for document in part.read(counts.diagnostics):
            before = counts.text_bytes
            if (sizes := (yield from self._sizes(document))) is not None:
                counts.add(document, sizes, counts.text_bytes - before)
            yield counts.text_bytes
        return counts

    def _sizes(self, document: Document) -> Generator[int, None, Iterable[Size] | None]:
        """Under each tokenizer, or None if it is skipped."""
        columns: list[Iterable[Size]] = []
        if chats := [one for one in document.contents if isinstance(one, Chat)]:
            from splitbench.commands.count.chats import chat_sizes  # Texts need no Jinja.

            if (table := chat_sizes(chats, document, self._rules, self._counts)) is None:
                return None
            columns += table
            for said in chain.from_iterable(map(message_texts, chats)):
                self._see(said)
        for text in document.contents or ("",):
            if isinstance(text, Chat):
                continue
            if isinstance(text, str) and len(text) <= self._stretch:
                self._see(text)
                self._finds_special(text, document)
                lengths = [count(text) for count in self._counters]
            else:
                lengths = yield from self._long(text, document)
            columns.append(map(self._rules.text_size, lengths, self._around))
        if len(columns) == 1:
            return columns[0]
        return [Size.of(sizes, separate=document.separate) for sizes in zip(*columns, strict=True)]

    def _long(self, text: str | LongText, document: Document) -> Generator[int, None, list[int]]:
        rules, step = self._rules, max(self._stretch // 4, 16)
        running = [
            RunningCount(tokenizer, self._stretch, match_special=rules.match_special)
            for tokenizer in rules.tokenizers
        ]
        has_special = False
        for chunk in [text] if isinstance(text, str) else text.chunks():
            has_special = has_special or self._finds_special(chunk, document)
            for block in (chunk[at : at + step] for at in range(0, len(chunk), step)):
                self._see(block)
                for one in running:
                    one.feed(block)
                yield self._counts.text_bytes
        return [one.finish() for one in running]

    def _finds_special(self, text: str, document: Document) -> bool:
        if is_found := bool(self._special and self._special.search(text)):
            self._counts.diagnostics.add(_SPELLS_SPECIAL, document.place)
        return is_found

    def _see(self, text: str) -> None:
        """Weigh a text and, if it is time for a sample, see what of it is lost."""
        counts = self._counts
        counts.text_bytes += len(text if text.isascii() else text.encode("utf-8", "surrogatepass"))
        if counts.sampled < _SAMPLE_OF_A_PART + _SAMPLED_SHARE * counts.text_bytes:
            counts.sampled += len(sample := text[:_SAMPLE_OF_A_TEXT])
            for tokenizer in self._may_lose:
                counts.lost[tokenizer.name] += len(sample) * loss_of(tokenizer, sample).rate
