"""A row of the output: a source row, and what is changed in it."""

from collections.abc import Collection
from functools import partial
from typing import Any, NamedTuple

from splitbench.chat.requests import is_message
from splitbench.sources.texts.documents import Document
from splitbench.sources.texts.documents.cells import key_for
from splitbench.sources.texts.documents.editing import Edit, edited, with_text
from splitbench.sources.texts.documents.source_row import SourceRow

Cells = dict[str, Any]
Notes = dict[str, None]  # each once, in order

without_text = partial(with_text, text=None)


class Edited(NamedTuple):
    """The row stays as it is, but for what `edit` does to a column, whose name may have dots."""

    column: str
    edit: Edit

    def applied(self, cells: Cells, notes: Notes) -> Cells:
        changed: Cells = edited(cells, self.column, self.edit)
        return changed


class Chunked(NamedTuple):
    """The text leaves its column, and the row has a chunk's `added` columns."""

    column: str
    added: Cells

    def applied(self, cells: Cells, notes: Notes) -> Cells:
        if (key := key_for(self.column, cells)) is None:
            others: Cells = edited(cells, self.column, without_text)
        else:
            others = cells.copy()
            del others[key]
        if not self.added.keys().isdisjoint(others):
            others = dict(zip(self.names_for(others, notes), others.values(), strict=True))
        return others | self.added

    def names_for(self, others: Collection[str], notes: Notes) -> list[str]:
        """What the source row's other columns are called beside the added ones."""
        names = []
        for name in others:
            new = name
            if name in self.added:
                while new in others:
                    new = f"source_{new}"
                notes[f"The column {name!r} is kept as {new!r}, since a chunk has its own."] = None
            names.append(new)
        return names


Change = Edited | Chunked


class OutputRow(NamedTuple):
    """With no `change`, it is the `source` itself."""

    document: Document
    source: SourceRow
    change: Change | None = None

    def cells(self, of_source: Cells, notes: Notes) -> Cells:
        """Its columns, given the source's in whichever types a form of output wants them."""
        return self.change.applied(of_source, notes) if self.change else of_source


def as_row(value: object) -> Cells:
    """A bare text or chat gets a column."""
    if isinstance(value, dict):
        return value
    is_chat = isinstance(value, list) and any(map(is_message, value[:1]))
    return {"messages" if is_chat else "text": value}
