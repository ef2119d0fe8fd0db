"""How many times each text of a corpus counts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import inf, prod
from typing import NamedTuple

from splitbench.commands.train.languages import whole_path
from splitbench.errors import SplitbenchError
from splitbench.jobs.weights import Shares, percent_of, weights_by_key
from splitbench.sources.texts.languages import key_of

_THE_REST = ""


class Weight(NamedTuple):
    """A text counts so many `times`, within the `part` of the mix that was given in percent."""

    times: Fraction
    part: str = _THE_REST


class Weights:
    """The weights of a text's language and folders multiply. One of them may be a percentage."""

    def __init__(self, given: Shares | None) -> None:
        if not isinstance(given, Mapping | None):
            raise SplitbenchError('Give the weights by language or folder, as in {"hindi": 3}.')
        self._times: dict[str, Fraction] = {}
        self._percentages: dict[str, str] = {}
        self._used: set[str] = set()
        for name, weight in (given or {}).items():
            if isinstance(name, str) and isinstance(weight, str):
                self._percentages[name] = weight
                self._times[name] = Fraction(percent_of(weight) > 0)
            elif isinstance(name, str) and isinstance(weight, int | float) and 0 <= weight < inf:
                self._times[name] = Fraction(str(+weight))
            else:
                raise SplitbenchError(
                    f"The weight of {name!r:.60} must be a number from 0 up, not {weight!r:.60}."
                )
        self._mix(0)  # Percentages that add up to too much are refused before any reading.

    def of(self, language: str, file: str | None) -> Weight:
        folders = [*whole_path(file).parents] if file and self._times else []
        names = [
            name
            for name in self._times
            if language in (name, key_of(name))
            or any(folder.name == name or folder == whole_path(name) for folder in folders)
        ]
        self._used.update(names)
        parts = [name for name in names if name in self._percentages]
        if parts[1:]:
            raise SplitbenchError(
                f"{parts[0]!r:.60} and {parts[1]!r:.60} both have a percentage, and share some "
                "text. Give one of them a plain number."
            )
        return Weight(prod(map(self._times.__getitem__, names), start=Fraction(1)), *parts)

    def settled(self, sizes: Mapping[Weight, int]) -> dict[Weight, Fraction]:
        """How many times each counts in the end, given the bytes that were read with it."""
        held: dict[str, float] = defaultdict(float)
        for weight, size in sizes.items():
            held[weight.part] += float(weight.times) * size
        wanted = self._mix(held[_THE_REST])
        factors = {part: wanted[part] / size for part, size in held.items() if size}
        # The rest keeps its weights. With no rest, the part that is repeated least counts once.
        once = factors.get(_THE_REST) or min(filter(None, factors.values()), default=1)
        # Four digits hit a share closely, and keep the whole counts of the pieces small.
        return {
            weight: weight.times * Fraction(f"{factors.get(weight.part, 0) / once:.4g}")
            for weight in sizes
        }

    def check_used(self, languages: Iterable[str]) -> None:
        for name in sorted(self._times.keys() - self._used):
            raise SplitbenchError(
                f"{name!r:.60} has a weight, but is no language or folder of the corpus. "
                f"Its languages are {', '.join(sorted({*languages})):.400}."
            )

    def _mix(self, rest_bytes: float) -> Mapping[str, float]:
        """The bytes that each part should come to."""
        given: Shares = {**self._percentages, _THE_REST: rest_bytes}
        return weights_by_key(given, lambda name: [name], [_THE_REST])
