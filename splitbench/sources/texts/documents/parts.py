"""The shares of the input that a worker reads by itself."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import Protocol

from splitbench.chat.messages import Chat
from splitbench.errors import Message, Remedy, SplitbenchError
from splitbench.sources.texts.documents.cell_contents import is_plain
from splitbench.sources.texts.documents.cells import is_encodable, label_in
from splitbench.sources.texts.documents.csv_rows import RowWithCR
from splitbench.sources.texts.documents.diagnostics import Diagnostics
from splitbench.sources.texts.documents.document import Content, Document, LongText
from splitbench.sources.texts.documents.file import (
    BadRow,
    DamagedError,
    FileRange,
    InputFile,
    NotHeldError,
    file_type,
)
from splitbench.sources.texts.documents.layout import Layout, layout_of
from splitbench.sources.texts.documents.notebook import notebook_text
from splitbench.sources.texts.documents.place import Place
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.shapes import (
    NO_OBJECT,
    RIVALS_OF_TEXT,
    contents_of,
    has_media,
)
from splitbench.sources.texts.documents.source_row import SourceRow
from splitbench.sources.texts.documents.xlsx_rows import SheetRow
from splitbench.sources.texts.file_types import ARCHIVE, COMPRESSED, DATABASE
from splitbench.sources.texts.textfile import LINE_ENDS_CHANGED, NotTextError

PACKED = (ARCHIVE, COMPRESSED, DATABASE)  # what may have text in it, or none
_BINARY = "Files left out, as they hold no text ({count}): {}."
_PACKED = "Archives and databases, which are not opened ({count}): {}. Unpack any that has text."
_SKIPPED = "Files skipped ({count}): {}"
_BAD_ROWS = "Broken rows skipped ({count}): {}."
_MEDIA = "Chats with pictures or sound beside them, which are not measured ({count}): {}."
_EMPTY_CELLS = "Null or empty cells, which count as no text ({count}): {}."


class Part(Protocol):
    @property
    def size(self) -> int:
        """Its share of the input's bytes."""

    def read(self, diagnostics: Diagnostics) -> Iterator[Document]:
        """Its documents, in order. What is left out or worth a remark goes into `diagnostics`."""


@dataclass(frozen=True)
class TextFiles:
    """Files that are a document each. If it is `alone`, skipping the file would be no remedy."""

    files: tuple[InputFile, ...]
    reading: Reading
    alone: bool = False

    @cached_property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @cached_property
    def is_compressed(self) -> bool:
        return any(file.compression for file in self.files)

    def read(self, diagnostics: Diagnostics) -> Iterator[Document]:
        for file in self.files:
            with skipping_bad_files(self.reading, diagnostics, alone=self.alone):
                if other := file_type(file, self.reading.encoding):
                    if other.has_text or self.alone:
                        raise NotTextError(other.refusal(file.name))
                    if other in PACKED:
                        diagnostics.miss(_PACKED, file.name, other.refusal(file.name))
                    else:
                        diagnostics.add(_BINARY, file.name)
                    continue
                content = self._content(LongText(file, self.reading, diagnostics))
                diagnostics.has_text |= bool(content)
                yield Document(file.name, (content,) if content else ())

    def _content(self, text: LongText) -> Content:
        """A long text that may be skipped is read through: half a document can't be taken back."""
        if text.file.suffix == ".ipynb":
            return notebook_text(text.file, self.reading)
        if self.reading.sample_bytes is not None:
            return text.start(self.reading.sample_bytes)
        blocks, room = [], self.reading.part_bytes
        for block in text.chunks():
            if (room := room - len(block)) >= 0:
                blocks.append(block)
            elif not self.reading.skip_bad:
                break
        return "".join(blocks) if room >= 0 else text


