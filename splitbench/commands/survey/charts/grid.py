"""A survey's rows as a grid of samples by tokenizers, which the language charts draw."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, Any

from splitbench.commands.survey.metrics import (
    CHART_METRICS,
    PREFERRED_METRIC,
    RELATIVE_TOKENS,
    Metric,
)
from splitbench.commands.survey.ranking import row_precedence, tokens_per_mb
from splitbench.commands.survey.rows import Row
from splitbench.commands.survey.verdict import outranked_teaching, unmeasured_note
from splitbench.document.charts.names import short_names
from splitbench.document.figures import LOSSY_MARK, LOSSY_NOTE, TEACHING_MARK, TEACHING_NOTE
from splitbench.document.grouping import grouped
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.languages import language

if TYPE_CHECKING:
    from splitbench.commands.survey.result import Survey

FEW_PLACES = 34
_LOSSES = ("lost_rate", "round_trip_loss")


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

    def __init__(self, survey: "Survey") -> None:
        ranked = [standing.tokenizer for standing in survey.ranking]
        self.tokenizers = list(dict.fromkeys(ranked + [row.tokenizer for row in survey.rows]))
        self.places = _places(survey.rows)
        self._teaching = outranked_teaching(survey.rows)
        self._unmeasured = unmeasured_note(survey.rows)
        self._fewest = {
            (place.rows[0].corpus, place.rows[0].language): _fewest(place.rows)
            for place in self.places
        }

    @property
    def rows(self) -> list[Row]:
        return [row for place in self.places for row in place.rows]

    def only(self, places: Iterable[Place]) -> "Grid":
        """The grid with only these of its places, which keep their numbers."""
        part = copy(self)
        part.places = list(places)
        return part

    def having(self, metric: Metric) -> "Grid":
        """Without the places that a metric is not for."""
        if not metric.examples:
            return self
        return self.only(place for place in self.places if self.values(metric, place.rows))

    def value(self, row: Row, key: str) -> float | None:
        """A cell's figure for a key of `CHART_METRICS` or another field of the row."""
        if key == RELATIVE_TOKENS.key:
            fewest = self._fewest[row.corpus, row.language]
            return tokens_per_mb(row) / fewest if fewest and row.is_counted else None
        value: float | None = getattr(row, key)
        return value

    def mark(self, row: Row) -> str:
        """What follows the figure of a cell that can't be the best."""
        if row.lossy:
            return LOSSY_MARK
        return TEACHING_MARK if row.tokenizer in self._teaching else ""

    def is_sound(self, row: Row, metric: Metric) -> bool:
        """Whether a cell's figure means what it says: a marked tokenizer only seems cheap."""
        return not self.mark(row) or metric.key in _LOSSES

    def values(self, metric: Metric, rows: Iterable[Row]) -> list[float]:
        """The figures that `rows` have for a metric."""
        return [value for row in rows if (value := self.value(row, metric.key)) is not None]

    def sound_values(self, metric: Metric, rows: Iterable[Row]) -> list[float]:
        return self.values(metric, (row for row in rows if self.is_sound(row, metric)))

    def offered(self) -> dict[str, Metric]:
        """The metrics that have a figure somewhere."""
        rows = self.rows
        return {
            key: metric
            for key, metric in CHART_METRICS.items()
            if any(self.value(row, key) is not None for row in rows)
        }

    def metric(self, chart: str, key: str | None = None) -> Metric:
        """The metric called `key`. Without one, the chart's own if it tells all cells apart."""
        offered = self.offered()
        if key is None:
            names = (PREFERRED_METRIC[chart], RELATIVE_TOKENS.key, "premium", "bytes_per_token")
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
        varies = len(set(self.values(metric, self.rows))) > 1
        return varies and (parallel or metric.key != "premium")

    def groups(self, metric: Metric) -> dict[str, list[Place]]:
        """The places that may be compared on a metric, under a title, each group best first."""
        # A few languages read best as one list, which only this metric allows across corpora.
        one_list = metric is RELATIVE_TOKENS and len(self.places) <= FEW_PLACES
        corpora = " and ".join(dict.fromkeys(place.corpus for place in self.places))
        sign = -1 if metric.better == "higher" else 1

        def title_of(place: Place) -> str:
            corpus = corpora if one_list else "words" if metric.of_morphemes else place.corpus
            return ", ".join(filter(None, (corpus, basis(place, metric))))

        def badness(place: Place) -> tuple[bool, float]:
            values = self.sound_values(metric, place.rows)
            return not values, sign * fmean(values or [0])

        groups = grouped(self.places, title_of)
        return {title: sorted(places, key=badness) for title, places in groups.items()}

    def records(self, drawn: Iterable[Metric]) -> list[dict[str, Any]]:
        """A chart's data: a flat record for each cell, with the figures of the `drawn` metrics."""
        keys = [metric.key for metric in drawn]
        examples = dict.fromkeys(filter(None, (CHART_METRICS[key].examples for key in keys)))
        if "premium" in keys:
            keys += ["premium_low", "premium_high"]
        order = {name: position for position, name in enumerate(self.tokenizers)}
        return [
            {
                "place": place.number,
                "order": order[row.tokenizer],
                "language": place.label,
                "tokenizer": row.tokenizer,
                "mark": self.mark(row),
                "absent": "failed" if row.error else "n/a",
                **{key: self.value(row, key) for key in keys},
                **{key: text for key in examples if (text := getattr(row, key))},
            }
            for place in self.places
            for row in place.rows
        ]

    def short_names(self) -> dict[str, str]:
        return short_names(self.tokenizers)

    def footnotes(self) -> list[str]:
        """What the marks in a chart of this grid mean."""
        marks = set(map(self.mark, self.rows))
        notes = {LOSSY_MARK: LOSSY_NOTE, TEACHING_MARK: f"{TEACHING_MARK.strip()} {TEACHING_NOTE}"}
        return [note for mark, note in notes.items() if mark in marks] + self._unmeasured


def basis(place: Place, metric: Metric) -> str:
    """What a place's figure is relative to, for metrics where that differs between places."""
    if metric.per_unit and place.unit:
        return f"per {place.unit}"
    if metric.key == "premium" and place.reference:
        return f"against {place.reference}"
    return ""


def sound_test(metric: Metric) -> str:
    """`Grid.is_sound` as a Vega expression."""
    return "true" if metric.key in _LOSSES else "datum.mark === ''"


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
        reference = row.reference and language(row.reference).name
        places.append(Place(number, label, row.unit, reference, row.corpus, cells))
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
        labels.append(row.language_name + (f" ({extra})" if extra else ""))
    return labels


def _fewest(rows: Iterable[Row]) -> float:
    best = min((row for row in rows if row.is_counted), key=row_precedence, default=None)
    return tokens_per_mb(best) if best else 0
