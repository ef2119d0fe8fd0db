"""A compiled pattern, with the operations that pipeline stages need."""

import copyreg
import re
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import accumulate, chain, pairwise
from typing import Any

from splitbench.engine.memo import Memo
from splitbench.engine.regex import analysis, tune
from splitbench.engine.regex.alphabet import (
    Alphabet,
    AsciiAlphabet,
    FullAlphabet,
    WideAlphabet,
    restore,
)
from splitbench.engine.regex.emit import Emitter
from splitbench.engine.regex.nodes import Node, walk
from splitbench.engine.regex.parser import parse
from splitbench.engine.unicode.charset import CharSet

Spans = list[tuple[int, int]]

_ASCII = CharSet((0, 0x80))
_ESCAPES = {ord(char): "\\" + char for char in r"\.+*?()|[]{}^$#&-~"}


def escape(text: str) -> str:
    """Source that matches exactly `text`, in any syntax and also inside brackets."""
    return text.translate(_ESCAPES)


class _Programs:
    """A pattern's translations for one alphabet, each compiled on first use."""

    def __init__(self, tree: Node, alphabet: Alphabet) -> None:
        self._tree = tree
        self._emitter = Emitter(alphabet)
        self.end_mark = alphabet.end_mark

    def __getstate__(self) -> dict[str, Any]:
        """Less the programs: `re` compiles each as it is unpickled, and a run needs only some."""
        return {key: item for key, item in vars(self).items() if not isinstance(item, re.Pattern)}

    @cached_property
    def whole(self) -> re.Pattern[str]:
        return re.compile(self._emitter.whole(self._tree))

    @cached_property
    def captured(self) -> re.Pattern[str]:
        return re.compile(f"({self._emitter.whole(self._tree)})")

    @cached_property
    def partial(self) -> re.Pattern[str]:
        return re.compile(self._emitter.partial(self._tree))


