"""Bounded caches. Threads may share them: at worst a value is worked out twice."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")

_MAX_KEYS = 300_000
_MAX_PIECE = 4096
_BUDGET_BYTES = 40_000_000  # the lengths of about 300,000 words, which 20 MB of text can have
_ENTRY_BYTES = 110  # a place in a dict, and an empty string
_CHARACTER_BYTES = 2
_TUPLE_BYTES = 48


@contextmanager
def collector_paused() -> Iterator[None]:
    """For building a vocabulary or spans, which are many objects and no garbage."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


class Memo(dict[K, V]):
    """A table that fills itself, for look-ups made from C, as by `map` and `str.translate`."""

    def __init__(self, compute: Callable[[K], V], most_keys: int = _MAX_KEYS) -> None:
        self._compute, self._most_keys = compute, most_keys

    def __missing__(self, key: K) -> V:
        if len(self) >= self._most_keys:
            self.clear()
        value = self[key] = self._compute(key)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self._compute, self._most_keys)


class Budget:
    """The memory that a tokenizer's caches of pieces share.

    With a bound for each, the lesser ones would go on filling over hundreds of megabytes of text.
    All are emptied when it is spent, which costs less than tracking use.
    """

    def __init__(self) -> None:
        self.caches: list[dict[Any, Any]] = []
        self._bytes_left = _BUDGET_BYTES

    def __reduce__(self) -> tuple[Any, ...]:
        return Budget, ()

    def admits(self, piece: str, value_bytes: int) -> bool:
        """Whether to keep a piece. If so, there is now room for it."""
        if (size := len(piece)) > _MAX_PIECE:
            return False
        self._bytes_left -= _ENTRY_BYTES + _CHARACTER_BYTES * size + value_bytes
        if self._bytes_left < 0:
            self.clear()
        return True

    def clear(self) -> None:
        for cache in self.caches:
            cache.clear()
        self._bytes_left = _BUDGET_BYTES


class PieceCache(Generic[V]):
    """What each piece of text became, as items of `item_bytes` each.

    A lone id is kept bare: most pieces are one token, and appending it is a tenth quicker.
    """

    def __init__(
        self, compute: Callable[[str], Sequence[V]], budget: Budget, item_bytes: int = 8
    ) -> None:
        self._compute, self._budget, self._item_bytes = compute, budget, item_bytes
        self._known: dict[str, Any] = {}
        budget.caches.append(self._known)

    def __reduce__(self) -> tuple[Any, ...]:
        return PieceCache, (self._compute, self._budget, self._item_bytes)

    def get(self, piece: str) -> Sequence[V]:
        return self.extend([], (piece,))

    def get_each(self, pieces: Iterable[str]) -> list[Sequence[Any]]:
        known = self._known.get
        each: list[Any] = [known(piece) or self.get(piece) for piece in pieces]
        return [(found,) if type(found) is int else found for found in each]

    def extend(self, values: list[Any], pieces: Iterable[str]) -> list[V]:
        """Append what each piece becomes. This is the engine's innermost loop on known text."""
        known, compute = self._known, self._compute
        for piece in pieces:
            found = known.get(piece)
            if type(found) is int:
                values.append(found)
            elif found is not None:
                values += found
            else:
                values += (new := compute(piece))
                if self._budget.admits(piece, _TUPLE_BYTES + self._item_bytes * len(new)):
                    # The garbage collector stops tracking a tuple of ints, but never a list.
                    known[piece] = new[0] if len(new) == 1 and type(new[0]) is int else tuple(new)
        return values


class PieceLengths(dict[str, int]):
    """How many tokens each piece takes. With no ids to keep, there is room for more pieces."""

    def __init__(self, compute: Callable[[str], Sequence[int]], budget: Budget) -> None:
        self._compute, self._budget = compute, budget
        budget.caches.append(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return PieceLengths, (self._compute, self._budget)

    def __missing__(self, piece: str) -> int:
        length = len(self._compute(piece))
        if self._budget.admits(piece, 0):
            self[piece] = length
        return length

    def total(self, pieces: Iterable[str]) -> int:
        return sum(map(self.__getitem__, pieces))
