"""`compare` for a chat: each model's own prompt, cut and counted."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from operator import length_hint
from typing import Any

from splitbench.chat.messages import Chat, ChatError
from splitbench.commands.compare.chat_inputs import Inputs
from splitbench.commands.compare.result import ChatComparison, Window
from splitbench.commands.compare.rows import ChatRow, with_context
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.signature import describe_text, make_signature
from splitbench.metrics.cells import Stripe, window_cells
from splitbench.metrics.chats import ChatCount, as_seen_by
from splitbench.metrics.cutoff import cutoff_steps
from splitbench.metrics.prompts import cell_in_prompt, count_input
from splitbench.metrics.round_trip import loss_of
from splitbench.tokenizer import Prepared, text_sha256


def chat_steps(
    tokenizers: Iterable[Prepared],
    inputs: Inputs,
    *,
    source: str,
    signed: Mapping[str, Any],
    start: int,
    size: int,
    context: int | None = None,
) -> Steps[ChatComparison]:
    """Of several `inputs`, such as a preference's two sides, each model shows its longest.

    `size` characters of each prompt are drawn from `start`. `signed` goes into the signature.
    """
    today = date.today().isoformat()
    dated = [
        one if isinstance(one, str) else replace(one, date=one.date or today) for one in inputs
    ]
    used, rows, stripes, prompts, templates = [], [], [], {}, {}
    total = length_hint(tokenizers) or None
    for done, tokenizer in enumerate(tokenizers):
        yield Progress(done, total, f"making the prompt of {tokenizer.name}")
        used.append(tokenizer)
        seen = [as_seen_by(tokenizer, one) for one in dated]
        try:
            counts = [count_input(tokenizer, one) for one in seen]
        except ChatError as error:
            rows.append(ChatRow(tokenizer=tokenizer.name, error=error.message))
            continue
        shown, count = max(zip(seen, counts, strict=True), key=lambda pair: pair[1].total)
        stripe, is_chat = _stripe(tokenizer, count, start, size), isinstance(shown, Chat)
        row = _row(stripe, count, shown, [one.total for one in counts])
        rows.append(with_context(row, context, 0 if is_chat else tokenizer.tokens_around))
        if count.prompt and size:
            cutoff = yield from cutoff_steps(
                tokenizer, count.prompt.text, context, tokens=count.total, prompt=is_chat
            )
            stripe = stripe.with_cutoff(cutoff)
        stripes.append(stripe)
        if count.prompt:
            prompts[tokenizer.name] = count.prompt
        if count.prompt and isinstance(shown, Chat):
            templates[tokenizer.name] = tokenizer.chat.template_for(shown)
    signature = make_signature(
        used,
        options={**signed, **_settings(inputs, used, today)},
        corpora=[_described(inputs, source)],
    )
    for entry in signature["tokenizers"]:
        if entry["name"] in templates:
            entry["chat_template_sha256"] = text_sha256(templates[entry["name"]])
    longest = max((len(prompt.text) for prompt in prompts.values()), default=0)
    return ChatComparison(
        signature=signature,
        rows=rows,
        window=Window.of(start, size, longest),
        prompts={name: prompt.text for name, prompt in prompts.items()},
        _stripes=stripes if size else (),
        _prompts=prompts,
    )


def _stripe(tokenizer: Prepared, count: ChatCount, start: int, size: int) -> Stripe:
    parts = f"{count.by_role.total():,} content + {count.overhead:,} overhead"
    remarks = ", an estimate" if count.estimate else ""
    if count.mask is not None:
        remarks += f"; {trained:,} trained" if (trained := sum(count.mask)) else "; none trained"
    if count.dropped:
        remarks += f"; {count.dropped.total():,} dropped"
    if not (prompt := count.prompt):
        rule = f"{parts}, by OpenAI's rule{remarks}"
        return Stripe(tokenizer.name, count.total, (), note=rule)
    cells = [
        cell_in_prompt(cell, prompt)
        for cell in (window_cells(tokenizer, prompt.text, start, size).cells if size else ())
    ]
    loss = loss_of(tokenizer, prompt.text).rate
    return Stripe(
        tokenizer.name, count.total, cells, loss, tokenizer.teaching, note=parts + remarks
    )


def _row(stripe: Stripe, count: ChatCount, shown: str | Chat, sides: Sequence[int]) -> ChatRow:
    dropped = (f"{kind} ({tokens:,})" for kind, tokens in count.dropped.most_common())
    row = ChatRow(
        tokenizer=stripe.name,
        tokens=count.total,
        content_tokens=count.by_role.total(),
        overhead=count.overhead,
        trained_tokens=None if count.mask is None else sum(count.mask),
        no_mask=count.no_mask or None,
        method="text",
        exact=not count.estimate,
        estimate=count.estimate or None,
        unmeasured=count.unmeasured or None,
        dropped_tokens=count.dropped.total(),
        dropped=", ".join(dropped) or None,
        ignores_tools="tools" in count.dropped,
        ignores_roles=_ignored_roles(count) or None,
        round_trip_loss=stripe.loss,
        teaching=stripe.teaching,
        sides=" and ".join(f"{tokens:,}" for tokens in sides) if len(sides) > 1 else None,
    )
    if isinstance(shown, str):
        return row
    roles = {message["role"]: count.by_role[message["role"]] for message in shown.messages}
    return replace(row, roles=roles, method="template" if count.prompt else "published rule")


def _ignored_roles(count: ChatCount) -> str:
    roles = dict.fromkeys(
        content.role
        for content in (count.prompt.dropped if count.prompt else ())
        if content.role and not count.by_role[content.role]
    )
    return ", ".join(f"{role!r:.40}" for role in roles)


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
