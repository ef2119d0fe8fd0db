"""Count a text of any length in little memory, by cutting it at seams: see `Prepared.is_seam`."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from splitbench.sources.texts.documents import Dataset, Diagnostics, Document, LongText, Part
from splitbench.sources.texts.documents.file import FileRange
from splitbench.sources.texts.documents.parts import TextFiles
from splitbench.tokenizer import Prepared

_SEAM = re.compile(r"[^\W\d_]{2} [^\W\d_]{2}")
_SEAMS_TRIED = 20
_MOST_STRETCHES_HELD = 4
_SEARCHED_BYTES = 1 << 14
_MOST_PARTS_IN_A_STRETCH = 16  # a worker holds its stretch whole


def find_seam(tokenizers: Sequence[Prepared], text: str) -> re.Match[str] | None:
    """An early seam of `text` that holds for all of them."""
    candidates = islice(_SEAM.finditer(text), _SEAMS_TRIED)
    return next((at for at in candidates if all(t.is_seam(at[0]) for t in tokenizers)), None)


class RunningCount:
    """The tokens of one text that is fed in blocks. Where no seam comes, a stream takes over."""

    def __init__(self, tokenizer: Prepared, stretch: int, *, match_special: bool) -> None:
        """It looks for a seam each time that it holds `stretch` characters."""
        self._tokenizer, self._stretch, self._match_special = tokenizer, stretch, match_special
        self._pending: list[str] = []
        self._characters = self._tokens = 0
        self._stream: Callable[[str, bool], int] | None = None

    def feed(self, block: str) -> None:
        if self._characters > _MOST_STRETCHES_HELD * self._stretch and not self._stream:
            self._stream = self._tokenizer.count_stream(match_special=self._match_special)
        long = self._characters + len(block) > self._stretch
        if self._stream:
            self._tokens += self._stream(self._release() + block, False)
        elif long and (seam := find_seam([self._tokenizer], block)):
            self._tokens += self._count(self._release() + block[: seam.end()])
            self._tokens -= self._count(seam[0])
            self._hold(block[seam.start() :])
        else:
            self._hold(block)

    def finish(self) -> int:
        rest = self._release()
        return self._tokens + (self._stream(rest, True) if self._stream else self._count(rest))

    def _count(self, text: str) -> int:
        return self._tokenizer.count(text, match_special=self._match_special)

    def _hold(self, text: str) -> None:
        self._pending.append(text)
        self._characters += len(text)

    def _release(self) -> str:
        text, self._pending, self._characters = "".join(self._pending), [], 0
        return text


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
