"""What every engine that can be raced looks like, and what it is loaded from."""

from math import inf
from typing import Any, ClassVar, NamedTuple

WHOLE_TEXT = frozenset({"encode", "batch", "cold-start", "decode"})


class Recipe(NamedTuple):
    """All that an engine needs to load a vocabulary, in a form that can cross to a process."""

    engine: str
    path: str
    pattern: str | None = None
    format: str = "tokenizer.json"


class Engine:
    """A loaded vocabulary. Only the methods behind its `scenarios` may be called.

    As it is, it runs a teaching tokenizer or a user's own object, with tokens in place of ids.
    """

    scenarios: ClassVar[frozenset[str]] = frozenset({"encode", "decode"})
    threads_from_bytes: ClassVar[float] = inf
    """A text of this size makes it start threads, which can't be prevented here."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer

    def encode(self, text: str) -> Any:
        return self._tokenizer.encode(text)

    def encode_batch(self, texts: list[str]) -> Any:
        return [self.encode(text) for text in texts]

    def decode(self, ids: list[Any]) -> Any:
        return self._tokenizer.decode(ids)

    def clear_cache(self) -> None:
        """Forget every piece seen so far. Engines without a piece cache have nothing to do."""

    def make_room(self) -> None:
        """See to it that the next pieces will be cached: some caches take no more when full."""
        self.clear_cache()
