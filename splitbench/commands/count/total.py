"""Add up the parts' subtotals, in the order of the input, and make the result."""

from dataclasses import replace
from functools import partial

from splitbench.commands.count.figures import figures_of, flagged_in
from splitbench.commands.count.lengths import bin_edges, binned
from splitbench.commands.count.long_text import Stretch
from splitbench.commands.count.options import CountOptions, WorkerSetup
from splitbench.commands.count.result import CountResult
from splitbench.commands.count.rows import LengthBin
from splitbench.commands.count.tally import DocumentSize, LengthTally, Subtotal
from splitbench.errors import SplitbenchError
from splitbench.jobs.max_lengths import limits_for
from splitbench.jobs.progress import Progress
from splitbench.jobs.signature import Signature, make_signature
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.sources.texts.documents import Dataset, Document, Part


class GrandTotal:
    def __init__(self, setup: WorkerSetup, tokenizers: TokenizerSet, dataset: Dataset) -> None:
        self.setup = setup
        self.notes = [*tokenizers.notes]  # They stand before the reader's.
        self._tokenizers = tokenizers
        self._dataset = dataset
        self._sum = Subtotal(setup)
        self.index = self._sum.index
        # With an index: each part, after the position of the first document that it has some of.
        self.parts: list[tuple[int, Part]] = []
        self._stretches = Subtotal(setup)  # of a document that has more to come
        self._stored_bytes = 0
        self._all_stored_bytes = dataset.size

    @property
    def text_bytes(self) -> int:
        return self._sum.text_bytes

    def too_long(self, name: str, limit: int) -> int:
        return sum(tallies[name].too_long(limit) for tallies in self._sum.tallies.values())

    def progress(self) -> Progress:
        return Progress(self._stored_bytes, self._all_stored_bytes, "counting", "bytes")

    def add(self, part: Part, subtotal: Subtotal) -> None:
        if self.setup.keeps_index:
            self.parts.append((len(self.index), part))
        self._stored_bytes += part.size
        self._sum.update(subtotal)
        if not isinstance(part, Stretch):
            self._dataset.diagnostics.update(subtotal.diagnostics)
            return
        self._stretches.update(subtotal)
        self._stretches.diagnostics.update(subtotal.diagnostics)
        if not part.seam:
            self._join_stretches(part.text.file.name)

    def result(self, options: CountOptions) -> CountResult:
        """The options may have another price, budget, length or batch size than the work had."""
        notes = self._dataset.finish()
        if not self._sum.tallies:
            raise SplitbenchError("Nothing in the input could be counted.", *notes)
        options = replace(options, price=self._tokenizers.by_name("price", options.price))
        limits = {one.name: limits_for(one, options.max_lengths) for one in self._tokenizers}

        whole = {name: LengthTally() for name in self._tokenizers.names}
        files = []
        for file, tallies in self._sum.tallies.items():
            for name, tally in tallies.items():
                whole[name].update(tally)
                if file is not None:
                    stats, _ = figures_of(tally, name, limits[name], options)
                    files.append(replace(stats, file=file))
        lost, sampled = self._sum.lost, self._sum.sampled or 1
        totals, at_lengths = [], []
        for name, tally in whole.items():
            stats, cuts = figures_of(tally, name, limits[name], options)
            totals.append(replace(stats, round_trip_loss=lost[name] / sampled))
            at_lengths += cuts
        has_chats = any(total.overhead is not None for total in totals)
        if options.chat_settings() and not has_chats:
            notes.append("The input holds no chat, so the settings for chats changed nothing.")
        for total in totals:
            if total.estimate:
                notes.append(f"The count of {total.tokenizer} is an estimate: {total.estimate}.")
        edges = bin_edges(tally.lengths for tally in whole.values())
        return CountResult(
            signature=self._signature(options, has_chats),
            rows={"total": totals, "file": files}.get(options.by) or self._sum.rows,
            totals=totals,
            histogram=[
                LengthBin(name, *one)
                for name, tally in whole.items()
                for one in binned(tally.lengths, edges)
            ],
            longest=[document for tally in whole.values() for document in tally.longest],
            limits=at_lengths,
            flagged=[
                one
                for name, tally in whole.items()
                if tally.training
                for one in flagged_in(tally.training, name, limits[name])
            ],
            warnings=[*self.notes, *notes],
            unmeasured=self._dataset.diagnostics.missed,
        )

    def _join_stretches(self, file: str) -> None:
        """They are one document, which is told of once in each remark."""
        stretches, self._stretches = self._stretches, Subtotal(self.setup)
        size = partial(DocumentSize.of_text, setup=self.setup)
        sizes = map(size, stretches.stretch_tokens, self.setup.around_a_text)
        self._sum.add(Document(file, ()), sizes, stretches.text_bytes)
        for remark in stretches.diagnostics.counts:
            self._dataset.diagnostics.add(remark, file)

    def _signature(self, options: CountOptions, has_chats: bool) -> Signature:
        signed = options.signature()
        if has_chats and any(one.chat.prints_date(options.template) for one in self._tokenizers):
            signed["chat"] = {"date": self.setup.today} | signed["chat"]
        corpora = [{"name": name} for name in self._dataset.names]
        if self._tokenizers.training_text:
            corpora.append(self._tokenizers.training_text)
        return make_signature(self._tokenizers, options=signed, corpora=corpora)
