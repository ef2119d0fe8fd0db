"""The text that the Compare view is about, and what has been measured on it so far."""

from collections import Counter
from collections.abc import Generator
from functools import cached_property

from splitbench.measure.benchmark import BenchmarkResult, run_benchmark
from splitbench.measure.signature import describe_tokenizer
from splitbench.measure.sliced import Tally, result_steps, tally_steps, unit_steps
from splitbench.render.standing import Score, visible_length
from splitbench.teaching.base import TrainableTokenizer
from splitbench.views import session

# Up to this many characters a text is counted at every keystroke; above, in slices on request.
LONG_TEXT = 20_000
# A short text takes several passes to move the browser's coarse clock.
_TIMED_CHARACTERS, _MOST_PASSES = 1000, 5


class Subject:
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
            lost = tally.lost_characters
            return Score(tally.tokens, lost / self._visible if lost else 0.0)
        return None

    def count(self, key: str) -> Generator[float | None, None, Tally]:
        edition = edition_of(key)
        if edition not in self._tallies:
            if learns_from_text(key):
                yield from session.learning(key, self.text)
            steps = tally_steps(session.tokenizer(key, self.text), self.text)
            self._tallies[edition] = yield from steps
        return self._tallies[edition]

    def result(self, key: str) -> Generator[float | None, None, BenchmarkResult]:
        edition = edition_of(key)
        if edition not in self._results:
            self._results[edition] = yield from self._measure(key)
        return self._results[edition]

    def _measure(self, key: str) -> Generator[float | None, None, BenchmarkResult]:
        yield None
        if not self.is_long:
            tokenizer = session.tokenizer(key, self.text)
            passes = min(_MOST_PASSES, 1 + _TIMED_CHARACTERS // len(self.text))
            return run_benchmark([tokenizer], self.text, iterations=passes, train=False)[0]
        tally = yield from self.count(key)
        if self._units is None:
            self._units = yield from unit_steps(self.text)
        tokenizer = session.tokenizer(key, self.text)
        return (yield from result_steps(tokenizer, self.text, tally, self._units))

    @cached_property
    def _visible(self) -> int:
        block = 1 << 16
        starts = range(0, len(self.text), block)
        return max(1, sum(visible_length(self.text[start : start + block]) for start in starts))


def learns_from_text(key: str) -> bool:
    """Whether the tokenizer must be trained on the whole text before it can cut any of it."""
    tokenizer = session.tokenizer(key)
    return isinstance(tokenizer, TrainableTokenizer) and not tokenizer.trained


def edition_of(key: str) -> str:
    """Changes when a key comes to mean another file, or a teaching tokenizer other settings."""
    return repr(describe_tokenizer(session.tokenizer(key)))
