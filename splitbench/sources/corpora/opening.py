"""Find the corpus that a name or a path stands for."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from splitbench.errors import SplitbenchError
from splitbench.sources.corpora.base import Corpus, MemoryCorpus, sample_bytes
from splitbench.sources.corpora.code import CodeCorpus
from splitbench.sources.corpora.files import Reading, corpus_from_path, corpus_from_translations
from splitbench.sources.corpora.streamed import FineWebCorpus, StarCoderCorpus
from splitbench.sources.corpora.udhr import UdhrCorpus
from splitbench.sources.languages import find_language

CorpusSpec = str | os.PathLike[str] | Mapping[str, str | Sequence[str]] | Corpus

DEFAULT_CORPORA = ("udhr", "code")

_BUILT_IN: dict[str, Callable[[int], Corpus]] = {
    "udhr": lambda _: UdhrCorpus(),
    "code": lambda _: CodeCorpus(),
    "fineweb": FineWebCorpus,
    "starcoder": StarCoderCorpus,
}


def open_corpora(specs: Iterable[CorpusSpec], reading: Reading) -> list[Corpus]:
    """Each corpus, under a name of its own. A built-in name wins over a folder: write `./code`."""
    corpora: list[Corpus] = []
    for spec in _translations_joined(list(specs), reading) if reading.parallel else specs:
        corpus = _open(spec, reading)
        taken = {other.name for other in corpora}
        if corpus.name in taken or (_own_path(spec) and corpus.name in _BUILT_IN):
            corpus.name = f"{corpus.name} ({len(corpora) + 1})"
        corpora.append(corpus)
    return corpora


def _own_path(spec: CorpusSpec) -> Path | None:
    if not isinstance(spec, str | os.PathLike) or not os.access(spec, os.F_OK):
        return None
    return None if isinstance(spec, str) and spec.lower() in _BUILT_IN else Path(spec)


def _translations_joined(specs: list[CorpusSpec], reading: Reading) -> list[CorpusSpec]:
    """`en.txt` and `de.txt`, or the folders `en` and `de`, are the two sides of one corpus."""
    sides = {
        index: path
        for index, path in enumerate(map(_own_path, specs))
        if path and (not path.is_dir() or find_language(path.name))
    }
    if len(sides) < 2:
        return specs
    others = [spec for index, spec in enumerate(specs) if index not in sides]
    return [*others, corpus_from_translations(list(sides.values()), reading)]


def _open(spec: CorpusSpec, reading: Reading) -> Corpus:
    size = sample_bytes(reading.sample_mb)
    if isinstance(spec, Corpus):
        return spec
    if isinstance(spec, Mapping):
        documents = {
            find_language(name) or name: [texts] if isinstance(texts, str) else list(texts)
            for name, texts in spec.items()
        }
        return MemoryCorpus("texts", documents, parallel=reading.parallel)
    if isinstance(spec, str) and spec.lower() in _BUILT_IN:
        return _BUILT_IN[spec.lower()](size)
    if path := _own_path(spec):
        return corpus_from_path(path, reading)
    near = get_close_matches(os.fspath(spec).lower(), _BUILT_IN, n=1)
    advice = f"Did you mean {near[0]}?" if near else f"The built-in ones: {', '.join(_BUILT_IN)}."
    raise SplitbenchError(f"There is no corpus, file or folder {os.fspath(spec)!r}. {advice}")
