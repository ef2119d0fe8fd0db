"""Count one part of the input under every tokenizer, in whichever process has it."""

from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from itertools import repeat
from typing import Any

from splitbench.chat.messages import Chat, ChatError, texts_of
from splitbench.errors import Remedy, SplitbenchError
from splitbench.measure.count.jobs import Stretch
from splitbench.measure.count.long_text import RunningCount
from splitbench.measure.count.results import CountedDocument
from splitbench.measure.count.tally import LengthTally
from splitbench.measure.loss import loss_of
from splitbench.sources.texts.documents import Account, Document, LongText, Part, Reading
from splitbench.steps import finish
from splitbench.tokenizer import Prepared

REFUSED_CHATS = "Chats skipped for every tokenizer, as a template refuses them ({count}): {}."
_ESTIMATED = "Chats whose count is an estimate ({count}): {}."
_IGNORED = "Prompts from which the template leaves out some content ({count}): {}."
_STRETCHES_IN_A_PART = 8
# Loss is judged on the starts of texts: on so many characters of a part, and a share of the rest.
_SAMPLE_OF_A_TEXT, _SAMPLE_OF_A_PART, _SAMPLED_SHARE = 2000, 4000, 0.002


class NoTemplateError(SplitbenchError):
    """The input has a chat, and some tokenizer has no way to count one."""


@dataclass(frozen=True)
class Rules:
    """All that a worker needs beside its part. `chat` has fields that replace each chat's own."""

    tokenizers: Sequence[Prepared]
    reading: Reading
    by: str = "total"
    special_tokens: bool = False
    match_special: bool = False
    chat: Mapping[str, Any] = field(default_factory=dict)
    today: str = field(default_factory=lambda: date.today().isoformat())

    def added_to_a_text(self) -> list[int]:
        around = (tokenizer.special_ids_around for tokenizer in self.tokenizers)
        return [(len(before) + len(after)) * self.special_tokens for before, after in around]


