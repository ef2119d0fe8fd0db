"""TRANSITIONAL: an embedded explanation.

Move both handlers to commands/explain/page.py (see jobs/embedding.py), and in
site/src/runtime/embeds.js set its `module` to "explain".
"""

from collections.abc import Generator, Iterable
from typing import Any

from splitbench.document.escape import for_html
from splitbench.jobs import session
from splitbench.jobs.embedding import element_tokenizers
from splitbench.commands.explain.job import measure
from splitbench.render.page import html_page
from splitbench.render.writer import renderer_of, write
from splitbench.result import PlainResult
from splitbench.tokenizer import Prepared


def embed(keys: list[str], text: str, teaching: dict[str, Any], **_: Any) -> dict[str, str]:
    return _drawn(element_tokenizers(keys, text, teaching), text)


def embed_file(keys: list[str], text: str | None, **_: Any) -> Generator[None, None, str]:
    opened = session.open_text(text)
    drawn = _drawn((yield from opened.tokenizers(keys)), opened.text)
    return html_page(drawn["title"], drawn["html"], css=drawn["css"])


def _drawn(tokenizers: Iterable[Prepared], text: str) -> dict[str, str]:
    each = [measure([one], text, shorten=True) for one in tokenizers if text]
    rows = [row for result in each for row in result.rows]
    result = PlainResult("explain", {}, rows, each[0].warnings if each else ())
    renderer = renderer_of(result)
    notes = "".join(f"<p>{for_html(note)}</p>" for note in renderer.notes())
    html = notes + write(result, "fragment")
    return {"html": html, "css": renderer.css(), "title": renderer.title}
