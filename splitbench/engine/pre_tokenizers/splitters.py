"""Stages that cut text into pieces by a pattern. Every pre-tokenizer is made of these."""

from collections.abc import Callable, Iterable
from functools import partial

from splitbench.engine.regex import Pattern, escape
from splitbench.engine.stage import Placed, Stage, StageStream
from splitbench.engine.streaming import HeldText, MatchStream, alternate

# For each behaviour, the neighbours that stay in one piece: (left is a delimiter, right is one).
BEHAVIORS: dict[str, frozenset[tuple[bool, bool]]] = {
    "Isolated": frozenset(),
    "Removed": frozenset(),
    "MergedWithPrevious": frozenset({(False, True)}),
    "MergedWithNext": frozenset({(True, False)}),
    "Contiguous": frozenset({(True, True), (False, False)}),
}


class Split(Stage):
    """Cuts at delimiters: the matches of a pattern or, inverted, the text between them."""

    # True if every whitespace character ends a piece and is left out.
    drops_whitespace = False

    def __init__(
        self, pattern: Pattern, behavior: str, invert: bool = False, name: str = "Split"
    ) -> None:
        self.name = name
        self.pattern = pattern
        self.behavior = behavior
        self.invert = invert
        self.joins = BEHAVIORS[behavior]
        self.removes = behavior == "Removed"
        self._keeps_matches = not self.joins and (invert or not self.removes)
        self.split: Callable[[str], list[str]] = self._slice
        if self._keeps_matches and pattern.covers:
            self.split = pattern.findall
        elif behavior == "Isolated":
            self.split = pattern.isolate

    @property
    def keeps_only_matches(self) -> bool:
        """Whether the pieces are the pattern's matches, all of them and nothing else."""
        return self._keeps_matches and (self.removes or self.pattern.covers)

    @property
    def keeps_all(self) -> bool:
        """Whether the pieces are sure to be all of the text."""
        return not self.removes or (self.invert and self.pattern.covers)

    def run(self, pieces: Iterable[str]) -> list[str]:
        parts: list[str] = []
        for piece in pieces:
            if parts:
                parts += self.split(piece)
            else:
                parts = self.split(piece)  # most often the only one, which needs no copy
        return parts

    def place(self, pieces: Iterable[Placed]) -> list[Placed]:
        return [piece.cut(start, end) for piece in pieces for start, end in self.spans(piece.text)]

    def _slice(self, text: str) -> list[str]:
        literal = self.pattern.text
        if literal and literal not in text and not self.removes:
            return [text]
        return [text[start:end] for start, end in self.spans(text)]

    def spans(self, text: str) -> Iterable[tuple[int, int]]:
        """Where the pieces of `split` lie."""
        matches = self.pattern.spans(text)
        if self._keeps_matches and self.pattern.covers:
            return matches
        pieces: list[tuple[int, int]] = []
        previous = None
        for start, end, is_match in alternate(matches, 0, len(text)):
            delimiter = is_match != self.invert
            if (previous, delimiter) in self.joins:
                pieces[-1] = pieces[-1][0], end
            elif not (delimiter and self.removes):
                pieces.append((start, end))
            previous = delimiter
        return [(start, end) for start, end in pieces if end > start]

    def stream(self) -> StageStream:
        if self._keeps_matches and self.pattern.covers and not self.pattern.context:
            return partial(self._feed_covering, HeldText())
        return _SplitStream(self).feed

    def _feed_covering(self, held: HeldText, text: str, final: bool) -> list[str]:
        """For a pattern whose matches are all of the text: only the unsettled ones are held."""
        if not (buffer := held.add(text, final)):
            return [""]
        if final:
            pieces, hold = self.pattern.findall(buffer), len(buffer)
        else:
            pieces, hold = self.pattern.settled_pieces(buffer)
        held.hold(buffer[hold:])
        pieces.append("")
        return pieces


class Matches(Split):
    """Keeps the matches of a pattern that never matches empty text, and drops the rest."""

    def __init__(self, name: str, source: str, *, drops_whitespace: bool = False) -> None:
        super().__init__(Pattern(source), "Removed", invert=True, name=name)
        self.drops_whitespace = drops_whitespace
        self.split = self.pattern.findall

    def spans(self, text: str) -> Iterable[tuple[int, int]]:
        return self.pattern.spans(text)


class Runs(Matches):
    """Matches that are runs of one class of characters."""

    def passes(self, char: str) -> bool:
        return self.split(f"a{char}a") == [f"a{char}a"]


def cut_before(name: str, char: str) -> Matches:
    """A splitter that starts a new piece at each `char`."""
    mark = escape(char)
    return Runs(name, f"{mark}[^{mark}]*|[^{mark}]+")


class _SplitStream:
    """Passes a gap on as it arrives, and ends a piece once nothing could still join it."""

    def __init__(self, split: Split) -> None:
        self._split = split
        self._matches = MatchStream(split.pattern)
        self._previous: bool | None = None
        self._in_gap = False

    def feed(self, text: str, final: bool) -> list[str]:
        split, parts = self._split, [""]
        for item, is_match in self._matches.feed(text, final):
            delimiter = is_match != split.invert
            continues_gap = self._in_gap and not is_match
            if not continues_gap and (self._previous, delimiter) not in split.joins:
                parts.append("")
            if not (delimiter and split.removes):
                parts[-1] += item
            if is_match and all(left != delimiter for left, _ in split.joins):
                parts.append("")
            self._previous, self._in_gap = delimiter, not is_match
        if final:
            self._previous, self._in_gap = None, False
        return parts
