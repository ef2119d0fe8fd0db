"""The Compare view while it shows a chat, which every handler gets as JSON text."""

import sys
import tempfile
from collections.abc import Sequence
from typing import Any

from splitbench.document.stripes.boxes import boxes_of
from splitbench.document.stripes.html import legend_html, score_of
from splitbench.errors import SplitbenchError
from splitbench.render.renderer import Display
from splitbench.render.results.chat import ChatRenderer
from splitbench.render.table import Table
from splitbench.render.writer import write
from splitbench.commands.compare.page.canvas import WINDOW, Strip, paint, redrawn_rows
from splitbench.views._chats import compared, look_of
from splitbench.commands.compare.page.measured import LONG_TEXT


def install(data: bytes) -> None:
    """Take the zip with Jinja, which the page fetches when it first shows a chat."""
    with tempfile.NamedTemporaryFile(suffix=".zip", delete=False) as archive:
        archive.write(data)
    sys.path.append(archive.name)


def draw(
    keys: list[str],
    chat: str,
    show: Sequence[str] = (),
    position: int = 0,
    versions: Sequence[tuple[str, int]] = (),
) -> dict[str, Any]:
    """As `compare.draw`, with `notes` on the models that make no prompt, or on a faulty chat."""
    start = position // WINDOW * WINDOW
    try:
        comparison = compared(keys, chat, start, WINDOW)
    except SplitbenchError as error:
        window = {"start": 0, "size": WINDOW, "length": 0}
        return {"rows": [], "legend": "", "window": window, "notes": [str(error)]}
    length = comparison.extent.length if comparison.extent else 0
    if start >= length and start:
        return draw(keys, chat, show, max(0, length - 1), versions)
    strips = {s.name: Strip(boxes_of(s.cells), start, own_text=True) for s in comparison.stripes}
    scores = {stripe.name: score_of(stripe) for stripe in comparison.stripes}
    paint(strips.values(), look_of(show))
    comparison.extent = None  # the pager tells it
    return {
        "rows": redrawn_rows([*strips], strips, scores, dict(versions)),
        "legend": legend_html(strip.boxes for strip in strips.values()),
        "window": {"start": start, "size": WINDOW, "length": length},
        "notes": ChatRenderer(comparison).remarks(),
    }


def unable(keys: list[str], chat: str) -> list[str]:
    """Those that make no prompt of it."""
    return [row["tokenizer"] for row in compared(keys, chat, 0, 0).failed]


def figures(
    keys: list[str], chat: str, form: str, order: Sequence[int] = (), **amounts: Any
) -> str:
    """As `compare.figures`."""
    comparison = compared(keys, chat, 0, 0, **amounts)
    comparison.rows, comparison.extent = Table((), comparison.rows).in_order(order).rows, None
    if form == "html":
        return write(comparison, "fragment", Display(table="figures"))
    return write(comparison, form)


def export(
    keys: list[str], chat: str, form: str, position: int = 0, show: Sequence[str] = ()
) -> str:
    """The prompts as "text", "svg" or "html": whole if they are short, else the part on show."""
    comparison = compared(keys, chat, position // LONG_TEXT * LONG_TEXT, LONG_TEXT)
    return write(comparison, form, Display(look=look_of(show)))
