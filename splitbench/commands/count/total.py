"""Add up the parts' counts, in the order of the input, and make the result."""

from collections.abc import Mapping
from dataclasses import replace

from splitbench.commands.count.jobs import Stretch
from splitbench.commands.count.lengths import bin_edges, binned
from splitbench.commands.count.options import Counts, Rules
from splitbench.commands.count.result import Count, Counted, LengthBin
from splitbench.commands.count.tally import LengthTally
from splitbench.errors import SplitbenchError
from splitbench.result import Signature
from splitbench.sources.texts.documents import Dataset, Document, Part


class Total:
    def __init__(self, rules: Rules, found: Dataset) -> None:
        self._rules, self._found = rules, found
        self.counts = Counts(rules)
        self.stored_bytes = 0

    def add(self, part: Part, later: Counts) -> None:
        counts = self.counts
        self.stored_bytes += part.size
        counts.text_bytes += later.text_bytes
        counts.sampled += later.sampled
        counts.rows += later.rows
        for name, lost in later.lost.items():
            counts.lost[name] += lost
        for file, tallies in later.tallies.items():
            for name, tally in tallies.items():
                counts.tallies[file][name].update(tally)
        if isinstance(part, Stretch):
            self._add_stretch(part, later)
        else:
            self._found.diagnostics.update(later.diagnostics)

    def _add_stretch(self, part: Stretch, later: Counts) -> None:
        counts, file = self.counts, part.text.file.name
        lengths = [*map(sum, zip(counts.pending[0], later.pending[0], strict=True))]
        counts.pending = lengths, counts.pending[1] + later.pending[1]
        for remark in later.diagnostics.counts.keys() - counts.diagnostics.counts.keys():
            counts.diagnostics.add(remark, file)
        if not part.seam:
            sizes = map(self._rules.text_size, lengths, self._rules.around_a_text)
            counts.add(Document(file, ()), sizes, counts.pending[1])
            self._found.diagnostics.update(counts.diagnostics)
            fresh = Counts(self._rules)
            counts.pending, counts.diagnostics = fresh.pending, fresh.diagnostics

    @property
    def has_chats(self) -> bool:
        tallies = (tally for by_name in self.counts.tallies.values() for tally in by_name.values())
        return any(tally.overhead is not None for tally in tallies)

    def result(self, signature: Signature, prices: Mapping[str, float | None]) -> Count:
        counts, notes = self.counts, self._found.finish()
        if not counts.tallies:
            raise SplitbenchError(" ".join(["Nothing in the input could be counted.", *notes]))

        def figures(tally: LengthTally, name: str, file: str | None = None) -> Counted:
            return tally.figures(name, file, signature["options"]["max_length"], prices.get(name))

        whole = {tokenizer.name: LengthTally() for tokenizer in self._rules.tokenizers}
        files = []
        for file, tallies in counts.tallies.items():
            for name, tally in tallies.items():
                whole[name].update(tally)
                files.append(figures(tally, name, file))
        totals = [
            replace(figures(tally, name), round_trip_loss=counts.lost[name] / (counts.sampled or 1))
            for name, tally in whole.items()
        ]
        if self._rules.chat and not self.has_chats:
            notes.append("The input holds no chat, so the settings for chats changed nothing.")
        for total in totals:
            if total.estimate:
                notes.append(f"The count of {total.tokenizer} is an estimate: {total.estimate}.")
        edges = bin_edges(tally.lengths for tally in whole.values())
        return Count(
            signature,
            {"total": totals, "file": files}.get(self._rules.by) or counts.rows,
            totals,
            [LengthBin(name, *one) for name in whole for one in binned(whole[name].lengths, edges)],
            [document for tally in whole.values() for document in tally.longest],
            notes,
            self._found.diagnostics.missed,
        )
