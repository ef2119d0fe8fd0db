"""Place the tokens of words from their ids, if the stages leave each character in its place."""

import re

from splitbench.engine import unicode
from splitbench.engine.normalizers.rewriters import CharRewriter, Prepend, ReplaceChar, UnicodeForm
from splitbench.engine.plain_text.widths import Columns, Widths
from splitbench.engine.plain_text.word_encoder import WordEncoder
from splitbench.engine.pre_tokenizers.splitters import Matches, Split
from splitbench.engine.stage import Stage, run_all

_BLANK = re.compile("[ \t\r\n]")


class WordOffsets:
    """`splits` cut text into runs of blanks, and words with the one blank before each."""

    def __init__(self, encoder: WordEncoder, widths: Widths) -> None:
        self._encoder = encoder
        self._widths = widths
        blanks = " \n" if encoder.lines_are_words else " "
        pattern = f"[{blanks}]?[^{blanks}]+|[{blanks}]+(?=[{blanks}])|[{blanks}]"
        self.splits = [Matches("Words", pattern)]
        self._blanks = "".join(
            filter(self._stays_blank, " \t\r\n" if encoder.lines_are_words else " ")
        )
        later = encoder.back[len(encoder.rewriters) :]
        self._only_cuts = len(encoder.prefix) < 2 and all(map(self._keeps_words, later))
        self._not_text = unicode.WHITESPACE + encoder.prefix
        self._steady = set(self._blanks)
        self._seen = set(self._blanks)

    def _keeps_words(self, stage: Stage) -> bool:
        """Whether it does no more than cut, drop whitespace and put the marker before a piece."""
        if isinstance(stage, Split):
            covers = stage.keeps_only_matches and stage.pattern.covers
            return stage.drops_whitespace or covers or not stage.removes
        if isinstance(stage, ReplaceChar):
            return stage.char == " "
        return isinstance(stage, Prepend) and stage.prefix == self._encoder.prefix

    def _stays_blank(self, char: str) -> bool:
        text = "".join(run_all(self._encoder.rewriters, char))
        return len(text) == 1 and text in unicode.WHITESPACE

    def place(self, text: str) -> Columns | None:
        """The tokens of a word or of many, or None if their places must go through the stages."""
        if not self._steady.issuperset(text):
            new = set(text) - self._seen
            self._steady.update(filter(self._is_steady, new))
            self._seen.update(new)
            if not (new and self._steady.issuperset(text)):
                return None
        word = text.strip(self._blanks)
        if word and not _BLANK.search(word):
            ids, start = self._encoder.cache.get(word), text.index(word)
            if len(ids) == 1 and self._encoder.model.unknown_id is not None:  # nothing is dropped
                return ids, (start,), (start + len(word),)
        else:
            ids = self._encoder.encode(text, [])
        return self._widths.place_words(ids, text, self._blanks)

    def _is_steady(self, char: str) -> bool:
        """Whether, among its like, it becomes one character of text, as É and 山 do for BERT."""
        if not (self._only_cuts and self._widths.usable):
            return False
        text = char
        for stage in self._encoder.rewriters:
            alone = isinstance(stage, CharRewriter) or (
                isinstance(stage, UnicodeForm) and unicode.members("form_joiner").isdisjoint(text)
            )
            if not (alone or all(map(stage.passes, text))):
                return False
            text = "".join(run_all([stage], text))
        text = text.strip(" ")
        hides_prefix = text != char and text in self._encoder.model.prefix
        return len(text) == 1 and text not in self._not_text and not hides_prefix
