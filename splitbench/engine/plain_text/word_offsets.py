"""Place the tokens of words from their ids, if the stages leave each character in its place."""

import re
from collections.abc import Iterator
from functools import cached_property

from splitbench.engine import unicode
from splitbench.engine.memo import Memo
from splitbench.engine.normalizers.rewriters import CharRewriter, Prepend, ReplaceChar, UnicodeForm
from splitbench.engine.plain_text.widths import Columns, Widths
from splitbench.engine.plain_text.word_encoder import WordEncoder
from splitbench.engine.pre_tokenizers.splitters import Matches, Split
from splitbench.engine.stage import Placed, Stage, place_all, run_all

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
        self._steady = Memo(self._is_steady)

    def _keeps_words(self, stage: Stage) -> bool:
        """Whether it does no more than cut, drop whitespace and put the marker before a piece."""
        if isinstance(stage, Split):
            return stage.drops_whitespace or stage.keeps_all
        if isinstance(stage, ReplaceChar):
            return stage.char == " "
        return isinstance(stage, Prepend) and stage.prefix == self._encoder.prefix

    def _stays_blank(self, char: str) -> bool:
        text = "".join(run_all(self._encoder.rewriters, char))
        return len(text) == 1 and text in unicode.WHITESPACE

    @cached_property
    def _rewritten(self) -> "WordOffsets":
        """For text that the rewriters have been through."""
        encoder = self._encoder
        later = encoder.back[len(encoder.rewriters) :]
        return WordOffsets(WordEncoder(later, encoder.model, encoder.budget), self._widths)

    def place_text(self, text: Placed) -> tuple[Columns | None, Placed]:
        """The tokens of many words, if their ids show their places, and the text that those are in.

        Where characters move, all of the text is rewritten at once, in a third of the time that it
        takes word by word.
        """
        if self._all_steady(text.text):
            return self._place_steady(text.text), text
        if not (self._only_cuts and self._widths.usable):
            return None, text
        rewriters, first = self._encoder.rewriters, text.text.partition(" ")[0]
        if first and not run_all(rewriters, first):
            return None, text  # Precompiled would hand its place to the next word
        for normal in place_all(rewriters, text):
            if columns := self._rewritten.place(normal.text):
                return columns, normal
        return None, text

    def place(self, text: str) -> Columns | None:
        """The tokens of a word or of many, or None if their places must go through the stages."""
        return self._place_steady(text) if self._all_steady(text) else None

    def _place_steady(self, text: str) -> Columns | None:
        word = text.strip(self._blanks)
        if word and not _BLANK.search(word):
            ids, start = self._encoder.cache.get(word), text.index(word)
            if len(ids) == 1 and self._encoder.model.unknown_id is not None:  # nothing is dropped
                return ids, (start,), (start + len(word),)
        else:
            ids = self._encoder.encode(text, [])
        return self._widths.place_words(ids, text, self._blanks, self._unknown_widths(text))

    def _unknown_widths(self, text: str) -> Iterator[int]:
        """How many characters each unknown token stands for."""
        encoder, model = self._encoder, self._encoder.model
        unknown = model.unknown_id
        unmarked = not any(map(text.__contains__, model.prefix))  # "##" may be text, and uncounted
        words = [*filter(None, encoder.words(text))]
        for word, ids in zip(words, encoder.encode_words(words), strict=True):
            if unknown not in ids:
                continue
            if len(ids) == 1:
                yield len(word.strip(self._blanks))
            elif unmarked and ids.count(unknown) == 1 and (least := self._widths.total(ids)) > 0:
                yield len(_BLANK.sub("", word)) - least + 1
            else:
                for piece in run_all(encoder.back, word):
                    for id_, start, end in model.place(piece):
                        if id_ == unknown:
                            yield len(piece[start:end].removeprefix(encoder.prefix))

    def _all_steady(self, text: str) -> bool:
        return all(map(self._steady.__getitem__, set(text)))

    def _is_steady(self, char: str) -> bool:
        """Whether it is blank or, among its like, stays one character, as É and 山 do in BERT."""
        if char in self._blanks:
            return True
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
