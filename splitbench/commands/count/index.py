"""Each document's place and length, in a few bytes. Only a page keeps this, as it grows."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

from splitbench.chat.messages import Chat
from splitbench.sources.texts.documents import Completion, Document
from splitbench.sources.texts.documents.place import Place


class DocumentIndex:
    """The documents go by their positions in the input, from 0.

    `lengths` has, under each tokenizer's name, the length of each document's longest input.
    `only_texts` says that no document is a chat, a completion or several texts.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self.lengths = {name: array("I") for name in names}
        self.only_texts = True
        self._numbers = array("I")  # They count from 1, so a whole file has 0.
        # The position at which each run of documents begins that share a file and a unit.
        self._runs: list[tuple[int, tuple[str, str]]] = []

    def __len__(self) -> int:
        return len(self._numbers)

    def add(self, document: Document, lengths: Iterable[int]) -> None:
        self._continue_run(len(self), (document.file, document.unit))
        self.only_texts &= _is_one_text(document)
        self._numbers.append(document.number or 0)
        for column, length in zip(self.lengths.values(), lengths, strict=True):
            column.append(length)

    def update(self, later: "DocumentIndex") -> None:
        for start, source in later._runs:
            self._continue_run(len(self) + start, source)
        self.only_texts &= later.only_texts
        self._numbers += later._numbers
        for name, column in later.lengths.items():
            self.lengths[name] += column

    def place(self, position: int) -> Place:
        _, (file, unit) = self._runs[bisect_right(self._runs, position, key=itemgetter(0)) - 1]
        return Place(file, self._numbers[position] or None, unit)

    def over(self, name: str, limit: int) -> "array[int]":
        """The positions of those that are longer, the longest first."""
        lengths = self.lengths[name]
        positions = (position for position, length in enumerate(lengths) if length > limit)
        return array("I", sorted(positions, key=lengths.__getitem__, reverse=True))

    def _continue_run(self, position: int, source: tuple[str, str]) -> None:
        if not self._runs or self._runs[-1][1] != source:
            self._runs.append((position, source))


def _is_one_text(document: Document) -> bool:
    first, *others = document.contents or ("",)
    return not (others or isinstance(first, Chat | Completion))
