"""Go once through the texts of a corpus, telling each one's language and place."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from splitbench.commands.train.languages import UNNAMED, languages_of
from splitbench.commands.train.measured_text import Place
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents import Dataset, Diagnostics, Document
from splitbench.sources.texts.documents.document import LongText
from splitbench.sources.texts.languages import key_of

# A language with fewer text files than this has too few to hold out whole ones.
ENOUGH_FILES = 100
_MOST_LANGUAGES = 5000


class CorpusPart(NamedTuple):
    """Some input, with its `language` if that is given. Its documents may have to be cut."""

    dataset: Dataset
    language: str | None = None
    by_line: bool = False


class CorpusText(NamedTuple):
    """A file's text, a cell or a message. `file` is None for what a program handed over."""

    content: str | LongText
    language: str
    file: str | None
    place: Place
    part: CorpusPart
    by_line: bool

    def chunks(self) -> Iterable[str]:
        return [self.content] if isinstance(self.content, str) else self.content.chunks()


class CorpusReader:
    """`share` has the stored bytes before those that are being read, and the number of those."""

    def __init__(self, parts: Sequence[CorpusPart]) -> None:
        self._parts = [(part, _languages_of(part)) for part in parts]
        self._numbers = count()
        self._languages: set[str] = set()
        self.share = 0, 0
        self.diagnostics = Diagnostics()  # of all the parts, so that no remark is made twice

    def files(self) -> list[tuple[str, str]]:
        """Each with its language. There are none if only reading can tell the languages."""
        if any(part.dataset.reading.language_column for part, _ in self._parts):
            return []
        named = (by_file or {"": part.language or UNNAMED} for part, by_file in self._parts)
        return [pair for by_file in named for pair in by_file.items()]

    def texts(self) -> Iterator[CorpusText]:
        for part, by_file in self._parts:
            by_line = _with_few_texts(part.dataset, by_file)
            for share in part.dataset.parts():
                diagnostics, self.share = Diagnostics(), (sum(self.share), share.size)
                yield from self._texts(part, by_file, by_line, share.read(diagnostics))
                part.dataset.diagnostics.update(diagnostics)
            try:
                part.dataset.finish()
            except SplitbenchError as error:
                if not part.language:
                    raise
                raise SplitbenchError(f"{part.language}:", error.message) from None
            self.diagnostics.update(part.dataset.diagnostics)

    def _texts(
        self,
        part: CorpusPart,
        by_file: dict[str, str],
        by_line: set[str],
        documents: Iterable[Document],
    ) -> Iterator[CorpusText]:
        key = cache(key_of)
        for document, number in zip(documents, self._numbers, strict=False):
            file = document.file if document.file in by_file else None
            language = by_file.get(document.file) or part.language or UNNAMED
            language = key(document.language) if document.language else language
            is_cut = part.by_line or language in by_line
            for cell, content in enumerate(filter(None, document.texts())):
                self._meet(language)
                place = Place(document.file, number, cell)
                yield CorpusText(content, language, file, place, part, is_cut)

    def _meet(self, language: str) -> None:
        self._languages.add(language)
        if len(self._languages) > _MOST_LANGUAGES:
            raise SplitbenchError(
                f"The column of languages has over {_MOST_LANGUAGES:,} different values. "
                "Name the one that holds the language."
            )


def _languages_of(part: CorpusPart) -> dict[str, str]:
    if part.language:
        return {entry.file.name: part.language for entry in part.dataset.entries}
    return languages_of(part.dataset.entries)


def _with_few_texts(dataset: Dataset, by_file: dict[str, str]) -> set[str]:
    """The languages that go by the line. Their rows do too, as one may be a copy of a file."""
    files, tables = Counter(by_file.values()), {*dataset.tables}
    with_texts = (language for file, language in by_file.items() if file not in tables)
    return {language for language in with_texts if files[language] < ENOUGH_FILES}
