"""What `vocab` finds: sections of rows, for whole vocabularies or for the tokens asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations

from splitbench.commands.vocab.index import VocabularyIndex
from splitbench.result import Record, Result, Signature

_OVERVIEW_TOKENS = 5


@dataclass
class VocabResult(Result):
    """`sections` has "decoded", "scripts", "tokens" or "overlap". `found` says, for each tokenizer
    that was searched, how many tokens are listed of how many."""

    kind = "vocab"

    signature: Signature
    sections: Mapping[str, Sequence[Record]]
    found: Sequence[tuple[str, int, int]] = ()

    def __post_init__(self) -> None:
        self.rows = [{"section": key, **row} for key, rows in self.sections.items() for row in rows]


def overview(indexes: Sequence[VocabularyIndex]) -> dict[str, Sequence[Record]]:
    longest = (index.entries(index.search(longest=True)[:_OVERVIEW_TOKENS]) for index in indexes)
    sections = {"scripts": script_rows(indexes), "tokens": [*chain(*longest)]}
    return {**sections, "overlap": overlap_rows(indexes)} if len(indexes) > 1 else {**sections}


def script_rows(indexes: Sequence[VocabularyIndex]) -> Sequence[Record]:
    return [
        {"tokenizer": index.tokenizer.name, "script": script, "tokens": n, "share": n / index.size}
        for index in indexes
        for script, n in index.script_sizes.items()
    ]


def overlap_rows(indexes: Sequence[VocabularyIndex]) -> Sequence[Record]:
    return [first.overlap(second) for first, second in combinations(indexes, 2)]
