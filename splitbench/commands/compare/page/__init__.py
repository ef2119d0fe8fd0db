"""The Compare view's stripes for a text. A `text` of None means the file that is open.

This is the page's first load and runs at each keystroke. What can wait is in the other handlers:
`text` for a text's figures and exports, `chat` for a chat, and `embeds`.
"""

from collections.abc import Sequence
from typing import Any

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
from splitbench.commands.compare.page.measured import MeasuredText, measured_text
from splitbench.document.stripes.boxes import window_boxes
from splitbench.document.stripes.details import details_html
from splitbench.document.stripes.html import Look, legend_html, rows_html
from splitbench.document.stripes.standing import Score
from splitbench.jobs import session
from splitbench.jobs.progress import Progress, Steps
from splitbench.metrics.cells import tokens_cut_off, whole_stripe, window_cells, with_lost
from splitbench.sources.tokenizers.prepare import prepare
from splitbench.steps import reporting
from splitbench.tokenizer import Tokenizer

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


def draw(
    keys: list[str],
    text: str | None,
    show: Sequence[str] = (),
    position: int = 0,
    versions: Sequence[tuple[str, int]] = (),
    typing: bool = False,
    context: int | None = None,
) -> dict[str, Any]:
    """The rows, best first, for the window that holds the character at `position`.

    `show` names the switches that are on. `versions` says what each row of the page shows; a row
    is then sent as an edit to that. Rows with `counted` false wait for `count`. While `typing`,
    a tokenizer that learns from the text may put that off: the reply is then `provisional`.
    Where the text is over the `context`, a row has a mark, and its character as `cutAt`.
    """
    measured = measured_text(text)
    length = len(measured.text)
    start = max(0, min(position, length - 1)) // WINDOW * WINDOW
    if measured.is_long:
        strips, scores = _long(measured, keys, start, context)
    else:
        strips, scores = _short(measured, keys, start, context, typing)
    for key, score in scores.items():
        if lost := _lost(key, score, context):
            scores[key] = score._replace(note=with_lost("", lost))
    if "special" in show:
        for key, strip in strips.items():
            strips[key] = with_special_tokens(strip, session.tokenizer(key), length)
        for key, score in scores.items():
            added = session.tokenizer(key).tokens_around
            scores[key] = score._replace(tokens=score.tokens + added)
    paint(strips.values(), Look.of(show))
    return {
        "rows": redrawn_rows(keys, strips, scores, dict(versions)),
        "legend": legend_html(strip.boxes for strip in strips.values()),
        "window": {"start": start, "size": WINDOW, "length": length},
        "provisional": any(cutting.provisional for cutting in _cuttings.values()),
    }


def count(key: str, text: str | None, context: int | None = None) -> Steps[None]:
    """Count a long text, and find where it is cut off."""
    counting = measured_text(text).cutoff(key, context)
    yield from reporting(counting, lambda share: None if share is None else Progress(share))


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


def _short(
    measured: MeasuredText, keys: list[str], start: int, context: int | None, typing: bool
) -> _Drawing:
    before = dict(_cuttings)
    _cuttings.clear()
    strips, scores = {}, {}
    for key in keys:
        whole = _cuttings[key] = cut(key, measured.text, before.get(key), typing=typing)
        strips[key] = window_of(whole, start, _lost(key, whole.score, context), context or 0)
        scores[key] = whole.score
    return strips, scores


def _long(measured: MeasuredText, keys: list[str], start: int, context: int | None) -> _Drawing:
    _cuttings.clear()
    strips, scores = {}, {}
    for key in keys:
        score, cutoff = measured.score(key), measured.found_cutoff(key, context)
        if score and (cutoff or not _lost(key, score, context)):
            scores[key] = score
        if score or not session.learns_from_text(key):
            window = window_cells(
                session.tokenizer(key, measured.text), measured.text, start, WINDOW
            )
            boxes = window_boxes(window.cells, cutoff)
            strips[key] = Strip(boxes, window.start, cut_at=cutoff.start if cutoff else None)
    return strips, scores


def _lost(key: str, score: Score, context: int | None) -> int:
    if not context:
        return 0
    return tokens_cut_off(score.tokens, session.tokenizer(key).tokens_around, context)
