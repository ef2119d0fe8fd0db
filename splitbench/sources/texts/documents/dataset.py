"""All that the user's paths, files or objects hold, divided into parts."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.diagnostics import Diagnostics
from splitbench.sources.texts.documents.document import Document
from splitbench.sources.texts.documents.file import InputFile
from splitbench.sources.texts.documents.layout import TEXT_KINDS, columns_of, layout_of
from splitbench.sources.texts.documents.listing import Entry, Listing, held_entries
from splitbench.sources.texts.documents.metadata import without_metadata
from splitbench.sources.texts.documents.objects import Items, in_memory_parts, paths_and_items
from splitbench.sources.texts.documents.parts import Part, Rows, TextFiles, skipping_bad_files
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.tables import KINDS, kind_of
from splitbench.sources.texts.textfile import readable

_NO_TABLES = "Files left out, being no table with those columns ({count}): {}."
_AS_TEXT = "Read whole, being no table with those columns ({count}): {}."
_BY_SUFFIX = f"A table's name ends in one of {', '.join(KINDS)}."
_FILES_IN_A_PART = 500
_SOURCES_NAMED = 20


class Dataset:
    """All the input. `diagnostics` has what planning met; add each part's to it.

    `names` are the first of the paths as they were given. `is_local` says that some of it lies in
    a temporary file, which other machines can't read.
    """

    def __init__(
        self,
        entries: Sequence[Entry],
        reading: Reading,
        diagnostics: Diagnostics,
        names: Iterable[str] = (),
        items: Items | None = None,
    ) -> None:
        self.reading, self.diagnostics, self._items = reading, diagnostics, items
        self.names, self.is_local = list(names)[:_SOURCES_NAMED], False
        self.entries: list[Entry] = []
        self._tables_and_texts: list[Rows | InputFile] = []
        self._is_alone = len(entries) == 1
        self._wants_tables = bool(reading.columns) and not reading.whole_files
        for entry in without_metadata(entries, reading, diagnostics):
            with skipping_bad_files(reading, diagnostics, alone=self._is_alone):
                self._add(entry)
        if self._wants_tables and entries and not self.tables and not items:
            raise self._no_table(entries[0].file)

    @property
    def size(self) -> int | None:
        """The sum of the parts' sizes: bytes as they are stored."""
        return None if self._items else sum(entry.file.size for entry in self.entries)

    @property
    def tables(self) -> list[str]:
        """The names of the files that are read by the row."""
        return [each.file.name for each in self._tables_and_texts if isinstance(each, Rows)]

    def parts(self) -> Iterator[Part]:
        """The parts in order, each found only when it is asked for."""
        batch: list[InputFile] = []
        size, limit = 0, self.reading.part_bytes
        for each in self._tables_and_texts:
            is_full = size + each.size > limit or len(batch) == _FILES_IN_A_PART
            if batch and (is_full or isinstance(each, Rows)):
                yield TextFiles(tuple(batch), self.reading)
                batch, size = [], 0
            if isinstance(each, Rows):
                yield from _divided(each)
            else:
                batch.append(each)
                size += each.size
        if batch:
            yield TextFiles(tuple(batch), self.reading, self._is_alone)
        if self._items:
            yield from in_memory_parts(self._items, self.reading, self.diagnostics)

    def finish(self) -> list[str]:
        """The notes for the user, once every part is read and its diagnostics added."""
        notes = list(self.diagnostics)
        if not self.diagnostics.has_text:
            raise SplitbenchError("There is no text in the input.", *notes)
        return notes

    def _no_table(self, first: InputFile) -> SplitbenchError:
        if self._is_alone and first.suffix in ("", ".json"):
            # It may say which columns there are.
            columns_of(first, kind_of(first, self.reading), self.reading)
        wanted = " or ".join(map(repr, self.reading.columns))
        cause = f"No table in the input has a column {wanted}."
        return SplitbenchError(cause, _BY_SUFFIX, *self.diagnostics.missed)

    def _add(self, entry: Entry) -> None:
        file, reading = entry.file, self.reading
        if layout := layout_of(file, reading):
            what = layout.what.replace("{", "(").replace("}", ")") or "value"
            remark = f"Read as tables, a document to each row's {what} ({{count}}): {{}}."
            self.diagnostics.add(remark, file.name)
        elif needs_a_table(entry, reading):
            self.diagnostics.add(_NO_TABLES, file.name)
            return
        elif self._wants_tables:
            self.diagnostics.add(_AS_TEXT, file.name)
        self._tables_and_texts.append(Rows(file, layout) if layout else file)
        self.entries.append(entry)


def needs_a_table(entry: Entry, reading: Reading) -> bool:
    """Whether the file is left out unless it is one: with a column named, a folder's others are."""
    is_among_others = entry.in_folder or entry.top not in (None, ".")
    return bool(reading.columns) and not reading.whole_files and is_among_others


@contextmanager
def open_sources(sources: object, reading: Reading) -> Iterator[Dataset]:
    """A path or pattern, or a collection of `Path`s, texts, message lists or rows."""
    paths, items = paths_and_items(sources, reading)
    with ExitStack() as cleanup:
        listing = Listing(reading, diagnostics := Diagnostics(), cleanup)
        dataset = Dataset(listing.entries(paths), reading, diagnostics, map(readable, paths), items)
        dataset.is_local = listing.has_copy
        yield dataset


@contextmanager
def open_held(files: Sequence[InputFile], reading: Reading) -> Iterator[Dataset]:
    """A page's files. A name with a slash is that of a file in a folder."""
    names = dict.fromkeys(file.name.split("/")[0] for file in files)
    yield Dataset(held_entries(files, diagnostics := Diagnostics()), reading, diagnostics, names)


def document_at(path: str | os.PathLike[str], reading: Reading, number: int | None) -> Document:
    """The row of one table that `count` shows under that number, or with None its only row."""
    with open_sources(path, replace(reading, skip_bad=False)) as dataset:
        tables = [each for each in dataset._tables_and_texts if isinstance(each, Rows)]
        if not tables:
            cause = f"{readable(path)} is no table of texts or chats."
            raise SplitbenchError(cause, "Name one file that has rows.")
        if tables[1:]:
            cause = f"{readable(path)} holds {len(tables)} tables, each with its own row numbers."
            raise SplitbenchError(cause, f"Name one, such as {tables[-1].file.name}.")
        return tables[0].document_at(number)


def _divided(table: Rows) -> Iterator[Rows]:
    file, (kind, reading, _) = table.file, table.layout
    is_text = kind in TEXT_KINDS
    can_split = file.can_split(reading.encoding if is_text else "utf-8")
    if kind.spans and can_split and (file.size > reading.part_bytes or not is_text):
        spans = kind.spans(file, reading)
        yield replace(table, span=next(spans, None))
        yield from (replace(table, span=span) for span in spans)
    else:
        yield table
