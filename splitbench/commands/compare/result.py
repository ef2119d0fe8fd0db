"""What a comparison gives: figures for a whole text or chat, and stripes for a window of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, overload

from splitbench.chat.prompt import Prompt
from splitbench.commands.compare import blocks
from splitbench.commands.compare.rows import ChatRow, ChunkPlace, TextRow
from splitbench.document.blocks import Block, Chart, Notes, Stripes
from splitbench.document.display import Display
from splitbench.document.table import Table
from splitbench.errors import Message
from splitbench.jobs.records import stored
from splitbench.jobs.result import Result, rows_field
from splitbench.jobs.signature import Signature, signature_blocks
from splitbench.metrics.cells import Stripe


@dataclass(frozen=True)
class Window:
    """The part of a text that is drawn."""

    start: int
    end: int
    _length: int = 0

    @classmethod
    def of(cls, start: int, size: int, length: int) -> Self:
        return cls(min(start, length), min(start + size, length), length)

    @property
    def length(self) -> int:
        """Of the whole text."""
        return self._length


@dataclass(frozen=True)
class TextSpan:
    """A `token`, its `id`, and the `text` that it covers from `start` to `end`, in code points."""

    token: str
    text: str
    start: int
    end: int
    id: int | None


@dataclass(frozen=True)
class PromptSpan(TextSpan):
    """A span of a prompt, which is either the `template`'s or some `role`'s.

    `trained` says whether the loss falls on it, and is None where that can't be told.
    """

    template: bool
    role: str | None
    trained: bool | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison(Result):
    """One that was just measured has stripes. One that was saved has a chart and its signature."""

    kind = "compare"
    subject: ClassVar[str]

    window: Window | None = stored(default=None, optional=True)
    spans: Mapping[str, Sequence[TextSpan]] | None = stored(default=None, optional=True)
    _stripes: Sequence[Stripe] = ()
    # The signature of each file that it was read from, by the file's name.
    _files: Mapping[str, Signature] = field(default_factory=dict)

    def figures(self) -> Table:
        raise NotImplementedError

    def caveats(self) -> list[str]:
        return []

    @property
    def stripes(self) -> Sequence[Stripe]:
        return self._stripes

    @property
    def source(self) -> str:
        return f"the {self.subject} of {', '.join(self._files)}"

    def with_spans(self) -> Self:
        """With each drawn token's place, which only its JSON has."""
        length = self.window.length if self.window else 0
        return replace(self, spans={one.name: _spans(one, length) for one in self.stripes})

    def in_order(self, order: Sequence[int]) -> Self:
        """As a reader has sorted its table."""
        return replace(self, rows=Table((), self.rows).in_order(order).rows)

    def blocks(self, display: Display) -> Iterator[Block]:
        if self.stripes:
            yield Stripes(self.stripes, display.look, legend=bool(self.rows))
            yield Notes(self.window_note())
        if self.rows:
            yield self.figures()
        yield Notes(self.caveats())
        if self._files and len(self.failed) < len(self.rows):
            yield Chart("tokens", self._chart)

    def provenance(self) -> Iterator[Block]:
        """A fresh one has none, since it is pasted into documents."""
        for name, signature in self._files.items():
            yield from signature_blocks(signature, name if len(self._files) > 1 else "this")

    @classmethod
    def from_dict(cls, document: object, name: str = "The result") -> Any:
        """Of a text or of a chat, whichever it is."""
        from splitbench.jobs.saved import current

        saved = current(document, name, cls.kind)
        is_chat = any(entry["name"] == "chat" for entry in saved["signature"].get("corpora", []))
        kind = ChatComparison if is_chat else TextComparison
        if cls is not kind:
            return kind.from_dict(saved, name)
        return replace(super().from_dict(saved, name), _files={name: saved["signature"]})

    def window_note(self) -> list[str]:
        window = self.window
        if window is None or window.end - window.start in (0, window.length):
            return []
        notes = [
            f"The stripes show characters {window.start:,} to {window.end:,} of {window.length:,}; "
            f"the {'figures' if self.rows else 'counts'} are for the whole {self.subject}."
        ]
        for stripe in self.stripes:
            if stripe.cutoff and not window.start <= stripe.cutoff.start < window.end:
                notes.append(f"{stripe.name}: it is cut off at character {stripe.cutoff.start:,}.")
        return notes

    def _chart(self) -> dict[str, Any]:
        from splitbench.commands.compare.chart import token_counts

        return token_counts([row for row in self.rows if row not in self.failed], self.source)


