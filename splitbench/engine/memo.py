"""Bounded caches. Threads may share them: at worst a value is worked out twice."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")

_MAX_KEYS = 300_000
_MAX_PIECE = 4096
_ENTRY_COST = 16  # what an entry takes beyond its text, in the same units as one character
_BUDGET = 4_000_000  # about 170,000 words


class Memo(dict[K, V]):
    """A table that fills itself, for look-ups made from C, as by `map` and `str.translate`."""

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        if len(self) >= _MAX_KEYS:
            self.clear()
        value = self[key] = self._compute(key)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self._compute,)


class PieceCache(Generic[V]):
    """What each piece of text became. Emptied when full, which costs less than tracking use."""

    def __init__(self, compute: Callable[[str], Sequence[V]]) -> None:
        self._compute = compute
        self._known: dict[str, Sequence[V]] = {}
        self._room = _BUDGET

    def __reduce__(self) -> tuple[Any, ...]:
        return PieceCache, (self._compute,)

    def clear(self) -> None:
        self._known.clear()
        self._room = _BUDGET

    def get(self, piece: str) -> Sequence[V]:
        values: list[V] = []
        self.extend(values, (piece,))
        return values

    def get_each(self, pieces: Iterable[str]) -> list[Sequence[V]]:
        known = self._known.get
        return [known(piece) or self.get(piece) for piece in pieces]

    def extend(self, values: list[V], pieces: Iterable[str]) -> None:
        """Append what each piece becomes. This is the engine's innermost loop on known text."""
        known = self._known
        get = known.get
        for piece in pieces:
            found = get(piece)
            if found is None:
                # The garbage collector stops tracking a tuple of ints; a list it visits for ever.
                found = tuple(self._compute(piece))
                if (size := len(piece)) <= _MAX_PIECE:
                    self._room -= size + _ENTRY_COST
                    if self._room < 0:
                        self.clear()
                    known[piece] = found
            values += found
