"""Look inside vocabularies: search one, and compare two by what their tokens stand for."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import compress

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.measure.survey.makeup import SPECIAL, token_scripts
from splitbench.tokenizer import Tokenizer

_SLICE = 2_000


@dataclass(frozen=True)
class Entry:
    """A token. `text` is what it stands for, with a part of a character written as `\\xe2`."""

    tokenizer: str
    id: int
    token: str
    text: str
    bytes: str
    length_bytes: int
    script: str


@dataclass(frozen=True)
class Overlap:
    """How many byte strings both vocabularies have, and only one. Special tokens are left out."""

    tokenizer: str
    other: str
    shared: int
    only_tokenizer: int
    only_other: int
    shared_share: float


def parse_ids(text: str) -> list[int]:
    """The ids in a text such as `15496 995` or `[15496, 995]`."""
    words = re.findall(r"[^\s,;\[\]()]+", text)
    for word in words:
        if not re.fullmatch(r"-?[0-9]{1,18}", word):
            raise SplitbenchError(
                f"{word[:40]!r} is not an id. Give whole numbers, as in 15496,995."
            )
    return [*map(int, words)]


class VocabularyIndex:
    """A vocabulary as parallel lists. A search gives places in them, and `entries` the details."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        if not isinstance(tokenizer, PretrainedTokenizer):
            raise SplitbenchError(
                f"{tokenizer.name} has no fixed vocabulary of ids. Choose a pretrained tokenizer, "
                "such as gpt2; `explain` shows what a teaching tokenizer has learned."
            )
        self.tokenizer = tokenizer
        self._vocabulary = tokenizer.pipeline.vocabulary
        self._ids = self._vocabulary.ids()
        self._bytes: list[bytes] = []
        self._folded: list[str] = []
        self._scripts: list[str] = []

    def build(self) -> Iterator[float]:
        """Read the tokens a slice at a time, yielding the share that is done. It can be resumed."""
        special = self._vocabulary.special_ids
        while ids := self._ids[len(self._bytes) : len(self._bytes) + _SLICE]:
            data = [*map(self._vocabulary.token_bytes, ids)]
            self._folded += [token.decode(errors="replace").casefold() for token in data]
            self._scripts += [
                SPECIAL if id_ in special else token_scripts(token)[0]
                for id_, token in zip(ids, data, strict=True)
            ]
            self._bytes += data
            yield len(self._bytes) / len(self._ids)

    def built(self) -> "VocabularyIndex":
        for _ in self.build():
            pass
        return self

    @cached_property
    def script_sizes(self) -> dict[str, int]:
        """Tokens by script, the largest first."""
        return dict(Counter(self._scripts).most_common())

    @cached_property
    def _ordinary(self) -> frozenset[bytes]:
        return frozenset(compress(self._bytes, map(SPECIAL.__ne__, self._scripts)))

    def search(
        self,
        text: str = "",
        *,
        ids: Sequence[int] = (),
        script: str = "",
        longest: bool = False,
        shared_with: "VocabularyIndex | None" = None,
        absent_from: "VocabularyIndex | None" = None,
    ) -> Sequence[int]:
        """The places of the tokens that pass every filter: by id, unless the closest matches of
        `text` or the `longest` come first. `text` is found in any letter case."""
        places: Sequence[int] = [*map(self._place_of, ids)] if ids else range(len(self._ids))
        data, scripts = self._bytes, self._scripts
        if script:
            places = [at for at in places if scripts[at].casefold() == script.casefold()]
        if other := shared_with or absent_from:
            theirs, wanted = other._ordinary, shared_with is not None
            places = [
                at for at in places if (data[at] in theirs) == wanted and scripts[at] != SPECIAL
            ]
        if text:
            folded, needle, spelled = self._folded, text.casefold(), self._vocabulary.id_of(text)
            found = [at for at in places if needle in folded[at] or self._ids[at] == spelled]
            places = sorted(found, key=lambda at: (self._ids[at] != spelled, len(data[at])))
        return sorted(places, key=lambda at: -len(data[at])) if longest else places

    def has_id(self, id_: int) -> bool:
        return id_ in self._vocabulary.tokens

    def _place_of(self, id_: int) -> int:
        self.tokenizer.decode_ids([id_])  # names an id that is out of range
        return bisect_left(self._ids, id_)

    def entries(self, places: Sequence[int]) -> list[Entry]:
        return [
            Entry(
                self.tokenizer.name,
                self._ids[at],
                self._vocabulary.token(self._ids[at]),
                self._bytes[at].decode(errors="backslashreplace"),
                self._bytes[at].hex(" "),
                len(self._bytes[at]),
                self._scripts[at],
            )
            for at in places
        ]

    def overlap(self, other: "VocabularyIndex") -> Overlap:
        ours, theirs = self._ordinary, other._ordinary
        shared = len(ours & theirs)
        either = len(ours) + len(theirs) - shared
        names = self.tokenizer.name, other.tokenizer.name
        return Overlap(
            *names, shared, len(ours) - shared, len(theirs) - shared, shared / (either or 1)
        )


def check_script(script: str, indexes: Sequence[VocabularyIndex]) -> None:
    """Refuse a script that none of the vocabularies has, as it is most likely mistyped."""
    known = {name.casefold(): name for index in indexes for name in index.script_sizes}
    if script.casefold() not in known:
        near = get_close_matches(script.casefold(), known, n=1)
        hint = (
            f"Did you mean {known[near[0]]}?"
            if near
            else f"There are: {', '.join(known.values())}."
        )
        raise SplitbenchError(f"No token is in the script {script!r}. {hint}")
