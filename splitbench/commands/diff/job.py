"""`splitbench.diff`."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain
from typing import Any, NamedTuple

from splitbench.errors import SplitbenchError
from splitbench.jobs.signature import make_signature
from splitbench.commands.diff import result as results
from splitbench.commands.diff import derived
from splitbench.commands.diff.chats import chat_probes
from splitbench.commands.diff.merges import Preferences, comparing_preferences
from splitbench.commands.diff.pair import Pair
from splitbench.commands.diff.probes import general_probes
from splitbench.commands.diff.result import Diff
from splitbench.commands.diff.search import Search
from splitbench.commands.diff.structure import TokenChanges, structure_rows, token_changes
from splitbench.commands.diff.token_texts import TokenTexts
from splitbench.sources.texts.documents import Dataset, Reading, open_sources
from splitbench.sources.tokenizers.prepare import TokenizerSpec, prepare_all
from splitbench.steps import finish, reporting
from splitbench.teaching import DEFAULT_CORPUS
from splitbench.tokenizer import Prepared

_STRIDE = 101  # so that a search that stops early has seen tokens from all over the vocabulary


class DiffProgress(NamedTuple):
    """`done` of `total` is done, and `label` says what is being tried."""

    done: int
    total: int
    label: str


def diff(
    a: TokenizerSpec,
    b: TokenizerSpec,
    *,
    corpus: str | os.PathLike[str] | Iterable[Any] | None = None,
    column: str | Iterable[str] | None = None,
    skip_bad: bool = False,
    whole_files: bool = False,
    encoding: str = "utf-8",
    keep_line_ends: bool = False,
    pattern: str | None = None,
    progress: Callable[[DiffProgress], object] | None = None,
) -> Diff:
    """Find what differs between two tokenizers, and the shortest texts on which they do.

    >>> result = diff("whitespace", "char")
    >>> result.differs, *(result.examples[0][key] for key in ("ids_a", "ids_b"))
    (True, ['he'], ['h', 'e'])

    `corpus` is more text to try: whatever `count` takes, read with the same options. `pattern` is
    for a rank file. Where either has no ids, tokens are compared as they are spelled.
    """
    reading = Reading.checked(
        column,
        skip_bad=skip_bad,
        whole_files=whole_files,
        encoding=encoding,
        keep_line_ends=keep_line_ends,
    )
    with nullcontext() if corpus is None else open_sources(corpus, reading) as found:
        steps = diff_steps(prepare_all([a, b], pattern), found)
        result = finish(reporting(steps, progress or (lambda _: None)))
    if found and found.names:
        result.signature["corpora"] = [{"name": name} for name in found.names]
    return result


def diff_steps(
    tokenizers: Sequence[Prepared], corpus: Dataset | None = None
) -> Generator[DiffProgress, None, Diff]:
    """As `diff`, with pauses, for a corpus that is already open."""
    if len(tokenizers) != 2:
        raise SplitbenchError(f"A diff takes two tokenizers, not {len(tokenizers)}.")
    for tokenizer in tokenizers:
        yield from _phase("training", 0, 0, tokenizer.learning(DEFAULT_CORPUS))
    pair = Pair(*tokenizers)
    changes, preferences = yield from reporting(
        _reading(pair), lambda _: DiffProgress(0, 100, "comparing the files")
    )
    search = Search(pair)
    phases = [*_phases(pair, search, changes, preferences)]
    if corpus:  # first, so that a file that can't be read is refused at once
        phases.insert(0, ("the corpus", 50, search.corpus(corpus)))
    total, done = sum(weight for _, weight, _ in phases) / 100, 0
    for label, weight, steps in phases:
        yield from _phase(label, done / total, weight / total, steps)
        done += weight
    if not any(tally.count for tally in search.tallies):
        raise SplitbenchError(f"Both fail on every text: {pair.codes('a')[0].reason}")
    search.unreached(chain(*changes.only, *changes.moved))
    if pair.compares_around:
        search.around()
    examples = [*search.examples.rows()]
    refused = [f"Texts on which both fail: {search.refused:,}"] * bool(search.refused)
    rows = chain(
        structure_rows(pair, changes, preferences) if pair.has_vocabularies else (),
        (row for row, _ in examples),
        ({"kind": results.NOT_COMPARED, "what": what} for what in pair.left_out + refused),
        search.tried_rows(),
    )
    name = f"{pair.a.name} and {pair.b.name}"
    return Diff(
        make_signature(tokenizers),
        [{"tokenizer": name, **row} for row in rows],
        [drawing for _, drawing in examples],
        corpus.finish() if corpus else (),
    )


def _phase(
    label: str, start: float, size: float, steps: Iterable[float | None]
) -> Iterator[DiffProgress]:
    return (DiffProgress(int(start + size * (share or 0)), 100, label) for share in steps)


def _reading(pair: Pair) -> Generator[None, None, tuple[TokenChanges, Preferences]]:
    for side in pair.sides:
        yield from side.indexing()
    if not pair.has_vocabularies:
        return TokenChanges(((), ()), ()), Preferences()
    changes = token_changes(*pair.sides)
    yield
    return changes, (yield from comparing_preferences(*pair.sides))


def _phases(
    pair: Pair, search: Search, changes: TokenChanges, preferences: Preferences
) -> Iterator[tuple[str, int, Iterable[float]]]:
    """What is tried, how long that takes beside the others, and its steps."""
    probes = general_probes() | {
        "text beside special tokens": derived.added_probes(pair),
        "words at a limit of length": derived.limit_probes(pair),
        "matches of their patterns": derived.pattern_probes(pair),
        "characters that they normalize differently": derived.character_probes(pair),
    }
    for what, texts in probes.items():
        yield what, 1, search.texts(results.PROBES + what, texts)
    if sides := [side for side in pair.sides if side.pipeline]:
        texts_of = [*map(TokenTexts, sides)]
        rivals = derived.Rivals(pair, preferences, texts_of[0])
        yield "changed tokens", 10, search.rivals(_suspects(pair, changes, preferences), rivals)
        ours = [*sides[0].bytes_by_id.values()]
        theirs = [sides[-1].bytes_by_id[id_] for id_ in changes.only[1]]
        own = chain(_own_texts(texts_of[-1], theirs), _own_texts(texts_of[0], ours))
        yield "every token", 70, search.texts("tokens' own texts", own, len(ours) + len(theirs))
    if pair.compares_chats:
        yield "chats", 5, search.chats(chat_probes(pair))


def _own_texts(texts: TokenTexts, tokens: Sequence[bytes]) -> Iterator[str]:
    for start in range(_STRIDE):
        for token in tokens[start::_STRIDE]:
            yield from texts.own(token)


def _suspects(pair: Pair, changes: TokenChanges, preferences: Preferences) -> list[bytes]:
    """The tokens that the two files treat differently."""
    merged = map(b"".join, chain(*preferences.only, preferences.moved))
    only = (s.bytes_by_id[i] for s, ids in zip(pair.sides, changes.only, strict=True) for i in ids)
    return [*filter(None, dict.fromkeys(chain(merged, preferences.scores, only)))]