@dataclass(frozen=True, repr=False, kw_only=True)
class TextComparison(Comparison, Sequence[TextRow]):
    """A row for each tokenizer. It is also the sequence of its rows.

    The command's JSON adds the `window` of the text that was drawn, each tokenizer's `spans` in
    that window and, if they were asked for, its `chunks`.
    """

    title = "How tokenizers cut a text"
    subject = "text"

    rows: Sequence[TextRow] = rows_field()
    chunks: Mapping[str, Sequence[ChunkPlace]] | None = stored(default=None, optional=True)
    _text: str = ""

    def figures(self) -> Table:
        return blocks.text_table(self.rows)

    def caveats(self) -> list[str]:
        failed = (row for row in self.rows if row.no_chunks)
        return [f"No chunks for {row.tokenizer}: {row.no_chunks}" for row in failed]

    def blocks(self, display: Display) -> Iterator[Block]:
        yield from super().blocks(display)
        for name, chunks in (self.chunks or {}).items():
            yield from blocks.chunk_blocks(name, chunks, self._text)

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> TextRow: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[TextRow]: ...
    def __getitem__(self, index: int | slice) -> TextRow | Sequence[TextRow]:
        return self.rows[index]


@dataclass(frozen=True, repr=False, kw_only=True)
class ChatComparison(Comparison):
    """Each model has its own prompt, and the `window` is a part of the longest.

    `prompts` has each prompt's text, and the command's JSON adds the `spans` in the window.
    """

    title = "How models see a chat"
    subject = "chat"

    rows: Sequence[ChatRow] = rows_field()
    spans: Mapping[str, Sequence[PromptSpan]] | None = stored(default=None, optional=True)
    prompts: Mapping[str, str] = field(default_factory=dict)
    _prompts: Mapping[str, Prompt] = field(default_factory=dict)

    def figures(self) -> Table:
        return blocks.chat_table(self.rows)

    def caveats(self) -> list[str]:
        return [
            f"{row.tokenizer}: {caveat}" for row in self.rows for caveat in blocks.chat_caveats(row)
        ]

    def window_note(self) -> list[str]:
        """Stripes with no trained token in sight must not pass for a chat that has none."""
        notes = super().window_note()
        for stripe in self.stripes if notes else ():
            prompt = self._prompts.get(stripe.name)
            if prompt and prompt.trained and not any(any(cell.trained) for cell in stripe.cells):
                first = prompt.trained[0].start
                notes.append(f"{stripe.name}: its first trained token is at character {first:,}.")
        return notes

    @property
    def failed(self) -> list[ChatRow]:
        return [row for row in self.rows if row.error]

    def errors(self) -> list[str]:
        return [Message(f"{row.tokenizer}:", row.error) for row in self.rows if row.error]

    def flaws(self) -> Iterator[str]:
        yield from super().flaws()
        for number, row in enumerate(self.rows, 1):
            if row.tokens is None and not row.error:
                yield f"row {number} has neither tokens nor an error"

    def with_spans(self) -> Self:
        spans = {
            one.name: [_in_prompt(span, self._prompts[one.name]) for span in _spans(one, 0)]
            for one in self.stripes
        }
        return replace(self, spans=spans)


def _spans(stripe: Stripe, length: int) -> list[TextSpan]:
    """A special token stands for no text, at the start or the end."""
    before = [TextSpan(token, "", 0, 0, id_) for token, id_ in stripe.before]
    after = [TextSpan(token, "", length, length, id_) for token, id_ in stripe.after]
    return [*before, *(TextSpan(*span) for cell in stripe.cells for span in cell.spans), *after]


def _in_prompt(span: TextSpan, prompt: Prompt) -> PromptSpan:
    role = prompt.role_of(span.start, span.end)
    trained = None if prompt.trained is None else prompt.is_trained(span.start, span.end)
    return PromptSpan(**vars(span), template=role is None, role=role, trained=trained)


RESULT = Comparison
