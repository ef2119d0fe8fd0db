"""A run of `fit`: the walk through the input, in this process or shared among workers."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain
from typing import Any, NamedTuple

from splitbench.commands.fit.batches import small_parts, stays, stored_bytes
from splitbench.commands.fit.fitter import Fitter
from splitbench.commands.fit.forms.base import Form
from splitbench.commands.fit.options import FitOptions
from splitbench.commands.fit.result import FitResult
from splitbench.commands.fit.rows import FitLimit
from splitbench.commands.fit.setup import WorkerSetup, splitter_for
from splitbench.commands.fit.splits import check_one_split
from splitbench.commands.fit.tally import Tally
from splitbench.errors import SplitbenchError
from splitbench.jobs.max_lengths import limits_for
from splitbench.jobs.progress import Progress
from splitbench.jobs.signature import make_signature
from splitbench.jobs.spellings import SpecialSpellings
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.jobs.walk import Walk, text_bytes_of
from splitbench.sources.texts.documents import Dataset, Part

_OUTPUTS_OF_A_PART = 4  # if it is written much as it was read
_MOST_PARTS_HELD = 16


class Output(NamedTuple):
    """Some rows of a part, `encoded` in the form of that `number`: 0 if kept, and 1 if dropped."""

    number: int
    encoded: Any
    size: int = 0  # in bytes, roughly


class FitRun:
    """What can be refused without reading anything is refused as it is made."""

    def __init__(self, options: FitOptions) -> None:
        self._options = options
        self._tokenizers = TokenizerSet(options.tokenizer, options.pattern)
        self._tokenizers.train()
        self._limits = [
            FitLimit(tokenizer.name, *limit)
            for tokenizer in self._tokenizers
            for limit in limits_for(tokenizer, [options.max_length])
        ]
        self.tally = Tally()

    def steps(
        self, dataset: Dataset, forms: Sequence[Form], *, keeps_originals: bool = False
    ) -> Generator[Progress | tuple[Part, Output] | None, None, None]:
        """The output in order, between pauses. It has read nothing at its first."""
        options, tokenizers = self._options, self._tokenizers
        check_one_split(dataset, options.sources)
        lengths = [limit.max_length for limit in self._limits]
        splitter_for(options, [*zip(tokenizers, lengths, strict=True)])  # It may refuse them.
        tokenizers.use_engine(options.engine, text_bytes_of(dataset, options.sources))
        limits = [*zip(tokenizers, lengths, strict=True)]
        setup = WorkerSetup(options, limits, forms, dataset.reading.part_bytes)
        done = 0
        yield Progress(done, dataset.size, "fitting", "bytes")
        parts = small_parts(dataset, keeps_originals=keeps_originals)
        walk = Walk(options, dataset, parts, len(tokenizers))
        self.tally.notes |= dict.fromkeys(walk.notes)
        with closing(walk.in_order(_fit_in_worker, setup, stays)) as outcomes:
            for part, outcome in outcomes:
                tally = outcome[1] if outcome else Tally()
                reached, end = done, done + stored_bytes(part)
                for output in outcome[0] if outcome else _fitting(part, setup, tally):
                    yield output and (part, output)
                    if output and not outcome:  # Within a huge text, this is all there is to go by.
                        reached = min(reached + output.size, end)
                        yield Progress(reached, dataset.size, "fitting", "bytes")
                self.tally.update(tally)
                done = end
                yield Progress(done, dataset.size, "fitting", "bytes")
        dataset.diagnostics.update(self.tally.diagnostics)
        if not self.tally.totals.rows_read:
            raise SplitbenchError("There is no row to fit in the input.", *dataset.finish())

    def result(self, dataset: Dataset) -> FitResult:
        """Once all steps are done."""
        tokenizers = self._tokenizers
        corpora = [{"name": name} for name in dataset.names]
        if tokenizers.training_text:
            corpora.append(tokenizers.training_text)
        return FitResult(
            signature=make_signature(
                tokenizers, options=self._options.signature(), corpora=corpora
            ),
            rows=self._limits,
            totals=self.tally.totals,
            warnings=[*tokenizers.notes, *dataset.finish(), *self.tally.notes],
        )


def _fitting(part: Part, setup: WorkerSetup, tally: Tally) -> Iterator[Output | None]:
    """With a pause after each document and each chunk."""
    fitter = Fitter(setup, tally)
    most_bytes = setup.part_bytes // _OUTPUTS_OF_A_PART
    tokenizers, match_special = (one for one, _ in setup.limits), setup.options.match_special
    spellings = SpecialSpellings(tokenizers, tally.diagnostics, match_special=match_special)
    for document in part.read(tally.diagnostics):
        for content in document.contents:
            if isinstance(content, str):
                spellings.finds(content, document)
        for _ in chain(fitter.fitting(document), [None]):
            if fitter.size >= most_bytes:
                yield from _encoded(fitter, setup, tally)
            yield None
    yield from _encoded(fitter, setup, tally)


def _encoded(fitter: Fitter, setup: WorkerSetup, tally: Tally) -> Iterator[Output]:
    both = fitter.kept, fitter.dropped
    size, fitter.size = fitter.size, 0
    for number, form in enumerate(setup.forms):
        if rows := both[number]:
            try:
                encoded = form.encode(rows, tally.notes)
            except RecursionError:  # The parser took it, from less deep in the stack.
                cause = f"A row of {rows[0].document.file} is nested too deep to be written."
                raise SplitbenchError(cause) from None
            yield Output(number, encoded, size)
        elif others := both[1 - number]:
            # That row is not for this form, which may refuse it.
            with suppress(SplitbenchError, RecursionError):
                if outline := form.outline(others[0]._replace(change=None)):
                    yield Output(number, outline)
    fitter.kept.clear()
    fitter.dropped.clear()


def _fit_in_worker(part: Part, setup: WorkerSetup) -> tuple[list[Output], Tally] | None:
    """None if the output is too much to hold, as it may be with wide rows or a large overlap."""
    outputs, tally, size = [], Tally(), 0
    for output in filter(None, _fitting(part, setup, tally)):
        outputs.append(output)
        if (size := size + output.size) > _MOST_PARTS_HELD * setup.part_bytes:
            return None
    return outputs, tally
