"""A row of a speed run: one case of one tokenizer in one engine."""

from dataclasses import dataclass
from math import inf

from splitbench.commands.speed.timing import NOISY_DEVIATION
from splitbench.jobs.records import stored

_LARGEST_FIGURE = 1e15


@dataclass(frozen=True)
class SpeedRow:
    """One `case` of a `scenario`, for one tokenizer in one `engine` at its `engine_version`.

    - `pass_name` is "first" or "repeat" where the scenario has passes. `vocab_size` is that of the
      vocabulary as it was timed, which may have been cut.
    - `status` is "ok", "n/a" or "failed". Without "ok" the figures are None, and `note` says why.
    - `matches` says whether the ids, or the decoded text, equal those of splitbench's one-call
      methods.
    - `bytes_per_second`, `tokens_per_second` and `latency_ms` are medians, and each has its least
      and greatest value as `_low` and `_high`. A latency is the time of one call: one text, one
      batch, one chunk, one step or one start.
    - `values_ms` has every latency in order, with spaces between, so that a row stays one line of a
      table. `deviation`, which a table calls the spread, is their standard deviation over their
      mean. `texts` counts the distinct texts that were timed.
    - `overhead` is the extra time of splitbench's stream-encode over one call on the same text,
      0.25 for a quarter more.
    - `peak_memory_mb` is what a cold start adds to its process's peak resident size. Windows has no
      such figure, and on the site it is Python's own allocations.
    - Against a baseline, `speedup` is the old latency over the new. The `verdict` is "faster",
      "slower", "no clear difference", "not in baseline", or "not comparable" if either gave other
      ids.
    - Where several runs stand side by side, `run` is the name of its own.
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
    bytes_per_second: float | None = None
    bytes_per_second_low: float | None = None
    bytes_per_second_high: float | None = None
    tokens_per_second: float | None = None
    tokens_per_second_low: float | None = None
    tokens_per_second_high: float | None = None
    latency_ms: float | None = None
    latency_ms_low: float | None = None
    latency_ms_high: float | None = None
    deviation: float | None = None
    overhead: float | None = None
    peak_memory_mb: float | None = None
    texts: int | None = None
    values_ms: str = ""
    verdict: str | None = None
    speedup: float | None = None
    note: str = ""
    run: str | None = stored(default=None, optional=True)

    @property
    def values(self) -> list[float]:
        """`values_ms` as numbers."""
        return [float(value) for value in self.values_ms.split()]

    @property
    def is_timed(self) -> bool:
        return self.status == "ok"

    @property
    def is_noisy(self) -> bool:
        return (self.deviation or 0) > NOISY_DEVIATION

    @property
    def differs(self) -> bool:
        """Whether it gave other ids or text than splitbench."""
        return self.matches is False

    def __repr__(self) -> str:
        """Without the fields that are empty, the intervals and the single timings."""
        shown = (
            f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value!r}"
            for name, value in vars(self).items()
            if value not in (None, "") and not name.endswith(("_low", "_high", "values_ms"))
        )
        return f"SpeedRow({', '.join(shown)})"


def impossible_key(row: SpeedRow) -> str | None:
    """The first field of a stored row that no timing can have given."""
    for key, value in vars(row).items():
        least = -1 if key == "overhead" else 0
        if value is None and row.is_timed and ("_per_second" in key or "latency_ms" in key):
            return key
        if isinstance(value, int | float) and not least <= value < _LARGEST_FIGURE:
            return key
    if row.is_timed and not (row.latency_ms or 0) > 1 / _LARGEST_FIGURE:
        return "latency_ms"
    return None if _are_times(row.values_ms) else "values_ms"


def _are_times(values: str) -> bool:
    try:
        return all(0 < float(value) < inf for value in values.split())
    except ValueError:
        return False
