"""A language's figures on each of its texts, and the claims that rest on the better one."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from splitbench.commands.train.corpus import PieceCounts
from splitbench.commands.train.curve import (
    Counts,
    Curve,
    counts_of,
    curve_of,
    ratio,
    tokens_and_loss,
)
from splitbench.commands.train.eval_texts import EvalText
from splitbench.commands.train.measured_text import MeasuredText, batched
from splitbench.commands.train.merges import Merges
from splitbench.commands.train.rows import HELD_OUT, CurvePoint, Figure, TrainedLanguage
from splitbench.sources.texts.languages import language
from splitbench.tokenizer import Prepared

_ROUGH_BYTES = 2000


@dataclass
class Measurement:
    """Of one text. No vocabulary can make fewer tokens of it than it has `pieces`."""

    name: str
    text: MeasuredText
    bytes: Counts
    curve: Curve
    loss: float
    pieces: int
    cuts_at_marks: int
    theirs: dict[str, tuple[Counts, float]] = field(default_factory=dict)  # by `_edition`

    @property
    def ceiling(self) -> float | None:
        return self.bytes[0] / self.pieces if self.pieces else None

    def figure(self, tokens: Counts, loss: float) -> Figure:
        return Figure(tokens[0], self.bytes[0], *ratio(self.bytes, tokens), loss)


def _measurement(
    name: str, text: MeasuredText, trained: Prepared, merges: Merges, *, is_code: bool
) -> Generator[None, None, Measurement]:
    sizes = yield from counts_of(text, lambda document: len(document.encode()))
    curve, loss = (yield from curve_of(trained, merges, text)), 0.0
    if not trained.keeps_text:
        _, loss = yield from tokens_and_loss(trained, text._replace(batches=()), is_code=is_code)
    pieces = Counter[str]()
    for document in text.documents:
        for some in merges.start.pieces(document):
            pieces.update(some)
        yield
    at_marks = sum(times for piece, times in pieces.items() if merges.start.is_cut_at_mark(piece))
    return Measurement(name, text, sizes, curve, loss, pieces.total(), at_marks)


@dataclass
class MeasuredLanguage:
    """`first` is the size of the vocabulary before any new merge."""

    facts: TrainedLanguage
    first: int
    held_out: Measurement | None
    other: Measurement | None

    @property
    def measurements(self) -> list[Measurement]:
        """The first is the one that claims rest on."""
        return [*filter(None, [self.other, self.held_out])]

    def has_compared(self, other: Prepared) -> bool:
        return all(_edition(other) in one.theirs for one in self.measurements)

    def comparing(self, other: Prepared) -> Generator[None, None, None]:
        is_code, key = language(self.facts.language).is_code, _edition(other)
        for one in self.measurements:
            one.theirs[key] = yield from tokens_and_loss(other, one.text, is_code=is_code)

    def summary(self, size: int) -> TrainedLanguage:
        if not self.measurements:
            return self.facts
        basis = self.measurements[0]
        kept, low, high = ratio(basis.curve[size - self.first], basis.curve[0])
        gain, gain_low, gain_high = (None if n is None else 1 - n for n in (kept, high, low))
        return replace(
            self.facts,
            gain=gain,
            gain_low=gain_low,
            gain_high=gain_high,
            compared_on=basis.name,
            ceiling=self.held_out.ceiling if self.held_out else None,
            eval_ceiling=self.other.ceiling if self.other else None,
            mark_cut_rate=basis.cuts_at_marks / basis.pieces if basis.pieces else None,
        )

    def own_point(self, name: str, size: int) -> CurvePoint:
        point = CurvePoint(name, True, self.facts.language, size)
        return self._filled(point, lambda one: (one.curve[size - self.first], one.loss))

    def other_point(self, other: Prepared, size: int, last: int) -> CurvePoint:
        """Against the trained one at `size`, with the size that matches it up to `last`."""
        key, basis = _edition(other), self.measurements[0]
        point = CurvePoint(other.name, False, self.facts.language, other.vocab_size)
        point = self._filled(point, lambda one: one.theirs[key])
        theirs, _ = basis.theirs[key]
        point = replace(point, compared_on=basis.name)
        if point.lossy or not theirs[0]:
            return point
        relative, low, high = ratio(basis.curve[size - self.first], theirs)
        at, at_low, at_high = self._matching_sizes(basis.curve, theirs, last)
        return replace(
            point,
            relative_tokens=relative,
            relative_tokens_low=low,
            relative_tokens_high=high,
            matched_at=at,
            matched_at_low=at_low,
            matched_at_high=at_high,
        )

    def _matching_sizes(self, curve: Curve, theirs: Counts, last: int) -> list[int | None]:
        """Where the ratio of tokens comes down to 1, and where each end of its interval does."""
        stop = last - self.first + 1

        def crossing(end: int, start: int, stop: int) -> int:
            def is_level(merges: int) -> bool:
                return (ratio(curve[merges], theirs)[end] or 0) <= 1

            return bisect_left(range(stop), True, start, key=is_level)

        at = crossing(0, 0, stop)
        has_interval = ratio(curve[0], theirs)[1] is not None
        ends = [crossing(1, 0, at), crossing(2, at, stop)] if has_interval else [stop, stop]
        return [self.first + merges if merges < stop else None for merges in (at, *ends)]

    def _filled(
        self, point: CurvePoint, tokens_in: Callable[[Measurement], tuple[Counts, float]]
    ) -> CurvePoint:
        values: dict[str, Any] = {"eval_text": self.other and self.other.name}
        for prefix, one in (("", self.held_out), ("eval_", self.other)):
            figure = one.figure(*tokens_in(one))._asdict() if one else {}
            values |= {prefix + name: value for name, value in figure.items()}
        return replace(point, **values)


def measured(
    key: str, corpus: PieceCounts, other: EvalText | None, trained: Prepared, merges: Merges
) -> Generator[None, None, MeasuredLanguage]:
    """A language that the corpus lacks has only the `other` text."""
    facts, is_code = TrainedLanguage(key, 0, 0.0, 0, 0, None), language(key).is_code
    held_out = on_other = None
    if own := corpus.languages.get(key):
        share = own.weighted_bytes / sum(one.weighted_bytes for one in corpus.languages.values())
        text = batched(own.held_out.documents())
        size = sum(len(document.encode()) for document in text.documents)
        facts = TrainedLanguage(
            key, own.trained_bytes, float(share), size, len(text.documents), None
        )
        if size:
            held_out = yield from _measurement(HELD_OUT, text, trained, merges, is_code=is_code)
    if other:
        on_other = yield from _measurement(other.name, other.text, trained, merges, is_code=is_code)
    return MeasuredLanguage(facts, merges.start.size, held_out, on_other)


def notes_on(languages: Sequence[MeasuredLanguage], held_out: float) -> Iterator[str]:
    """Which figures are missing or rough, and why."""

    def names(is_meant: Callable[[MeasuredLanguage], object]) -> str:
        return ", ".join(language(one.facts.language).name for one in languages if is_meant(one))

    if not held_out and not names(lambda one: one.measurements):
        yield "No text was held out, so there are no figures."
    elif none := names(lambda one: not one.measurements):
        yield (
            f"No document was held out of {none}, so there are no figures for it. "
            "Give more documents, or hold out a larger share."
        )
    few = names(lambda one: 0 < one.facts.held_out_bytes < _ROUGH_BYTES)
    short = names(lambda one: any(not text.text.batches for text in one.measurements))
    if few:
        also = " That is too little text for every figure to have an interval."
        rough = f"Under 2 kB were held out of {few}, so those figures are rough."
        yield rough + also if short == few else rough
    if short and short != few:
        yield f"There is too little text of {short} for every figure to have an interval."


def _edition(tokenizer: Prepared) -> str:
    """In a page, a name may come to mean another file."""
    return repr(tokenizer.describe())
