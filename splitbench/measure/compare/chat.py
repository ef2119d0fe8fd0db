"""`compare` for a chat: each model's own prompt, cut and counted."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from splitbench.chat.messages import Chat, ChatError
from splitbench.measure.chats import ChatCount, count_chat
from splitbench.measure.compare.cells import Stripe, window_cells
from splitbench.measure.compare.results import ROLE_KEY, ChatComparison, Extent
from splitbench.measure.compare.run import costs
from splitbench.measure.loss import loss_of
from splitbench.measure.signature import describe_text, make_signature
from splitbench.result import Record
from splitbench.tokenizer import Prepared, text_sha256


def compare_chat(
    tokenizers: Iterable[Prepared],
    chat: Chat,
    *,
    source: str,
    options: Mapping[str, Any],
    start: int,
    size: int,
) -> ChatComparison:
    """A model that makes no prompt gets a row with its `error`.

    `options` go into the signature, and may hold `price` and `context`.
    """
    dated = replace(chat, date=chat.date or date.today().isoformat())
    used, rows, stripes, prompts, templates = [], list[Record](), [], {}, {}
    for tokenizer in tokenizers:
        used.append(tokenizer)
        try:
            count = count_chat(tokenizer, dated)
        except ChatError as error:
            rows.append({"tokenizer": tokenizer.name, "tokens": None, "error": str(error)})
            continue
        stripe = _stripe(tokenizer, count, start, size)
        stripes.append(stripe)
        rows.append(_row(stripe, count, chat, options))
        if count.prompt:
            prompts[tokenizer.name] = count.prompt
            templates[tokenizer.name] = tokenizer.chat.template_for(chat)
    prints_date = any(tokenizer.chat.prints_date(chat.template) for tokenizer in used)
    signature = make_signature(
        used,
        options={**options, **_settings(dated if prints_date else chat)},
        corpora=[_described(chat, source)],
    )
    for entry in signature["tokenizers"]:
        if entry["name"] in templates:
            entry["chat_template_sha256"] = text_sha256(templates[entry["name"]])
    longest = max((len(prompt.text) for prompt in prompts.values()), default=0)
    extent = Extent(min(start, longest), min(start + size, longest), longest)
    return ChatComparison(signature, rows, stripes if size else (), extent, prompts=prompts)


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


def _row(stripe: Stripe, count: ChatCount, chat: Chat, options: Mapping[str, Any]) -> Record:
    return {
        "tokenizer": stripe.name,
        "tokens": count.total,
        "content_tokens": count.by_role.total(),
        "overhead": count.overhead,
        **{ROLE_KEY + m["role"]: count.by_role[m["role"]] for m in chat.messages},
        **costs(count.total, options.get("price"), options.get("context")),
        "method": "template" if count.prompt else "published rule",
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


def _settings(chat: Chat) -> dict[str, Any]:
    return {
        "add_generation_prompt": chat.add_generation_prompt,
        "variables": dict(chat.variables),
        "date": chat.date,
    }


def _described(chat: Chat, source: str) -> dict[str, Any]:
    """Counts compare only where all of this is the same."""
    content = [chat.messages, chat.tools, chat.add_generation_prompt, chat.variables]
    sizes = {"messages": len(chat.messages), "tools": len(chat.tools or ())}
    return describe_text("chat", source, json.dumps(content)) | sizes