class Counts:
    """What some documents came to, with no text in it.

    `tallies` are by file, or all under None, and then by tokenizer. Of the `sampled` characters,
    each tokenizer has `lost` some. A stretch of a document leaves `pending` tokens and bytes.
    """

    def __init__(self, rules: Rules) -> None:
        self._names, self._by = [tokenizer.name for tokenizer in rules.tokenizers], rules.by
        self.tallies: dict[str | None, dict[str, LengthTally]] = defaultdict(
            partial(defaultdict, LengthTally)
        )
        self.rows: list[CountedDocument] = []
        self.account = Account()
        self.text_bytes = self.sampled = 0
        self.lost: dict[str, float] = defaultdict(float)
        self.pending: tuple[list[int], int] = [0] * len(self._names), 0

    def of(self, file: str) -> dict[str, LengthTally]:
        return self.tallies[file if self._by == "file" else None]

    def add(self, document: Document, lengths: Iterable[int], size: int) -> None:
        tallies = self.of(document.file)
        for name, tokens in zip(self._names, lengths, strict=True):
            if (is_long := tallies[name].add(tokens, size)) or self._by == "document":
                place = "" if document.number is None else f"{document.unit} {document.number}"
                row = CountedDocument(name, document.file, place, tokens, size)
                if is_long:
                    tallies[name].keep(row)
                self.rows += [row] * (self._by == "document")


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
        self._added = rules.added_to_a_text()
        self._may_lose = [tokenizer for tokenizer in rules.tokenizers if not tokenizer.keeps_text]

    def steps(self, part: Part) -> Generator[int, None, Counts]:
        counts = self._counts
        for document in part.read(counts.account):
            before = counts.text_bytes
            if (lengths := (yield from self._lengths(document))) is None:
                counts.text_bytes = before
            elif isinstance(part, Stretch):
                counts.text_bytes -= len(part.seam.encode())
                twice = [count(part.seam) for count in self._counters] if part.seam else repeat(0)
                added = self._added if part.seam else repeat(0)
                own = [n - a - b for n, a, b in zip(lengths, twice, added, strict=False)]
                counts.pending = own, counts.text_bytes
            else:
                counts.add(document, lengths, counts.text_bytes - before)
            yield counts.text_bytes
        return counts

    def _lengths(self, document: Document) -> Generator[int, None, list[int] | None]:
        """Under each tokenizer, or None if it is skipped."""
        columns: list[list[int]] = []
        chats = []
        for content in document.contents or ("",):
            if isinstance(content, Chat):
                chats.append(content)
            elif isinstance(content, str) and len(content) <= self._stretch:
                self._see(content)
                columns += [count(content) for count in self._counters], self._added
            else:
                columns += (yield from self._long(content)), self._added
        try:
            columns += self._chats(chats, document) if chats else ()
        except ChatError as error:
            if not self._rules.reading.skip_bad:
                raise SplitbenchError(
                    f"{error} That is {document.place}. {Remedy.SKIP_BAD}"
                ) from None
            self._counts.account.add(REFUSED_CHATS, document.place)
            return None
        return [*map(sum, zip(*columns, strict=True))]

    def _long(self, text: str | LongText) -> Generator[int, None, list[int]]:
        rules, step = self._rules, max(self._stretch // 4, 16)
        running = [
            RunningCount(tokenizer, self._stretch, match_special=rules.match_special)
            for tokenizer in rules.tokenizers
        ]
        for chunk in [text] if isinstance(text, str) else text.chunks():
            for block in (chunk[at : at + step] for at in range(0, len(chunk), step)):
                self._see(block)
                for one in running:
                    one.feed(block)
                yield self._counts.text_bytes
        return [one.finish() for one in running]

    def _see(self, text: str) -> None:
        """Weigh a text and, if it is time for a sample, see what of it is lost."""
        counts = self._counts
        counts.text_bytes += len(text if text.isascii() else text.encode("utf-8", "surrogatepass"))
        if counts.sampled < _SAMPLE_OF_A_PART + _SAMPLED_SHARE * counts.text_bytes:
            counts.sampled += len(sample := text[:_SAMPLE_OF_A_TEXT])
            for tokenizer in self._may_lose:
                counts.lost[tokenizer.name] += len(sample) * loss_of(tokenizer, sample).rate

    def _chats(self, chats: Sequence[Chat], document: Document) -> list[list[int]]:
        """Nothing is tallied until every template has taken every chat."""
        from splitbench.measure.chats import ChatCount, count_chat

        def counted(tokenizer: Prepared, chat: Chat) -> ChatCount:
            try:
                return count_chat(tokenizer, chat)
            except ChatError as error:
                if _has_template(tokenizer, chat):
                    raise ChatError(f"{tokenizer.name}: {error}") from None
                # No row is at fault, so none may be skipped.
                message = f"There is a chat in {document.file}. {tokenizer.name}: {error}"
                raise NoTemplateError(message) from None

        tokenizers = self._rules.tokenizers
        chats = [_with_settings(chat, self._rules) for chat in chats]
        table = [[counted(tokenizer, chat) for tokenizer in tokenizers] for chat in chats]
        for chat, row in zip(chats, table, strict=True):
            for holder, key in (place for one in chat.messages for place in texts_of(one)):
                self._see(holder[key])
            for tokenizer, one in zip(tokenizers, row, strict=True):
                tally = self._counts.of(document.file)[tokenizer.name]
                tally.add_chat(Counter(one.by_role), one.overhead)
                if one.dropped:
                    where = f"{document.place} ({tokenizer.name}, {', '.join(one.dropped)})"
                    self._counts.account.add(_IGNORED, where)
            if any(one.estimate for one in row):
                self._counts.account.add(_ESTIMATED, document.place)
        return [[one.total for one in row] for row in table]


def _with_settings(chat: Chat, rules: Rules) -> Chat:
    variables = {**chat.variables, **rules.chat.get("variables", {})}
    return replace(chat, **{"date": chat.date or rules.today, **rules.chat, "variables": variables})


def _has_template(tokenizer: Prepared, chat: Chat) -> bool:
    try:
        return bool(tokenizer.chat.template_for(chat))
    except ChatError:
        return False
