"""The latest count, which stays here so that a new price or length needs no new one.

The page names it by its `question`.
"""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Generator
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING

from splitbench.commands.count.long_text import Stretch
from splitbench.commands.count.total import GrandTotal
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents import Diagnostics, Document

if TYPE_CHECKING:
    from splitbench.commands.count.page.row import Input

counts: dict[str, "HeldCount"] = {}


class HeldCount:
    """`keys` are the page's for the tokenizers that were counted, in their order."""

    def __init__(self, total: GrandTotal, keys: list[str]) -> None:
        self.total, self.keys = total, keys
        self.tokenizers = {one.name: one for one in total.setup.tokenizers}
        self.index = total.index
        self.over: Callable[[str, int], array[int]] = lru_cache(maxsize=1)(self.index.over)
        # The document on show, by its tokenizer, limit and position.
        self.opened: dict[tuple[str, int, int], list[Input]] = {}

    def document(self, position: int) -> Generator[None, None, Document]:
        """No text was kept, so the part that has it is read again."""
        parts, place = self.total.parts, self.index.place(position)
        first, part = parts[bisect_right(parts, position, key=itemgetter(0)) - 1]
        if isinstance(part, Stretch):
            return Document(place.file, (replace(part.text, span=None),))
        # Files that were dropped together may have one name.
        earlier = range(first, position) if place.number is None else ()
        namesakes = sum(self.index.place(other) == place for other in earlier)
        for document in part.read(Diagnostics()):
            if document.place == place:
                if not namesakes:
                    return document
                namesakes -= 1
            yield
        raise LookupError(f"{place} was counted, but is not in its part")


def held(question: str) -> HeldCount:
    if question not in counts:
        raise SplitbenchError("Python was restarted and lost this count. Choose the files again.")
    return counts[question]
