"""A training from its inputs to its folder."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from splitbench.commands.train import saving
from splitbench.commands.train.corpus import CorpusPart
from splitbench.commands.train.options import TrainOptions
from splitbench.commands.train.result import Trained
from splitbench.commands.train.training import TrainRun
from splitbench.errors import Remedy, SplitbenchError
from splitbench.jobs.options import job
from splitbench.jobs.progress import Steps
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.sources.texts.documents.objects import is_splits
from splitbench.sources.texts.languages import key_of
from splitbench.sources.tokenizers.names import TokenizerSpec, split_label
from splitbench.sources.tokenizers.prepare import listed_specs, prepare
from splitbench.sources.tokenizers.trained import NAMES
from splitbench.tokenizer import Prepared, require_text


@job(TrainOptions)
def train(options: TrainOptions) -> Steps[Trained]:
    """Learn a byte-level BPE, and measure every size up to `vocab_size` on held-out text.

    >>> result = train(["low lower lowest"], 259, held_out=0)
    >>> result.tokenizer.encode("slow low")
    ['s', 'low', 'Ġlow']

    `sources` is what `count` takes, or a mapping from languages to a text or to such sources. The
    options are those of `splitbench train`. The files go to the folder `output` if there is one,
    or later wherever `result.save` is told.
    """
    return train_steps(options)


def train_steps(options: TrainOptions) -> Steps[Trained]:
    folder, pattern = options.folder, options.pattern
    if folder:
        saving.check(folder)  # before a pipe is read, and again once the inputs are known
    with ExitStack() as stack:
        parts = corpus_parts(options, stack)
        base = None if options.extend is None else _base(options.extend, pattern)
        specs = listed_specs(options.tokenizers)
        others, notes = _others(specs, pattern)
        inputs = frozenset(os.path.realpath(name) for part in parts for name in part.dataset.names)
        inputs |= _files_of([*specs, options.extend], [*others, base])
        if folder:
            saving.check(folder, inputs)
        run = TrainRun(options, base)
        yield from run.steps(parts)
        yield from run.comparing(others)
    result = replace(run.result(run.size), _inputs=inputs).with_warnings(notes)
    if folder:
        result.save(folder)
    return result


def corpus_parts(options: TrainOptions, stack: ExitStack) -> list[CorpusPart]:
    """They are open until `stack` is closed."""
    sources, outputs = options.sources, saving.places(options.folder)
    if not isinstance(sources, Mapping) or is_splits(sources):
        return [CorpusPart(stack.enter_context(options.open(sources, outputs=outputs)))]
    parts = []
    for name, given in sources.items():
        require_text(name, "name of a language")
        is_text = isinstance(given, str)
        opening = options.open(iter([given]) if is_text else given, outputs=outputs)
        parts.append(CorpusPart(stack.enter_context(opening), key_of(name), by_line=is_text))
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
            if pattern is None or Remedy.PATTERN not in error.message.remedies:
                raise
            return prepare(spec, pattern)

    chosen = TokenizerSet([*map(settled, specs)])
    chosen.train()
    chosen.use_engine("python", 0)
    return [*chosen], chosen.notes