@dataclass(frozen=True)
class Rows:
    """A table, or a span of it."""

    file: InputFile
    layout: Layout
    span: FileRange | None = None

    @property
    def size(self) -> int:
        return (self.span or self.file).size

    def read(self, diagnostics: Diagnostics) -> Iterator[Document]:
        return filter(None, self.each(diagnostics))

    def each(self, diagnostics: Diagnostics) -> Iterator[Document | None]:
        """With None in the place of each row that is skipped."""
        kind, reading, what = self.layout
        read = kind.source_rows if reading.keep_rows else kind.rows
        rows = read(self.file, self.span, reading)
        return documents_in(rows, self.file.name, kind.unit, reading, diagnostics, bool(what))

    def document_at(self, number: int | None) -> Document:
        """The row of that number, or with None the only one. No other row's fault matters."""
        (kind, reading, _), name = self.layout, self.file.name
        rows = kind.rows(self.file, None, reading)
        if number is not None:  # Each sheet of a workbook numbers its rows anew.
            near = takewhile(lambda row: row[0] <= number or isinstance(row[0], SheetRow), rows)
            rows = (row for row in near if row[0] == number)
        matches = list(islice(rows, 2))
        if len(matches) > 1 and number is None:
            raise SplitbenchError(f"{name} has several rows.", Remedy.ROW)
        if len(matches) > 1:
            raise SplitbenchError(
                f"Several sheets of {name} have a row {number}. Save one by itself."
            )
        if not matches:
            raise SplitbenchError(f"There is nothing in {Place(name, number, kind.unit)}.")
        return next(
            filter(None, documents_in(matches[:1], name, kind.unit, reading, Diagnostics()))
        )


@dataclass(frozen=True)
class InMemoryPart:
    """Documents from an iterable, which no worker could fetch."""

    documents: tuple[Document, ...]
    size: int

    def read(self, diagnostics: Diagnostics) -> Iterator[Document]:
        return iter(self.documents)


def part_of(file: InputFile, reading: Reading) -> Rows | TextFiles:
    layout = layout_of(file, reading)
    return Rows(file, layout) if layout else TextFiles((file,), reading)


@contextmanager
def skipping_bad_files(
    reading: Reading, diagnostics: Diagnostics, *, alone: bool = False
) -> Iterator[None]:
    """Leave out a file that can't be read, if the reading allows it. Or else say how it could."""
    try:
        yield
    except NotHeldError:
        raise
    except SplitbenchError as error:
        is_bad_file = isinstance(error, NotTextError | DamagedError)
        if reading.sample_bytes is not None or (is_bad_file and reading.skip_bad):
            diagnostics.miss(_SKIPPED, error.message, error.message)
        elif is_bad_file and not alone:
            raise type(error)(error.message, Remedy.SKIP_FILES) from error
        else:
            raise


def documents_in(
    rows: Iterable[tuple[int, object]],
    name: str,
    unit: str,
    reading: Reading,
    diagnostics: Diagnostics,
    are_objects: bool = False,
) -> Iterator[Document | None]:
    """A document for each row, or None for one that is skipped. A row may be a `SourceRow`."""
    by = reading.language_column
    only = None if by or len(reading.columns) > 1 else (*reading.columns, "text")[0]
    rivals = frozenset() if reading.columns else RIVALS_OF_TEXT
    source = None
    for number, row in rows:
        if type(row) is SourceRow:
            source, row = row, row.value
        if isinstance(number, SheetRow):
            unit = f"sheet {number.sheet!r}, row"
            number = int(number)
        if type(row) is RowWithCR:
            diagnostics.add(LINE_ENDS_CHANGED, Place(name, number, unit))
        # Nearly every row is one text, and for short ones the general way takes as long as parsing.
        if only and isinstance(row, dict) and rivals.isdisjoint(row):
            text = row.get(only)
            if text and isinstance(text, str) and is_encodable(text) and is_plain(text, only):
                diagnostics.has_text = True
                yield Document(name, (text,), number, unit, "", False, source)
                continue
        is_stray = are_objects and not isinstance(row, dict | BadRow)
        contents = NO_OBJECT if is_stray else contents_of(row, reading.columns)
        language = label_in(row, by) if by else ""
        if by and not language and not isinstance(contents, BadRow):
            contents = BadRow(f"has no language in {by!r}", "Name the column that has it.")
        if isinstance(contents, BadRow):
            fault = f"{Place(name, number, unit)} {contents.cause}"
            message = Message(f"{fault[0].upper()}{fault[1:]}.", contents.advice)
            if not reading.skip_bad:
                raise SplitbenchError(message, Remedy.SKIP_BAD)
            diagnostics.miss(_BAD_ROWS, fault, message)
            yield None
            continue
        for _ in range(contents.empty_cells):
            diagnostics.add(_EMPTY_CELLS, Place(name, number, unit))
        if has_media(row) and any(isinstance(item, Chat) for item in contents.items):
            diagnostics.miss(_MEDIA, Place(name, number, unit))
        diagnostics.has_text |= bool(contents.items)
        items = tuple(contents.items)
        yield Document(name, items, number, unit, language, contents.separate, source)
