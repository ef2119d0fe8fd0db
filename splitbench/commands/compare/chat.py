"""`compare` for a chat: each model's own prompt, cut and counted."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from splitbench.chat.messages import Chat, ChatError
from splitbench.chat.prompt import MessageSpan, Prompt
from splitbench.jobs.signature import describe_text, make_signature
from splitbench.commands.compare.result import ROLE_KEY, ChatComparison, Extent
from splitbench.commands.compare.chat_inputs import Inputs
from splitbench.commands.compare.job import costs
from splitbench.metrics.cells import Stripe, window_cells
from splitbench.metrics.chats import ChatCount, as_seen_by, count_chat
from splitbench.metrics.round_trip import loss_of
from splitbench.result import Record
from splitbench.tokenizer import Prepared, text_sha256

# The method, and the role, of a row that is no chat.
_TEXT = "text"


def compare_chat(
    tokenizers: Iterable[Prepared],
    *inputs: str | Chat,
    source: str,
    options: Mapping[str, Any],
    start: int,
    size: int,
) -> ChatComparison:
    """Of several `inputs`, such as a preference's two sides, each model shows its longest.

    A model that makes no prompt gets a row with its `error`. `options` go into the signature,
    and may hold `price` and `context`.
    """
    today = date.today().isoformat()
    dated = [
        one if isinstance(one, str) else replace(one, date=one.date or today) for one in inputs
    ]
    used, rows, stripes, prompts, templates = [], list[Record](), [], {}, {}
    for tokenizer in tokenizers:
        used.append(tokenizer)
        seen = [as_seen_by(tokenizer, one) for one in dated]
        try:
            counts = [_counted(tokenizer, one) for one in seen]
        except ChatError as error:
            rows.append({"tokenizer": tokenizer.name, "tokens": None, "error": str(error)})
            continue
        shown, count = max(zip(seen, counts, strict=True), key=lambda pair: pair[1].total)
        stripes.append(stripe := _stripe(tokenizer, count, start, size))
        sides = {"sides": " and ".join(f"{one.total:,}" for one in counts)} if counts[1:] else {}
        rows.append({**_row(stripe, count, shown, options), **sides})
        if count.prompt:
            prompts[tokenizer.name] = count.prompt
        if count.prompt and isinstance(shown, Chat):
            templates[tokenizer.name] = tokenizer.chat.template_for(shown)
    signature = make_signature(
        used,
        options={**options, **_settings(inputs, used, today)},
        corpora=[_described(inputs, source)],
    )
    for entry in signature["tokenizers"]:
        if entry["name"] in templates:
            entry["chat_template_sha256"] = text_sha256(templates[entry["name"]])
    longest = max((len(prompt.text) for prompt in prompts.values()), default=0)
    extent = Extent(min(start, longest), min(start + size, longest), longest)
    return ChatComparison(signature, rows, stripes if size else (), extent, prompts=prompts)


def _counted(tokenizer: Prepared, given: str | Chat) -> ChatCount:
    """A row may be a text, which is its own prompt."""
    if isinstance(given, Chat):
        return count_chat(tokenizer, given)
    prompt = Prompt(given, [MessageSpan(0, len(given), _TEXT)])
    return ChatCount(Counter({_TEXT: len(tokenizer.codes(given))}), 0, prompt, Counter())


def _stripe(tokenizer: Prepared, count: ChatCount, start: int, size: int) -> Stripe:
    parts = f"{count.by_role.total():,} content + {count.overhead:,} overhead"
    remarks = ", an estimate" if count.estimate else ""
    if count.dropped:
        remarks += f"; {count.dropped.total():,} dropped"
    if not (prompt := count.prompt):
        rule = f"{parts}, by OpenAI's rule{remarks}"
        return Stripe(tokenizer.name, count.total, (), note=rule)
    cells = [
        cell._replace(template=prompt.role_of(cell.start, cell.end) is None)
        for cell in (window_cells(tokenizer, prompt.text, start, size).cells if size else ())
    ]
    loss = loss_of(tokenizer, prompt.text).rate
    return Stripe(
        tokenizer.name, count.total, cells, loss, tokenizer.teaching, note=parts + remarks
    )


def _row(stripe: Stripe, count: ChatCount, shown: str | Chat, options: Mapping[str, Any]) -> Record:
    if isinstance(shown, str):
        method, roles = _TEXT, []
    else:
        method = "template" if count.prompt else "published rule"
        roles = [message["role"] for message in shown.messages]
    return {
        "tokenizer": stripe.name,
        "tokens": count.total,
        "content_tokens": count.by_role.total(),
        "overhead": count.overhead,
        **{ROLE_KEY + role: count.by_role[role] for role in roles},
        **costs(count.total, options.get("price"), options.get("context")),
        "method": method,
        "exact": not count.estimate,
        "estimate": count.estimate or None,
        "unmeasured": count.unmeasured or None,
        **_dropped(count),
        "round_trip_loss": stripe.loss,
        "teaching": stripe.teaching,
        "error": None,
    }


def _dropped(count: ChatCount) -> Record:
    kinds = ", ".join(f"{kind} ({tokens:,})" for kind, tokens in count.dropped.most_common())
    roles = dict.fromkeys(
        content.role
        for content in (count.prompt.dropped if count.prompt else ())
        if content.role and not count.by_role[content.role]
    )
    return {
        "dropped_tokens": count.dropped.total(),
        "dropped": kinds or None,
        "ignores_tools": "tools" in count.dropped,
        "ignores_roles": ", ".join(f"{role!r:.40}" for role in roles) or None,
    }


def _settings(inputs: Inputs, tokenizers: Sequence[Prepared], today: str) -> dict[str, Any]:
    if isinstance(chat := inputs[0], str):
        return {}
    prints_date = any(tokenizer.chat.prints_date(chat.template) for tokenizer in tokenizers)
    return {
        "add_generation_prompt": chat.add_generation_prompt,
        "variables": dict(chat.variables),
        "date": chat.date or (today if prints_date else None),
    }


def _described(inputs: Inputs, source: str) -> dict[str, Any]:
    """Counts compare only where all of this is the same."""
    content: list[object] = []
    for one in inputs:
        if isinstance(one, str):
            content.append(one)
        else:
            content += one.messages, one.tools, one.add_generation_prompt, one.variables
    chat = Chat([]) if isinstance(inputs[0], str) else inputs[0]
    sizes = {"messages": len(chat.messages), "tools": len(chat.tools or ())}
    return describe_text("chat", source, json.dumps(content)) | sizes
