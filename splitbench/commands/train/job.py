"""`splitbench.train`."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from splitbench.commands.train import saving
from splitbench.commands.train.corpus import CorpusPart
from splitbench.commands.train.folder import NAMES
from splitbench.commands.train.result import Trained, TrainProgress
from splitbench.commands.train.training import HELD_OUT, TrainOptions, TrainRun
from splitbench.errors import Remedy, SplitbenchError
from splitbench.jobs.tokenizers import SurveyTokenizers
from splitbench.sources.texts.documents import Reading, open_sources
from splitbench.sources.texts.documents.objects import is_splits
from splitbench.sources.texts.languages import key_of
from splitbench.sources.texts.textfile import readable
from splitbench.sources.tokenizers.names import TokenizerSpec, split_label
from splitbench.sources.tokenizers.prepare import TokenizerSpecs, listed, listed_specs, prepare
from splitbench.tokenizer import Prepared, require_text


def train(
    sources: str | os.PathLike[str] | Iterable[Any] | Mapping[str, Any],
    vocab_size: int,
    output: str | os.PathLike[str] | None = None,
    *,
    tokenizers: TokenizerSpecs = (),
    extend: TokenizerSpec | None = None,
    pattern: str | None = None,
    special_tokens: str | Iterable[str] = (),
    weights: Mapping[str, float] | None = None,
    held_out: float = HELD_OUT,
    column: str | Iterable[str] | None = None,
    language_column: str | None = None,
    skip_bad: bool = False,
    whole_files: bool = False,
    encoding: str = "utf-8",
    keep_line_ends: bool = False,
    progress: Callable[[TrainProgress], object] | None = None,
) -> Trained:
    """Learn a byte-level BPE, and measure every size up to `vocab_size` on held-out text.

    >>> result = train(["low lower lowest"], 259, held_out=0)
    >>> result.tokenizer.encode("slow low")
    ['s', 'low', 'Ġlow']

    `sources` is what `count` takes, or a mapping from languages to a text or to such sources. The
    options are those of `splitbench train`. The files go to the folder `output` if there is one,
    or later wherever `result.save` is told.
    """
    target = None if output is None else Path(output)
    if target:
        saving.check(target)
    reading = Reading.checked(
        column,
        language_column=language_column,
        skip_bad=skip_bad,
        whole_files=whole_files,
        encoding=encoding,
        keep_line_ends=keep_line_ends,
        outputs=saving.places(target),
    )
    name = (target and readable(target.resolve().name)) or "trained"
    with ExitStack() as stack:
        parts = corpus_parts(sources, reading, stack)
        base = None if extend is None else _base(extend, pattern)
        specs = listed_specs(tokenizers)
        others, notes = _others(specs, pattern)
        paths = [] if isinstance(sources, Mapping) else parts[0].found.names
        inputs = frozenset(os.path.realpath(name) for part in parts for name in part.found.names)
        inputs |= _files_of([*specs, extend], [*others, base])
        if target:
            saving.check(target, inputs)
        special = listed(special_tokens)
        options = TrainOptions(vocab_size, pattern, special, weights, held_out, name)
        run = TrainRun(options, base)
        for step in chain(run.steps(parts), run.comparing(others)):
            if progress:
                progress(step)
        result = run.result(run.size, paths).with_warnings(notes)
    result = replace(result, _inputs=inputs)
    if target:
        result.save(target)
    return result


def corpus_parts(sources: object, reading: Reading, stack: ExitStack) -> list[CorpusPart]:
    if not isinstance(sources, Mapping) or is_splits(sources):
        return [CorpusPart(stack.enter_context(open_sources(sources, reading)))]
    parts = []
    for name, given in sources.items():
        require_text(name, "name of a language")
        is_text = isinstance(given, str)
        found = stack.enter_context(open_sources(iter([given]) if is_text else given, reading))
        parts.append(CorpusPart(found, key_of(name), by_line=is_text))
    return parts


def _base(spec: TokenizerSpec, pattern: str | None) -> Prepared:
    base = prepare(spec, pattern)
    known = base.describe()
    if pattern is not None and known.get("format") != "tiktoken":
        raise SplitbenchError(f"{base.name} keeps its own pattern when it is extended. Give none.")
    return base


def _files_of(specs: Iterable[TokenizerSpec | None], loaded: Iterable[Prepared | None]) -> set[str]:
    """The real paths that these may have been read from, whether given by name or as objects."""
    given = [split_label(spec)[1] for spec in specs if spec is not None]
    places = [getattr(one, "name_or_path", one) for one in given]  # as `transformers` calls it
    places += [one.describe().get("source") for one in loaded if one]
    paths = [Path(place) for place in places if place and isinstance(place, str | os.PathLike)]
    return {os.path.realpath(path / name) for path in paths for name in ("", *NAMES)}


def _others(
    specs: Sequence[TokenizerSpec], pattern: str | None
) -> tuple[list[Prepared], list[str]]:
    """The new tokenizer's pattern is also that of a rank file that has none of its own."""
    if not specs:
        return [], []

    def settled(spec: TokenizerSpec) -> TokenizerSpec:
        try:
            return prepare(spec)
        except SplitbenchError as error:
            if pattern is None or Remedy.PATTERN not in str(error):
                raise
            return prepare(spec, pattern)

    chosen = SurveyTokenizers([*map(settled, specs)])
    return [*chosen.ready.values()], chosen.notes
