"""What a view's step in `tools/site/data` may use."""

from functools import cache
from pathlib import Path

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.formats.detect import read_tokenizer
from tools.site.cache import Cache
from tools.site.node import NODE_MODULES
from tools.site.packs import Carried


class Context:
    """The tokenizers that this build carries, and its cache."""

    node_modules = NODE_MODULES

    def __init__(self, carried: list[Carried], store: Cache) -> None:
        self.carried: dict[str, Path] = {one.name: one.path for one in carried}
        """Each pretrained tokenizer's own file, by its key on the site."""
        self.cached = store.get
        """`cached(label, make, inputs, code)` calls `make` only if the last two have changed."""
        self._packs = {one.name: one for one in carried}

    def tokenizer(self, name: str) -> PretrainedTokenizer:
        """A carried tokenizer, read from the very pack that the page will load."""
        return _unpacked(self._packs[name])


@cache
def _unpacked(carried: Carried) -> PretrainedTokenizer:
    name, pattern = carried.name, carried.pattern
    return read_tokenizer(carried.unzipped(), name=name, source=name, pattern=pattern)
