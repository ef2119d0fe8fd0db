"""The text that Compare and Explain are about, and what has been measured on it so far."""

from collections import Counter
from collections.abc import Generator, Sequence
from functools import lru_cache

from splitbench.document.stripes.standing import Score
from splitbench.errors import SplitbenchError
from splitbench.jobs import session
from splitbench.jobs.signature import describe_text, make_signature
from splitbench.measure.compare.benchmark import (
    BenchmarkResult,
    Tally,
    result_steps,
    tally_steps,
)
from splitbench.measure.compare.results import Comparison
from splitbench.measure.compare.run import figures_row
from splitbench.metrics.words import unit_steps
from splitbench.tokenizer import Prepared

# Up to this many characters a text is counted at every keystroke; above, in slices on request.
LONG_TEXT = 20_000
# A short text takes several passes to move the browser's coarse clock.
_TIMED_CHARACTERS, _MOST_PASSES = 1000, 5


class MeasuredText:
    def __init__(self, text: str, source: str = "TEXT") -> None:
        self.text = text
        self.source = source
        self.is_long = len(text) > LONG_TEXT
        self._tallies: dict[str, Tally] = {}
        self._results: dict[str, BenchmarkResult] = {}
        self._units: Counter[str] | None = None

    def score(self, key: str) -> Score | None:
        """The count for the whole text, once `count` has been through it."""
        if tally := self._tallies.get(edition_of(key)):
            return Score(tally.tokens, tally.loss.rate, session.tokenizer(key).teaching)
        return None

    def tokenizers(self, keys: Sequence[str]) -> Generator[None, None, list[Prepared]]:
        """Ready for this text. Those that learn from it pause while they do."""
        for key in filter(learns_from_text, keys):
            yield from session.learning(key, self.text)
        return [session.tokenizer(key, self.text) for key in keys]

    def count(self, key: str) -> Generator[float | None, None, Tally]:
        edition = edition_of(key)
        if edition not in self._tallies:
            [tokenizer] = yield from self.tokenizers([key])
            passes = min(_MOST_PASSES, 1 + _TIMED_CHARACTERS // (len(self.text) or 1))
            steps = tally_steps(tokenizer, self.text, passes, in_parts=self.is_long)
            self._tallies[edition] = yield from steps
        return self._tallies[edition]

    def result(self, key: str) -> Generator[float | None, None, BenchmarkResult]:
        edition = edition_of(key)
        if edition not in self._results:
            self._results[edition] = yield from self._measure(key)
        return self._results[edition]

    def comparison(
        self, keys: Sequence[str], show: Sequence[str], price: float | None, context: float | None
    ) -> Generator[float | None, None, Comparison]:
        rows, special = [], "special" in show
        for done, key in enumerate(keys if self.text else ()):
            yield done / len(keys)
            result = yield from self.result(key)
            rows.append(figures_row(result, session.tokenizer(key), special, price, context))
        signature = make_signature(
            (session.tokenizer(key, self.text) for key in keys),
            options={"special_tokens": special, "price": price, "context": context},
            corpora=[describe_text("text", self.source, self.text)],
        )
        return Comparison(signature, rows)

    def _measure(self, key: str) -> Generator[float | None, None, BenchmarkResult]:
        yield None
        tally = yield from self.count(key)
        if self._units is None:
            self._units = yield from unit_steps([self.text])
        tokenizer = session.tokenizer(key, self.text)
        return (yield from result_steps(tokenizer, self.text, tally, self._units))


_file: MeasuredText | None = None
_typed = lru_cache(maxsize=1)(MeasuredText)


def hold_file(file: MeasuredText | None) -> None:
    global _file
    _file = file


def subject_of(text: str | None) -> MeasuredText:
    """The text of a request, where None stands for the file that is held."""
    subject = _file if text is None else _typed(text)
    if subject is None:
        raise SplitbenchError("The file is no longer open. Open it again.")
    return subject


def learns_from_text(key: str) -> bool:
    """Whether the tokenizer must be trained on the whole text before it can cut any of it."""
    return session.tokenizer(key).untrained


def edition_of(key: str) -> str:
    """Changes when a key comes to mean another file, or a teaching tokenizer other settings."""
    return repr(session.tokenizer(key).describe())
