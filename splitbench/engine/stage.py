"""The steps between a text and the model. Each rewrites the pieces or, as `Split`, cuts them.

Each stage does its job three ways. `run` gives only the pieces and is the fast one, `place` also
tracks where each character came from, and `stream` takes one piece a little at a time.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

TextEdit = tuple[int, int, str]  # text[start:end] becomes the string
StageStream = Callable[[str, bool], list[str]]


class Placed(NamedTuple):
    """Text whose character `i` came from `original[starts[i]:ends[i]]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def original(cls, text: str) -> "Placed":
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def cut(self, start: int, end: int) -> "Placed":
        return Placed(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def edited(self, edits: Iterable[TextEdit]) -> "Placed":
        """Apply ascending edits. New text covers all that it replaces; an insertion, nothing."""
        if not (edits := [*edits]):
            return self
        texts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        # A list is sliced several times as quickly as a range.
        text, old_starts, old_ends, done = self.text, [*self.starts], [*self.ends], 0
        for start, end, new in edits:
            if done < start:
                texts.append(text[done:start])
                starts += old_starts[done:start]
                ends += old_ends[done:start]
            if new:
                first = old_starts[start] if start < len(text) else old_ends[-1]
                texts.append(new)
                starts += [first] * len(new)
                ends += [old_ends[end - 1] if end > start else first] * len(new)
            done = end
        starts += old_starts[done:]
        ends += old_ends[done:]
        return Placed("".join(texts) + text[done:], starts, ends)


class Stage(ABC):
    """One step from pieces to pieces. An empty piece is dropped and never passed on."""

    name: str

    @abstractmethod
    def run(self, pieces: Iterable[str]) -> list[str]: ...

    @abstractmethod
    def place(self, pieces: Iterable[Placed]) -> list[Placed]: ...

    @abstractmethod
    def stream(self) -> StageStream:
        """A new `feed(text, final)`, which returns the output that later input can't change.

        A piece ends between any two parts of that: the first continues what was returned before,
        and the last stays open. `final` ends the input, releases all, and readies it for another.
        """

    def passes(self, char: str) -> bool:
        """True if, like the letter a, `char` is sure to stay as it is in any word of such."""
        return False


class Rewriter(Stage):
    """A stage that changes the text of each piece."""

    # True if apply(a + " " + b) == apply(a) + apply(" " + b), and that space stays whitespace.
    respects_spaces = False

    @abstractmethod
    def apply(self, text: str) -> str: ...

    @abstractmethod
    def edits(self, text: str) -> Iterable[TextEdit]:
        """The changes that `apply` makes, ascending and as narrow as is known."""

    def keeps_places(self, text: str) -> bool:
        """True if it is sure that each character of `text`, or of any part of it, becomes one."""
        return False

    def run(self, pieces: Iterable[str]) -> list[str]:
        rewritten = []
        for piece in pieces:  # most often there is one, and then this beats filter and map
            if piece := self.apply(piece):
                rewritten.append(piece)
        return rewritten

    def place(self, pieces: Iterable[Placed]) -> list[Placed]:
        placed = []
        for piece in pieces:
            if self.keeps_places(piece.text):
                placed.append(Placed(self.apply(piece.text), piece.starts, piece.ends))
            elif (piece := self.place_changed(piece)).text:
                placed.append(piece)
        return placed

    def place_changed(self, piece: Placed) -> Placed:
        """`place` for one piece whose characters may move."""
        return piece.edited(self.edits(piece.text))


def run_all(stages: Iterable[Stage], text: str) -> list[str]:
    """The pieces that `text` becomes."""
    pieces = [text] if text else []
    for stage in stages:
        pieces = stage.run(pieces)
    return pieces


def place_all(stages: Iterable[Stage], text: Placed) -> list[Placed]:
    """The pieces that `text` becomes, each with its place in the original."""
    pieces = [text] if text.text else []
    for stage in stages:
        pieces = stage.place(pieces)
    return pieces


class ChainStream:
    """Several stages as one stream. Only a piece at either end of a chunk goes the slow way."""

    def __init__(self, stages: Iterable[Stage]) -> None:
        self._links = [(stage, stage.stream()) for stage in stages]

    def feed(self, text: str, final: bool) -> list[str]:
        parts = [text, ""] if final else [text]
        for stage, stream in self._links:
            if len(parts) > 1:
                closed = stream(parts[0], True)
                closed += stage.run(filter(None, parts[1:-1]))
                closed += stream(parts[-1], False) if parts[-1] else [""]
                parts = closed
            elif parts[0]:
                parts = stream(parts[0], False)
        return parts


class WholePieces:
    """Several stages as a stream that gives a piece only once it has ended."""

    def __init__(self, stages: Iterable[Stage]) -> None:
        self._stages = ChainStream(stages)
        self._open: list[str] = []

    def feed(self, text: str, final: bool) -> Iterable[str]:
        parts = self._stages.feed(text, final)
        last = parts.pop()
        if parts:
            parts[0] = "".join(self._open) + parts[0]
            self._open.clear()
        if last:
            self._open.append(last)
        return filter(None, parts)
