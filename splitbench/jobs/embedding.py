"""What a command needs to be shown in another site's page.

Its page module has two handlers, which site/src/runtime/embeds.js names:

- `embed(view, keys, text, teaching, **shown)` draws a `<split-bench>` element, as a `fragment`.
- `embed_file(view, keys, text, form, **shown)` gives a static file of the page's open text.

`shown` has `chat`, `show`, `price` and `context`, as the Compare view has them.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from splitbench.document.blocks import Block
from splitbench.document.display import Display
from splitbench.document.html import HtmlWriter
from splitbench.document.page import block_styles
from splitbench.errors import Remedy, SplitbenchError
from splitbench.jobs import session
from splitbench.teaching import TeachingSettings
from splitbench.tokenizer import Prepared

# An element draws its whole text at once.
MAX_CHARACTERS = 20_000
# A reader has no controls, so each remedy that a drawn view can hold is the author's.
_WORDS = {
    Remedy.CHAT_TEMPLATE: "The page's author can choose a chat model.",
    Remedy.TRAINING_TEXT: "The page's author can give it a training text, as “train”.",
    Remedy.MERGES: "The page's author can raise “merges”.",
    Remedy.VOCAB_SIZE: "The page's author can raise “vocab”.",
    Remedy.TOKEN_LENGTH: "The page's author can raise “maxlen”.",
}


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise SplitbenchError(
            f"This text has {len(text):,} characters, and an embedded view draws at most "
            f"{MAX_CHARACTERS:,}. Shorten it."
        )


def element_tokenizers(
    keys: Sequence[str], text: str, teaching: Mapping[str, Any]
) -> Iterator[Prepared]:
    """With the element's own settings. Use each as it comes, so that a hang is blamed on it."""
    check_length(text)
    settings = TeachingSettings(**teaching)
    return (session.tokenizer(key, text, settings) for key in keys)


def fragment(blocks: Iterable[Block]) -> dict[str, str]:
    """What the element puts in its shadow tree."""
    html = HtmlWriter(Display(words=_WORDS)).write(blocks)
    return {"html": f'<div class="sb-document">{html}</div>' if html else "", "css": block_styles()}
