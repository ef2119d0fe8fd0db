"""A speed result: flat rows, in memory and as a result file stores them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, fields
from math import inf
from typing import Any, get_args

from splitbench.errors import SplitbenchError
from splitbench.measure.notebook import ShownAsHtml
from splitbench.measure.signature import Signature
from splitbench.version import RESULT_FORMAT

StoredRow = Mapping[str, Any]


@dataclass(frozen=True)
class SpeedRow(ShownAsHtml):
    """One case of one tokenizer in one engine. Figures are medians, between `_low` and `_high`.

    `status` is `ok`, `n/a` or `failed`; without `ok` the figures are None and `note` says why.
    """

    _renderer = "speed:row_html"

    tokenizer: str
    engine: str
    scenario: str
    case: str
    pass_name: str | None = None
    vocab_size: int | None = None
    engine_version: str | None = None
    status: str = "ok"
    matches: bool | None = None
    """Whether the ids, or the decoded text, equal those of splitbench's one-call methods."""
    bytes_per_second: float | None = None
    bytes_per_second_low: float | None = None
    bytes_per_second_high: float | None = None
    tokens_per_second: float | None = None
    tokens_per_second_low: float | None = None
    tokens_per_second_high: float | None = None
    latency_ms: float | None = None
    """The time of one call: one text, one batch, one chunk, one step or one start."""
    latency_ms_low: float | None = None
    latency_ms_high: float | None = None
    deviation: float | None = None
    overhead: float | None = None
    """stream-encode: the extra time over one call on the same text, 0.25 for a quarter more."""
    peak_memory_mb: float | None = None
    texts: int | None = None
    values_ms: str = ""
    """Every latency measured, in order, with spaces between: a row stays one line of a table."""
    verdict: str | None = None
    """Against a baseline: `faster`, `slower`, `no clear difference` or `not in baseline`."""
    speedup: float | None = None
    note: str = ""

    @property
    def values(self) -> list[float]:
        """`values_ms` as numbers."""
        return [float(value) for value in self.values_ms.split()]


@dataclass(frozen=True)
class SpeedResult(ShownAsHtml):
    """What `run_speed` returns. It iterates over its rows, and draws itself in a notebook."""

    _renderer = "speed:result_html"

    rows: tuple[SpeedRow, ...]
    signature: Signature
    warnings: tuple[str, ...] = ()
    """About the run as a whole. What concerns one row is in that row."""

    def __iter__(self) -> Iterator[SpeedRow]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def to_rows(self) -> list[dict[str, Any]]:
        """The rows as a result file holds them, and as `pandas.DataFrame` takes them."""
        return [asdict(row) for row in self.rows]

    def to_dict(self) -> dict[str, Any]:
        """The document that `splitbench speed --format json` writes."""
        return {
            "format": RESULT_FORMAT,
            "kind": "speed",
            "signature": self.signature,
            "results": self.to_rows(),
        }


_LARGEST_FIGURE = 1e15
_TYPES = {field.name: get_args(field.type) or (field.type,) for field in fields(SpeedRow)}
_REQUIRED = ("tokenizer", "engine", "scenario", "case")
_TIMED = tuple(key for key in _TYPES if "_per_second" in key or key.startswith("latency_ms"))


def read_rows(stored: Iterable[StoredRow], name: str) -> list[SpeedRow]:
    """The rows of the result file `name`. Keys that a later release may add are left out."""
    rows = []
    for number, row in enumerate(stored, 1):
        known = {key: value for key, value in row.items() if key in _TYPES}
        if key := _faulty_key(known):
            raise SplitbenchError(
                f"{name} is damaged: row {number} has no usable {key!r}. "
                "Write the file again with `splitbench speed -o FILE.json`."
            )
        rows.append(SpeedRow(**known))
    return rows


def _faulty_key(row: StoredRow) -> str | None:
    timed = row.get("status", "ok") == "ok"
    for key in (*_REQUIRED, *(_TIMED if timed else ())):
        if row.get(key) is None:
            return key
    for key, value in row.items():
        if not _fits(key, value):
            return key
    if timed and not row["latency_ms"] > 1 / _LARGEST_FIGURE:
        return "latency_ms"
    return None if _are_times(row.get("values_ms", "")) else "values_ms"


def _fits(key: str, value: object) -> bool:
    if float in _TYPES[key] and type(value) in (int, float):
        assert isinstance(value, int | float)
        return (-1 if key == "overhead" else 0) <= value < _LARGEST_FIGURE
    return type(value) in _TYPES[key]


def _are_times(values: str) -> bool:
    try:
        return all(0 < float(value) < inf for value in values.split())
    except ValueError:
        return False
