"""The carried tokenizers, for the build steps that need to run them."""

from functools import cache

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.formats.detect import read_tokenizer
from tools.site.packs import PackedTokenizer


@cache
def unpacked(carried: PackedTokenizer) -> PretrainedTokenizer:
    """A carried tokenizer, read from the very pack that the page will load."""
    name, pattern = carried.name, carried.pattern
    return read_tokenizer(carried.unzipped(), name=name, source=name, pattern=pattern)
