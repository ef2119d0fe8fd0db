"""What a survey finds, and the JSON that it is saved as.

Every record is flat, so a list of them loads straight into a data frame. Shares run from 0 to 1.
The field names are a stored format: add to them, never rename them.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, fields
from functools import cache
from math import isfinite
from typing import Any, Literal, TypeVar, get_args, get_type_hints

from splitbench.errors import SplitbenchError
from splitbench.measure.notebook import ShownAsHtml
from splitbench.version import RESULT_FORMAT

# Above this `lost_rate` a tokenizer is marked, and ranked after those that keep the text.
LOSS_LIMIT = 0.01

Scope = Literal["vocabulary", "used"]


@dataclass(frozen=True)
class Row:
    """One tokenizer on one language of one corpus. A failed row has an `error` and no figures.

    `content_bytes` is what the sample is worth beside others: the reference language's bytes in a
    parallel corpus, and its own `bytes` elsewhere. docs/metrics.md defines the rest.
    """

    tokenizer: str
    corpus: str
    language: str
    language_name: str
    unit: str | None = None
    documents: int | None = None
    characters: int | None = None
    units: int | None = None
    bytes: int | None = None
    content_bytes: int | None = None
    tokens: int | None = None
    bytes_per_token: float | None = None
    unique_tokens: int | None = None
    vocab_size: int | None = None
    vocab_used: float | None = None
    subword_fertility: float | None = None
    avg_tokens_per_word: float | None = None
    fragmented_word_ratio: float | None = None
    continued_word_rate: float | None = None
    reference: str | None = None
    premium: float | None = None
    premium_low: float | None = None
    premium_high: float | None = None
    partial_char_rate: float | None = None
    lost_rate: float | None = None
    renyi_efficiency: float | None = None
    cost_per_mb: float | None = None
    context_characters: int | None = None
    preview: str | None = None
    error: str | None = None

    @property
    def lossy(self) -> bool:
        """Whether so much text is lost that the token count flatters the tokenizer."""
        return (self.lost_rate or 0) > LOSS_LIMIT


@dataclass(frozen=True)
class Standing:
    """A tokenizer's place over a choice of languages."""

    rank: int
    tokenizer: str
    languages: int
    tokens_per_mb: float
    relative_tokens: float
    worst_language: str
    worst_language_name: str
    worst_relative_tokens: float
    worst_premium: float | None
    gini: float | None
    lost_rate: float
    lossy_languages: int
    cost_per_mb: float | None = None
    context_bytes: int | None = None


@dataclass(frozen=True)
class Makeup:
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


@dataclass(frozen=True)
class Survey(ShownAsHtml):
    """A survey's rows, the ranking that follows from them, and what they were made from."""

    _renderer = "report.survey:notebook_html"

    rows: tuple[Row, ...]
    ranking: tuple[Standing, ...]
    vocabulary: tuple[Makeup, ...]
    signature: dict[str, Any]
    notes: tuple[str, ...] = ()

    @property
    def failed(self) -> tuple[Row, ...]:
        """The rows that could not be measured."""
        return tuple(row for row in self.rows if row.error is not None)

    def to_dict(self) -> dict[str, Any]:
        """The document that `splitbench survey --format json` writes."""
        return {
            "format": RESULT_FORMAT,
            "kind": "survey",
            "signature": self.signature,
            "results": [dict(vars(row)) for row in self.rows],
            "ranking": [asdict(standing) for standing in self.ranking],
            "vocabulary": [asdict(makeup) for makeup in self.vocabulary],
            "notes": list(self.notes),
        }

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> "Survey":
        """The way back from `to_dict`. Unknown keys are ignored and ill-typed values refused."""
        signature = document.get("signature")
        if not isinstance(signature, dict):
            raise SplitbenchError("The survey has no signature, so it is not a saved result.")
        return cls(
            rows=tuple(_record(Row, item) for item in _items(document, "results")),
            ranking=tuple(_record(Standing, item) for item in _items(document, "ranking")),
            vocabulary=tuple(_record(Makeup, item) for item in _items(document, "vocabulary")),
            signature=signature,
            notes=tuple(map(str, _items(document, "notes"))),
        )


_Record = TypeVar("_Record", Row, Standing, Makeup)
_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def _items(document: Mapping[str, Any], key: str) -> list[Any]:
    items = document.get(key, [])
    if not isinstance(items, list):
        raise SplitbenchError(f"The survey's {key!r} is not a list.")
    return items


def _record(kind: type[_Record], item: object) -> _Record:
    if not isinstance(item, dict):
        raise SplitbenchError(f"The survey holds {item!r:.60} where an object belongs.")
    values: dict[str, Any] = {field.name: item.get(field.name) for field in fields(kind)}
    for name, hint in _hints(kind).items():
        if not _fits(values[name], hint):
            raise SplitbenchError(f"The survey has an impossible {name!r}: {values[name]!r:.60}.")
    return kind(**values)


def _fits(value: object, hint: Any) -> bool:
    if hint == Scope:
        return value in get_args(Scope)
    if hint == dict[str, float]:
        return isinstance(value, dict) and all(_fits(share, float) for share in value.values())
    allowed = get_args(hint) or (hint,)
    if type(value) is int:
        return abs(value) < 2**63 and (int in allowed or float in allowed)
    return type(value) in allowed and (type(value) is not float or isfinite(value))
