"""Find the corpus that a name or a path stands for."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.corpora import short_sample
from splitbench.sources.texts.corpora.base import Corpus
from splitbench.sources.texts.corpora.code import CodeCorpus
from splitbench.sources.texts.corpora.files import (
    corpus_from_path,
    corpus_from_translations,
)
from splitbench.sources.texts.corpora.given import corpus_from_texts, is_by_name
from splitbench.sources.texts.corpora.sampling import Sampling
from splitbench.sources.texts.corpora.streamed import FineWebCorpus, StarCoderCorpus
from splitbench.sources.texts.corpora.udhr import UdhrCorpus
from splitbench.sources.texts.languages import find_language

CorpusSpec = str | os.PathLike[str] | Mapping[str, str | Sequence[str]] | Corpus

# Made at run time, so that it is never the same object as a tuple that names these two.
DEFAULT_CORPORA = tuple(["udhr", "code"])  # noqa: C409

_BUILT_IN: dict[str, Callable[[int], Corpus]] = {
    "udhr": lambda _: UdhrCorpus(),
    "code": lambda _: CodeCorpus(),
    "fineweb": FineWebCorpus,
    "starcoder": StarCoderCorpus,
    short_sample.NAME: lambda _: short_sample.ShortSampleCorpus(),
}


def open_corpora(specs: Iterable[CorpusSpec], sampling: Sampling) -> list[Corpus]:
    """Each corpus, under a name of its own. A built-in name wins over a folder: write `./code`."""
    corpora: list[Corpus] = []
    for spec in _translations_joined(list(specs), sampling) if sampling.parallel else specs:
        corpus = _open(spec, sampling)
        taken = {other.name for other in corpora}
        if corpus.name in taken or (_own_path(spec) and corpus.name in _BUILT_IN):
            corpus.name = f"{corpus.name} ({len(corpora) + 1})"
        corpora.append(corpus)
    return corpora


def is_built_in(spec: object) -> bool:
    """Whether it is the name of a built-in corpus."""
    return isinstance(spec, str) and spec.lower() in _BUILT_IN


def or_short_sample(corpus: Corpus, languages: Iterable[str]) -> Corpus:
    """A default corpus, or the short sample in place of a UDHR that is needed and can't be had."""
    if not isinstance(corpus, UdhrCorpus) or not any(map(corpus.has, languages)):
        return corpus
    failure = corpus.failure()
    return short_sample.ShortSampleCorpus(failure.message) if failure else corpus


def _own_path(spec: CorpusSpec) -> Path | None:
    if not isinstance(spec, str | os.PathLike) or "\0" in str(spec) or not os.access(spec, os.F_OK):
        return None
    return None if is_built_in(spec) else Path(spec)


def _translations_joined(specs: list[CorpusSpec], sampling: Sampling) -> list[CorpusSpec]:
    """`en.txt` and `de.txt`, or the folders `en` and `de`, are the two sides of one corpus."""
    sides = {
        index: path
        for index, path in enumerate(map(_own_path, specs))
        if path and (not path.is_dir() or find_language(path.name))
    }
    if len(sides) < 2:
        return specs
    others = [spec for index, spec in enumerate(specs) if index not in sides]
    return [*others, corpus_from_translations(list(sides.values()), sampling)]


def _open(spec: CorpusSpec, sampling: Sampling) -> Corpus:
    if isinstance(spec, Corpus):
        return spec
    if not isinstance(spec, str | os.PathLike):
        if is_by_name(spec):
            return corpus_from_texts(spec, parallel=sampling.parallel)
        raise SplitbenchError(f"A {type(spec).__name__} is no corpus.", Remedy.OWN_TEXTS)
    if isinstance(spec, str) and spec.lower() in _BUILT_IN:
        return _BUILT_IN[spec.lower()](sampling.size)
    if path := _own_path(spec):
        return corpus_from_path(path, sampling)
    near = get_close_matches(os.fspath(spec).lower(), _BUILT_IN, n=1)
    advice = f"Did you mean {near[0]}?" if near else f"The built-in ones: {', '.join(_BUILT_IN)}."
    raise SplitbenchError(
        f"There is no corpus, file or folder {os.fspath(spec)!r:.200}.", advice, Remedy.OWN_TEXTS
    )
