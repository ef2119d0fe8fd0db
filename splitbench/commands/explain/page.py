"""What the site asks of an explanation: for its Explain view, and for an embed."""

from collections.abc import Generator, Iterable, Iterator
from typing import Any

from splitbench.commands.explain.blocks import stages
from splitbench.commands.explain.job import MAX_CHARACTERS, explanation_of
from splitbench.commands.explain.result import Explanations
from splitbench.document.blocks import Block, Notes
from splitbench.document.display import Display
from splitbench.document.html import HtmlWriter
from splitbench.errors import Remedy
from splitbench.jobs import session
from splitbench.teaching import DEFAULT_CORPUS, NaiveBpeTokenizer
from splitbench.tokenizer import Prepared

_WORDS = {
    Remedy.TRAINING_TEXT: "Give it a training text, under “Merges and vocabulary”.",
    Remedy.MERGES: "Raise its merges, under “Merges and vocabulary”.",
    Remedy.VOCAB_SIZE: "Raise its vocabulary size, under “Merges and vocabulary”.",
    Remedy.TOKEN_LENGTH: "Raise its longest token, under “Merges and vocabulary”.",
}


def draw(key: str, text: str | None) -> Generator[None, None, dict[str, object]]:
    """One tokenizer's part of the view. A `text` of None means the open file."""
    opened = session.open_text(text)
    tokenizers = yield from opened.tokenizers([key])
    html = HtmlWriter(Display(words=_WORDS)).write(_explained(tokenizers, opened.text))
    return {"html": html, "notes": _notes(opened.text)}


def stand_in(text: str) -> str | None:
    """A text to learn from in place of this one, if no pair occurs twice in it."""
    probe = NaiveBpeTokenizer(num_merges=1)
    probe.train(text[: session.LONG_TEXT])
    return None if probe.merges else DEFAULT_CORPUS


def embed(keys: list[str], text: str, teaching: dict[str, Any], **_: Any) -> dict[str, str]:
    from splitbench.jobs.embedding import element_tokenizers, fragment

    tokenizers = element_tokenizers(keys, text, teaching)
    return fragment([Notes(_notes(text)), *_explained(tokenizers, text)])


def embed_file(
    keys: list[str], text: str | None, theme: str | None = None, **_: Any
) -> Generator[None, None, str]:
    from splitbench.document.page import page

    opened = session.open_text(text)
    tokenizers = yield from opened.tokenizers(keys)
    blocks = [Notes(_notes(opened.text)), *_explained(tokenizers, opened.text)]
    # Whoever reads the file has none of these controls.
    return page(Explanations.title, blocks, Display(theme=theme, words=dict.fromkeys(_WORDS, "")))


def _explained(tokenizers: Iterable[Prepared], text: str) -> Iterator[Block]:
    """A page explains the start of a long text, where the command would refuse it."""
    if text:
        for tokenizer in tokenizers:
            yield from stages(explanation_of(tokenizer, text[:MAX_CHARACTERS]))


def _notes(text: str) -> list[str]:
    if len(text) <= MAX_CHARACTERS:
        return []
    return [f"Only the first {MAX_CHARACTERS:,} characters are explained."]
