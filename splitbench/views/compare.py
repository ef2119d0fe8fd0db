"""The Compare view. In every handler a `text` of None means the file that `open_file` holds."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.measure.benchmark import BenchmarkResult
from splitbench.measure.signature import describe_text, make_signature
from splitbench.render.boxes import boxes_of
from splitbench.render.cells import window_cells
from splitbench.render.details import details_html
from splitbench.render.document import html_page, json_document
from splitbench.render.html import Look, legend_html, row_html, rows_html, stripes_css
from splitbench.render.standing import Score, lost_rate, standings
from splitbench.render.stripes import Stripe, stripes_text, whole_stripe
from splitbench.render.summary import comparison_table, render_summary_table, result_row
from splitbench.render.table import Column, Table, data_table
from splitbench.sources.textfile import MB, check_size, decode_text
from splitbench.tokenizer import Tokenizer
from splitbench.views import session
from splitbench.views._canvas import (
    WINDOW,
    Strip,
    paint,
    special_boxes,
    window_of,
    with_special_tokens,
)
from splitbench.views._cutting import Cutting, cut
from splitbench.views._subject import LONG_TEXT, Subject, learns_from_text
from splitbench.views._tables import exported, in_order

PAGE_TEXT_LIMIT = 16 * MB
OPENING_TEXT = (
    "Tokenizers disagree: unbelievably, 1234567 isn't one token, nor is 🍓.\n"
    "Größe, नमस्ते, 日本語 and snake_case_names all cost more than the words around them."
)

_COST = Column("cost", "cost", lambda cost: f"{cost:,.2f}" if cost >= 1 else f"{cost:.6f}")
_CONTEXT = Column("context_used", "context used", ".2%"), Column("fits_context", "fits")

_Drawing = tuple[dict[str, Strip], dict[str, Score]]

_file: Subject | None = None
_typed = lru_cache(maxsize=1)(Subject)
_shown: dict[str, Strip] = {}
_cuttings: dict[str, Cutting] = {}


def opening_html(tokenizers: Sequence[Tokenizer]) -> str:
    """The stripes that the build puts into the page, to be seen before Python starts."""
    stripes = [whole_stripe(tokenizer, OPENING_TEXT) for tokenizer in tokenizers]
    return rows_html(stripes, ranked=True)


def open_file(data: bytes, name: str, encoding: str = "utf-8") -> dict[str, Any]:
    """Read a file as the command does. A short text goes back to the page; a long one stays."""
    global _file
    check_size(len(data), name, PAGE_TEXT_LIMIT)
    subject = Subject(decode_text(data, name, encoding=encoding), name)
    if not subject.text:
        raise SplitbenchError(f"{name} is empty. Give a text of one character or more.")
    _file = subject if subject.is_long else None
    return {"characters": len(subject.text), "text": None if _file else subject.text}


def close_file() -> None:
    global _file
    _file = None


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
    subject = _subject(text)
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
    look = Look(whitespace="whitespace" in show, ids="ids" in show, bytes="bytes" in show)
    paint(strips.values(), look, differences="differences" in show)
    return {
        "rows": _rows(keys, strips, scores, dict(versions)),
        "legend": legend_html(strip.boxes for strip in strips.values()),
        "window": {"start": start, "size": WINDOW, "length": length},
        "provisional": any(cutting.provisional for cutting in _cuttings.values()),
    }


def count(key: str, text: str | None) -> Generator[float | None, None, None]:
    """Count a long text, yielding the share that is done."""
    yield from _subject(text).count(key)


def inspect(key: str, index: int) -> dict[str, Any] | None:
    """The details of a box on show, and the range of boxes for the same text in every row."""
    strip = _shown.get(key)
    if strip is None or not 0 <= index < len(strip.boxes):
        return None
    start, end = strip.core(index)
    return {
        "html": details_html(session.tokenizer(key), strip.boxes[index]),
        "ranges": [(name, *other.covering(start, end)) for name, other in _shown.items()],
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
    subject, special = _subject(text), "special" in show
    results: list[BenchmarkResult] = []
    for done, key in enumerate(keys if subject.text else ()):
        yield done / len(keys)
        result = yield from subject.result(key)
        added = _added_tokens(key) if special else 0
        results.append(replace(result, token_count=result.token_count + added))
    results = [*in_order(results, order)]
    if form == "text":
        return render_summary_table(results) + "\n"
    table = _priced_table(results, price, context)
    if form == "html":
        return table.to_html() if results else ""
    signature = make_signature(
        (session.tokenizer(key, subject.text) for key in keys),
        options={"special_tokens": special, "price": price, "context": context},
        corpora=[describe_text("text", subject.source, subject.text)],
    )
    json_text = json_document("compare", signature, table.rows)
    return exported(data_table(table.rows) if form == "csv" else table, form, json_text)


def export(
    keys: list[str], text: str | None, form: str, position: int = 0
) -> Generator[float | None, None, str]:
    """The stripes as "text", "svg" or "html": all of a short text, else the window on show."""
    from splitbench.render.svg import rows_svg

    subject = _subject(text)
    start, size = (position, WINDOW) if subject.is_long else (0, LONG_TEXT)
    stripes = []
    for key in keys:
        tally = yield from subject.count(key)
        window = window_cells(session.tokenizer(key, subject.text), subject.text, start, size)
        stripes.append(Stripe(key, tally.tokens, window.cells))
    if form == "html":
        return html_page("Tokens", rows_html(stripes), css=stripes_css())
    return rows_svg(stripes) if form == "svg" else stripes_text(stripes) + "\n"


def _subject(text: str | None) -> Subject:
    subject = _file if text is None else _typed(text)
    if subject is None:
        raise SplitbenchError("The file is no longer open. Open it again.")
    return subject


def _short(subject: Subject, keys: list[str], start: int, typing: bool) -> _Drawing:
    before = dict(_cuttings)
    _cuttings.clear()
    strips, scores = {}, {}
    for key in keys:
        whole = _cuttings[key] = cut(key, subject.text, before.get(key), typing=typing)
        strips[key] = window_of(whole.row.boxes, whole.edges, start)
        scores[key] = Score(len(whole.row.tokens), lost_rate(whole.row.boxes))
    return strips, scores


def _long(subject: Subject, keys: list[str], start: int) -> _Drawing:
    _cuttings.clear()
    strips, scores = {}, {}
    for key in keys:
        if score := subject.score(key):
            scores[key] = score
        if score or not learns_from_text(key):
            window = window_cells(session.tokenizer(key, subject.text), subject.text, start, WINDOW)
            strips[key] = Strip(boxes_of(window.cells), window.start)
    return strips, scores


def _added_tokens(key: str) -> int:
    return sum(map(len, special_boxes(session.tokenizer(key))))


def _rows(
    keys: list[str], strips: dict[str, Strip], scores: dict[str, Score], versions: dict[str, int]
) -> list[dict[str, Any]]:
    places = dict(zip(scores, standings(list(scores.values())), strict=True))
    before = {key: strip for key, strip in _shown.items() if versions.get(key) == strip.version}
    _shown.clear()
    _shown.update(strips)
    return [
        {
            "key": key,
            "counted": key in places,
            "frame": row_html(key, places.get(key)),
            "edit": strips[key].edit_from(before.get(key)) if key in strips else None,
        }
        for key in sorted(keys, key=lambda key: places[key].rank if key in places else len(keys))
    ]


def _priced_table(
    results: Sequence[BenchmarkResult], price: float | None, context: float | None
) -> Table:
    name, tokens, *others = (
        replace(column, format=",.0f") if column.format in ("d", ".0f") else column
        for column in comparison_table(results).columns
    )
    rows = [dict(result_row(result)) for result in results]
    for row in rows:
        if price:
            row["cost"] = row["tokens"] * price / 1_000_000
        if context:
            row["context_used"] = row["tokens"] / context
            row["fits_context"] = row["tokens"] <= context
    money = [_COST] if price else []
    return Table([name, tokens, *money, *(_CONTEXT if context else ()), *others], rows)
