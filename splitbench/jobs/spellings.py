"""Tell the user of texts that spell a special token, since there are two ways to count them."""

from collections.abc import Iterable

from splitbench.engine.added_tokens import longest_of
from splitbench.errors import Message, Remedy
from splitbench.sources.texts.documents import Diagnostics, Document
from splitbench.tokenizer import Prepared

_SPELLS_SPECIAL = Message(
    "Texts that spell a special token, which is counted as ordinary text ({count}): {}.",
    Remedy.MATCH_SPECIAL,
)


class SpecialSpellings:
    """With `match_special` the user has chosen, and it finds none."""

    def __init__(
        self, tokenizers: Iterable[Prepared], diagnostics: Diagnostics, *, match_special: bool
    ) -> None:
        spellings = {one for tokenizer in tokenizers for one in tokenizer.special_spellings}
        self._pattern = longest_of(spellings) if spellings and not match_special else None
        self._diagnostics = diagnostics

    def finds(self, text: str, document: Document) -> bool:
        """If so, it adds a remark."""
        if is_found := bool(self._pattern and self._pattern.search(text)):
            self._diagnostics.add(_SPELLS_SPECIAL, document.place)
        return is_found
