"""Place tokens from their ids alone: side by side, each as wide as the text that it spells.

No width is ever more than the true one. So if they add up to the text's length, all are exact.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from operator import add, sub

from splitbench.engine.byte_alphabet import BYTE_OF_TOKEN, unspell
from splitbench.engine.memo import Budget, Memo
from splitbench.engine.models.base import Model
from splitbench.engine.vocabulary import Vocabulary

# Tokens' ids, starts and ends. Spans are made a third sooner from columns than from rows.
Columns = tuple[Sequence[int], Sequence[int], Sequence[int]]

_UNSURE = -(1 << 29)  # a width that spoils any sum
_SPELLING_KINDS = ("BPE", "Unigram", "WordPiece", "WordLevel")
_CONTINUATIONS = bytes(range(0x80, 0xC0))


class Widths:
    """`byte_level` tokens spell bytes. A `marker` stands for no text, and the tokens in `unsure`
    may stand for other text than they spell."""

    def __init__(
        self,
        model: Model,
        vocabulary: Vocabulary,
        budget: Budget,
        *,
        byte_level: bool,
        marker: str,
        unsure: Collection[int],
    ) -> None:
        self._model, self._vocabulary = model, vocabulary
        self._byte_level, self._marker, self._unsure = byte_level, marker, unsure
        self._widths = Memo(self._width)
        budget.caches.append(self._widths)
        self._continuing: set[int] = set()  # the tokens that start inside a character

    @cached_property
    def usable(self) -> bool:
        """Whether each id has one token, which spells no more than its text."""
        model, added = self._model, self._vocabulary.added_spellings
        if model.kind not in _SPELLING_KINDS:
            return False
        if model.suffix or (model.prefix and model.kind != "WordPiece"):
            return False
        if model.byte_fallback and self._byte_level:
            return False
        if self._marker and self._marker not in model.ids:
            return False
        return self._vocabulary.size == len(model.ids) + sum(t not in model.ids for t in added)

    def place(self, ids: Sequence[int], text: str, origin: int = 0) -> Columns | None:
        """The tokens of `text`, which starts at `origin`, if they spell all of it."""
        return self.place_head(ids, origin, origin + len(text), origin + len(text))

    def place_head(self, ids: Sequence[int], origin: int, least: int, most: int) -> Columns | None:
        """Tokens from `origin` on, if they end between `least` and `most`."""
        starts = [*accumulate(map(self._widths.__getitem__, ids), initial=origin)]
        ends = starts[1:]
        if not least <= starts.pop() <= most:
            return None
        if not self._continuing.isdisjoint(ids):
            starts = [*map(sub, starts, map(self._continuing.__contains__, ids))]
        return ids, starts, ends

    def place_words(
        self, ids: Sequence[int], text: str, blanks: str, unknown_widths: Iterable[int]
    ) -> Columns | None:
        """The same for a text of which only the `blanks` are dropped. The width of each unknown
        token is read only if one may be more than a character."""
        widths = [*map(self._widths.__getitem__, ids)]
        if sum(widths) != (size := len(text) - sum(map(text.count, blanks))):
            unknown, at = self._model.unknown_id, -1
            if self._model.byte_fallback or unknown not in ids:
                return None
            for width in unknown_widths:
                widths[at := ids.index(unknown, at + 1)] = width
            if sum(widths) != size:
                return None
        if self._continuing and not self._continuing.isdisjoint(ids):
            return None
        starts, at = [], 0
        for width in widths:
            while text[at] in blanks:
                at += 1
            starts.append(at)
            at += width
        return ids, starts, [*map(add, starts, widths)]

    def total(self, ids: Iterable[int]) -> int:
        """How many characters these tokens stand for at least, or less than 0 if that is unsure."""
        return sum(map(self._widths.__getitem__, ids))

    def _width(self, id_: int) -> int:
        """How many characters begin in a token."""
        model, tokens = self._model, self._vocabulary.tokens
        token = tokens[id_]
        if id_ in self._unsure:
            return _UNSURE
        if model.unknown_id is not None and tokens[model.unknown_id] in token:
            is_text = not (self._byte_level or model.byte_fallback)
            return 1 if id_ == model.unknown_id and is_text else _UNSURE
        if self._byte_level and not token.lstrip("Ġ").isascii():
            data = unspell(token)
        elif model.byte_fallback and "<0x" in token:
            if token not in BYTE_OF_TOKEN:
                return _UNSURE
            data = bytes([BYTE_OF_TOKEN[token]])
        else:
            return len(token.removeprefix(model.prefix).replace(self._marker, ""))
        if data[:1] in _CONTINUATIONS:
            self._continuing.add(id_)
        return len(data.translate(None, _CONTINUATIONS))
