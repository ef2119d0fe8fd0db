"""What is shown in another page: a `<split-bench>` element's HTML and CSS, or a static file."""

from collections.abc import Generator, Iterable, Sequence
from typing import Any, NamedTuple

from splitbench.document.escape import for_html
from splitbench.document.stripes.html import Look
from splitbench.errors import SplitbenchError
from splitbench.jobs import session
from splitbench.commands.compare.measuring import run_benchmark
from splitbench.commands.compare.result import Comparison
from splitbench.commands.compare.job import figures_row
from splitbench.metrics.cells import whole_stripe
from splitbench.render.page import html_page
from splitbench.render.renderer import PLAINLY, Display
from splitbench.render.results.chat import ChatRenderer
from splitbench.render.writer import renderer_of, write
from splitbench.result import PlainResult, Result
from splitbench.teaching import TeachingSettings
from splitbench.tokenizer import Prepared
from splitbench.commands.compare import page as compare
from splitbench.views._chats import compared, look_of
from splitbench.commands.compare.page.measured import subject_of

# An element draws its whole text at once.
MAX_CHARACTERS = 20_000
# One pass over a sentence says nothing about speed, and a document should read the same twice.
_STEADY = Display(table="steady")


class _Shown(NamedTuple):
    """The switches that are on, and the amounts, as the Compare view has them."""

    show: Sequence[str] = ()
    price: float | None = None
    context: float | None = None


def embed(
    view: str,
    keys: list[str],
    text: str,
    teaching: dict[str, Any],
    chat: bool = False,
    **shown: Any,
) -> dict[str, str]:
    """The named view of `text` under the tokenizers `keys`, with the element's settings.

    With `chat`, the text is a chat's JSON.
    """
    if view not in _VIEWS:
        raise SplitbenchError(f"There is no view {view!r}. Choose from {', '.join(_VIEWS)}.")
    if len(text) > MAX_CHARACTERS:
        raise SplitbenchError(
            f"This text has {len(text):,} characters, and an embedded view draws at most "
            f"{MAX_CHARACTERS:,}. Shorten it, or use the full site."
        )
    settings = TeachingSettings(**teaching)
    if chat:
        return _drawn(*_chat(view, keys, text, _Shown(**shown), settings))
    # Each is taken up just before its use, so that a hang is blamed on the right one.
    tokenizers = (session.tokenizer(key, text, settings) for key in keys)
    return _drawn(*_VIEWS[view](tokenizers, text, _Shown(**shown)))


def embed_file(
    view: str, keys: list[str], text: str | None, form: str, chat: bool = False, **shown: Any
) -> Generator[float | None, None, str]:
    """A view of the page's text, however long, as a file: "html", or "svg" for the stripes."""
    if chat:
        prompts, display = _chat(view, keys, text or "", _Shown(**shown))
        return _page(prompts, display) if view == "table" else write(prompts, form, display)
    if view == "stripes":
        return (yield from compare.export(keys, text, form, show=_Shown(**shown).show))
    result: Result
    subject, chosen = subject_of(text), _Shown(**shown)
    if view == "table":
        result, display = (yield from subject.comparison(keys, *chosen)), _STEADY
    else:
        result, display = _explain((yield from subject.tokenizers(keys)), subject.text, chosen)
    return _page(result, display)


def _drawn(result: Result, display: Display) -> dict[str, str]:
    return {"html": _fragment(result, display), "css": renderer_of(result).css()}


def _page(result: Result, display: Display) -> str:
    renderer = renderer_of(result)
    return html_page(renderer.title, _fragment(result, display), css=renderer.css())


def _fragment(result: Result, display: Display) -> str:
    renderer = renderer_of(result)
    said = [*renderer.notes(), *(renderer.remarks() if isinstance(renderer, ChatRenderer) else ())]
    notes = "".join(f"<p>{for_html(note)}</p>" for note in said)
    return notes + write(result, "fragment", display)


def _stripes(tokenizers: Iterable[Prepared], text: str, shown: _Shown) -> tuple[Result, Display]:
    stripes = []
    for tokenizer in tokenizers:
        stripes.append(whole_stripe(tokenizer, text))
        if "special" in shown.show:
            stripes[-1] = stripes[-1].with_special_tokens(tokenizer, len(text))
    return Comparison({}, [], stripes), Display(look=Look.of(shown.show))


def _table(tokenizers: Iterable[Prepared], text: str, shown: _Shown) -> tuple[Result, Display]:
    rows = [
        figures_row(result, tokenizer, "special" in shown.show, shown.price, shown.context)
        for tokenizer in (tokenizers if text else ())
        for result in run_benchmark(tokenizer, text, iterations=1, train=False)
    ]
    return Comparison({}, rows), _STEADY


def _chat(
    view: str, keys: list[str], chat: str, shown: _Shown, teaching: TeachingSettings | None = None
) -> tuple[Result, Display]:
    if view == "explain":
        raise SplitbenchError("A chat has the views stripes and table.")
    if view == "table":
        return compared(
            keys, chat, 0, 0, teaching, price=shown.price, context=shown.context
        ), _STEADY
    return compared(keys, chat, 0, MAX_CHARACTERS, teaching), Display(look=look_of(shown.show))


def _explain(tokenizers: Iterable[Prepared], text: str, _: _Shown) -> tuple[Result, Display]:
    from splitbench.measure.explain.run import measure

    each = [measure([one], text, shorten=True) for one in tokenizers if text]
    rows = [row for result in each for row in result.rows]
    return PlainResult("explain", {}, rows, each[0].warnings if each else ()), PLAINLY


_VIEWS = {"stripes": _stripes, "table": _table, "explain": _explain}
