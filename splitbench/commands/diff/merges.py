"""How two models differ in what they prefer: merges, their order, and scores."""

from bisect import bisect_right
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from math import isclose
from typing import NamedTuple, TypeVar

from splitbench.commands.diff.side import Side
from splitbench.engine.models.bpe import BPE
from splitbench.engine.models.merging import Merger, PairMerger
from splitbench.engine.models.unigram import Unigram
from splitbench.engine.sentencepiece.bpe import SentencePieceBPE
from splitbench.engine.sentencepiece.unigram import SentencePieceUnigram

_Item = TypeVar("_Item")
Merge = tuple[bytes, ...]  # its two parts or, where a file lists no pairs, its result
_STEP = 16_384


class Preferences(NamedTuple):
    """What differs, among the merges and scores of tokens that both have. `ranks` are A's and
    B's by token."""

    only: Sequence[Sequence[Merge]] = ((), ())
    moved: Sequence[Merge] = ()
    scores: Mapping[bytes, tuple[float, float]] = {}
    ranks: Sequence[Mapping[bytes, int]] = ({}, {})


def comparing_preferences(a: Side, b: Side) -> Generator[None, None, Preferences]:
    if (ours := _scores(a)) and (theirs := _scores(b)):
        yield
        # One format rounds to float32, and another prints what that gives.
        differing = ((t, (score, theirs[t])) for t, score in ours.items() if t in theirs)
        return Preferences(scores={t: s for t, s in differing if not isclose(*s, rel_tol=1e-7)})
    mergers = _merger(a), _merger(b)
    if None in mergers or _merge_alike(a, b):
        return Preferences()
    by_pairs = all(isinstance(merger, PairMerger) for merger in mergers)
    first = yield from _merges(a, by_pairs)
    second = yield from _merges(b, by_pairs)
    if first == second:
        return Preferences()
    shared = set(a.bytes_by_id.values()).intersection(b.bytes_by_id.values())
    only: tuple[list[Merge], ...] = ([], [])
    ranks: tuple[dict[bytes, int], ...] = ({}, {})
    for one, other, own, by_token in zip(
        (first, second), (second, first), only, ranks, strict=True
    ):
        for some in _parts(one):
            yield
            own.extend(m for m in some if m not in other and b"".join(m) in shared)
            by_token.update(zip(map(b"".join, some), map(one.__getitem__, some), strict=True))
    places: dict[Merge, int] = {}  # in A's list, then in B's: one number sorts quicker than two
    for some in _parts(first):
        yield
        places.update((m, first[m] << 32 | second[m]) for m in some if m in second)
    moved = yield from out_of_order(sorted(places, key=places.__getitem__), second)
    return Preferences(only, moved, ranks=ranks)


def out_of_order(
    keys: Sequence[_Item], ranks: Mapping[_Item, int]
) -> Generator[None, None, list[_Item]]:
    """The fewest of `keys` that must move for their ranks to ascend.

    >>> from splitbench.steps import finish
    >>> finish(out_of_order("abcd", {"a": 3, "b": 0, "c": 1, "d": 2}))
    ['a']
    """
    ends: list[int] = []  # the lowest rank that ends an ascending choice of each length
    lengths = []
    for some in _parts(keys):
        yield
        for rank in map(ranks.__getitem__, some):
            lengths.append(length := bisect_right(ends, rank))
            ends[length : length + 1] = [rank]
    moved, wanted = [], len(ends) - 1
    for key, length in zip(reversed(keys), reversed(lengths), strict=True):
        if length == wanted:
            wanted -= 1
        else:
            moved.append(key)
    return moved[::-1]


def _parts(items: Iterable[_Item], size: int = _STEP) -> Iterator[list[_Item]]:
    """With as much in each as may be done between two pauses."""
    rest = iter(items)
    return iter(lambda: [*islice(rest, size)], [])


def _merge_alike(a: Side, b: Side) -> bool:
    """A quick answer for the usual case, in which only other parts of a file were changed."""
    assert a.pipeline
    assert b.pipeline
    ours, theirs = _merger(a), _merger(b)
    return (
        isinstance(ours, PairMerger)
        and isinstance(theirs, PairMerger)
        and (a.pipeline.model.ids, ours.rows) == (b.pipeline.model.ids, theirs.rows)
    )


def _merger(side: Side) -> Merger | PairMerger | None:
    model = side.pipeline and side.pipeline.model
    return model.merger if isinstance(model, BPE | SentencePieceBPE) else None


def _scores(side: Side) -> dict[bytes, float]:
    model = side.pipeline and side.pipeline.model
    scores: Iterable[tuple[int, float]] = ()
    if isinstance(model, Unigram):
        scores = enumerate(model.scores_by_id)
    elif isinstance(model, SentencePieceUnigram):
        scores = zip(map(model.ids.__getitem__, model.scores), model.scores.values(), strict=True)
    return {side.bytes_by_id[id_]: score for id_, score in scores}


def _merges(side: Side, by_pairs: bool) -> Generator[None, None, dict[Merge, int]]:
    assert side.pipeline
    merger, model, spelled = _merger(side), side.pipeline.model, side.bytes_by_id
    ranks: dict[Merge, int] = {}
    if isinstance(merger, Merger):
        added = side.pipeline.vocabulary.added_ids
        for tokens in _parts(merger.ranks):
            yield
            for token in tokens:
                if len(token) > 1 and (id_ := model.ids.get(token)) in spelled and id_ not in added:
                    ranks[spelled[id_],] = merger.ranks[token]
        return ranks
    assert isinstance(merger, PairMerger)
    assert isinstance(model, BPE)
    rows = merger.rows.items() if isinstance(merger.rows, dict) else enumerate(merger.rows)
    mark = b" " if model.prefix else b""
    for some in _parts((left, *rest) for left, row in rows for rest in row.items()):
        yield
        for left, right, rank in some:
            if by_pairs:
                ranks[spelled[left], spelled[right].removeprefix(mark)] = rank
            elif rank < ranks.setdefault(key := (spelled[merger.made[rank]],), rank):
                ranks[key] = rank
    # Such a model hides a missing merge on the token's own text, which it looks up whole.
    for tokens in _parts(model.ids if model.ignore_merges and not by_pairs else (), _STEP // 4):
        yield
        for token in tokens:
            parts, id_ = [*map(model.ids.get, token)], model.ids[token]
            if len(parts) > 1 and None not in parts and merger.merge(parts) != [id_]:  # type: ignore[arg-type]
                ranks.pop((spelled[id_],), None)
    return ranks
