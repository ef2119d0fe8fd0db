"""A speed result: flat rows, in memory and as a result file stores them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from math import inf

from splitbench.result import Displayable, Result, Saved, Signature


@dataclass(frozen=True)
class SpeedRow(Displayable):
    """One case of one tokenizer in one engine. Figures are medians, between `_low` and `_high`.

    `status` is `ok`, `n/a` or `failed`; without `ok` the figures are None and `note` says why.
    """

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

    def as_result(self) -> Result:
        return SpeedResult((self,), {})

    def __repr__(self) -> str:
        """Without the fields that are empty, the intervals and the single timings."""
        kept = (
            f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value!r}"
            for name, value in vars(self).items()
            if value not in (None, "") and not name.endswith(("_low", "_high", "values_ms"))
        )
        return f"SpeedRow({', '.join(kept)})"

    __str__ = __repr__


@dataclass(frozen=True, repr=False)
class SpeedResult(Result):
    """What `run_speed` returns. It iterates over its rows, and draws itself in a notebook."""

    kind = "speed"

    rows: tuple[SpeedRow, ...]
    signature: Signature
    warnings: tuple[str, ...] = ()
    """About the run as a whole. What concerns one row is in that row."""

    def __iter__(self) -> Iterator[SpeedRow]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def failed(self) -> tuple[SpeedRow, ...]:
        return tuple(row for row in self.rows if row.status == "failed")


@dataclass
class SpeedRuns(Result):
    """Saved runs side by side, by file name. With several, each row names its file as its `run`."""

    kind = "speed"

    runs: Sequence[tuple[str, SpeedResult]]

    def __post_init__(self) -> None:
        several = len(self.runs) > 1
        self.signature = self.runs[0][1].signature
        self.rows = [
            row | {"run": name} if several else row
            for name, run in self.runs
            for row in run.to_rows()
        ]
        self.warnings = [
            f"{name}: {warning}" if several else warning
            for name, run in self.runs
            for warning in run.warnings
        ]


_LARGEST_FIGURE = 1e15
_TIMED = [f.name for f in fields(SpeedRow) if "_per_second" in f.name or "latency_ms" in f.name]


def speed_of(saved: Saved, advice: str = "") -> SpeedResult:
    """The run in a result file, with everything checked that its tables rely on."""
    saved.expect("speed", advice)
    rows = saved.records(SpeedRow)
    for number, row in enumerate(rows, 1):
        if key := _faulty_key(row):
            raise saved.impossible(number, key, getattr(row, key))
    return SpeedResult(rows, saved.signature, tuple(saved.warnings))


def _faulty_key(row: SpeedRow) -> str | None:
    timed = row.status == "ok"
    for key, value in vars(row).items():
        least = -1 if key == "overhead" else 0
        if value is None and timed and key in _TIMED:
            return key
        if isinstance(value, int | float) and not least <= value < _LARGEST_FIGURE:
            return key
    if timed and not (row.latency_ms or 0) > 1 / _LARGEST_FIGURE:
        return "latency_ms"
    return None if _are_times(row.values_ms) else "values_ms"


def _are_times(values: str) -> bool:
    try:
        return all(0 < float(value) < inf for value in values.split())
    except ValueError:
        return False
