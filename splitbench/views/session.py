"""The tokenizers that a page has loaded, by key, and the teaching tokenizers' settings.

The page calls `add`, `remove` and `configure`; the other views call `tokenizer`.
"""

from collections.abc import Callable, Generator
from typing import NamedTuple, cast

from splitbench.errors import SplitbenchError
from splitbench.teaching import TEACHING, NaiveBpeTokenizer, ToyUnigramTokenizer
from splitbench.teaching.base import TrainableTokenizer
from splitbench.tokenizer import Tokenizer


class Teaching(NamedTuple):
    """The settings of the tokenizers that learn."""

    num_merges: int = NaiveBpeTokenizer().num_merges
    max_token_length: int = ToyUnigramTokenizer().max_token_length
    vocab_size: int = ToyUnigramTokenizer().vocab_size
    training_text: str = ""

    def create(self, key: str) -> Tokenizer:
        if key == NaiveBpeTokenizer.name:
            return NaiveBpeTokenizer(self.num_merges)
        if key == ToyUnigramTokenizer.name:
            return ToyUnigramTokenizer(self.max_token_length, self.vocab_size)
        return TEACHING[key]()


listeners: list[Callable[[str], None]] = []
_loaded: dict[str, Tokenizer] = {}
_teaching = Teaching()
# The last training of each tokenizer that learns. More would only keep old texts alive.
_trained: dict[str, tuple[tuple[Teaching, str], Tokenizer]] = {}


def add(key: str, data: bytes, source: str, pattern: str | None = None) -> None:
    """Read a tokenizer file of any supported format and keep it under `key`."""
    from splitbench.formats.detect import read_tokenizer

    _loaded[key] = read_tokenizer(data, name=key, source=source, pattern=pattern)


def remove(key: str) -> None:
    """Free a tokenizer's memory."""
    _loaded.pop(key, None)


def configure(**settings: int | str) -> None:
    """Set num_merges, max_token_length, vocab_size and training_text. Those left out are reset."""
    global _teaching
    chosen = Teaching(**settings)  # type: ignore[arg-type]
    for key in TEACHING:
        chosen.create(key)  # A bad value is refused now, and the old settings stay.
    _teaching = chosen


def tokenizer(key: str, text: str = "", teaching: Teaching | None = None) -> Tokenizer:
    """The tokenizer called `key`. One that learns is trained on the training text, else on `text`.

    With neither it comes new and untrained. `teaching` takes the place of the page's settings.
    Ask just before use: if the worker hangs, the page blames the one that was asked for last.
    """
    for listener in listeners:
        listener(key)
    if key in _loaded:
        return _loaded[key]
    if key not in TEACHING:
        raise SplitbenchError(f"The tokenizer {key!r} is not loaded. Add it, or choose another.")
    steps = learning(key, text, teaching)
    while True:
        try:
            next(steps)
        except StopIteration as done:
            return cast(Tokenizer, done.value)


def learning(
    key: str, text: str, teaching: Teaching | None = None
) -> Generator[None, None, Tokenizer]:
    """`tokenizer` for a teaching tokenizer, with pauses in which its training can be given up."""
    teaching = teaching or _teaching
    new, corpus = teaching.create(key), teaching.training_text or text
    if not (isinstance(new, TrainableTokenizer) and corpus):
        return new
    if key not in _trained or _trained[key][0] != (teaching, corpus):
        yield from new.train_steps(corpus)
        _trained[key] = (teaching, corpus), new
    return _trained[key][1]
