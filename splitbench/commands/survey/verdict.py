"""A survey's one verdict: the answer and its caveats, which every format takes from here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import fsum
from typing import TYPE_CHECKING, NamedTuple

from splitbench.commands.survey.pairing import Pairing
from splitbench.commands.survey.ranking import comparable
from splitbench.commands.survey.rows import Row, Standing
from splitbench.document.figures import LOSS_MARK, money, share, size, times
from splitbench.document.grouping import NAMES_SHOWN, grouped, listing
from splitbench.document.table import Worded
from splitbench.metrics.round_trip import LOSS_LIMIT, LOST, named
from splitbench.sources.texts.corpora import short_sample

if TYPE_CHECKING:
    from splitbench.commands.survey.result import Survey

# A sample is small if another of its corpus is this many times as large.
_SMALL_SAMPLE_RATIO = 50
_LOST_IN_WORDS = {"marks": "accents or vowel signs", "layout": "line breaks or indentation"}


@dataclass(frozen=True)
class Caveat:
    """A sentence, and the tokenizers that it is about. With none, it is about the ranking."""

    text: str
    tokenizers: tuple[str, ...] = ()


class Verdict(NamedTuple):
    sentences: Sequence[str]
    caveats: Sequence[Caveat] = ()

    @property
    def answer(self) -> str:
        return " ".join(self.sentences)

    def about(self, tokenizer: str | None) -> list[str]:
        """The caveats on one tokenizer or, for None, on the ranking as a whole."""
        return [one.text for one in self.caveats if tokenizer in (one.tokenizers or [None])]


def verdict_of(survey: "Survey") -> Verdict:
    weights = survey.signature["options"]["weights"]
    if survey.rows and all(weights.get(row.language) == 0 for row in survey.rows):
        return Verdict(["No ranking: every language has a weight of 0."])
    if not survey.ranking:
        return Verdict([f"No ranking: {_why_none(survey.rows)}"])
    rows = [row for cells in comparable(survey.rows, weights).values() for row in cells.values()]
    pairing = survey.pairing
    caveats = [
        *_rough(rows),
        *_losses(rows),
        *_changes(survey.ranking),
        *_teaching(rows),
        *_unmeasured(rows),
        *map(
            Caveat,
            (
                *pairing.remarks(_contenders(survey.ranking)),
                *_left_out(survey, rows),
                *_mix(rows, weights),
            ),
        ),
    ]
    sentences = [*_tokens(survey.ranking, rows, pairing), *_price(survey.ranking, pairing)]
    if not (best := survey.ranking[0]).round_trip_measured and not best.teaching:
        sentences.append(f"What {best.tokenizer} loses was not fully measured.")
    return Verdict(sentences, caveats)


def text_lost(standing: Standing) -> str:
    """The loss over the whole mix and, if it is higher, in the worst language."""
    mean, worst = share(standing.round_trip_loss), share(standing.worst_round_trip_loss)
    if not standing.worst_round_trip_loss:
        shown = "none" if standing.round_trip_measured else "not measured"
    else:
        shown = mean if mean == worst else f"{mean}, up to {worst}"
        shown = shown if standing.round_trip_measured else f"at least {mean}"
    is_known = standing.round_trip_measured or standing.worst_round_trip_loss
    figure = standing.round_trip_loss if is_known else None
    return Worded(f"{shown} {LOSS_MARK}" if standing.lossy_languages else shown, figure)


def outranked_teaching(rows: Iterable[Row]) -> list[str]:
    """The teaching tokenizers, if there is a real one among the measured rows."""
    kinds = {row.tokenizer: row.teaching for row in rows if row.error is None}
    return [] if all(kinds.values()) else [name for name in kinds if kinds[name]]


def unmeasured_note(rows: Sequence[Row]) -> list[str]:
    return [caveat.text for caveat in (*_rough(rows), *_unmeasured(rows))]


def _why_none(rows: Sequence[Row]) -> str:
    counted = [row for row in rows if row.is_counted]
    everyone = {row.tokenizer for row in counted}
    for alike in grouped(counted, lambda row: row.language).values():
        if {row.tokenizer for row in alike} == everyone and len({r.corpus for r in alike}) > 1:
            return (
                f"the tokenizers were measured on different samples of {alike[0].language_name}, "
                f"in {listing(row.corpus for row in alike)}. "
                "Survey the same text, read in the same way."
            )
    return "there is no language that every tokenizer finished."


def _rough(rows: Iterable[Row]) -> Iterator[Caveat]:
    if names := {row.tokenizer: None for row in rows if row.corpus == short_sample.NAME}:
        yield Caveat(short_sample.CAVEAT, tuple(names))


def _scope(rows: Iterable[Row], many: str) -> str:
    """Their languages by name or, if they are too many, as `many` with their number in it."""
    names = list({row.language: row.language_name for row in rows}.values())
    return listing(names) if len(names) <= NAMES_SHOWN else many.format(len(names))


def _contenders(ranking: Sequence[Standing]) -> list[Standing]:
    return [standing for standing in ranking if standing.teaching == ranking[0].teaching]


def _tokens(ranking: Sequence[Standing], rows: Sequence[Row], pairing: Pairing) -> Iterator[str]:
    scope = _scope(rows, "these {} languages")
    best, *others = contenders = _contenders(ranking)
    keepers = [standing for standing in contenders if not standing.lossy_languages]
    outranks_teaching = len(contenders) < len(ranking)
    of_the_real = " of the real tokenizers" if outranks_teaching else ""
    if not others:
        only = " is the only real tokenizer here, and it" if outranks_teaching else ""
        loses = "loses text" if best.lossy_languages else "keeps the text"
        yield f"For {scope}, {best.tokenizer}{only} {loses}."
        return
    if not keepers:
        none = "no real tokenizer" if outranks_teaching else "none"
        yield f"For {scope}, {none} keeps the text."
        if best.round_trip_measured and others[0].round_trip_measured:
            least, after = share(best.round_trip_loss), share(others[0].round_trip_loss)
            first, second = best.tokenizer, others[0].tokenizer
            if least == after:
                yield f"{first} and {second} each lose {least}."
            else:
                yield f"{first} loses the least, {least}; next is {second}, with {after}."
        return
    if len(keepers) == 1:
        yield f"For {scope}, only {best.tokenizer}{of_the_real} keeps the text."
    else:
        among = " of those that keep the text" if len(keepers) < len(contenders) else of_the_real
        level = [one for one in keepers if pairing.too_close(one.tokenizer, best.tokenizer)]
        if len(level) > 1:
            names = listing(one.tokenizer for one in level)
            yield f"For {scope}, it is too close to call between {names}."
            close = level[1]
            yield f"{close.tokenizer} needs {_gap(close.relative_tokens)} tokens{_range(close)}."
        else:
            gap = _gap(others[0].relative_tokens)
            yield f"For {scope}, {best.tokenizer} needs the fewest tokens{among}."
            yield f"Next is {others[0].tokenizer}, with {gap}{_range(others[0])}."
    # The one that a reader is most likely to prefer: it has fewer tokens, and loses the least.
    if rival := next((other for other in others if other.relative_tokens < 1), None):
        lossy = (row for row in rows if row.tokenizer == rival.tokenizer and row.lossy)
        yield (
            f"{rival.tokenizer} needs {_gap(rival.relative_tokens)} tokens, "
            f"but loses text in {_scope(lossy, '{} languages')}."
        )


def _price(ranking: Sequence[Standing], pairing: Pairing) -> Iterator[str]:
    contenders = _contenders(ranking)
    costs = {one: one.cost_per_mb for one in contenders if one.cost_per_mb is not None}
    if len(contenders) < 2 or not costs:
        return
    sound = [one for one in costs if not one.lossy_languages]
    cheapest = min(sound or costs, key=costs.__getitem__)
    terms = {
        "have a price": len(costs) < len(contenders),
        "keep the text": 0 < len(sound) < len(costs),
    }
    among = " and ".join(term for term, holds in terms.items() if holds)
    level = [one.tokenizer for one in sound or costs if costs[one] == costs[cheapest]]
    subject = f"The cheapest of those that {among}" if among else "The cheapest"
    verb = "is" if len(level) == 1 else "are"
    sentence = f"{subject} {verb} {listing(level)}, at {money(costs[cheapest])} per MB"
    if not sound:
        sentence += ", but with text lost"
    elif (first := ranking[0]) in costs and first.tokenizer not in level:
        sentence += f" against {money(costs[first])} for {first.tokenizer}"
    yield f"{sentence}."

    def is_as_cheap(one: Standing) -> bool:
        even_at = one.tokens_per_mb / cheapest.tokens_per_mb * costs[cheapest] / costs[one]
        return pairing.too_close(one.tokenizer, cheapest.tokenizer, even_at)

    dearer = (one for one in sound if costs[one] > costs[cheapest] > 0)
    if close := [one.tokenizer for one in dearer if is_as_cheap(one)]:
        yield f"That is too close to call against {listing(close)}."


def _gap(ratio: float) -> str:
    if ratio == 1 or ratio >= 2:
        return "as many" if ratio == 1 else f"{times(ratio)} as many"
    gap = abs(ratio - 1)
    digits = 0 if gap >= 0.1 else 1 if gap >= 0.001 else 2
    return f"{gap:.{digits}%} {'more' if ratio > 1 else 'fewer'}"


def _range(standing: Standing) -> str:
    """Its interval in the terms of `_gap`, in brackets."""
    low, high = standing.relative_tokens_low, standing.relative_tokens_high
    if low is None or high is None or low == high:
        return ""
    if standing.is_vague:
        return ", but on too few documents to tell"
    if standing.relative_tokens >= 2:
        return f" (95% interval: {times(low)} to {times(high)})"
    digits = 0 if low >= 1.1 and high - low >= 0.02 else 1 if high - low >= 0.002 else 2
    return f" (95% interval: {low - 1:+.{digits}%} to {high - 1:+.{digits}%})"


def _losses(rows: Iterable[Row]) -> Iterator[Caveat]:
    lossy = grouped((row for row in rows if row.lossy), lambda row: row.tokenizer)
    for name, own in lossy.items():
        own.sort(key=lambda row: -row.loss)
        where = listing(f"{row.language_name} ({share(row.loss)})" for row in own)
        kinds = named(LOST, (row.round_trip_lost or "characters" for row in own)).split(", ")
        what = "; ".join(_LOST_IN_WORDS.get(kind, kind) for kind in kinds)
        yield Caveat(f"{LOSS_MARK} {name} loses text in {where}: {what}.", (name,))
    if lossy:
        yield Caveat(
            f"Lost text costs few tokens, so those that lose over {LOSS_LIMIT:.0%} of any language "
            "are ranked after those that don't, by how much they lose."
        )


def _changes(ranking: Iterable[Standing]) -> Iterator[Caveat]:
    for changes, alike in grouped(ranking, lambda one: one.round_trip_changes).items():
        if changes:
            names = tuple(one.tokenizer for one in alike)
            yield Caveat(f"Changed by {listing(names)}, and not counted as lost: {changes}.", names)


def _teaching(rows: Iterable[Row]) -> Iterator[Caveat]:
    if names := outranked_teaching(rows):
        text = f"Teaching tokenizers rank after real ones, whatever their count: {listing(names)}."
        yield Caveat(text, tuple(names))


def _unmeasured(rows: Iterable[Row]) -> Iterator[Caveat]:
    lacking = (row for row in rows if row.error is None and row.round_trip_loss is None)
    if names := tuple(dict.fromkeys(row.tokenizer for row in lacking if not row.teaching)):
        yield Caveat(
            f"The figures of {listing(names)} lack what a round trip loses, such as accents, "
            "vowel signs and the layout of code. Survey again to count that.",
            names,
        )


def _left_out(survey: "Survey", ranked: Sequence[Row]) -> Iterator[str]:
    """The languages and the tokenizers that have rows, but no part in the ranking."""
    weights = survey.signature["options"]["weights"]
    covered = {row.language for row in ranked}
    outside = (row for row in survey.rows if row.language not in covered)
    for weighed, rows in grouped(outside, lambda row: weights.get(row.language, 1) > 0).items():
        why = "not every ranked tokenizer has figures there" if weighed else "their weight is 0"
        yield f"Left out of the ranking, as {why}: {listing(row.language_name for row in rows)}."
    placed = {row.tokenizer for row in ranked}
    if absent := [row.tokenizer for row in survey.rows if row.tokenizer not in placed]:
        yield f"Not ranked, having no figures for these languages: {listing(absent)}."


def _mix(rows: Sequence[Row], weights: dict[str, float]) -> Iterator[str]:
    if weights:
        names = {row.language: row.language_name for row in rows}
        total = fsum(weights.get(key, 1) for key in names)
        heaviest = sorted(names, key=lambda key: -weights.get(key, 1))
        listed = listing(f"{names[key]} {share(weights.get(key, 1) / total)}" for key in heaviest)
        yield f"Weights, as shares of the content: {listed}."
    # In a source tree, one stray script would quietly count as much as all the Python.
    for corpus, own in grouped(rows, lambda row: row.corpus).items():
        sizes = {row: row.full_bytes or row.bytes or 0 for row in own}
        limit = max(sizes.values()) / _SMALL_SAMPLE_RATIO
        if small := [row for row in own if 0 < sizes[row] < limit and row.language not in weights]:
            listed = listing(f"{row.language_name} ({size(sizes[row])})" for row in small)
            yield (
                f"A language counts in full however little text it has, and {corpus} has little "
                f"{listed}. Choose the languages, or weigh them, to change that."
            )
