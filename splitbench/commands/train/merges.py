"""The merges that are learned, and which are refused so that every new token can be reached.

Merging never looks across the edge of a token. So if two tokens are neighbours in some piece,
their bytes alone merge into those same two, and the token that joins them is what its own bytes
give. It follows that no two merges make the same bytes, and that the first k merges are a sound
tokenizer for any k. What is left to check is what stands before the model, and the old tokens.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from splitbench.commands.train.start import StartingPoint
from splitbench.engine.byte_alphabet import unspell
from splitbench.engine.models.bpe import BPE
from splitbench.formats.pack.writer import made_by_merging


class LearnedMerge(NamedTuple):
    """Two ids, and how often they were neighbours."""

    left: int
    right: int
    times: int


class Merges:
    """`learned[k]` makes the id `start.next_id + k`. `tokens` spells each id that may merge."""

    def __init__(self, start: StartingPoint) -> None:
        self.start = start
        self.learned: list[LearnedMerge] = []
        model = start.pipeline.model
        self.tokens = {id_: t for t, id_ in start.bpe.ids.items() if id_ != model.unknown_id}
        self._taken = set(model.ids)
        self._other_halves = _halves_of_unmade(model) if isinstance(model, BPE) else {}

    def __len__(self) -> int:
        return len(self.learned)

    def add(self, left: int, right: int, times: int) -> int | None:
        """The id of the token that joins two neighbours, or None if it is refused."""
        if left not in self.tokens or right not in self.tokens:
            return None
        token = self.tokens[left] + self.tokens[right]
        if not self._allows(token):
            return None
        id_ = self.start.next_id + len(self.learned)
        self.learned.append(LearnedMerge(left, right, times))
        self.tokens[id_] = token
        self._taken.add(token)
        return id_

    def pairs(self) -> list[tuple[str, str]]:
        return [(self.tokens[left], self.tokens[right]) for left, right, _ in self.learned]

    def behind(self, ids: Iterable[int]) -> set[int]:
        """Those of these ids that are new, and the new ones that they were made from."""
        new_ids, waiting, first = set[int](), [*ids], self.start.next_id
        while waiting:
            if 0 <= (id_ := waiting.pop()) - first < len(self) and id_ not in new_ids:
                new_ids.add(id_)
                waiting += self.learned[id_ - first][:2]
        return new_ids

    def _allows(self, token: str) -> bool:
        halves = self._other_halves.get(token, ())
        if token in self._taken or any(half == token or half in self._taken for half in halves):
            return False
        try:
            # GPT-2's pattern keeps 're together, but cuts 'r in two.
            return self.start.is_one_piece(unspell(token).decode())
        except UnicodeDecodeError:  # part of a character, which has no text of its own
            return True


def _halves_of_unmade(model: BPE) -> dict[str, list[str]]:
    """For each start or end of an old token that is only ever looked up whole, the rest of it.

    tiktoken would join two such halves, and a list of merges would not.
    """
    halves = defaultdict(list)
    for token in model.ids.keys() - made_by_merging(model) if model.ignore_merges else ():
        for cut in range(1, len(token)):
            halves[token[:cut]].append(token[cut:])
            halves[token[cut:]].append(token[:cut])
    return halves
