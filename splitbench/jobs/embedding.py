"""What a command needs to be shown in another site's page.

Its page module has two handlers, which site/src/runtime/embeds.js names:

- `embed(view, keys, text, teaching, **shown)` draws a `<split-bench>` element, as a `fragment`.
- `embed_file(view, keys, text, form, **shown)` gives a static file of the page's open text.

`shown` has `chat`, `show`, `price` and `context`, as the Compare view has them.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from splitbench.document.blocks import Block
from splitbench.document.html import HtmlWriter
from splitbench.document.page import block_styles
from splitbench.errors import SplitbenchError
from splitbench.jobs import session
from splitbench.teaching import TeachingSettings
from splitbench.tokenizer import Prepared

# An element draws its whole text at once.
MAX_CHARACTERS = 20_000


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise SplitbenchError(
            f"This text has {len(text):,} characters, and an embedded view draws at most "
            f"{MAX_CHARACTERS:,}. Shorten it, or use the full site."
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
    html = HtmlWriter().write(blocks)
    return {"html": f'<div class="sb-document">{html}</div>' if html else "", "css": block_styles()}
