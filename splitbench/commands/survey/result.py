"""What a survey finds, and the JSON that it is saved as.

Every record is flat, so a list of them loads straight into a data frame. Shares run from 0 to 1.
The field names are a stored format: add to them, never rename them.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from splitbench.jobs.signature import teaching_names
from splitbench.commands.survey.ranking import RANKING_OPTIONS, rank
from splitbench.commands.survey.rows import Row, Standing
from splitbench.result import Displayable, Result, Saved, Signature, saved_from
from splitbench.sources.texts.languages import language

Scope = Literal["vocabulary", "used"]


@dataclass(frozen=True)
class Composition:
    """What a set of tokens is made of: a whole vocabulary, or the distinct tokens that were used.

    `scripts` gives each class's share, largest first, and sums to 1.
    """

    tokenizer: str
    scope: Scope
    size: int
    scripts: dict[str, float]
    leading_space: float
    inner_space: float
    mixed_script: float


@dataclass(frozen=True, repr=False)
class Survey(Result):
    """A survey's rows, the ranking that follows from them, and what they were made from."""

    kind = "survey"

    rows: tuple[Row, ...]
    ranking: tuple[Standing, ...]
    vocabulary: tuple[Composition, ...]
    signature: dict[str, Any]
    notes: tuple[str, ...] = ()

    @property
    def warnings(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.notes

    def with_warnings(self, warnings: Sequence[str]) -> "Survey":
        return replace(self, notes=(*warnings, *self.notes))

    @property
    def failed(self) -> tuple[Row, ...]:
        return tuple(row for row in self.rows if row.error is not None)

    def _beside_rows(self) -> dict[str, Any]:
        return {
            "ranking": [asdict(standing) for standing in self.ranking],
            "vocabulary": [asdict(composition) for composition in self.vocabulary],
            "notes": list(self.notes),
            # Wording is the writer's job, and every format has the same.
            "verdict": json.loads(Displayable.write(self, "verdict")),
        }

    @classmethod
    def from_saved(cls, saved: Saved) -> "Survey":
        ranking = saved.records(Standing, "ranking")
        vocabulary = saved.records(Composition, "vocabulary")
        rows = _completed(saved.records(Row), saved.signature)
        return cls(rows, ranking, vocabulary, saved.signature, tuple(saved.warnings))

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> "Survey":
        """The way back from `to_dict`. Unknown keys are ignored and ill-typed values refused.

        The survey of an earlier version is ranked again.
        """
        survey = cls.from_saved(saved_from(document, "The survey"))
        if all(row.round_trip_loss is not None for row in survey.rows if row.error is None):
            return survey
        terms = {name: survey.signature.get("options", {}).get(name) for name in RANKING_OPTIONS}
        return replace(survey, ranking=rank(survey.rows, **terms))


def _completed(rows: Iterable[Row], signature: Signature) -> tuple[Row, ...]:
    """Rows from before round trips were measured get what their signature tells of them."""
    teaching = teaching_names(signature)
    flat = {e["name"] for e in signature.get("tokenizers", ()) if e.get("drops_line_breaks")}

    def completed(row: Row) -> Row:
        if row.error is not None or row.round_trip_loss is not None:
            return row
        if row.tokenizer in teaching:
            return replace(row, teaching=True)
        flattened = row.tokenizer in flat and language(row.language).is_code
        return replace(row, round_trip_lost="layout") if flattened else row

    return tuple(map(completed, rows))
