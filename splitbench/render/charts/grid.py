"""A survey's rows as a grid of samples by tokenizers, which the language charts draw."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.measure.survey import metrics
from splitbench.measure.survey.ranking import tokens_per_mb
from splitbench.measure.survey.results import LOSS_LIMIT, Row, Survey
from splitbench.render.escape import for_terminal
from splitbench.render.grouping import grouped
from splitbench.render.survey import LOSS_MARK
from splitbench.sources.languages import language

FEW_PLACES = 34
LOSSY_MARK = f" {LOSS_MARK}"
LOSSY_NOTE = f"{LOSS_MARK} Loses over {LOSS_LIMIT:.0%} of the text, which flatters the count."


@dataclass(frozen=True)
class Metric(metrics.Metric):
    """A metric together with the field that holds it."""

    key: str = field(kw_only=True)


# A premium compares languages under one tokenizer. This compares tokenizers on one language.
RELATIVE_TOKENS = Metric(
    "Tokens against the best",
    ".2f",
    "lower",
    "tokens over the fewest that keep that language's text",
    key="relative_tokens",
)
CHART_METRICS = {
    RELATIVE_TOKENS.key: RELATIVE_TOKENS,
    **{key: Metric(**vars(metric), key=key) for key, metric in metrics.METRICS.items()},
}


@dataclass(frozen=True)
class Place:
    """A line of the grid: one language of one corpus. Specs refer to it by `number` alone."""

    number: int
    label: str
    unit: str | None
    reference: str | None
    corpus: str
    rows: Sequence[Row]


class Grid:
    """The samples in the survey's order, and the tokenizers in the ranking's."""

    def __init__(self, survey: Survey) -> None:
        ranked = [standing.tokenizer for standing in survey.ranking]
        self.tokenizers = list(dict.fromkeys(ranked + [row.tokenizer for row in survey.rows]))
        self.places = _places(survey.rows)
        self._relative = {
            (place.number, row.tokenizer): share
            for place in self.places
            for row, share in _against_the_best(place.rows)
        }

    def first(self, count: int) -> "Grid":
        """The grid with only its first places."""
        return self.only(self.places[:count])

    def only(self, places: Iterable[Place]) -> "Grid":
        """The grid with only these of its places, which keep their numbers."""
        part = copy(self)
        part.places = list(places)
        return part

    def value(self, place: Place, row: Row, key: str) -> float | None:
        """A cell's figure for a key of `CHART_METRICS` or another field of the row."""
        if key == RELATIVE_TOKENS.key:
            return self._relative.get((place.number, row.tokenizer))
        value: float | None = getattr(row, key)
        return value

    def values(self, metric: Metric) -> list[float]:
        """The figures that there are for a metric."""
        cells = ((place, row) for place in self.places for row in place.rows)
        found = (self.value(place, row, metric.key) for place, row in cells)
        return [value for value in found if value is not None]

    def sound_values(self, metric: Metric, places: Iterable[Place] | None = None) -> list[float]:
        """As `values`, less those that lost text has flattered."""
        cells = ((at, row) for at in places or self.places for row in at.rows)
        found = (self.value(at, row, metric.key) for at, row in cells if is_sound(row, metric))
        return [value for value in found if value is not None]

    def offered(self) -> list[Metric]:
        """The metrics that have a figure somewhere."""
        return [metric for metric in CHART_METRICS.values() if self.values(metric)]

    def metric(self, key: str | None, *, preferred: str) -> Metric:
        """The metric called `key`. Without one, `preferred` if it tells all cells apart."""
        offered = {metric.key: metric for metric in self.offered()}
        if key is None:
            names = (preferred, RELATIVE_TOKENS.key, "premium", "bytes_per_token")
            choices = (offered[name] for name in names if name in offered)
            return next(filter(self._tells_apart, choices), CHART_METRICS["tokens"])
        if key not in offered:
            raise SplitbenchError(
                f"These results have no figures for the metric {key!r:.60}. "
                f"They have: {', '.join(offered) or 'none'}."
            )
        return offered[key]

    def _tells_apart(self, metric: Metric) -> bool:
        """A premium doesn't where a corpus is not parallel, nor a ratio that is 1 everywhere."""
        parallel = all(place.reference for place in self.places if place.unit)
        return len(set(self.values(metric))) > 1 and (parallel or metric.key != "premium")

    def groups(self, metric: Metric) -> dict[str, list[Place]]:
        """The places that may be compared on a metric, under a title, each group best first."""
        groups: dict[str, list[Place]] = defaultdict(list)
        # A few languages read best as one list, which only this metric allows across corpora.
        one_list = metric is RELATIVE_TOKENS and len(self.places) <= FEW_PLACES
        corpora = " and ".join(dict.fromkeys(place.corpus for place in self.places))
        for place in self.places:
            corpus = corpora if one_list else place.corpus
            groups[", ".join(filter(None, (corpus, basis(place, metric))))].append(place)
        sign = -1 if metric.better == "higher" else 1

        def badness(place: Place) -> tuple[bool, float]:
            values = self.sound_values(metric, [place])
            return not values, sign * fmean(values or [0])

        return {title: sorted(places, key=badness) for title, places in groups.items()}

    def records(self, drawn: Iterable[Metric]) -> list[dict[str, Any]]:
        """A chart's data: a flat record for each cell, with the figures of the `drawn` metrics."""
        keys = [metric.key for metric in drawn]
        keys += ["premium_low", "premium_high"] if "premium" in keys else []
        order = {name: position for position, name in enumerate(self.tokenizers)}
        return [
            {
                "place": place.number,
                "order": order[row.tokenizer],
                "language": place.label,
                "tokenizer": for_terminal(row.tokenizer),
                "mark": LOSSY_MARK if row.lossy else "",
                "absent": "failed" if row.error else "n/a",
                **{key: self.value(place, row, key) for key in keys},
            }
            for place in self.places
            for row in place.rows
        ]

    def footnotes(self) -> list[str]:
        """What the marks in a chart of this grid mean."""
        lossy = any(row.lossy for place in self.places for row in place.rows)
        return [LOSSY_NOTE] if lossy else []


