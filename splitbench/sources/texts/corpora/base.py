"""What every corpus offers, and how a sample is cut to size."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.textfile import MB

DEFAULT_SAMPLE_MB = 2
SAMPLE_LIMIT_MB = 256


@dataclass(frozen=True)
class Sample:
    """One language's documents. `source` names the files that they were streamed from, if any.

    `full_bytes` is the size of all the user's text that it was taken from. Translations have none:
    their sizes say nothing about how much content there is in each language.
    """

    corpus: str
    language: str
    documents: tuple[str, ...]
    source: str | None = None
    full_bytes: int | None = None

    @cached_property
    def sha256(self) -> str:
        """A hash of the text and of where each document ends."""
        digest = sha256()
        for document in self.documents:
            # No UTF-8 text holds this byte.
            digest.update(document.encode() + b"\xff")
        return digest.hexdigest()

    @cached_property
    def bytes(self) -> int:
        """The size in UTF-8."""
        return sum(len(document.encode()) for document in self.documents)


class Corpus(ABC):
    """A source of samples. In a parallel corpus, document i says the same in every language.

    `notes` gathers what a user should know about the samples read so far.
    """

    def __init__(
        self,
        name: str,
        languages: Iterable[str],
        *,
        source: str,
        credit: str | None = None,
        parallel: bool = False,
    ) -> None:
        self.name = name
        self.languages = tuple(languages)
        self.source = source
        self.credit = credit
        self.parallel = parallel
        self.notes: list[str] = []

    @property
    def reference(self) -> str | None:
        """The language that premiums are against, unless the user chooses another."""
        if not self.parallel:
            return None
        return next((key for key in ("eng_Latn", "python") if self.has(key)), self.languages[0])

    @property
    def defaults(self) -> tuple[str, ...]:
        """The languages to survey when none are chosen. The corpus may lack some of them."""
        return self.languages

    @property
    def hint(self) -> str:
        """What may explain that a language is absent."""
        return ""

    def has(self, language: str) -> bool:
        """Whether there is a sample for this key, as far as is known without a download."""
        return language in self.languages

    def rough_bytes(self, language: str) -> int:
        """A guess at a sample's size, without reading it. 0 stands for any small one."""
        return 0

    @abstractmethod
    def sample(self, language: str) -> Sample:
        """Read one language's sample. None is cached, so memory stays flat over many."""


class MemoryCorpus(Corpus):
    """Documents that are already in memory, by language key."""

    def __init__(
        self,
        name: str,
        documents: Mapping[str, Sequence[str]],
        *,
        parallel: bool = False,
        source: str = "memory",
        credit: str | None = None,
    ) -> None:
        super().__init__(name, documents, source=source, credit=credit, parallel=parallel)
        if not documents:
            raise SplitbenchError(f"The corpus {name!r} has no languages.")
        if parallel:
            check_aligned({key: len(texts) for key, texts in documents.items()}, "documents")
        self._documents = documents

    def rough_bytes(self, language: str) -> int:
        return sum(map(len, self._documents.get(language, ())))

    def sample(self, language: str) -> Sample:
        sample = Sample(self.name, language, tuple(self._documents[language]))
        return sample if self.parallel else replace(sample, full_bytes=sample.bytes)


def check_aligned(counts: Mapping[str, int], what: str) -> None:
    """Refuse parallel texts, given by name, that differ in their number of lines or documents."""
    (first, expected), *others = counts.items()
    for name, count in others:
        if count != expected:
            raise SplitbenchError(
                f"Parallel texts must be equal in length, but {first} has {expected} {what} and "
                f"{name} has {count}. Align them, or measure them as separate texts."
            )


def sample_bytes(megabytes: float) -> int:
    """A sample size in bytes, refused if it is out of range."""
    if not 1e-5 <= megabytes <= SAMPLE_LIMIT_MB:
        raise SplitbenchError(
            f"A sample can't be {megabytes:g} MB, only from 0.00001 to {SAMPLE_LIMIT_MB}.",
            Remedy.SAMPLE_SIZE,
        )
    return round(megabytes * MB)


def take(documents: Iterable[str], size: int) -> tuple[tuple[str, ...], bool]:
    """The leading `size` bytes, cut on a character, and whether there were that many.

    No document is asked for once the sample is full.
    """
    kept: list[str] = []
    for document in filter(None, documents):
        data = document[:size].encode()
        if len(data) >= size:
            last = data[:size].decode(errors="ignore")
            return (*kept, last) if last else tuple(kept), True
        kept.append(document)
        size -= len(data)
    return tuple(kept), False
