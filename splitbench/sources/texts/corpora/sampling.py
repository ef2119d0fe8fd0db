"""How much of a user's files makes a sample, and their documents as the texts that it holds."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from splitbench.errors import Message, Remedy
from splitbench.sources.texts.corpora.base import DEFAULT_SAMPLE_MB, sample_bytes
from splitbench.sources.texts.documents import Diagnostics, Document, Reading
from splitbench.sources.texts.documents.document import ENDS_EARLY
from splitbench.sources.texts.documents.file import InputFile, NotHeldError, check_readable
from splitbench.sources.texts.documents.parts import Rows, part_of, skipping_bad_files


@dataclass(frozen=True)
class Sampling:
    """With `parallel`, line i says the same in every language."""

    reading: Reading
    sample_mb: float
    parallel: bool

    @classmethod
    def checked(
        cls, sample_mb: float = DEFAULT_SAMPLE_MB, parallel: bool = False, **reading: Any
    ) -> Self:
        return cls.of(Reading.checked(**reading), sample_mb, parallel)

    @classmethod
    def of(cls, reading: Reading, sample_mb: float, parallel: bool) -> Self:
        """A sample need not be whole, so what can't be read is left out of it."""
        lenient = replace(reading, skip_bad=True, sample_bytes=sample_bytes(sample_mb))
        return cls(lenient, sample_mb, parallel)

    @property
    def size(self) -> int:
        return sample_bytes(self.sample_mb)

    @property
    def cut_remark(self) -> str:
        return Message(
            f"Only the first {self.sample_mb:g} MB of {{}} were measured.", Remedy.SAMPLE_SIZE
        )

    def texts(
        self, files: Iterable[InputFile], diagnostics: Diagnostics
    ) -> Generator[tuple[str, str], None, None]:
        """Each document's language, if a column has it, and its text."""
        room = self.size
        for file in files:
            reading = replace(self.reading, sample_bytes=max(room, 1))
            try:
                with skipping_bad_files(reading, diagnostics):
                    for document in part_of(file, reading).read(diagnostics):
                        if text := _text_of(document):
                            room -= len(text.encode())
                            yield document.language, text
            except NotHeldError as error:
                diagnostics.miss(ENDS_EARLY, file.name, error.message)

    def lines(
        self, files: Iterable[InputFile], diagnostics: Diagnostics
    ) -> Generator[str | None, None, None]:
        """Each line or row, but for a file's last blank lines. A row with no text is None."""
        for file in files:
            if isinstance(part := part_of(file, self.reading), Rows):
                yield from ((row and _text_of(row)) or None for row in part.each(diagnostics))
                continue
            check_readable(file, self.reading.encoding)
            blank: list[str] = []
            with file.text(self.reading.encoding) as reader:
                for line in reader.lines():
                    blank.append(line)
                    if line.strip():
                        yield from blank
                        blank.clear()


def _text_of(document: Document) -> str:
    """Several cells, or a chat's messages, are the lines of one text."""
    # With `sample_bytes`, no text is too long to hold.
    return "\n".join(text for text in document.texts() if isinstance(text, str))