def basis(place: Place, metric: Metric) -> str:
    """What a place's figure is relative to, for metrics where that differs between places."""
    if metric.per_unit and place.unit:
        return f"per {place.unit}"
    if metric.key == "premium" and place.reference:
        return f"against {place.reference}"
    return ""


def is_sound(row: Row, metric: Metric) -> bool:
    """Whether a cell's figure means what it says: a tokenizer that loses text only seems cheap."""
    return not row.lossy or metric.key == "lost_rate"


def sound_test(metric: Metric) -> str:
    """`is_sound` as a Vega expression."""
    return "true" if metric.key == "lost_rate" else "datum.mark === ''"


def is_share(metric: Metric) -> bool:
    return metric.format.endswith("%")


def reading(metric: Metric) -> str:
    """A metric's meaning and which way is good, as a sentence or two."""
    better = f" {metric.better.capitalize()} is better." if metric.better else ""
    return f"{metric.meaning[0].upper()}{metric.meaning[1:]}.{better}"


def _places(rows: Iterable[Row]) -> list[Place]:
    samples = grouped(rows, lambda row: (row.corpus, row.language))
    labels = _distinct_labels([cells[0] for cells in samples.values()])
    places = []
    for number, (label, cells) in enumerate(zip(labels, samples.values(), strict=True)):
        row = next((row for row in cells if row.error is None), cells[0])
        unit = row.unit and for_terminal(row.unit)
        reference = row.reference and for_terminal(language(row.reference).name)
        places.append(Place(number, label, unit, reference, for_terminal(row.corpus), cells))
    return places


def _distinct_labels(rows: Sequence[Row]) -> list[str]:
    """Each sample's language, with its key or its corpus where the name alone is ambiguous."""
    namesakes = grouped(rows, lambda row: row.language_name)
    labels = []
    for row in rows:
        others = namesakes[row.language_name]
        key = row.language if any(other.language != row.language for other in others) else ""
        corpus = row.corpus if any(other.corpus != row.corpus for other in others) else ""
        extra = ", ".join(filter(None, (key, corpus)))
        labels.append(for_terminal(row.language_name + (f" ({extra})" if extra else "")))
    return labels


def _against_the_best(rows: Iterable[Row]) -> list[tuple[Row, float]]:
    measured = [row for row in rows if row.error is None and row.tokens is not None]
    _, fewest = min(((row.lossy, tokens_per_mb(row)) for row in measured), default=(False, 0))
    return [(row, tokens_per_mb(row) / fewest) for row in measured if fewest]