class Pattern:
    """A regular expression that matches what it matches in the reference library.

    `syntax` is "oniguruma" for tokenizer.json, "tiktoken" for rank files, or "fancy-oniguruma"
    for what format 2.0 calls Oniguruma. A pattern that can't be translated raises SplitbenchError
    here, never later.

    Attributes:
        text: the string that the pattern matches, if it is a plain literal.
        context: how many characters before its start a match can depend on.

    >>> Pattern(r"\\p{N}{1,3}").isolate("in 2026.")
    ['in ', '202', '6', '.']
    """

    def __init__(self, source: str, syntax: str = "oniguruma") -> None:
        self.source = source
        self.syntax = syntax
        self._tree = parse(source, syntax)
        self.text = analysis.literal_text(self._tree)
        self.context = analysis.left_context(self._tree)
        self._may_be_empty = analysis.width(self._tree)[0] == 0

    def __repr__(self) -> str:
        return f"Pattern({self.source!r}, {self.syntax!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.source, self.syntax)

    def reduce_with_translations(self) -> tuple[Any, ...]:
        """For a larger pickle than the usual, which holds the tree and its translations so far."""
        return copyreg.__newobj__, (Pattern,), vars(self)  # type: ignore[attr-defined]

    @property
    def may_be_empty(self) -> bool:
        return self._may_be_empty

    @cached_property
    def covers(self) -> bool:
        """True if it is proved that matches are never empty and leave no gaps."""
        return analysis.covers(self._tree)

    def starts_anew(self, pair: str) -> bool:
        """True if it is proved that a match starts between two characters, whatever came before."""
        return self._starts_anew[pair]

    def ignores(self, characters: str) -> bool:
        """True if it is proved that no match is empty, or reaches across any of these."""
        return not self._may_be_empty and not any(map(self._may_pass.__getitem__, characters))

    @cached_property
    def _starts_anew(self) -> Memo[str, bool]:
        return Memo(partial(analysis.starts_anew, self._tree))

    @cached_property
    def _may_pass(self) -> Memo[str, bool]:
        return Memo(partial(analysis.may_pass, self._tree))

    @cached_property
    def _classes(self) -> set[CharSet]:
        return {node for node in walk(self._tree) if isinstance(node, CharSet)}

    @cached_property
    def _plain(self) -> re.Pattern[str] | None:
        """One program for every text, if the pattern allows it. That counts on short texts."""
        if self._may_be_empty or not all(map(FullAlphabet.suits, self._classes)):
            return None
        return _Programs(tune.without_backtracking(self._tree), FullAlphabet()).whole

    @cached_property
    def _ascii(self) -> _Programs:
        tree = tune.without_backtracking(tune.within(self._tree, _ASCII))
        return _Programs(tune.with_leading_classes(tree), AsciiAlphabet())

    @cached_property
    def _wide(self) -> tuple[WideAlphabet, _Programs]:
        # One attribute, so that racing threads never pair one's alphabet with another's programs.
        alphabet = WideAlphabet(self._classes)
        return alphabet, _Programs(tune.without_backtracking(self._tree), alphabet)

    def _prepare(self, text: str) -> tuple[_Programs, str, list[int]]:
        """The programs for `text`, the text to run them on, and where the two texts differ."""
        if text.isascii():
            return self._ascii, text, []
        alphabet, programs = self._wide
        return programs, *alphabet.swap(text)

    def findall(self, text: str) -> list[str]:
        """The matched strings."""
        if plain := self._plain:
            return plain.findall(text)
        if text.isascii() and not self._may_be_empty:
            return self._ascii.whole.findall(text)
        programs, subject, swapped = self._prepare(text)
        if self._may_be_empty or (swapped and not self.covers):
            return [text[start:end] for start, end in self._scan(programs.whole, subject, 0)]
        pieces = programs.whole.findall(subject)
        return restore(pieces, text, swapped) if swapped else pieces

    def isolate(self, text: str) -> list[str]:
        """The matches and the gaps between them, in order, without empty strings."""
        if self.covers:
            return self.findall(text)
        if self._may_be_empty:
            edges = chain([0], chain.from_iterable(self.spans(text)), [len(text)])
            return [text[start:end] for start, end in pairwise(edges) if start < end]
        programs, subject, swapped = self._prepare(text)
        pieces = list(filter(None, programs.captured.split(subject)))
        return restore(pieces, text, swapped) if swapped else pieces

    def spans(self, text: str, pos: int = 0) -> Spans:
        """The start and end of each match from `pos` on. `text[:pos]` is only left context."""
        programs, subject, _ = self._prepare(text)
        return self._scan(programs.whole, subject, pos)

    def occurs_in(self, text: str) -> bool:
        """Whether there is any match."""
        programs, subject, _ = self._prepare(text)
        return programs.whole.search(subject) is not None

    def replace(self, text: str, content: str) -> str:
        """Put `content`, taken literally, in place of each match. An empty text stays empty."""
        if self.text is not None:
            return text.replace(self.text, content)
        programs, subject, swapped = self._prepare(text)
        if not (swapped or self._may_be_empty):
            return content.join(programs.whole.split(subject))
        edges = [0, *chain.from_iterable(self._scan(programs.whole, subject, 0)), len(text)]
        gaps = zip(edges[::2], edges[1::2], strict=True)
        return text and content.join(text[start:end] for start, end in gaps)

    def settled(self, text: str, pos: int = 0) -> tuple[Spans, int]:
        """The matches from `pos` on that no further text can change, and where to resume.

        When more text has come, or at its end, scan on from that position with `settled` or
        `spans`, keeping `context` characters before it. No match starts between the last
        settled one and that position.
        """
        programs, subject, _ = self._prepare(text)
        spans = self._scan(programs.partial, subject + programs.end_mark, pos)
        hold = len(text)
        while spans and (spans[-1][1] > len(text) or spans[-1][0] == len(text)):
            hold = min(hold, spans.pop()[0])
        if self._may_be_empty and spans and spans[-1][1] == hold:
            # A scan resumed here would not know that it must refuse an empty match.
            hold = spans.pop()[0]
        return spans, hold

    def settled_pieces(self, text: str) -> tuple[list[str], int]:
        """`settled` as strings, for a pattern that `covers`. It is about as quick as `findall`."""
        programs, subject, swapped = self._prepare(text)
        pieces = programs.partial.findall(subject + programs.end_mark)
        pending = pieces.pop() or pieces.pop()
        return restore(pieces, text, swapped) if swapped else pieces, len(text) + 1 - len(pending)

    def _scan(self, program: re.Pattern[str], subject: str, pos: int) -> Spans:
        if self._may_be_empty:
            return list(_scan_with_empty_matches(program, subject, pos))
        if self.covers:
            return list(pairwise(accumulate(map(len, program.findall(subject, pos)), initial=pos)))
        return list(map(re.Match.span, program.finditer(subject, pos)))


def _scan_with_empty_matches(
    program: re.Pattern[str], subject: str, pos: int
) -> Iterator[tuple[int, int]]:
    """Unlike `finditer`, refuse an empty match where the last one ended, and step on from it."""
    last_end = -1
    while pos <= len(subject) and (found := program.search(subject, pos)):
        start, end = found.span()
        if end != last_end:
            yield start, end
        last_end, pos = end, end + (start == end)
