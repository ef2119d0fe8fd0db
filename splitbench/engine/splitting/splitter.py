"""Go through a text from one chunk to the next."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from splitbench.engine.splitting.boundaries import is_wrapped
from splitbench.engine.splitting.outline import is_heading
from splitbench.engine.splitting.overlap import overlap_starts
from splitbench.engine.splitting.ruler import Ruler
from splitbench.engine.splitting.search import Cut, Search, usual_span
from splitbench.engine.splitting.units import (
    CHARACTER,
    GRAPHEME,
    LINE,
    SENTENCE,
    TEXT,
    WORD,
    next_start,
    with_indentation,
)
from splitbench.engine.splitting.window import Window
from splitbench.errors import SplitbenchError
from splitbench.tokenizer import Prepared, require_at_least, require_text


class Chunk(NamedTuple):
    """`text` is the prefix and then `source[start:end]`, in code points.

    `tokens` is the length of the model's whole input, special tokens included.
    """

    text: str
    start: int
    end: int
    tokens: int


class Splitter:
    """Cuts texts to fit several tokenizers at once, each with its maximum length.

    A text is a string or its blocks, which are read only as they are needed. Up to `overlap` tokens
    from the end of a chunk start the next. `match_special` is as for a `Ruler`.
    """

    def __init__(
        self,
        limits: Sequence[tuple[Prepared, int]],
        *,
        overlap: int = 0,
        prefix: str = "",
        match_special: bool = False,
    ) -> None:
        require_text(prefix, "prefix")
        self._overlap = require_at_least(0, overlap, "overlap")
        self._ruler = Ruler(limits, prefix, match_special)
        tightest = self._ruler.tightest
        if overlap >= tightest.room:
            raise SplitbenchError(
                f"{tightest.tokenizer.name}: an overlap of {overlap:,} leaves no room for new "
                f"text, as a chunk holds {tightest.room:,} tokens of it. Choose a smaller one."
            )

    def tokens(self, text: str) -> int | None:
        """The length of the whole input, if it fits."""
        reading = self._ruler.read(text, 0, len(text))
        return self._ruler.tokens(reading) if reading.share <= 1 else None

    def split(self, text: str | Iterable[str]) -> Iterator[Chunk]:
        """A text that fits is one chunk. There is none of no text, or of too much whitespace."""
        if whole := self._whole(text):
            return iter([whole] if text else [])
        return _Walk(Window(text), self._ruler, self._overlap, TEXT).chunks()

    def truncate(self, text: str | Iterable[str]) -> Chunk:
        """As much of its start as fits, to the end of a word where there is one."""
        if whole := self._whole(text):
            return whole
        first = next(_Walk(Window(text), self._ruler, 0, WORD).chunks(), None)
        return first or Chunk(self._ruler.prefix, 0, 0, self.tokens("") or 0)

    def _whole(self, text: str | Iterable[str]) -> Chunk | None:
        """A short text most likely fits, and then needs no search."""
        if not isinstance(text, str) or len(text) > usual_span(text, self._ruler):
            return None
        tokens = self.tokens(text)
        return None if tokens is None else Chunk(self._ruler.prefix + text, 0, len(text), tokens)


class _Walk:
    """Through one text, with no regard for units larger than the `largest`."""

    def __init__(self, window: Window, ruler: Ruler, overlap: int, largest: int) -> None:
        self._window, self._ruler, self._overlap = window, ruler, overlap
        self._search = Search(window, ruler)
        self._ranks = range(largest, GRAPHEME + 1)

    def chunks(self) -> Iterator[Chunk]:
        window = self._window
        if not window.has_more(0):
            blank = window.text and self._search.cut(0, 0, range(TEXT, TEXT + 1))
            yield from [self._chunk(0, blank)] if blank else []
            return
        starts, end = [0], 0
        while window.has_more(end):
            start, cut = self._next(starts, end)
            yield self._chunk(start, cut)
            gone = window.forget(start)
            start, end = start - gone, cut.reading.end - gone
            starts = overlap_starts(window, self._ruler, start, end, self._overlap)

    def _chunk(self, start: int, cut: Cut) -> Chunk:
        ruler, offset, end = self._ruler, self._window.offset, cut.reading.end
        text = ruler.prefix + self._window.text[start:end]
        return Chunk(text, offset + start, offset + end, ruler.tokens(cut.reading))

    def _next(self, starts: list[int], end: int) -> tuple[int, Cut]:
        """The chunk after `end`. It gives up its overlap or indentation to keep a word whole."""
        window = self._window
        bare = next_start(window.text, end)
        found: tuple[int, Cut] | None = None
        for start in dict.fromkeys([*starts, with_indentation(window.text, end, bare), bare]):
            cut = self._search.cut(start, bare, self._ranks)
            if cut and cut.rank <= WORD:
                return start, self._at_sentence(start, bare, self._filled(start, bare, cut))
            if cut and not found:
                found = start, cut
        if found:
            return found
        if cut := self._search.cut(bare, bare, range(CHARACTER, CHARACTER + 1)):
            return bare, cut
        raise self._ruler.no_fit(window.text[bare])

    def _at_sentence(self, start: int, new: int, cut: Cut) -> Cut:
        """In wrapped prose, a sentence's end in the chunk's second half is better than a line's."""
        window, end = self._window, cut.reading.end
        if cut.rank != LINE or not is_wrapped(window.text, end):
            return cut
        found = window.last_end(start, (new + end) // 2, end, range(SENTENCE, SENTENCE + 1))
        reading = found and self._ruler.read(window.text, start, found[0], cut.reading)
        return Cut(SENTENCE, reading) if reading and reading.share <= 1 else cut

    def _filled(self, start: int, new: int, cut: Cut) -> Cut:
        """A heading or a few words are not left alone before a unit that has to be cut anyway."""
        window, search = self._window, self._search
        while True:
            end = cut.reading.end
            is_slight = cut.rank == WORD and cut.reading.share < 0.5
            if not ((is_slight or is_heading(window.text, new, end)) and window.has_more(end)):
                return cut
            new = next_start(window.text, end)
            alone = search.cut(with_indentation(window.text, end, new), new, self._ranks)
            longer = alone and alone.rank > cut.rank and search.cut(start, new, self._ranks)
            if not alone or not longer or longer.rank > alone.rank:
                return cut
            cut = longer
