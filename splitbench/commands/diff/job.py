"""A diff's options, and the order in which it tries each sort of text."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import KW_ONLY, replace
from itertools import chain
from typing import NamedTuple

from splitbench.commands.diff import derived
from splitbench.commands.diff.chats import chat_probes
from splitbench.commands.diff.merges import Preferences, comparing_preferences
from splitbench.commands.diff.pair import Pair
from splitbench.commands.diff.probes import general_probes
from splitbench.commands.diff.result import Diff
from splitbench.commands.diff.rows import PROBES, NotCompared, Row
from splitbench.commands.diff.search import Search
from splitbench.commands.diff.structure import TokenChanges, file_differences, token_changes
from splitbench.commands.diff.token_texts import TokenTexts
from splitbench.commands.diff.use import setting_rows
from splitbench.errors import SplitbenchError
from splitbench.jobs.options import JobOptions, job
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.reading import DatasetOptions, Sources
from splitbench.jobs.signature import make_signature
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.sources.tokenizers.prepare import TokenizerSpec
from splitbench.steps import reporting
from splitbench.teaching import DEFAULT_CORPUS

_STRIDE = 101  # so that a search that stops early has seen tokens from all over the vocabulary


class DiffOptions(JobOptions, DatasetOptions):
    a: TokenizerSpec
    b: TokenizerSpec
    _: KW_ONLY
    corpus: Sources | None = None


class _Phase(NamedTuple):
    """One sort of text to try. `weight` is how long that takes beside the others."""

    label: str
    weight: int
    shares_done: Iterable[float]


@job(DiffOptions)
def diff(options: DiffOptions) -> Steps[Diff]:
    """Find what differs between two tokenizers, and the shortest texts on which they do.

    >>> result = diff("whitespace", "char")
    >>> result.differs, result.examples[0].ids_a, result.examples[0]["ids_b"]
    (True, ['he'], ['h', 'e'])

    `corpus` is more text to try: whatever `count` takes, read with the same options. `pattern` is
    for a rank file. Where either has no ids, tokens are compared as they are spelled.
    """
    return diff_steps(options)


def diff_steps(options: DiffOptions) -> Steps[Diff]:
    with nullcontext() if options.corpus is None else options.open(options.corpus) as corpus:
        tokenizers = TokenizerSet([options.a, options.b], options.pattern)
        for tokenizer in tokenizers:
            yield from (Progress(0, label="training") for _ in tokenizer.learning(DEFAULT_CORPUS))
        pair = Pair(*tokenizers)
        comparing = Progress(0, label="comparing the files")
        changes, preferences = yield from reporting(_comparing_files(pair), lambda _: comparing)
        search = Search(pair)
        phases = [*_phases(pair, search, changes, preferences)]
        if corpus:  # It comes first, so that a file that can't be read is refused at once.
            phases.insert(0, _Phase("the corpus", 50, search.corpus(corpus)))
        yield from _trying(phases)
        warnings = corpus.finish() if corpus else ()
    if not search.tried():
        raise SplitbenchError("Both fail on every text:", pair.codes("a")[0].reason)
    search.unreached(chain(*changes.only, *changes.moved))
    if pair.compares_around:
        search.around()

    examples = [*search.examples.with_stripes()]
    settings = [*setting_rows(*pair.sides)] if pair.has_vocabularies else []
    rows: list[Row] = [row for row in settings if not isinstance(row, NotCompared)]
    if pair.has_vocabularies:
        rows += file_differences(pair, changes, preferences, {row.kind for row in settings})
    rows += (example for example, _ in examples)
    rows += (NotCompared(what=what) for what in pair.left_out)
    rows += (row for row in settings if isinstance(row, NotCompared))
    if search.refused:
        rows.append(NotCompared(what=f"Texts on which both fail: {search.refused:,}"))
    rows += search.tried()
    corpora = [{"name": name} for name in corpus.names] if corpus else []
    return Diff(
        signature=make_signature(tokenizers, options=options.signature(), corpora=corpora),
        rows=[replace(row, tokenizer=" and ".join(tokenizers.names)) for row in rows],
        stripes=[stripes for _, stripes in examples],
        warnings=warnings,
    )


def _comparing_files(pair: Pair) -> Generator[None, None, tuple[TokenChanges, Preferences]]:
    for side in pair.sides:
        yield from side.indexing()
    if not pair.has_vocabularies:
        return TokenChanges(((), ()), ()), Preferences()
    changes = token_changes(*pair.sides)
    yield
    return changes, (yield from comparing_preferences(*pair.sides))


def _trying(phases: Sequence[_Phase]) -> Iterator[Progress]:
    done, total = 0, sum(phase.weight for phase in phases)
    for label, weight, shares_done in phases:
        for share in shares_done:
            yield Progress(done + weight * min(share, 1), total, label)
        done += weight


def _phases(
    pair: Pair, search: Search, changes: TokenChanges, preferences: Preferences
) -> Iterator[_Phase]:
    probes = general_probes() | {
        "text beside special tokens": derived.added_probes(pair),
        "words at a limit of length": derived.limit_probes(pair),
        "matches of their patterns": derived.pattern_probes(pair),
        "characters that they normalize differently": derived.character_probes(pair),
    }
    for what, texts in probes.items():
        yield _Phase(what, 1, search.texts(PROBES + what, texts))
    if sides := [side for side in pair.sides if side.pipeline]:
        texts_of = [*map(TokenTexts, sides)]
        rivals = derived.Rivals(pair, preferences, texts_of[0])
        suspects = _suspects(pair, changes, preferences)
        yield _Phase("changed tokens", 10, search.rivals(suspects, rivals))
        ours = [*sides[0].bytes_by_id.values()]
        theirs = [sides[-1].bytes_by_id[id_] for id_ in changes.only[1]]
        own = chain(_own_texts(texts_of[-1], theirs), _own_texts(texts_of[0], ours))
        expected = len(ours) + len(theirs)
        yield _Phase("every token", 70, search.texts("tokens' own texts", own, expected))
    if pair.compares_chats:
        yield _Phase("chats", 5, search.chats(chat_probes(pair)))


def _own_texts(texts: TokenTexts, tokens: Sequence[bytes]) -> Iterator[str]:
    for start in range(_STRIDE):
        for token in tokens[start::_STRIDE]:
            yield from texts.own(token)


def _suspects(pair: Pair, changes: TokenChanges, preferences: Preferences) -> list[bytes]:
    """The tokens that the two files treat differently."""
    merged = map(b"".join, chain(*preferences.only, preferences.moved))
    only = (s.bytes_by_id[i] for s, ids in zip(pair.sides, changes.only, strict=True) for i in ids)
    return [*filter(None, dict.fromkeys(chain(merged, preferences.scores, only)))]
