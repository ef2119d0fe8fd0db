"""The Compare view while it shows a chat, which every handler gets as JSON text."""

import json
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from splitbench.chat.fields import parse_json
from splitbench.commands.compare.chat import chat_steps
from splitbench.commands.compare.chat_inputs import parse_row
from splitbench.commands.compare.page.canvas import WINDOW, Strip, paint, redrawn_rows
from splitbench.commands.compare.result import ChatComparison
from splitbench.commands.compare.rows import with_cost
from splitbench.document.display import Display
from splitbench.document.html import table_html
from splitbench.document.stripes.boxes import window_boxes
from splitbench.document.stripes.html import Look, legend_html, score_of
from splitbench.errors import Remedy, SplitbenchError, reworded
from splitbench.jobs import session
from splitbench.steps import finish
from splitbench.teaching import TeachingSettings
from splitbench.tokenizer import Prepared

# A chat is counted whole at every keystroke.
_MOST_CHARACTERS = 1 << 20
_WORDS = {
    Remedy.ROW: "Keep only the one to look at.",
    Remedy.COLUMN: "Keep only the messages to look at.",
    Remedy.CHAT_TEMPLATE: 'Choose a chat model, or put a "chat_template" in the request.',
}


def draw(
    keys: list[str],
    chat: str,
    show: Sequence[str] = (),
    position: int = 0,
    versions: Sequence[tuple[str, int]] = (),
    context: int | None = None,
) -> dict[str, Any]:
    """As for a text, with `notes` on the models that make no prompt, or on a faulty chat."""
    start = position // WINDOW * WINDOW
    try:
        comparison = compared(keys, chat, start, WINDOW, context=context)
    except SplitbenchError as error:
        window = {"start": 0, "size": WINDOW, "length": 0}
        return {"rows": [], "legend": "", "window": window, "notes": [error.message]}
    length = comparison.window.length if comparison.window else 0
    if start >= length and start:
        return draw(keys, chat, show, max(0, length - 1), versions, context)
    strips = {
        stripe.name: Strip(
            window_boxes(stripe.cells, stripe.cutoff),
            start,
            own_text=True,
            cut_at=stripe.cutoff.start if stripe.cutoff else None,
        )
        for stripe in comparison.stripes
    }
    scores = {stripe.name: score_of(stripe) for stripe in comparison.stripes}
    paint(strips.values(), look_of(show))
    return {
        "rows": redrawn_rows([*strips], strips, scores, dict(versions)),
        "legend": legend_html(strip.boxes for strip in strips.values()),
        "window": {"start": start, "size": WINDOW, "length": length},
        "notes": [*comparison.caveats(), *(reworded(one, _WORDS) for one in comparison.errors())],
    }


def fault(text: str, whole: bool) -> dict[str, Any]:
    """What is wrong with the JSON in a box, which holds the `whole` chat or a part of it, and at
    which character. Browsers' own parsers don't all say where."""
    found: dict[str, Any] = {}
    try:
        (parse_row if whole else parse_json)(text, "This")
    except SplitbenchError as error:
        found["message"] = reworded(error.message, _WORDS)
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        found["position"] = getattr(error, "pos", None)
    return found


def unable(keys: list[str], chat: str) -> list[str]:
    """Those that make no prompt of it."""
    return [row.tokenizer for row in compared(keys, chat).failed]


def figures(
    keys: list[str], chat: str, form: str, order: Sequence[int] = (), **amounts: Any
) -> str:
    """As for a text."""
    comparison = compared(keys, chat, **amounts)
    if form == "html":
        return table_html(comparison.figures())
    return replace(comparison, window=None).in_order(order).write(form)


def export(
    keys: list[str],
    chat: str,
    form: str,
    position: int = 0,
    show: Sequence[str] = (),
    context: int | None = None,
) -> str:
    """The prompts as "text", "svg" or "html": whole if they are short, else the part on show."""
    size = session.LONG_TEXT
    comparison = compared(keys, chat, position // size * size, size, context=context)
    return comparison.write(form, Display(look=look_of(show)))


def compared(
    keys: Sequence[str],
    chat: str,
    start: int = 0,
    size: int = 0,
    *,
    teaching: TeachingSettings | None = None,
    price: float | None = None,
    context: int | None = None,
) -> ChatComparison:
    """With no `size`, nothing is drawn."""
    if len(chat) > _MOST_CHARACTERS:
        raise SplitbenchError(
            f"A page takes a chat of up to {_MOST_CHARACTERS:,} characters. The command takes more."
        )
    try:
        inputs = parse_row(chat, "The chat")
    except SplitbenchError as error:
        raise SplitbenchError(reworded(error.message, _WORDS)) from None
    models, signed = _models(keys, teaching), {"price": price, "context": context}
    result = finish(
        chat_steps(
            models, inputs, source="CHAT", signed=signed, start=start, size=size, context=context
        )
    )
    return replace(result, rows=[with_cost(row, price) for row in result.rows])


def look_of(show: Sequence[str]) -> Look:
    """Each prompt is another text, so there is no telling which cuts differ."""
    return Look.of(show)._replace(faded=False)


def _models(keys: Sequence[str], teaching: TeachingSettings | None) -> Iterator[Prepared]:
    """Each is taken up just before its use, so that a hang is blamed on the right one."""
    for key in keys:
        tokenizer = copy(session.tokenizer(key, teaching=teaching))
        tokenizer.name = key
        yield tokenizer
