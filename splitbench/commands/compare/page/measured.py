"""The text that Compare is about, and what has been measured on it so far."""

from collections import Counter
from collections.abc import Generator, Sequence
from weakref import WeakKeyDictionary

from splitbench.document.stripes.standing import Score
from splitbench.jobs import session
from splitbench.jobs.signature import describe_text, make_signature
from splitbench.commands.compare.measuring import (
    BenchmarkResult,
    Tally,
    result_steps,
    tally_steps,
)
from splitbench.commands.compare.result import Comparison
from splitbench.commands.compare.job import figures_row
from splitbench.metrics.words import unit_steps

# Up to this many characters a text is counted at every keystroke; above, in slices on request.
LONG_TEXT = 20_000
# A short text takes several passes to move the browser's coarse clock.
_TIMED_CHARACTERS = 1000
_MOST_PASSES = 5


class MeasuredText(session.OpenText):
    def __init__(self, text: str, source: str = "TEXT") -> None:
        super().__init__(text, source)
        self.is_long = len(text) > LONG_TEXT
        self._tallies: dict[str, Tally] = {}
        self._results: dict[str, BenchmarkResult] = {}
        self._units: Counter[str] | None = None

    def score(self, key: str) -> Score | None:
        """The count for the whole text, once `count` has been through it."""
        if tally := self._tallies.get(session.edition_of(key)):
            return Score(tally.tokens, tally.loss.rate, session.tokenizer(key).teaching)
        return None

    def count(self, key: str) -> Generator[float | None, None, Tally]:
        edition = session.edition_of(key)
        if edition not in self._tallies:
            [tokenizer] = yield from self.tokenizers([key])
            passes = min(_MOST_PASSES, 1 + _TIMED_CHARACTERS // (len(self.text) or 1))
            steps = tally_steps(tokenizer, self.text, passes, in_parts=self.is_long)
            self._tallies[edition] = yield from steps
        return self._tallies[edition]

    def result(self, key: str) -> Generator[float | None, None, BenchmarkResult]:
        edition = session.edition_of(key)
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


_measured: WeakKeyDictionary[session.OpenText, MeasuredText] = WeakKeyDictionary()


def subject_of(text: str | None) -> MeasuredText:
    if (opened := session.open_text(text)) not in _measured:
        _measured[opened] = MeasuredText(opened.text, opened.source)
    return _measured[opened]
