"""What a `<split-bench>` element shows: a fragment of HTML, and the CSS that it needs."""

from collections.abc import Callable, Iterable
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.measure.benchmark import run_benchmark
from splitbench.render.html import stripes_css, stripes_html
from splitbench.render.summary import comparison_table
from splitbench.render.table import Table
from splitbench.tokenizer import Tokenizer
from splitbench.views import session

# An element draws its whole text at once.
MAX_CHARACTERS = 20_000


def draw(view: str, keys: list[str], text: str, teaching: dict[str, Any]) -> dict[str, str]:
    """The named view of `text` under the tokenizers `keys`, with the element's settings."""
    if view not in _VIEWS:
        raise SplitbenchError(f"There is no view {view!r}. Choose from {', '.join(_VIEWS)}.")
    if len(text) > MAX_CHARACTERS:
        raise SplitbenchError(
            f"This text has {len(text):,} characters, and an embedded view draws at most "
            f"{MAX_CHARACTERS:,}. Shorten it, or use the full site."
        )
    settings = session.Teaching(**teaching)
    html, css = _VIEWS[view]((session.tokenizer(key, text, settings) for key in keys), text)
    return {"html": html, "css": css}


def _stripes(tokenizers: Iterable[Tokenizer], text: str) -> tuple[str, str]:
    return stripes_html(tokenizers, text), stripes_css()


def _table(tokenizers: Iterable[Tokenizer], text: str) -> tuple[str, str]:
    results = run_benchmark(tokenizers, text, iterations=1, train=False) if text else []
    table = comparison_table(results)
    # One pass over a sentence says nothing about speed, and a document should read the same twice.
    steady = [column for column in table.columns if not column.key.endswith("_per_second")]
    return Table(tuple(steady), table.rows).to_html(), stripes_css()


def _explain(tokenizers: Iterable[Tokenizer], text: str) -> tuple[str, str]:
    from splitbench.measure.explain.run import explain
    from splitbench.render.explain_html import explanation_css, explanation_html

    parts = (explanation_html(explain(tokenizer, text)) for tokenizer in tokenizers)
    return "".join(parts) if text else "", explanation_css()


_VIEWS: dict[str, Callable[[Iterable[Tokenizer], str], tuple[str, str]]] = {
    "stripes": _stripes,
    "table": _table,
    "explain": _explain,
}
