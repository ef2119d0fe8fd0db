"""What the Count view asks. The latest total stays here, so that a new price needs no new count.

The page names it by its `question`.
"""

from dataclasses import replace
from typing import Any

from splitbench.commands.count.job import adding_up
from splitbench.commands.count.options import CountOptions
from splitbench.commands.count.result import CountResult
from splitbench.commands.count.total import GrandTotal
from splitbench.jobs import session
from splitbench.jobs.chat_options import NoTemplateError
from splitbench.jobs.max_lengths import typed_lengths
from splitbench.jobs.progress import Steps
from splitbench.jobs.reading import Listing, PageFiles

_latest: dict[str, GrandTotal] = {}


def run(question: str, keys: list[str], files: Listing, data: bytes, **given: Any) -> Steps[None]:
    _latest.clear()
    chosen = [*map(session.tokenizer, keys)]
    options = CountOptions(chosen, PageFiles(files, data), engine="python", workers=1, **given)
    try:
        total = yield from adding_up(options)
    except NoTemplateError:  # The tokenizers are chosen for all views, not for this input.
        able = [one for one in chosen if one.chat.templates or one.chat.hosted]
        if not able:
            raise
        total = yield from adding_up(replace(options, tokenizers=able))
        left_out = ", ".join(one.name for one in chosen if one not in able)
        total.notes.insert(0, f"Left out, for lack of a chat template: {left_out}.")
    _latest[question] = total


def result(question: str, **asked: Any) -> CountResult | None:
    """None if that question is still to be `run`. `asked` has the price, lengths and batch size."""
    if not (total := _latest.get(question)):
        return None
    return total.result(replace(total.setup.options, **asked))


def lengths(typed: str) -> dict[str, Any]:
    """The maximum lengths in a box, as their `value`, or the `problem` with them."""
    try:
        return {"value": typed_lengths(typed)} if typed.strip() else {}
    except ValueError:
        return {"problem": f"“{typed[:30]}” is not used. Write lengths such as 2048, 4k, model."}
