"""What differs between two tokenizers' files, whether or not it changes any id."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from splitbench.commands.diff import rows
from splitbench.commands.diff.merges import Merge, Preferences
from splitbench.commands.diff.pair import Pair
from splitbench.commands.diff.rows import FileDifference
from splitbench.commands.diff.settings import differing_settings
from splitbench.commands.diff.side import Side, quoted
from splitbench.engine.added_tokens import AddedToken

_EXAMPLES = 5
_FLAGS = AddedToken._fields[2:]


class TokenChanges(NamedTuple):
    """The ids of the tokens that only A has and that only B has, and those that moved."""

    only: Sequence[Sequence[int]]
    moved: Sequence[tuple[int, int]]


def token_changes(a: Side, b: Side) -> TokenChanges:
    """Among tokens that neither file lists as added."""
    first, second = _unmatched(a, b), _unmatched(b, a)
    places = {token: id_ for id_, token in second.items()}
    moved = [(id_, places[token]) for id_, token in first.items() if token in places]
    ours = set(first.values())
    only_a = [id_ for id_, token in first.items() if token not in places]
    return TokenChanges((only_a, [i for i, token in second.items() if token not in ours]), moved)


def _unmatched(side: Side, other: Side) -> dict[int, bytes]:
    added = {t.content for one in (side, other) if one.pipeline for t in one.pipeline.added}
    return {
        id_: token
        for id_, token in side.bytes_by_id.items()
        if other.bytes_by_id.get(id_) != token
        and other.tokens.get(id_) != side.tokens[id_]
        and side.tokens[id_] not in added
    }


def file_differences(
    pair: Pair, changes: TokenChanges, preferences: Preferences, reported: Container[str]
) -> Iterator[FileDifference]:
    """Less the settings whose kinds of row are already `reported` as differences."""
    a, b = pair.sides
    for letter, side, ids in zip("AB", pair.sides, changes.only, strict=True):
        named = [f"{side.shown(id_)} #{id_}" for id_ in ids[:_EXAMPLES]]
        yield from _listed("vocabulary", f"tokens only in {letter}", len(ids), named)
    moves = [f"{a.shown(old)} #{old} → #{new}" for old, new in changes.moved[:_EXAMPLES]]
    yield from _listed(rows.IDS, "tokens with another id", len(changes.moved), moves)
    yield from _preference_rows(preferences)
    if pair.compares_added:
        yield from _added_rows(a, b)
    for kind, what, ours, theirs in differing_settings(pair, reported):
        yield FileDifference(kind=kind, what=what, a=ours, b=theirs, examples=[])


def _listed(kind: str, what: str, count: int, examples: list[str]) -> Iterator[FileDifference]:
    if count:
        yield FileDifference(kind=kind, what=what, count=count, examples=examples[:_EXAMPLES])


def _preference_rows(preferences: Preferences) -> Iterator[FileDifference]:
    def shown(merges: Sequence[Merge]) -> list[str]:
        return [" + ".join(map(quoted, merge)) for merge in merges[:_EXAMPLES]]

    for letter, merges in zip("AB", preferences.only, strict=True):
        yield from _listed("merges", f"only in {letter}", len(merges), shown(merges))
    moved, scores = preferences.moved, preferences.scores
    yield from _listed("merges", "in another order", len(moved), shown(moved))
    changed = [f"{quoted(t)} {s[0]:.7g} → {s[1]:.7g}" for t, s in [*scores.items()][:_EXAMPLES]]
    yield from _listed("scores", "tokens with another score", len(scores), changed)


def _added_rows(a: Side, b: Side) -> Iterator[FileDifference]:
    first, second = _added(a), _added(b)
    for letter, one, other in ("A", first, second), ("B", second, first):
        only = [f'"{text}" #{token.id}' for text, token in one.items() if text not in other]
        yield from _listed(rows.ADDED, f"only in {letter}", len(only), only)
    both = [(token, second[text]) for text, token in first.items() if text in second]
    moved = [f'"{old.content}" #{old.id} → #{new.id}' for old, new in both if old.id != new.id]
    yield from _listed(rows.ADDED, "with another id", len(moved), moved)
    for at, flag in enumerate(_FLAGS, 2):
        for letter, wanted in ("A", (True, False)), ("B", (False, True)):
            named = [f'"{old.content}"' for old, new in both if (old[at], new[at]) == wanted]
            yield from _listed(rows.ADDED, f"marked {flag} only in {letter}", len(named), named)


def _added(side: Side) -> Mapping[str, AddedToken]:
    return {token.content: token for token in side.pipeline.added} if side.pipeline else {}
