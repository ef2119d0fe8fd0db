"""The text that figures are taken on, in batches that can pass for independent samples."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from splitbench.document.grouping import grouped
from splitbench.metrics.intervals import STRETCHES, batches, stretches


class Place(NamedTuple):
    """Where a text stood. The numbers only order the texts of one file."""

    file: str
    document: int  # a row, or the whole of a text file
    cell: int = 0
    line: int = 0


Placed = tuple[Place, str]


class MeasuredText(NamedTuple):
    """The `batches` hold the `documents`, or stretches of them. With none there is no interval."""

    documents: Sequence[str]
    batches: Sequence[Sequence[str]]

    @property
    def is_batched_whole(self) -> bool:
        """Whether the batches' counts add up to that of the documents."""
        return self.documents == [*chain.from_iterable(self.batches)]


def batched(texts: Iterable[Placed]) -> MeasuredText:
    """The lines of a file or a row are alike, so they share a batch.

    Where one file or row has half of the text, that would leave too few. All of it is then taken
    as one long text, in a few long stretches. Files go by name, so their order changes nothing.
    """
    sources = grouped(sorted(texts), lambda placed: placed[0][:2]).values()
    groups = [[text for _, text in source] for source in sources]
    documents = [*chain.from_iterable(groups)]
    sizes = [sum(len(text.encode()) for text in group) for group in groups]
    if 2 * max(sizes, default=0) < sum(sizes):
        return MeasuredText(documents, [[*chain(*groups[batch])] for batch in batches(groups)])
    if len(documents) < STRETCHES or 2 * max(map(len, documents)) > sum(map(len, documents)):
        return MeasuredText(documents, [[stretch] for stretch in stretches("".join(documents))])
    ends = (len(documents) * at // STRETCHES for at in range(STRETCHES + 1))
    return MeasuredText(documents, [documents[start:end] for start, end in pairwise(ends)])
