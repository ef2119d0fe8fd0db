"""Which of a document's tokens the loss falls on, and what is kept of that for many documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from splitbench.commands.count.lengths import beyond

_PLACES_KEPT = 3
_RUN = re.compile(b"\x01+")
_NO_ONE_SEQUENCE = "its columns add up, and make no one sequence"

Run = tuple[int, int]  # where some trained tokens start and end in a model's input


class Training(NamedTuple):
    """Of a chat or a completion. Where its `runs` can't be told, `no_mask` says why.

    `control_tokens` are those that its messages spell, or None if they were not looked for.
    """

    runs: Sequence[Run] = ()
    no_mask: str = ""
    control_tokens: Sequence[str] | None = None

    @classmethod
    def of_row(cls, contents: Sequence["Training"], *, separate: bool) -> "Training":
        """Of a row that has several texts or chats."""
        spelled = [one.control_tokens for one in contents if one.control_tokens is not None]
        tokens = [*dict.fromkeys(token for one in spelled for token in one)] if spelled else None
        reasons = (one.no_mask for one in contents if one.no_mask)
        if no_mask := next(reasons, "" if separate else _NO_ONE_SEQUENCE):
            return cls((), no_mask, tokens)
        return cls([run for one in contents for run in one.runs], "", tokens)

    @property
    def tokens(self) -> int | None:
        return None if self.no_mask else sum(end - start for start, end in self.runs)

    @property
    def start(self) -> int | None:
        """How many tokens stand before the first that is trained."""
        return min(self.runs)[0] if self.runs else None


def runs_in(mask: bytes) -> list[Run]:
    return [run.span() for run in _RUN.finditer(mask)]


@dataclass
class Places:
    """How many documents there are of some kind, and where the first are."""

    documents: int = 0
    first: list[str] = field(default_factory=list)

    def add(self, documents: int, first: Iterable[str]) -> None:
        self.documents += documents
        self.first = [*self.first, *first][:_PLACES_KEPT]


class TrainingTally:
    """One tokenizer's. Its tables answer for any maximum length, and merge by addition."""

    def __init__(self) -> None:
        self._run_starts = Counter[int]()
        self._run_ends = Counter[int]()
        self._starts = Counter[int]()  # documents, by where their first trained token is
        # The documents that are among the first to lose every trained token, at some length.
        self._late: list[tuple[int, str]] = []
        self._latest_starts: list[int] = []
        self.untrained = Places()
        self.unknown = Places()
        self.no_mask = ""
        self.with_control_tokens: int | None = None
        self.control_tokens: dict[str, Places] = defaultdict(Places)

    def add(self, training: Training, place: str) -> None:
        if (spelled := training.control_tokens) is not None:
            self.with_control_tokens = (self.with_control_tokens or 0) + bool(spelled)
            for token in spelled:
                self.control_tokens[token].add(1, [place])
        if training.no_mask:
            self.unknown.add(1, [place])
            self.no_mask = self.no_mask or training.no_mask
            return
        for start, end in training.runs:
            self._run_starts[start] += 1
            self._run_ends[end] += 1
        if (first := training.start) is None:
            self.untrained.add(1, [place])
        else:
            self._starts[first] += 1
            self._keep_if_late(first, place)

    def update(self, later: "TrainingTally") -> None:
        self._run_starts.update(later._run_starts)
        self._run_ends.update(later._run_ends)
        self._starts.update(later._starts)
        for start, place in later._late:
            self._keep_if_late(start, place)
        self.untrained.add(later.untrained.documents, later.untrained.first)
        self.unknown.add(later.unknown.documents, later.unknown.first)
        self.no_mask = self.no_mask or later.no_mask
        if later.with_control_tokens is not None:
            self.with_control_tokens = (self.with_control_tokens or 0) + later.with_control_tokens
        for token, places in later.control_tokens.items():
            self.control_tokens[token].add(places.documents, places.first)

    @property
    def has_masks(self) -> bool:
        return bool(self._starts or self.untrained.documents)

    def trained_beyond(self, length: int) -> int:
        """The trained tokens after the first so many of each input."""
        return beyond(self._run_ends, length) - beyond(self._run_starts, length)

    def left_untrained(self, max_length: int) -> Places:
        """The documents that have trained tokens, and lose them all at that length."""
        documents = sum(n for start, n in self._starts.items() if start >= max_length)
        places = [place for start, place in self._late if start >= max_length]
        return Places(documents, places[:_PLACES_KEPT])

    def _keep_if_late(self, start: int, place: str) -> None:
        """Not if enough earlier documents start as late: they would be named in its stead."""
        latest = self._latest_starts
        if len(latest) < _PLACES_KEPT or start > latest[0]:
            self._late.append((start, place))
            self._latest_starts = sorted([*latest, start])[-_PLACES_KEPT:]
