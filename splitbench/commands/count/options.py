"""What a worker is told, and what it hands back."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from typing import Any

from splitbench.commands.count.result import CountedDocument
from splitbench.commands.count.tally import LengthTally, Size
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents import Diagnostics, Document, Reading
from splitbench.tokenizer import Prepared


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

    @cached_property
    def around_a_text(self) -> list[int]:
        """How many special tokens each model's input has beside a text's own."""
        return [sum(map(len, tokenizer.special_ids_around)) for tokenizer in self.tokenizers]

    def text_size(self, tokens: int, around: int) -> Size:
        counted = tokens + around if self.special_tokens else tokens
        return Size(counted, counted, (tokens + around,))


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
        self.diagnostics = Diagnostics()
        self.text_bytes = self.sampled = 0
        self.lost: dict[str, float] = defaultdict(float)
        self.pending: tuple[list[int], int] = [0] * len(self._names), 0

    def of(self, file: str) -> dict[str, LengthTally]:
        return self.tallies[file if self._by == "file" else None]

    def add(self, document: Document, sizes: Iterable[Size], text_bytes: int) -> None:
        tallies = self.of(document.file)
        for name, size in zip(self._names, sizes, strict=True):
            if (is_long := tallies[name].add(size, text_bytes)) or self._by == "document":
                number = document.number
                place = "" if number is None else f"{document.unit} {number}"
                figures = size.tokens, text_bytes, number, size.inputs[0], size.dropped
                row = CountedDocument(name, document.file, place, *figures)
                if is_long:
                    tallies[name].keep(row)
                if self._by == "document":
                    self.rows.append(row)
