"""A quicker encoder for stages that treat each word on its own, as BERT's and XLM-R's do."""

from collections.abc import Iterable, Sequence
from copy import copy
from itertools import repeat, takewhile

from splitbench.engine.encoder import Encoder
from splitbench.engine.memo import PieceCache
from splitbench.engine.model import IdStream, Model
from splitbench.engine.normalizers import PrependAtOrigin
from splitbench.engine.splitters import cut_before
from splitbench.engine.stage import Rewriter, Splitter, Stage, run_all


def make_encoder(stages: Sequence[Stage], model: Model) -> Encoder:
    """The fastest encoder that is exact for these stages."""
    if not any(isinstance(stage, PrependAtOrigin) for stage in stages):
        for stage in stages:
            if isinstance(stage, Splitter) and stage.drops_whitespace:
                return WordEncoder(stages, model)
            if not (isinstance(stage, Rewriter) and stage.respects_spaces):
                break
    return Encoder(stages, model)


class WordEncoder(Encoder):
    """Cuts at spaces first, so that a known word skips every stage."""

    def __init__(self, stages: Sequence[Stage], model: Model) -> None:
        self.model = model
        self.front = [cut_before("Words", " ")]
        self.back = [*stages]
        self.inner = Encoder(stages, model)
        self.cache = PieceCache(self._encode_word)
        # A word of plain characters only gets a prefix, if that, so it can go to the model at once.
        probe = run_all(stages, " a")
        self._takes_plain = len(probe) == 1 and all(stage.passes("a") for stage in stages)
        self._prefix = probe[0][:-1] if self._takes_plain else ""
        self._plain: set[str] = set()
        self._judged: set[str] = set()
        # A word such as "f(x)" must be split, but can skip the rewriters before the splitter.
        self._unchanged: set[str] = set()
        self._rewriters = [*takewhile(lambda stage: isinstance(stage, Rewriter), stages)]
        self._after_rewriters = copy(self.inner)
        self._after_rewriters.front = self.inner.front[len(self._rewriters) :]
        self._lines_are_words = _keep_line_ends_blank(self._rewriters)

    def _encode_word(self, word: str) -> Sequence[int]:
        if self._plain.issuperset(word) and word:
            return self.model.encode(self._prefix + word)
        ids: list[int] = []
        if self._unchanged.issuperset(word) and word:
            self._after_rewriters.encode(word, ids)
            return ids
        if bare := self._plain_after_line_end(word):
            return self.cache.get(bare)
        if self._takes_plain and not self._judged.issuperset(word):
            self._judge(set(word) - self._judged)
        self.inner.encode(" " + word, ids)
        return ids

    def _judge(self, chars: set[str]) -> None:
        for char in chars:
            # CR LF is one grapheme, which no single character's test can show.
            if char not in "\r\n" and all(stage.passes(char) for stage in self._rewriters):
                self._unchanged.add(char)
            if all(stage.passes(char) for stage in self.back):
                self._plain.add(char)
        self._judged |= chars

    def _plain_after_line_end(self, word: str) -> str:
        """The plain word that begins a line, which is the same as after a space, or ""."""
        return (
            word[1:]
            if word[:1] == "\n" and self._lines_are_words and self._plain.issuperset(word[1:])
            else ""
        )

    def count_unknown(self, word: str, ids: Sequence[int]) -> int | None:
        """How many characters of a word with these ids become unknown; None if it is rewritten."""
        count, skip = self.model.count_unknown, len(self._prefix)
        word = self._plain_after_line_end(word) or word
        if self._plain.issuperset(word):
            return count(self._prefix + word, ids, skip)
        pieces = run_all(self.inner.front, " " + word)
        if self.inner.back or not all(map(str.startswith, pieces, repeat(self._prefix))):
            return None
        if "".join([piece[skip:] for piece in pieces]) != "".join(word.split()):
            return None
        return sum(map(count, pieces, self.inner.cache.get_each(pieces), repeat(skip)))

    def words(self, text: str) -> list[str]:
        """Cut at spaces. A space before a line end changes nothing, but makes more words known."""
        return (text.replace("\n", " \n") if self._lines_are_words else text).split(" ")

    def apart(self, text: str) -> tuple[str, Iterable[str]]:
        """The first word if it may matter that no space stands before it, and all the others."""
        words = self.words(text)
        first = "" if self._plain.issuperset(words[0]) else words.pop(0)
        return first, filter(None, words)  # in indented code most are empty

    def encode(self, text: str, ids: list[int]) -> None:
        first, words = self.apart(text)
        if first:
            self.inner.encode(first, ids)
        self.cache.extend(ids, words)

    def encode_words(self, words: Sequence[str]) -> list[Sequence[int]]:
        return self.cache.get_each(words)

    def piece_ids(self, piece: str) -> Sequence[int]:
        ids: list[int] = []
        self.encode(piece, ids)
        return ids

    def clear_cache(self) -> None:
        self.cache.clear()
        self.inner.clear_cache()

    def stream(self) -> IdStream:
        return _WordStream(self)


class _WordStream:
    """Looks up the whole words of a chunk, and streams the two at its ends through the stages."""

    def __init__(self, encoder: WordEncoder) -> None:
        self._cache = encoder.cache
        self._words = encoder.words
        self._inner = encoder.inner.stream()

    def feed(self, text: str, final: bool) -> list[int]:
        words = self._words(text)
        if len(words) == 1:
            return self._inner.feed(text, final)
        ids = self._inner.feed(words[0], True)
        self._cache.extend(ids, filter(None, words[1:-1]))
        return ids + self._inner.feed(" " + words[-1], final)


def _keep_line_ends_blank(rewriters: Sequence[Stage]) -> bool:
    """Whether each kind of line end is still whitespace after each stage up to the splitter."""
    return all(
        (text := "".join(run_all(rewriters[:count], end))) and not text.strip(" \r\n")
        for count in range(len(rewriters) + 1)
        for end in ("\n", "\r", "\r\n")
    )
