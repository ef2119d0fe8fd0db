"""The Compare view. In every handler a `text` of None means the file that `open_file` holds."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.measure.benchmark import BenchmarkResult
from splitbench.measure.signature import describe_text, make_signature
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
from splitbench.views._canvas import WINDOW, Strip, cut, paint, special_boxes
from splitbench.views._subject import LONG_TEXT, Subject, learns_from_text
from splitbench.views._tables import exported

PAGE_TEXT_LIMIT = 16 * MB
OPENING_TEXT = (
    "Tokenizers don't agree: unbelievably, 1234567 isn't one token, and neither is 🍓.\n"
    "Größe, नमस्ते, 日本語 and snake_case_names all cost more than the words around them."
)

_COST = Column("cost", "cost", lambda cost: f"{cost:,.2f}" if cost >= 1 else f"{cost:.6f}")
_CONTEXT = Column("context_used", "context used", ".2%"), Column("fits_context", "fits")

_file: Subject | None = None
_typed = lru_cache(maxsize=1)(Subject)
_shown: dict[str, Strip] = {}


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
) -> dict[str, Any]:
    """The rows, best first, for the window that holds the character at `position`.

    `show` names the switches that are on. `versions` says what each row of the page shows; a row
    is then sent as an edit to that. Rows with `counted` false wait for `count`.
    """
    subject, special = _subject(text), "special" in show
    length = len(subject.text)
    start = max(0, min(position, length - 1)) // WINDOW * WINDOW
    strips, scores = {}, {}
    for key in keys:
        score = subject.score(key) if length > WINDOW else None
        if score or not (subject.is_long and learns_from_text(key)):
            tokenizer = session.tokenizer(key, subject.text)
            strips[key] = cut(tokenizer, subject.text, start, special=special)
        if length <= WINDOW:
            scores[key] = _score_of(strips[key], subject.text)
        elif score:
            scores[key] = score._replace(tokens=score.tokens + _added_tokens(key, special))
    look = Look(whitespace="whitespace" in show, ids="ids" in show, bytes="bytes" in show)
    paint(strips, look, differences="differences" in show)
    return {
        "rows": _rows(keys, strips, scores, dict(versions)),
        "legend": legend_html(strip.boxes for strip in strips.values()),
        "window": {"start": start, "size": WINDOW, "length": length},
    }


def count(key: str, text: str | None) -> Generator[float, None, None]:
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
) -> Generator[float | None, None, str]:
    """The table, as "html", "text", "csv", "markdown" or "json". `price` is per million tokens."""
    subject, special = _subject(text), "special" in show
    results: list[BenchmarkResult] = []
    for done, key in enumerate(keys if subject.text else ()):
        yield done / len(keys)
        result = yield from subject.result(key)
        results.append(
            replace(result, token_count=result.token_count + _added_tokens(key, special))
        )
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
) -> Generator[float, None, str]:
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


def _score_of(strip: Strip, text: str) -> Score:
    return Score(sum([len(box.tokens) for box in strip.boxes]), lost_rate(strip.boxes, text))


def _added_tokens(key: str, special: bool) -> int:
    return sum(map(len, special_boxes(session.tokenizer(key)))) if special else 0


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
    name, tokens, *others = comparison_table(results).columns
    rows = [dict(result_row(result)) for result in results]
    for row in rows:
        if price:
            row["cost"] = row["tokens"] * price / 1_000_000
        if context:
            row["context_used"] = row["tokens"] / context
            row["fits_context"] = row["tokens"] <= context
    money = [_COST] if price else []
    return Table([name, tokens, *money, *(_CONTEXT if context else ()), *others], rows)
