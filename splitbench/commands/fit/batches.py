"""Parts that are small enough for all of their output to be held.

A compressed file, a JSON array or a row group may have any size. Those are read here, and their
documents go to the workers in batches. Where a batch ends depends on nothing but the input.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.jobs.walk import USUAL_PACKING, is_packed
from splitbench.sources.texts.documents import Dataset, Diagnostics, Document, LongText, Part
from splitbench.sources.texts.documents.layout import TEXT_KINDS
from splitbench.sources.texts.documents.parts import Rows, TextFiles
from splitbench.sources.texts.documents.source_row import SourceRow

_MOST_PARTS_IN_A_FILE = 4  # A text file of up to that size goes to a worker whole.
_BYTES_AROUND_A_ROW = 64


@dataclass(frozen=True)
class Batch:
    """Documents of about `size` bytes, which stand for so many `stored` ones.

    The `originals` never leave this process: each source row has its place among them instead.
    """

    documents: Sequence[Document]
    size: int
    stored: int
    originals: Sequence[SourceRow] = ()

    def read(self, diagnostics: Diagnostics) -> Iterator[Document]:
        return iter(self.documents)

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (self.documents, self.size, self.stored)


@dataclass(frozen=True)
class Ending:
    """Follows the batches of a part, with what reading it met, so that this is told in its turn."""

    stored: int
    diagnostics: Diagnostics
    error: SplitbenchError | None = None
    size: int = field(default=0, init=False)

    def read(self, diagnostics: Diagnostics) -> Iterator[Document]:
        if self.error:
            raise self.error
        diagnostics.update(self.diagnostics)
        return iter(())


def small_parts(dataset: Dataset, *, keeps_originals: bool) -> Iterator[Part]:
    """If it `keeps_originals`, rows are read here whatever their size, and stay as they are."""
    part_bytes = dataset.reading.part_bytes
    for part in dataset.parts():
        if _is_small(part, part_bytes) and (isinstance(part, TextFiles) or not keeps_originals):
            yield part
            continue
        for batch in _batches(part, part_bytes, keeps_originals):
            yield batch
            if isinstance(batch, Ending) and batch.error:
                return


def stays(part: Part) -> bool:
    """Whether it is no work for a worker. A huge text is cut here, and written as that goes."""
    if isinstance(part, Batch):
        return any(map(_is_long, part.documents[-1:]))
    return isinstance(part, Ending)


def stored_bytes(part: Part) -> int:
    return part.stored if isinstance(part, Batch | Ending) else part.size


def _is_small(part: Part, part_bytes: int) -> bool:
    if is_packed(part) or part.size > _MOST_PARTS_IN_A_FILE * part_bytes:
        return False
    return isinstance(part, TextFiles) or (
        isinstance(part, Rows) and part.layout.kind in TEXT_KINDS
    )


def _is_long(document: Document) -> bool:
    return not document.source and any(isinstance(one, LongText) for one in document.contents)


def _batches(part: Part, part_bytes: int, keeps_originals: bool) -> Iterator[Batch | Ending]:
    diagnostics, error = Diagnostics(), None
    documents: list[Document] = []
    originals: list[SourceRow] = []
    size, left = 0, part.size

    def batch() -> Batch:
        nonlocal documents, originals, size, left
        stored = min(left, size // USUAL_PACKING if is_packed(part) else size)
        full = Batch(documents, size, stored, originals)
        documents, originals, size, left = [], [], 0, left - stored
        return full

    try:
        for document in part.read(diagnostics):
            if source := document.source:
                size += source.size + _BYTES_AROUND_A_ROW
                if keeps_originals:
                    document = document._replace(source=source._replace(original=len(originals)))
                    originals.append(source)
            else:
                size += sum(len(one) for one in document.contents if isinstance(one, str))
            documents.append(document)
            if size >= part_bytes or (not source and _is_long(document)):
                yield batch()
    except SplitbenchError as fault:
        error = fault
    if documents:
        yield batch()
    yield Ending(left, diagnostics, error)
