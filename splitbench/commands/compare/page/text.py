"""A text's figures, and the export of its stripes. A `text` of None means the file that is open."""

from collections.abc import Sequence

from splitbench.commands.compare.measuring import as_asked
from splitbench.commands.compare.page.canvas import WINDOW
from splitbench.commands.compare.page.measured import measured_text
from splitbench.commands.compare.result import TextComparison, Window
from splitbench.document.display import Display
from splitbench.document.html import table_html
from splitbench.document.stripes.html import Look
from splitbench.jobs import session
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.signature import describe_text, make_signature
from splitbench.metrics.cells import Stripe, window_cells
from splitbench.steps import reporting


def figures(
    keys: list[str],
    text: str | None,
    show: Sequence[str] = (),
    price: float | None = None,
    context: int | None = None,
    form: str = "html",
    order: Sequence[int] = (),
) -> Steps[str]:
    """The table, in any format of a result. `price` is per million tokens.

    The rows are in the order of `keys` or, where the reader has sorted them, in `order`.
    """
    comparison = yield from compared(keys, text, show, price, context)
    if form == "html":
        return table_html(comparison.figures()) if comparison.rows else ""
    return comparison.in_order(order).write(form)


def export(
    keys: list[str],
    text: str | None,
    form: str,
    position: int = 0,
    show: Sequence[str] = (),
    context: int | None = None,
    theme: str | None = None,
) -> Steps[str]:
    """The stripes as "text", "svg" or "html": all of a short text, else the window on show."""
    measured = measured_text(text)
    start, size = (position, WINDOW) if measured.is_long else (0, session.LONG_TEXT)
    stripes, length = [], len(measured.text)
    for done, key in enumerate(keys):
        yield Progress(done, len(keys))
        tally = yield from reporting(measured.count(key), _only_a_pause)
        cutoff = yield from reporting(measured.cutoff(key, context), _only_a_pause)
        tokenizer = session.tokenizer(key, measured.text)
        cells = window_cells(tokenizer, measured.text, start, size).cells
        stripe = Stripe(key, tally.tokens, cells, tally.loss.rate, tokenizer.teaching)
        if "special" in show:
            stripe = stripe.with_special_tokens(tokenizer, length)
        stripes.append(stripe.with_cutoff(cutoff))
    window = Window.of(start, size, length)
    drawn = TextComparison(signature={}, rows=[], window=window, _stripes=stripes)
    return drawn.write(form, Display(look=Look.of(show), theme=theme))


def compared(
    keys: Sequence[str],
    text: str | None,
    show: Sequence[str],
    price: float | None,
    context: int | None,
) -> Steps[TextComparison]:
    """An empty text has no rows."""
    measured, special, rows = measured_text(text), "special" in show, []
    for done, key in enumerate(keys if measured.text else ()):
        yield Progress(done, len(keys))
        row = yield from reporting(measured.row(key), _only_a_pause)
        tokenizer = session.tokenizer(key)
        rows.append(as_asked(row, tokenizer, special=special, context=context, price=price))
    signature = make_signature(
        (session.tokenizer(key, measured.text) for key in keys),
        options={"special_tokens": special, "price": price, "context": context},
        corpora=[describe_text("text", measured.source, measured.text)],
    )
    return TextComparison(signature=signature, rows=rows)


def _only_a_pause(_: object) -> None:
    """The bar counts tokenizers, and must not jump back for each one's own share."""
