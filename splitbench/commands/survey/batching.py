"""How a sample is divided into the batches that intervals rest on."""

from array import array
from bisect import bisect_left
from collections import Counter
from itertools import accumulate, pairwise
from typing import Any

from splitbench.metrics.intervals import batches, stretches
from splitbench.sources.texts.corpora.base import Sample
from splitbench.tokenizer import Prepared

_NEARLY_ALL = 0.9


def main_text(sample: Sample) -> str | None:
    """The document that is nearly all of a sample, with its copies. Its stretches are the batches,
    since leaving it out would leave nothing to go by."""
    sizes = {text: len(text) * copies for text, copies in Counter(sample.documents).items()}
    text = max(sizes, key=sizes.__getitem__, default="")
    is_nearly_all = sizes.get(text, 0) > _NEARLY_ALL * sum(sizes.values())
    return text if len(sizes) == 1 or (is_nearly_all and stretches(text)) else None


def batch_bytes(sample: Sample) -> list[int]:
    text = main_text(sample)
    parts = sample.documents if text is None else stretches(text)
    return batch_sums([len(part.encode()) for part in parts])


def batch_sums(counts: list[int]) -> list[int]:
    return [sum(counts[batch]) for batch in batches(counts)]


def stretch_tokens(tokenizer: Prepared, text: str, codes: list[Any]) -> list[int]:
    """Unless its tokens spell the text byte for byte, it is counted again."""
    parts = stretches(text)
    widths = {code: len(tokenizer.bytes_of(code)) for code in set(codes)}
    ends = array("q", accumulate(map(widths.__getitem__, codes), initial=0))
    edges = [*accumulate((len(part.encode()) for part in parts), initial=0)]
    if ends[-1] != edges[-1]:
        return [*map(tokenizer.count, parts)]
    return [end - start for start, end in pairwise(bisect_left(ends, edge) for edge in edges)]
