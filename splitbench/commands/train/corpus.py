"""Read a corpus once, keeping only a count of its distinct pieces and some held-out text."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import gcd, lcm

from splitbench.commands.train.held_out import HeldOut, lines
from splitbench.commands.train.reader import CorpusReader, CorpusText
from splitbench.commands.train.start import StartingPoint
from splitbench.commands.train.weights import Weight, Weights
from splitbench.errors import SplitbenchError

# A longer piece is learned from in parts, which bounds the work of a merge and a token's length.
LONGEST_PIECE = 256
_LONGEST_DOCUMENT = 100_000
_PIECES_IN_A_STEP = 2000


@dataclass
class LanguageText:
    held_out: HeldOut
    trained_bytes: int = 0
    weighted_bytes: Fraction = Fraction(0)


class PieceCounts:
    """`read` the corpus, then ask for the `weighted` pieces."""

    def __init__(self, start: StartingPoint, weights: Weights, held_out: float) -> None:
        self._start, self._weights, self._share = start, weights, held_out
        self._by_weight: dict[Weight, Counter[str]] = defaultdict(Counter)
        self._times: dict[Weight, Fraction] = {}
        self.languages: dict[str, LanguageText] = {}
        self.unit = Fraction(1)  # what one of a weighted count stands for
        self.mark_cut_rate = 0.0  # the share of the pieces that begin with a combining mark

    def check_weights(self, reader: CorpusReader) -> None:
        """Where the languages are known before reading, a mistyped weight is refused at once."""
        if files := reader.files():
            for file, language in files:
                self._weights.of(language, file)
            self._weights.check_used(language for _, language in files)

    def read(
        self, reader: CorpusReader, look: Callable[[str, str], None]
    ) -> Generator[int, None, None]:
        """Yields about how many of the stored bytes are done.

        `look` is shown each language with all of its text that has a weight, held out or not.
        """
        sizes, share, within = Counter[tuple[str, str | None]](), reader.share, 0
        counts_for = cache(self._counts_for)
        for given in reader.texts():
            source = given.language, given.file
            counts = counts_for(*source)
            if reader.share != share:
                share, within = reader.share, 0
            for run, is_held in _runs(given, self.languages[given.language].held_out):
                size = len(run.encode())
                if counts is not None:
                    look(given.language, run)
                if counts is not None and not is_held:
                    sizes[source] += size
                    for pieces in self._start.pieces(run):
                        counts.update(pieces)
                within += size
                yield share[0] + min(within, share[1])
        self._settle(sizes)
        if not self.languages:
            raise SplitbenchError("There is no text in the input.")
        self._weights.check_used(self.languages)

    def weighted(self) -> Generator[None, None, dict[str, int]]:
        """Take out each piece that has a pair, as `StartingPoint.symbols`, with a whole count."""
        scale = lcm(*(times.denominator for times in self._times.values()))
        self.unit = Fraction(gcd(*(int(t * scale) for t in self._times.values())) or 1, scale)
        pieces: dict[str, int] = defaultdict(int)
        total, at_marks = sum(map(Counter.total, self._by_weight.values())), 0
        for weight, counts in self._by_weight.items():
            times = int(self._times.get(weight, 0) / self.unit)
            while counts and times:
                piece, count = counts.popitem()
                if self._start.is_cut_at_mark(piece):
                    at_marks += count
                symbols = self._start.symbols(piece)
                for at in range(0, len(symbols) - 1, LONGEST_PIECE):
                    pieces[symbols[at : at + LONGEST_PIECE]] += count * times
                if not len(counts) % _PIECES_IN_A_STEP:
                    yield
        self.mark_cut_rate = at_marks / max(1, total)
        return pieces

    def _counts_for(self, language: str, file: str | None) -> Counter[str] | None:
        """Where the pieces of a text are counted, unless it weighs nothing."""
        self.languages.setdefault(language, LanguageText(HeldOut(self._share)))
        weight = self._weights.of(language, file)
        return self._by_weight[weight] if weight.times else None

    def _settle(self, sizes: Mapping[tuple[str, str | None], int]) -> None:
        """What a percentage comes to is known only now, from the bytes of each source."""
        by_weight: Counter[Weight] = Counter()
        for source, size in sizes.items():
            by_weight[self._weights.of(*source)] += size
        self._times = self._weights.settled(by_weight)
        for (key, file), size in sizes.items():
            self.languages[key].trained_bytes += size
            self.languages[key].weighted_bytes += self._times[self._weights.of(key, file)] * size


def _runs(given: CorpusText, held_out: HeldOut) -> Iterator[tuple[str, bool]]:
    """Its stretches, each with whether it is held out.

    Each cell and message is held out by itself, as rows often share a prompt.
    """
    text = given.content
    if not given.by_line and isinstance(text, str) and len(text) <= _LONGEST_DOCUMENT:
        yield text, held_out.takes(text, given.place, 0)
        return
    # Lines that follow each other are joined again, since a piece may reach across them.
    run, size = [], 0
    for at, line in enumerate(lines(given.chunks())):
        if is_held := held_out.takes(line, given.place, at):
            yield line, True
        else:
            run.append(line)
            size += len(line)
        if is_held or size > _LONGEST_DOCUMENT:
            yield "".join(run), False
            run, size = [], 0
    yield "".join(run), False
