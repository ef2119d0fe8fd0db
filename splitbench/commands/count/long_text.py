"""Divide one huge text file at seams, so that workers can share its count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from splitbench.metrics.running_count import find_seam
from splitbench.sources.texts.documents import Dataset, Diagnostics, Document, LongText, Part
from splitbench.sources.texts.documents.file import FileRange
from splitbench.sources.texts.documents.parts import TextFiles
from splitbench.tokenizer import Prepared

_SEARCHED_BYTES = 1 << 14
_MOST_PARTS_IN_A_STRETCH = 16  # a worker holds its stretch whole


@dataclass(frozen=True)
class Stretch:
    """A part that is some of one document. It ends with the `seam` that the next begins with."""

    text: LongText
    seam: str
    size: int

    def read(self, diagnostics: Diagnostics) -> Iterator[Document]:
        yield Document(self.text.file.name, (replace(self.text, diagnostics=diagnostics),))


def parts_of(dataset: Dataset, tokenizers: Sequence[Prepared]) -> Iterator[Part]:
    """The reader's parts, with a huge text file divided so that workers can share it."""
    for part in dataset.parts():
        stretches: Sequence[Part] = _stretches(part, dataset, tokenizers)
        yield from stretches or [part]


def _stretches(part: Part, dataset: Dataset, tokenizers: Sequence[Prepared]) -> list[Stretch]:
    """None unless the part is one large text file with seams all along it."""
    step = dataset.reading.part_bytes
    if not isinstance(part, TextFiles) or part.size <= step:
        return []
    (file,) = part.files
    # The reader may leave the file out, or take only some of it. Then it is read again to say so.
    document = (
        next(part.read(Diagnostics()), None) if file.can_split(dataset.reading.encoding) else None
    )
    if not document or not any(isinstance(content, LongText) for content in document.contents):
        return []
    text = LongText(file, dataset.reading)
    stretches, start = [], 0
    with file.open() as stream:
        for at in range(step, part.size, step):
            stream.seek(at)
            window = stream.read(min(step, _SEARCHED_BYTES)).decode("utf-8", "surrogateescape")
            if seam := find_seam(tokenizers, window):
                cut = at + len(window[: seam.start()].encode("utf-8", "surrogateescape"))
                stretches.append(_stretch(text, start, cut, seam[0]))
                start = cut
    stretches.append(_stretch(text, start, part.size, ""))
    if not start or max(one.size for one in stretches) > _MOST_PARTS_IN_A_STRETCH * step:
        return []
    dataset.diagnostics.has_text = True
    return stretches


def _stretch(text: LongText, start: int, cut: int, seam: str) -> Stretch:
    stop = cut + len(seam.encode())
    return Stretch(replace(text, span=FileRange(start, stop, 1, stop - start)), seam, cut - start)
