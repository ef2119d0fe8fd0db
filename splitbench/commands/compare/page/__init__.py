"""The Compare view. In every handler a `text` of None means the file that `open_file` holds."""

from collections.abc import Generator, Sequence
from typing import Any

from splitbench.document.stripes.boxes import boxes_of
from splitbench.document.stripes.details import details_html
from splitbench.document.stripes.html import Look, legend_html, rows_html
from splitbench.document.stripes.standing import Score
from splitbench.errors import SplitbenchError
from splitbench.jobs import session
from splitbench.commands.compare.result import Comparison, Extent
from splitbench.metrics.cells import Stripe, whole_stripe, window_cells
from splitbench.render.renderer import Display
from splitbench.render.table import Table
from splitbench.render.writer import write
from splitbench.sources.texts.textfile import MIB, check_size, decode_text
from splitbench.sources.tokenizers.prepare import prepare
from splitbench.tokenizer import Tokenizer
from splitbench.commands.compare.page.canvas import (
    WINDOW,
    Strip,
    on_show,
    paint,
    redrawn_rows,
    window_of,
    with_special_tokens,
)
from splitbench.commands.compare.page.cutting import Cutting, cut
from splitbench.commands.compare.page.measured import (
    LONG_TEXT,
    MeasuredText,
    subject_of,
)

PAGE_TEXT_LIMIT = 16 * MIB
OPENING_TEXT = (
    "Tokenizers disagree: unbelievably, 1234567 isn't one token, nor is 🍓.\n"
    "Größe, नमस्ते, 日本語 and snake_case_names all cost more than the words around them."
)

_Drawing = tuple[dict[str, Strip], dict[str, Score]]

_cuttings: dict[str, Cutting] = {}


def opening_html(tokenizers: Sequence[Tokenizer]) -> str:
    """The stripes that the build puts into the page, to be seen before Python starts."""
    stripes = [whole_stripe(prepare(tokenizer), OPENING_TEXT) for tokenizer in tokenizers]
    return rows_html(stripes, ranked=True)


def open_file(data: bytes, name: str, **decoding: Any) -> dict[str, Any]:
    """Read a file as the command does. Its text goes back to the page, if a text box can hold it.

    `decoding` may have an `encoding` and `keep_line_ends`. A text box turns each CR into LF.
    """
    check_size(len(data), name, PAGE_TEXT_LIMIT)
    notes: list[str] = []
    opened = session.OpenText(text := decode_text(data, name, notes=notes, **decoding), name)
    if not text:
        raise SplitbenchError(f"{name} is empty. Give a text of one character or more.")
    stays = len(text) > LONG_TEXT or "\r" in text
    session.hold_file(opened if stays else None)
    return {"characters": len(text), "text": None if stays else text, "notes": notes}


def close_file() -> None:
    session.hold_file(None)


def draw(
    keys: list[str],
    text: str | None,
    show: Sequence[str] = (),
    position: int = 0,
    versions: Sequence[tuple[str, int]] = (),
    typing: bool = False,
) -> dict[str, Any]:
    """The rows, best first, for the window that holds the character at `position`.

    `show` names the switches that are on. `versions` says what each row of the page shows; a row
    is then sent as an edit to that. Rows with `counted` false wait for `count`. While `typing`,
    a tokenizer that learns from the text may put that off: the reply is then `provisional`.
    """
    subject = subject_of(text)
    length = len(subject.text)
    start = max(0, min(position, length - 1)) // WINDOW * WINDOW
    strips, scores = (
        _long(subject, keys, start) if subject.is_long else _short(subject, keys, start, typing)
    )
    if "special" in show:
        for key, strip in strips.items():
            strips[key] = with_special_tokens(strip, session.tokenizer(key), length)
        for key, score in scores.items():
            scores[key] = score._replace(tokens=score.tokens + _added_tokens(key))
    paint(strips.values(), Look.of(show))
    return {
        "rows": redrawn_rows(keys, strips, scores, dict(versions)),
        "legend": legend_html(strip.boxes for strip in strips.values()),
        "window": {"start": start, "size": WINDOW, "length": length},
        "provisional": any(cutting.provisional for cutting in _cuttings.values()),
    }


def count(key: str, text: str | None) -> Generator[float | None, None, None]:
    """Count a long text, yielding the share that is done."""
    yield from subject_of(text).count(key)


def inspect(key: str, index: int) -> dict[str, Any] | None:
    """The details of a box on show, and the range of boxes for the same text in every row."""
    strip = on_show.get(key)
    if strip is None or not 0 <= index < len(strip.boxes):
        return None
    start, end = strip.core(index)
    alike = {key: strip} if strip.own_text else on_show
    return {
        "html": details_html(session.tokenizer(key), strip.boxes[index]),
        "ranges": [(name, *other.covering(start, end)) for name, other in alike.items()],
    }


def figures(
    keys: list[str],
    text: str | None,
    show: Sequence[str] = (),
    price: float | None = None,
    context: float | None = None,
    form: str = "html",
    order: Sequence[int] = (),
) -> Generator[float | None, None, str]:
    """The table, as "html", "text", "csv", "markdown" or "json". `price` is per million tokens.

    The rows are in the order of `keys` or, where the reader has sorted them, in `order`.
    """
    comparison = yield from subject_of(text).comparison(keys, show, price, context)
    rows = comparison.rows = Table((), comparison.rows).in_order(order).rows
    if form == "html":
        return write(comparison, "fragment", Display(table="figures")) if rows else ""
    return write(comparison, form, Display(table="figures" if form == "markdown" else None))


def export(
    keys: list[str], text: str | None, form: str, position: int = 0, show: Sequence[str] = ()
) -> Generator[float | None, None, str]:
    """The stripes as "text", "svg" or "html": all of a short text, else the window on show."""
    subject = subject_of(text)
    start, size = (position, WINDOW) if subject.is_long else (0, LONG_TEXT)
    stripes, length, special = [], len(subject.text), "special" in show
    for key in keys:
        tally = yield from subject.count(key)
        tokenizer = session.tokenizer(key, subject.text)
        cells = window_cells(tokenizer, subject.text, start, size).cells
        stripe = Stripe(key, tally.tokens, cells, tally.loss.rate, tokenizer.teaching)
        stripes.append(stripe.with_special_tokens(tokenizer, length) if special else stripe)
    extent = Extent(start, min(start + size, length), length)
    return write(Comparison({}, [], stripes, extent), form, Display(look=Look.of(show)))


def _short(subject: MeasuredText, keys: list[str], start: int, typing: bool) -> _Drawing:
    before = dict(_cuttings)
    _cuttings.clear()
    strips, scores = {}, {}
    for key in keys:
        whole = _cuttings[key] = cut(key, subject.text, before.get(key), typing=typing)
        strips[key] = window_of(whole.row.boxes, whole.edges, start)
        scores[key] = whole.score
    return strips, scores


def _long(subject: MeasuredText, keys: list[str], start: int) -> _Drawing:
    _cuttings.clear()
    strips, scores = {}, {}
    for key in keys:
        if score := subject.score(key):
            scores[key] = score
        if score or not session.learns_from_text(key):
            window = window_cells(session.tokenizer(key, subject.text), subject.text, start, WINDOW)
            strips[key] = Strip(boxes_of(window.cells), window.start)
    return strips, scores


def _added_tokens(key: str) -> int:
    return sum(map(len, session.tokenizer(key).special_ids_around))
