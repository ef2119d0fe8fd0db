"""A corpus from tables in which a column gives each row's language."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from splitbench.errors import Message, SplitbenchError
from splitbench.sources.texts.corpora.base import Corpus, Sample, take
from splitbench.sources.texts.corpora.sampling import Sampling
from splitbench.sources.texts.documents.diagnostics import Diagnostics
from splitbench.sources.texts.documents.file import InputFile
from splitbench.sources.texts.documents.layout import is_table
from splitbench.sources.texts.languages import describe, key_of

_MOST_LANGUAGES = 5000


class ColumnCorpus(Corpus):
    """Any row may be in a new language, so the tables are read once, whole, and samples kept."""

    def __init__(
        self,
        name: str,
        source: str,
        files: Iterable[InputFile],
        sampling: Sampling,
        diagnostics: Diagnostics,
    ) -> None:
        if sampling.parallel:
            raise SplitbenchError("Translations need a file for each language, not a column.")
        self._size = sampling.size
        self._texts: dict[str, list[str]] = defaultdict(list)
        self._sizes: Counter[str] = Counter()
        tables = []
        for file in files:
            if is_table(file, sampling.reading):
                tables.append(file)
            else:
                diagnostics.add("Not read, being no table: {}.", file.name)
        key_for = cache(key_of)
        for label, text in sampling.texts(tables, diagnostics):
            if self._sizes[key := key_for(label)] < self._size:
                self._texts[key].append(text[: self._size])
            self._sizes[key] += len(text.encode())
            if len(self._sizes) > _MOST_LANGUAGES:
                raise SplitbenchError(
                    f"The column {sampling.reading.language_column!r} has over "
                    f"{_MOST_LANGUAGES:,} different values. Name the one that holds the language."
                )
        if not self._texts:
            raise SplitbenchError(diagnostics.fault or f"There is no table with text in {source}.")
        super().__init__(name, sorted(self._texts), source=source)
        for key in self.languages:
            if self._sizes[key] >= self._size:
                diagnostics.add(sampling.cut_remark, describe(key))
        self.notes = [Message(f"{name}:", remark) for remark in diagnostics]

    def rough_bytes(self, language: str) -> int:
        return min(self._size, self._sizes[language])

    def sample(self, language: str) -> Sample:
        documents, _ = take(self._texts[language], self._size)
        return Sample(self.name, language, documents, full_bytes=self._sizes[language])
