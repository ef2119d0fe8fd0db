"""A quicker encoder for stages that treat each word on its own, as BERT's and XLM-R's do."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial
from itertools import repeat, takewhile

from splitbench.engine.memo import Budget, PieceCache, PieceLengths
from splitbench.engine.models.base import IdStream, Model
from splitbench.engine.normalizers.rewriters import CharRewriter, PrependFirst, UnicodeForm
from splitbench.engine.plain_text.encoder import Encoder
from splitbench.engine.pre_tokenizers.splitters import Runs, Split, cut_before
from splitbench.engine.stage import Rewriter, Stage, run_all

_COMMON_SIGNS = ".,()_"  # none of them composes with a mark


def make_encoder(stages: Sequence[Stage], model: Model) -> Encoder:
    """The fastest encoder that is exact for these stages."""
    if not any(isinstance(stage, PrependFirst) for stage in stages):
        for stage in stages:
            if isinstance(stage, Split) and stage.drops_whitespace:
                return WordEncoder(stages, model)
            if not (isinstance(stage, Rewriter) and stage.respects_spaces):
                break
    return Encoder(stages, model)


class WordEncoder(Encoder):
    """Cuts at spaces first, so that a known word skips every stage."""

    def __init__(self, stages: Sequence[Stage], model: Model, budget: Budget | None = None) -> None:
        self.model = model
        self.front = [cut_before("Words", " ")]
        self.back = [*stages]
        self.inner = Encoder(stages, model, budget)
        self.budget = self.inner.budget
        self.cache = PieceCache(self._encode_word, self.budget)
        self.lengths = PieceLengths(self._encode_word, self.budget)
        # A word of plain characters only gets a prefix, if that, so it can go to the model at once.
        probe = run_all(stages, " a")
        self._takes_plain = len(probe) == 1 and _all_pass(stages, "a")
        self.prefix = probe[0][:-1] if self._takes_plain else ""
        self._plain: set[str] = set()
        self._unchanged: set[str] = set()  # "f(x)" must be split, but can skip the rewriters
        self._seen: set[str] = set()
        self.rewriters = [*takewhile(lambda stage: isinstance(stage, Rewriter), stages)]
        self._after_rewriters = copy(self.inner)
        self._after_rewriters.front = self.inner.front[len(self.rewriters) :]
        self.lines_are_words = _keep_line_ends_blank(self.rewriters)
        # Only a stage that reads graphemes can tell a line end from a space.
        alike = all(isinstance(stage, (CharRewriter, UnicodeForm)) for stage in self.rewriters)
        self._line_end = "\n" if not self.lines_are_words else " " if alike else " \n"
        last = stages[-1]
        only_splits = len(stages) == len(self.rewriters) + 1
        self._runs = last if only_splits and isinstance(last, Runs) else None
        self._lone_signs = [*filter(self._stands_alone, _COMMON_SIGNS)] if alike else []

    def _stands_alone(self, sign: str) -> bool:
        kept = self._runs is not None and _all_pass(self.rewriters, sign)
        return kept and run_all(self.back, f"a{sign}{sign}a") == ["a", sign, sign, "a"]

    def _encode_word(self, word: str) -> Sequence[int]:
        if word and self._plain.issuperset(word):
            return self.model.encode(self.prefix + word)
        if word and self._unchanged.issuperset(word):
            if self._runs is None:
                return self._after_rewriters.encode(word, [])
            # A run is the same as a word of its own, so "whale," finds what "whale" left.
            runs = self._runs.split(word)
            return self.model.encode(word) if runs == [word] else self.cache.extend([], runs)
        if not self._seen.issuperset(word):
            self._learn(word)
            return self._encode_word(word)
        if self._is_same_after_space(word):
            return self.cache.get(word[1:])
        return self.inner.encode(" " + word, [])

    def _learn(self, word: str) -> None:
        """Sort the new characters of `word`."""
        for char in set(word) - self._seen:
            # CR LF is one grapheme, which no single character's test can show.
            if self._takes_plain and char not in "\r\n" and _all_pass(self.rewriters, char):
                if _all_pass(self.back, char):
                    self._plain.add(char)
                self._unchanged.add(char)
            self._seen.add(char)

    def _is_plain(self, word: str) -> bool:
        if not self._seen.issuperset(word):
            self._learn(word)
        return self._plain.issuperset(word)

    def _is_same_after_space(self, word: str) -> bool:
        """Whether this is a line end, and then a word that no rewriter changes."""
        after_line_end = self.lines_are_words and len(word) > 1 and word[0] == "\n"
        return after_line_end and self._unchanged.issuperset(word[1:])

    def count_unknown(self, word: str, ids: Sequence[int]) -> int | None:
        """How many characters of a word with these ids become unknown; None if it is rewritten."""
        count, skip = self.model.count_unknown, len(self.prefix)
        bare = word.removeprefix("\n") if self.lines_are_words else word
        if bare and self._is_plain(bare):
            return count(self.prefix + bare, ids, skip)
        pieces = run_all(self.inner.front, " " + word)
        if self.inner.back or not all(map(str.startswith, pieces, repeat(self.prefix))):
            return None
        if "".join([piece[skip:] for piece in pieces]) != "".join(word.split()):
            return None
        return sum(map(count, pieces, self.inner.cache.get_each(pieces), repeat(skip)))

    def words(self, text: str) -> list[str]:
        """Cut at spaces. More of them, where they change nothing, make more words known."""
        for sign in self._lone_signs:
            text = text.replace(sign, f" {sign} ")
        return text.replace("\n", self._line_end).split(" ")

    def apart(self, text: str) -> tuple[str, Iterable[str]]:
        """The first word if it may matter that no space stands before it, and all the others."""
        words = self.words(text)
        first = "" if self._is_plain(words[0]) else words.pop(0)
        return first, filter(None, words)  # in indented code most are empty

    def encode(self, text: str, ids: list[int]) -> list[int]:
        first, words = self.apart(text)
        if first:
            self.inner.encode(first, ids)
        return self.cache.extend(ids, words)

    def count(self, text: str) -> int:
        first, words = self.apart(text)
        return self.lengths.total(words) + (self.inner.count(first) if first else 0)

    def encode_words(self, words: Sequence[str]) -> list[Sequence[int]]:
        return self.cache.get_each(words)

    def piece_ids(self, piece: str) -> Sequence[int]:
        return self.encode(piece, [])

    def stream(self) -> IdStream:
        return partial(self._feed_words, self.inner.stream())

    def _feed_words(self, inner: IdStream, text: str, final: bool) -> list[int]:
        """Look up the whole words of a chunk, and stream the two at its ends through the stages."""
        words = self.words(text)
        if len(words) == 1:
            return inner(text, final)
        ids = self.cache.extend(inner(words[0], True), filter(None, words[1:-1]))
        return ids + inner(" " + words[-1], final)


def _all_pass(stages: Sequence[Stage], char: str) -> bool:
    return all(stage.passes(char) for stage in stages)


def _keep_line_ends_blank(rewriters: Sequence[Stage]) -> bool:
    """Whether each kind of line end is still whitespace after each stage up to the splitter."""
    return all(
        (text := "".join(run_all(rewriters[:count], end))) and not text.strip(" \r\n")
        for count in range(len(rewriters) + 1)
        for end in ("\n", "\r", "\r\n")
    )
