"""Scored tokens, arranged so that all those at a place in a text are found in one walk."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, repeat
from operator import itemgetter, setitem
from typing import Any

ROOT = -1
_NO_STEPS: dict[int, int] = {}
_LONG = 64
_LOOK_UPS_PER_TOKEN = 2  # which adds about a tenth to the building, where that comes after all


class ScoredTrie:
    """A token's node is its id, and `scores[node]` its score. Other nodes begin at `stranger`,
    which is the node of a character that begins no token.

    XLM-R's takes half a second to build, so the first words' substrings are looked up instead.

    >>> list(ScoredTrie({"a": 0, "abc": 1}, [-1.0, -2.0], -9.0).candidates("abc"))
    [(0, 1, -1.0), (0, 3, -2.0), (1, 2, -9.0), (2, 3, -9.0)]
    """

    def __init__(self, ids: Mapping[str, int], scores: Sequence[float], unknown: float) -> None:
        self.stranger = len(scores)
        self._ids = ids
        self._steps: dict[str, dict[int, int]] | None = None
        self._longest = max(map(len, ids), default=0)
        self._look_ups_left = _LOOK_UPS_PER_TOKEN * len(ids)
        self.characters: frozenset[str] = frozenset()  # of all tokens, once it is built
        # Of the nodes that are no token, only a single character's is ever scored: as unknown.
        self.scores = [*scores, *repeat(unknown, len(_initials(ids)) + 1)]

    def __getstate__(self) -> dict[str, Any]:
        """Built, since the tables are far quicker to unpickle than to build."""
        self.build()
        return vars(self) | {"_ids": {}}

    def build(self) -> dict[str, dict[int, int]]:
        """Do now what a long text would. A timing must neither include this nor come before it."""
        if self._steps is None:
            self._steps = _steps(self._ids, count(self.stranger + 1))
            self.characters = frozenset(self._steps)
        return self._steps

    @classmethod
    def of(cls, scores: Mapping[str, float], unknown: float) -> "ScoredTrie":
        """For tokens whose ids don't matter."""
        return cls(dict(zip(scores, count())), [*scores.values()], unknown)

    def over(self, text: str) -> list[dict[int, int]]:
        """For each place, where its character leads from each node. All tokens start at ROOT."""
        tables, steps = self._steps, []
        if tables is None:
            self._look_ups_left -= len(text) * min(len(text), self._longest) + 1
            if self._look_ups_left > 0:
                return self._looked_up(text)
            tables = self.build()
        for char in text:
            steps.append(tables.get(char, _NO_STEPS))
        steps.append(_NO_STEPS)
        return steps

    def _looked_up(self, text: str) -> list[dict[int, int]]:
        """The steps within `text` alone. A start has one node for all that is no token."""
        ids, stranger = self._ids, self.stranger
        steps: list[dict[int, int]] = [{} for _ in range(len(text) + 1)]
        for start, char in enumerate(text):
            node = steps[start][ROOT] = ids.get(char, stranger)
            spare = stranger + 1 + start
            for at in range(start + 1, min(start + self._longest, len(text))):
                steps[at][node] = node = ids.get(text[start : at + 1], spare)
        return steps

    def candidates(self, text: str) -> Iterator[tuple[int, int, float]]:
        """The start, end and score of each token in `text`, and of each character that is none."""
        steps = self.over(text)
        node: int | None
        for start in range(len(text)):
            node, end = steps[start].get(ROOT, self.stranger), start + 1
            yield start, end, self.scores[node]
            while (node := steps[end].get(node)) is not None:
                end += 1
                if node < self.stranger:
                    yield start, end, self.scores[node]


def _initials(tokens: Iterable[str]) -> dict[str, None]:
    return dict.fromkeys(map(itemgetter(0), filter(None, tokens)))


def _steps(ids: Mapping[str, int], spare: Iterator[int]) -> dict[str, dict[int, int]]:
    """`steps[char][node]` is the next node. One that is no token's comes from `spare`.

    A table for each character takes far less memory than one for each node. It is built from the
    longest tokens down, since one length's table is small enough to stay in the processor's cache.
    That copies each prefix, which is quadratic in a token's length, so long ones are walked in.
    """
    levels: dict[int, dict[str, int]] = defaultdict(dict)
    for token, id_ in ids.items():
        levels[len(token)][token] = id_
    levels[0] = {"": ROOT}
    # Single characters come first, so that the list of scores ends with them.
    for char in _initials(ids):
        levels[1].setdefault(char, next(spare))
    steps: dict[str, dict[int, int]] = defaultdict(dict)
    for size in range(_LONG, 0, -1):
        level = levels.pop(size, {})
        parents = map(levels[size - 1].setdefault, map(itemgetter(slice(-1)), level), spare)
        tables = map(steps.__getitem__, map(itemgetter(-1), level))
        deque(map(setitem, tables, parents, level.values()), maxlen=0)
    for size in sorted(levels)[1:]:
        for token, id_ in levels[size].items():
            node = ROOT
            for char in token[:-1]:
                node = steps[char].setdefault(node, next(spare))
            steps[token[-1]][node] = id_
    return dict(steps)
