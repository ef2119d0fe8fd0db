"""What a page has open: its tokenizers by key, the teaching tokenizers' settings, and its text."""

from collections.abc import Callable, Generator, Sequence
from functools import lru_cache

from splitbench.errors import SplitbenchError
from splitbench.sources.tokenizers.prepare import prepare
from splitbench.steps import finish
from splitbench.teaching import TEACHING, TeachingSettings
from splitbench.tokenizer import Prepared, Tokenizer

# Up to this many characters a text is counted at every keystroke; above, in slices on request.
LONG_TEXT = 20_000

listeners: list[Callable[[str], None]] = []
_loaded: dict[str, Prepared] = {}
_teaching = TeachingSettings()
# The last training of each tokenizer that learns. More would only keep old texts alive.
_trained: dict[str, tuple[tuple[TeachingSettings, str], Prepared]] = {}


def keep(key: str, added: Tokenizer) -> None:
    """Hold a tokenizer that `loading.add` has read."""
    _loaded[key] = prepare(added)


def remove(key: str) -> None:
    """Free a tokenizer's memory."""
    _loaded.pop(key, None)


def configure(**settings: int | str) -> None:
    """Set num_merges, max_token_length, vocab_size and training_text. Those left out are reset."""
    global _teaching
    chosen = TeachingSettings(**settings)  # type: ignore[arg-type]
    for key in TEACHING:
        chosen.create(key)  # A bad value is refused now, and the old settings stay.
    _teaching = chosen


def tokenizer(key: str, text: str = "", teaching: TeachingSettings | None = None) -> Prepared:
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
    return finish(learning(key, text, teaching))


def learning(
    key: str, text: str, teaching: TeachingSettings | None = None
) -> Generator[None, None, Prepared]:
    """`tokenizer` for a teaching tokenizer, with pauses in which its training can be given up."""
    teaching = teaching or _teaching
    new, corpus = prepare(teaching.create(key)), teaching.training_text or text
    if not (new.untrained and corpus):
        return new
    if key not in _trained or _trained[key][0] != (teaching, corpus):
        yield from new.learning(corpus)
        _trained[key] = (teaching, corpus), new
    return _trained[key][1]


def learns_from_text(key: str) -> bool:
    """Whether the tokenizer must be trained on the whole text before it can cut any of it."""
    return tokenizer(key).untrained


def edition_of(key: str) -> str:
    """Changes when a key comes to mean another file, or a teaching tokenizer other settings."""
    return repr(tokenizer(key).describe())


class OpenText:
    """What was typed into the page, or the file that is open there."""

    def __init__(self, text: str, source: str = "TEXT") -> None:
        self.text = text
        self.source = source
        self.is_long = len(text) > LONG_TEXT

    def tokenizers(self, keys: Sequence[str]) -> Generator[None, None, list[Prepared]]:
        """Ready for this text. Those that learn from it pause while they do."""
        for key in filter(learns_from_text, keys):
            yield from learning(key, self.text)
        return [tokenizer(key, self.text) for key in keys]


_file: OpenText | None = None
_typed = lru_cache(maxsize=1)(OpenText)


def hold_file(file: OpenText | None) -> None:
    global _file
    _file = file


def open_text(text: str | None) -> OpenText:
    """The text of a request, where None stands for the file that is held."""
    opened = _file if text is None else _typed(text)
    if opened is None:
        raise SplitbenchError("The file is no longer open. Open it again.")
    return opened
