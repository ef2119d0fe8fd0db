"""One document's tokens, and where a limit falls among them."""

from collections.abc import Generator
from copy import copy
from typing import Any, NamedTuple

from splitbench.chat.messages import Chat
from splitbench.chat.prompt import Prompt
from splitbench.commands.count.options import WorkerSetup
from splitbench.commands.count.page.latest import held
from splitbench.document.figures import counted
from splitbench.document.stripes.boxes import stripe_boxes
from splitbench.document.stripes.html import Look, box_drawer, legend_html
from splitbench.jobs.chat_rows import ChatRows
from splitbench.metrics.cells import Stripe, window_cells
from splitbench.metrics.chats import as_seen_by
from splitbench.metrics.cutoff import Cutoff, cutoff_steps
from splitbench.metrics.prompts import cell_in_prompt, count_input
from splitbench.sources.texts.documents import Completion, Document, LongText
from splitbench.sources.texts.documents.document import Content
from splitbench.tokenizer import Prepared

_WINDOW = 4000  # about so many characters are drawn at a time
_SIDES = ("Chosen", "Rejected")
_NO_PROMPT = "OpenAI does not publish its prompts, so there are no tokens to show."


class Input(NamedTuple):
    """A text or a chat as a model takes it, in `tokens` of its own and `added` special ones.

    A chat and a completion have a `prompt`, unless the model's are not public.
    """

    tokenizer: Prepared
    text: str
    tokens: int
    added: int
    prompt: Prompt | None = None
    is_chat: bool = False
    title: str = ""
    excess: int = 0
    cutoff: Cutoff | None = None


def inputs(
    question: str, tokenizer: str, limit: int, position: int
) -> Generator[None, None, list[dict[str, Any]]]:
    """Each text or chat of the document at `position`, drawn where the limit falls."""
    found = yield from _opened(question, tokenizer, limit, position)
    return [_drawn(one, max(0, one.cutoff.start) if one.cutoff else 0) for one in found]


def window(
    question: str, tokenizer: str, limit: int, position: int, index: int, start: int
) -> Generator[None, None, dict[str, Any]]:
    """Another part of one of those."""
    found = yield from _opened(question, tokenizer, limit, position)
    return _drawn(found[index], start)


def _opened(
    question: str, name: str, limit: int, position: int
) -> Generator[None, None, list[Input]]:
    count, which = held(question), (name, limit, position)
    if which in count.opened:
        return count.opened[which]
    count.opened.clear()
    document = yield from count.document(position)
    contents = document.contents or ("",)
    length = count.index.lengths[name][position] if len(contents) == 1 else None
    found, room = [], limit
    for index, content in enumerate(contents):
        one = yield from _input(content, count.tokenizers[name], count.total.setup, length)
        one = yield from _limited(one._replace(title=_title(document, index, one)), room, limit)
        found.append(one)
        if not document.separate:  # Several columns are one input, and share the limit.
            room -= one.tokens + one.added
    count.opened[which] = found
    return found


def _input(
    content: Content, tokenizer: Prepared, setup: WorkerSetup, length: int | None
) -> Generator[None, None, Input]:
    """As it was counted. Its `length` is known if the document has nothing else."""
    if isinstance(content, LongText):
        chunks = []
        for chunk in content.chunks():
            chunks.append(chunk)
            yield
        content = "".join(chunks)
    if isinstance(content, Chat):
        rows = ChatRows([tokenizer], setup.options.chat_settings(), setup.today, skip_bad=False)
        content = as_seen_by(tokenizer, rows.settled(content))
    if isinstance(content, Chat):
        count = count_input(tokenizer, content)
        text = count.prompt.text if count.prompt else ""
        return Input(tokenizer, text, count.total, 0, count.prompt, is_chat=True)
    added = tokenizer.tokens_around
    if not setup.options.match_special:
        tokenizer = _matching_no_special_token(tokenizer)
    tokens = len(tokenizer.codes(str(content))) if length is None else length - added
    prompt = count_input(tokenizer, content).prompt if isinstance(content, Completion) else None
    return Input(tokenizer, str(content), tokens, added, prompt)


def _matching_no_special_token(tokenizer: Prepared) -> Prepared:
    ordinary = copy(tokenizer)
    vars(ordinary).update(codes=tokenizer.ordinary_codes, spans=tokenizer.ordinary_spans)
    return ordinary


def _title(document: Document, index: int, one: Input) -> str:
    if document.separate and len(document.contents) == len(_SIDES):
        return _SIDES[index]
    kind = "Chat" if one.is_chat else "Text"
    return f"{kind} {index + 1} of {len(document.contents)}" if document.contents[1:] else kind


def _limited(one: Input, room: int, limit: int) -> Generator[None, None, Input]:
    """There is `room` for so many of its tokens, or less than none once the limit has fallen."""
    one = one._replace(excess=max(0, one.tokens + one.added - max(0, room)))
    if room < 0:
        return one._replace(cutoff=Cutoff(limit, 0, one.tokens, -1, -1, 0))
    steps = cutoff_steps(one.tokenizer, one.text, room, tokens=one.tokens, prompt=one.is_chat)
    cutoff = yield from steps
    return one._replace(cutoff=cutoff and cutoff._replace(limit=limit))


def _drawn(one: Input, position: int) -> dict[str, Any]:
    """The window that has the character at `position`."""
    size = _window_size(one)
    start = max(0, min(position, len(one.text) - 1)) // size * size
    cells = window_cells(one.tokenizer, one.text, start, size).cells
    if one.prompt:
        cells = [cell_in_prompt(cell, one.prompt) for cell in cells]
    stripe = Stripe(one.tokenizer.name, one.tokens, cells).with_cutoff(one.cutoff)
    if not one.is_chat:
        stripe = stripe.with_special_tokens(one.tokenizer, len(one.text))
    boxes = stripe_boxes(stripe)
    return {
        "title": one.title,
        "summary": _summary(one),
        "boxes": "".join(map(box_drawer(Look(titles=True)), boxes)),
        "legend": legend_html([boxes]),
        "window": {"start": start, "size": size, "length": len(one.text)},
    }


def _window_size(one: Input) -> int:
    """One that puts the limit in the middle of a window, with text to read on both sides."""
    if not one.cutoff or len(one.text) <= _WINDOW or one.cutoff.start < _WINDOW * 3 // 4:
        return _WINDOW
    windows_before = max(1, one.cutoff.start // _WINDOW)
    return round(one.cutoff.start / (windows_before + 0.5))


def _summary(one: Input) -> str:
    size = counted(one.tokens + one.added, "token")
    if one.added:
        size += f" with {counted(one.added, 'special one')}"
    elif one.is_chat and one.prompt:
        size += " with the template's"
    fate = f"{one.excess:,} over the limit" if one.excess else "within the limit"
    return f"{size}, {fate}." + (f" {_NO_PROMPT}" if one.is_chat and not one.prompt else "")
