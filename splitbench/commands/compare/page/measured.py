"""What has been measured so far on the page's open text."""

from collections import Counter
from collections.abc import Generator
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from splitbench.commands.compare.measuring import Tally, row_steps, tally_steps
from splitbench.commands.compare.rows import TextRow
from splitbench.document.stripes.standing import Score
from splitbench.jobs import session
from splitbench.metrics.words import unit_steps

if TYPE_CHECKING:
    from splitbench.metrics.cutoff import Cutoff

# A short text takes several passes to move the browser's coarse clock.
_TIMED_CHARACTERS = 1000
_MOST_PASSES = 5


class MeasuredText(session.OpenText):
    def __init__(self, text: str, source: str) -> None:
        super().__init__(text, source)
        self._tallies: dict[str, Tally] = {}
        self._rows: dict[str, TextRow] = {}
        self._cutoffs: dict[tuple[str, int], Cutoff | None] = {}
        self._units: Counter[str] | None = None

    def score(self, key: str) -> Score | None:
        """The count for the whole text, once `count` has been through it."""
        if tally := self._tallies.get(session.edition_of(key)):
            return Score(tally.tokens, tally.loss.rate, session.tokenizer(key).teaching)
        return None

    def count(self, key: str) -> Generator[float | None, None, Tally]:
        """Yields the share that is done."""
        edition = session.edition_of(key)
        if edition not in self._tallies:
            [tokenizer] = yield from self.tokenizers([key])
            passes = min(_MOST_PASSES, 1 + _TIMED_CHARACTERS // (len(self.text) or 1))
            steps = tally_steps(tokenizer, self.text, passes, in_parts=self.is_long)
            self._tallies[edition] = yield from steps
        return self._tallies[edition]

    def found_cutoff(self, key: str, context: int | None) -> "Cutoff | None":
        """Once `cutoff` has been through the text."""
        return self._cutoffs.get((session.edition_of(key), context or 0))

    def cutoff(
        self, key: str, context: int | None
    ) -> Generator[float | None, None, "Cutoff | None"]:
        tally = yield from self.count(key)
        if context and not self.found_cutoff(key, context):
            from splitbench.metrics.cutoff import cutoff_steps

            tokenizer = session.tokenizer(key, self.text)
            cutoff = yield from cutoff_steps(tokenizer, self.text, context, tokens=tally.tokens)
            self._cutoffs[session.edition_of(key), context] = cutoff
        return self.found_cutoff(key, context)

    def row(self, key: str) -> Generator[float | None, None, TextRow]:
        edition = session.edition_of(key)
        if edition not in self._rows:
            tally = yield from self.count(key)
            if self._units is None:
                self._units = yield from unit_steps([self.text])
            tokenizer = session.tokenizer(key, self.text)
            self._rows[edition] = yield from row_steps(tokenizer, self.text, tally, self._units)
        return self._rows[edition]


# It is forgotten when the session lets go of the text.
_measured: WeakKeyDictionary[session.OpenText, MeasuredText] = WeakKeyDictionary()


def measured_text(text: str | None) -> MeasuredText:
    """The text of a request, where None stands for the file that is open."""
    if (opened := session.open_text(text)) not in _measured:
        _measured[opened] = MeasuredText(opened.text, opened.source)
    return _measured[opened]
