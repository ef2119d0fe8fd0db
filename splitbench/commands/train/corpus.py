"""Read a corpus once, keeping only a count of its distinct pieces and some held-out text."""

from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import gcd, lcm
from typing import NamedTuple

from splitbench.commands.train.held_out import HeldOut, lines
from splitbench.commands.train.languages import UNNAMED, Weights, languages_of
from splitbench.commands.train.start import StartingPoint
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents import Dataset, Diagnostics, Document
from splitbench.sources.texts.languages import key_of

# A language with fewer text files than this has too few to hold out whole ones.
ENOUGH_FILES = 100
# A longer piece is learned from in parts, which bounds the work of a merge and a token's length.
LONGEST_PIECE = 256
_LONGEST_DOCUMENT = 100_000
_MOST_LANGUAGES = 5000
_PIECES_IN_A_STEP = 2000


class CorpusPart(NamedTuple):
    """Some input, with its `language` if that is given. Its documents may have to be cut."""

    dataset: Dataset
    language: str | None = None
    by_line: bool = False


@dataclass
class LanguageText:
    held_out: HeldOut
    trained_bytes: int = 0
    weighted_bytes: Fraction = Fraction(0)


class PieceCounts:
    """`read` the corpus, then ask for the `weighted` pieces."""

    def __init__(self, start: StartingPoint, weights: Weights, held_out: float) -> None:
        self._start, self._weights, self._share = start, weights, held_out
        self._by_weight: dict[Fraction, Counter[str]] = defaultdict(Counter)
        self.languages: dict[str, LanguageText] = {}
        self.notes: list[str] = []
        self.unit = Fraction(1)  # what one of a weighted count stands for

    def read(self, parts: Sequence[CorpusPart]) -> Generator[int, None, None]:
        """Yields about how many of the stored bytes are done."""
        named = [*map(_languages_of, parts)]
        if not any(part.dataset.reading.language_column for part in parts):
            self._weights.check_used(self._weigh_all(parts, named))
        done = 0
        for part, by_file in zip(parts, named, strict=True):
            for share in part.dataset.parts():
                diagnostics, within = Diagnostics(), 0
                for size in self._read(part, by_file, share.read(diagnostics)):
                    within += size
                    yield done + min(within, share.size)
                part.dataset.diagnostics.update(diagnostics)
                done += share.size
            try:
                self.notes += part.dataset.finish()
            except SplitbenchError as error:
                if not part.language:
                    raise
                raise SplitbenchError(f"{part.language}:", error.message) from None
        if not self.languages:
            raise SplitbenchError("There is no text in the input.")
        self._weights.check_used(self.languages)

    def weighted(self) -> Generator[None, None, dict[str, int]]:
        """Take out each piece that has a pair, as `StartingPoint.symbols`, with a whole count."""
        scale = lcm(*(weight.denominator for weight in self._by_weight))
        self.unit = Fraction(gcd(*(int(w * scale) for w in self._by_weight)) or 1, scale)
        pieces: dict[str, int] = defaultdict(int)
        for weight, counts in self._by_weight.items():
            times = int(weight / self.unit)
            while counts:
                piece, count = counts.popitem()
                symbols = self._start.symbols(piece)
                for at in range(0, len(symbols) - 1, LONGEST_PIECE):
                    pieces[symbols[at : at + LONGEST_PIECE]] += count * times
                if not len(counts) % _PIECES_IN_A_STEP:
                    yield
        return pieces

    def _weigh_all(self, parts: Sequence[CorpusPart], named: list[dict[str, str]]) -> list[str]:
        """The languages. They are known before reading, so a mistyped weight is refused at once."""
        languages = []
        for part, by_file in zip(parts, named, strict=True):
            for file, language in (by_file or {"": part.language or UNNAMED}).items():
                self._weights.of(language, file)
                languages.append(language)
        return languages

    def _read(
        self, part: CorpusPart, by_file: dict[str, str], documents: Iterable[Document]
    ) -> Iterator[int]:
        by_line = _with_few_texts(part.dataset, by_file)
        weight_of, key = cache(self._weights.of), cache(key_of)
        for document in documents:
            if not document.contents:
                continue
            file = document.file if document.file in by_file else None
            language = by_file.get(document.file) or part.language or UNNAMED
            language = key(document.language) if document.language else language
            text, weight = self._text_in(language), weight_of(language, file)
            is_cut = part.by_line or language in by_line
            for run in _training_runs(document, text.held_out, by_line=is_cut):
                size = len(run.encode())
                if weight:
                    text.trained_bytes += size
                    text.weighted_bytes += weight * size
                    for pieces in self._start.pieces(run):
                        self._by_weight[weight].update(pieces)
                yield size

    def _text_in(self, language: str) -> LanguageText:
        if language not in self.languages:
            if len(self.languages) == _MOST_LANGUAGES:
                raise SplitbenchError(
                    f"The column of languages has over {_MOST_LANGUAGES:,} different values. "
                    "Name the one that holds the language."
                )
            self.languages[language] = LanguageText(HeldOut(self._share))
        return self.languages[language]


def _languages_of(part: CorpusPart) -> dict[str, str]:
    if part.language:
        return {entry.file.name: part.language for entry in part.dataset.entries}
    return languages_of(part.dataset.entries)


def _with_few_texts(dataset: Dataset, by_file: dict[str, str]) -> set[str]:
    """The languages that go by the line. Their rows do too, as one may be a copy of a file."""
    files, tables = Counter(by_file.values()), {*dataset.tables}
    with_texts = (language for file, language in by_file.items() if file not in tables)
    return {language for language in with_texts if files[language] < ENOUGH_FILES}


def _training_runs(document: Document, held_out: HeldOut, *, by_line: bool) -> Iterator[str]:
    # Each cell and message is held out by itself, as rows often share a prompt.
    for text in filter(None, document.texts()):
        if not by_line and isinstance(text, str) and len(text) <= _LONGEST_DOCUMENT:
            if not held_out.takes(text):
                yield text
            continue
        # Lines that follow each other are joined again, since a piece may reach across them.
        run, size = [], 0
        for line in lines([text] if isinstance(text, str) else text.chunks()):
            if not (is_held := held_out.takes(line)):
                run.append(line)
                size += len(line)
            if is_held or size > _LONGEST_DOCUMENT:
                yield "".join(run)
                run, size = [], 0
        yield "".join(run)
