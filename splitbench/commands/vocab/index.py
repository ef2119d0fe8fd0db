"""Look inside vocabularies: search one, and compare two by what their tokens stand for."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import combinations, compress

from splitbench.commands.vocab.rows import OverlapRow, ScriptRow, TokenRow
from splitbench.errors import SplitbenchError
from splitbench.jobs.progress import Progress, Steps
from splitbench.metrics.scripts import SPECIAL, token_scripts
from splitbench.tokenizer import Prepared

_SLICE = 2_000
_MARKS = str.maketrans({"Ġ": " ", "▁": " ", "Ċ": "\n", "ĉ": "\t", "č": "\r"})
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_ESCAPE = re.compile(r"\\([ntr\\]|x[0-7][0-9a-fA-F]|u[0-9a-fA-F]{4})")
_ID = "(?:0|[1-9][0-9]{0,8})"
_IDS = re.compile(rf"{_ID}(?:[,;\s]+{_ID})*")
# What is around the ids that a program printed, as in `tensor([[15496, 995]])`.
_AROUND_IDS = re.compile(r"(?:tensor|array)(?=\()|[\[\]()]|[\u200b\u200e\u200f\ufeff]")


def readings(query: str) -> set[str]:
    r"""The texts that may be meant, case-folded: as typed, and with marks and escapes undone.

    >>> sorted(readings(r"Ġa\n"))
    [' a\n', 'ġa\\n']
    """
    # ĉ and č are letters of living languages, and marks only in the company of Ġ or Ċ.
    marked = query.translate(_MARKS) if set(query) & set("Ġ▁Ċ") else query
    meant = _ESCAPE.sub(lambda code: _ESCAPES.get(code[1]) or chr(int(code[1][1:], 16)), marked)
    return {query.casefold(), meant.casefold()}


def ids_in(query: str) -> list[int]:
    """The ids, if the query is a list of them.

    >>> ids_in("15496, 995"), ids_in(" [15496] "), ids_in("1,000")
    ([15496, 995], [15496], [])
    """
    bare = _AROUND_IDS.sub(" ", query).strip().rstrip(",;")
    return [*map(int, re.findall("[0-9]+", bare))] if _IDS.fullmatch(bare) else []


def parse_ids(text: str) -> list[int]:
    """The ids in a text such as `15496 995` or `[15496, 995]`."""
    words = re.findall(r"[^\s,;]+", _AROUND_IDS.sub(" ", text))
    for word in words:
        if not re.fullmatch(r"-?[0-9]{1,18}", word):
            raise SplitbenchError(
                f"{word[:40]!r} is not an id. Give whole numbers, as in 15496,995."
            )
    return [*map(int, words)]


class VocabularyIndex:
    """A vocabulary as parallel lists. A search gives places in them, and `entries` the details."""

    def __init__(self, tokenizer: Prepared) -> None:
        if not tokenizer.vocabulary:
            raise SplitbenchError(
                f"{tokenizer.name} has no fixed vocabulary of ids. Choose a pretrained tokenizer, "
                "such as smollm3; an explanation shows what a teaching tokenizer has learned."
            )
        self.tokenizer = tokenizer
        self._vocabulary = tokenizer.vocabulary
        self._ids = sorted(self._vocabulary.tokens)
        self.size = len(self._ids)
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

    @cached_property
    def script_sizes(self) -> dict[str, int]:
        """Tokens by script, the largest first."""
        return dict(Counter(self._scripts).most_common())

    @cached_property
    def _everything(self) -> frozenset[bytes]:
        return frozenset(self._bytes)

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
        `text` or the `longest` come first. `text` is ids, or a text in any case or spelling."""
        places: Sequence[int] = [*map(self._place_of, ids)] if ids else range(len(self._ids))
        data, scripts = self._bytes, self._scripts
        if script:
            places = [at for at in places if scripts[at].casefold() == script.casefold()]
        if other := shared_with or absent_from:
            theirs, wanted = other._everything, shared_with is not None
            places = [at for at in places if (data[at] in theirs) == wanted]
        if text:
            places = [*filter(set(places).__contains__, self._matches(text))]
        return sorted(places, key=lambda at: -len(data[at])) if longest else places

    def _matches(self, query: str) -> list[int]:
        """The tokens with these ids, the one spelled so, then those that hold it, short first."""
        tokens = self._vocabulary.tokens
        ids = (*ids_in(query), self._vocabulary.id_of(query))
        named = [self._place_of(id_) for id_ in ids if id_ is not None and id_ in tokens]
        places = {
            at for text in readings(query) for at, own in enumerate(self._folded) if text in own
        }
        # Spellings come last, or é would find every token with the byte that is spelled so.
        if not places or query.startswith("##"):
            places |= {at for at, id_ in enumerate(self._ids) if query in tokens[id_]}
        if "\\x" in query:
            places |= {at for at, data in enumerate(self._bytes) if query in _as_text(data)}
        closest = sorted(places, key=lambda at: (len(self._bytes[at]), at))
        return [*dict.fromkeys([*named, *closest])]

    def _place_of(self, id_: int) -> int:
        self.tokenizer.text_of([id_])  # names an id that is out of range
        return bisect_left(self._ids, id_)

    def entries(self, places: Sequence[int]) -> list[TokenRow]:
        return [
            TokenRow(
                tokenizer=self.tokenizer.name,
                id=self._ids[at],
                token=self._vocabulary.tokens[self._ids[at]],
                text=_as_text(self._bytes[at]),
                bytes=self._bytes[at].hex(" "),
                length_bytes=len(self._bytes[at]),
                script=self._scripts[at],
            )
            for at in places
        ]

    def scripts(self) -> list[ScriptRow]:
        name = self.tokenizer.name
        return [
            ScriptRow(tokenizer=name, script=script, tokens=tokens, share=tokens / self.size)
            for script, tokens in self.script_sizes.items()
        ]

    def overlap(self, other: "VocabularyIndex") -> OverlapRow:
        ours, theirs = self._ordinary, other._ordinary
        shared = len(ours & theirs)
        return OverlapRow(
            tokenizer=self.tokenizer.name,
            other=other.tokenizer.name,
            shared=shared,
            only_tokenizer=len(ours) - shared,
            only_other=len(theirs) - shared,
            shared_share=shared / (len(ours) + len(theirs) - shared or 1),
        )


def build_all(indexes: Sequence[VocabularyIndex]) -> Steps[None]:
    for number, index in enumerate(indexes):
        label = f"reading {index.tokenizer.name}"
        for share in index.build():
            yield Progress(number + share, len(indexes), label)


def overlaps(indexes: Sequence[VocabularyIndex]) -> list[OverlapRow]:
    return [first.overlap(second) for first, second in combinations(indexes, 2)]


def _as_text(data: bytes) -> str:
    return data.decode(errors="backslashreplace")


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
