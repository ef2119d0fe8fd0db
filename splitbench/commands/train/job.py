"""A training from its inputs to its folder."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from splitbench.commands.train import saving
from splitbench.commands.train.eval_texts import EvalSources, naming_the_eval
from splitbench.commands.train.options import TrainOptions
from splitbench.commands.train.reader import CorpusPart
from splitbench.commands.train.result import Trained
from splitbench.commands.train.training import TrainRun
from splitbench.errors import Remedy, SplitbenchError
from splitbench.jobs.options import job
from splitbench.jobs.progress import Steps
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.sources.texts.corpora.base import Corpus
from splitbench.sources.texts.corpora.opening import DEFAULT_CORPORA, is_built_in, open_corpora
from splitbench.sources.texts.corpora.sampling import Sampling
from splitbench.sources.texts.documents.objects import is_splits
from splitbench.sources.texts.languages import key_of
from splitbench.sources.tokenizers.names import TokenizerSpec, split_label
from splitbench.sources.tokenizers.prepare import listed_specs, prepare
from splitbench.sources.tokenizers.trained import NAMES
from splitbench.tokenizer import Prepared, require_text


@job(TrainOptions)
def train(options: TrainOptions) -> Steps[Trained]:
    """Learn a byte-level BPE, and measure every size up to `vocab_size` on unseen text.

    >>> result = train(["low lower lowest"], 259, held_out=0)
    >>> result.tokenizer.encode("slow low")
    ['s', 'low', 'Ġlow']

    `sources` is what `count` takes, or a mapping from languages to a text or to such sources. So
    is `eval`, the text from another source to measure on, which may also name built-in corpora.
    The options are those of `splitbench train`. The files go to the folder `output` if there is
    one, or later wherever `result.save` is told.
    """
    return train_steps(options)


def train_steps(options: TrainOptions) -> Steps[Trained]:
    folder, pattern = options.folder, options.pattern
    if folder:
        saving.check(folder)  # before a pipe is read, and again once the inputs are known
    with ExitStack() as stack:
        parts = corpus_parts(options, stack)
        measured = eval_sources(options, stack, open_corpora(DEFAULT_CORPORA, Sampling.checked()))
        base = None if options.extend is None else _base(options.extend, pattern)
        specs = listed_specs(options.tokenizers)
        others, notes = _others(specs, pattern)
        names = (name for part in (*parts, *measured.parts) for name in part.dataset.names)
        inputs = frozenset(map(os.path.realpath, names))
        inputs |= _files_of([*specs, options.extend], [*others, base])
        if folder:
            saving.check(folder, inputs)
        run = TrainRun(options, base)
        yield from run.steps(parts, measured)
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


def eval_sources(
    options: TrainOptions, stack: ExitStack, built_in: Sequence[Corpus]
) -> EvalSources:
    """What there is to measure on besides the held-out text."""
    given: Any = [options.eval] if is_built_in(options.eval) else options.eval
    names = []
    if type(given) in (list, tuple) and any(map(is_built_in, given)):
        names = [*dict.fromkeys(name.lower() for name in filter(is_built_in, given))]
        given = [item for item in given if not is_built_in(item)] or None
    named = open_corpora(names, Sampling.checked())
    if given is None:
        return EvalSources((), named, built_in)
    with naming_the_eval():
        return EvalSources(_eval_parts(replace(options, sources=given), stack), named, built_in)


def _eval_parts(options: TrainOptions, stack: ExitStack) -> list[CorpusPart]:
    """The columns were named for the corpus, and text from elsewhere need not have them."""
    try:
        return corpus_parts(options, stack)
    except SplitbenchError:
        if options.column or options.language_column:
            for column in (options.column, None):
                with suppress(SplitbenchError):
                    plainer = replace(options, column=column, language_column=None)
                    return corpus_parts(plainer, stack)
        raise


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
