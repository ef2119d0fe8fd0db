"""What the Count view asks: a count, and its result for any price, lengths and batch size."""

from dataclasses import replace
from typing import Any

from splitbench.commands.count.job import adding_up
from splitbench.commands.count.options import CountOptions
from splitbench.commands.count.page.latest import HeldCount, counts
from splitbench.commands.count.result import CountResult
from splitbench.jobs import session
from splitbench.jobs.chat_options import NoTemplateError, template_in
from splitbench.jobs.max_lengths import typed_lengths
from splitbench.jobs.progress import Steps
from splitbench.jobs.reading import Listing, PageFiles
from splitbench.sources.texts.textfile import decode_text


def run(question: str, keys: list[str], files: Listing, data: bytes, **given: Any) -> Steps[None]:
    counts.clear()
    chosen = [*map(session.tokenizer, keys)]
    options = CountOptions(chosen, PageFiles(files, data), engine="python", workers=1, **given)
    try:
        total = yield from adding_up(options, keeps_index=True)
    except NoTemplateError:  # The tokenizers are chosen for all views, not for this input.
        able = [one for one in chosen if one.chat.templates or one.chat.hosted]
        if not able:
            raise
        total = yield from adding_up(replace(options, tokenizers=able), keeps_index=True)
        left_out = ", ".join(one.name for one in chosen if one not in able)
        total.notes.insert(0, f"Left out, for lack of a chat template: {left_out}.")
        keys = [key for key, one in zip(keys, chosen, strict=True) if one in able]
    counts[question] = HeldCount(total, keys)


def result(question: str, **asked: Any) -> CountResult | None:
    """None if that question is still to be `run`. `asked` has the price, lengths and batch size."""
    if question not in counts:
        return None
    total = counts[question].total
    return total.result(replace(total.setup.options, **asked))


def template(name: str, data: bytes) -> str:
    """The chat template in a file, read as the command reads it."""
    return template_in(decode_text(data, name), name)


def lengths(typed: str) -> dict[str, Any]:
    """The maximum lengths in a box, as their `value`, or the `problem` with them."""
    try:
        return {"value": typed_lengths(typed)} if typed.strip() else {}
    except ValueError:
        return {"problem": f"“{typed[:30]}” is not used. Write lengths such as 2048, 4k, model."}
