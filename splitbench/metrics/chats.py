"""What one chat costs under one tokenizer: the messages' own tokens, and those around them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from splitbench.chat.attribution import prompt_of
from splitbench.chat.fields import as_json
from splitbench.chat.fitting import capabilities_of, fitted_text
from splitbench.chat.hosted import hosted_tokens, why_estimated
from splitbench.chat.messages import Chat, ChatError, media_of
from splitbench.chat.prompt import Prompt
from splitbench.chat.templates import ChatFormat
from splitbench.metrics.bounds import bounds_around
from splitbench.sources.texts.documents.shapes import Instruction
from splitbench.tokenizer import Prepared

# Some data sets keep these in a message, for the one family of templates that reads them there.
_IN_A_MESSAGE = {"tools": "tools", "functions": "tools", "function_calls": "tool calls"}
_MEDIA = {"image": "pictures"}


class ChatCount(NamedTuple):
    """With no `prompt` it is by OpenAI's rule.

    `dropped` has the tokens that the template leaves out, by kind: "tools", "tool calls", "tool
    results", "reasoning", "system" or "role 'x'". `estimate` says why the total is not exact, and
    `unmeasured` names what is meant for the model but has no tokens in it. Each may be empty.

    `mask` has a 1 for each token that the loss falls on, and a 0 for each other. It is None where
    that can't be told, and `no_mask` then says why.
    """

    by_role: Counter[str]
    overhead: int
    prompt: Prompt | None
    dropped: Counter[str]
    estimate: str = ""
    unmeasured: str = ""
    mask: bytes | None = None
    no_mask: str = ""

    @property
    def total(self) -> int:
        return self.by_role.total() + self.overhead


def as_seen_by(tokenizer: Prepared, given: str | Chat) -> str | Chat:
    """A model with no template learns a chat that was made of a row's strings as one text."""
    model = tokenizer.chat
    if model.templates or model.hosted or model.unfetched or not isinstance(given, Instruction):
        return given
    return given if given.template else given.text


def count_chat(tokenizer: Prepared, chat: Chat) -> ChatCount:
    """Of a chat that `chat_from` gave. It may raise `ChatError`.

    A token that holds any of a message's text is its role's.
    """
    model, count = tokenizer.chat, tokenizer.count
    dropped: Counter[str] = Counter()
    unmeasured = [_MEDIA.get(kind, kind) for one in chat.messages for kind in media_of(one)]
    if model.hosted and chat.template is None:
        prompt, estimate = None, why_estimated(chat, model.hosted_model)
        mask, no_mask = None, "OpenAI does not publish its prompts"
        by_role, overhead = hosted_tokens(chat, model.hosted_model, count)
        # A request to these models has no place for it.
        for message in chat.messages:
            if reasoning := message.get("reasoning_content"):
                dropped["reasoning"] += count(reasoning)
    else:
        prompt, estimate = prompt_of(model, chat), model.estimate if chat.tools else ""
        bounds, no_mask = bounds_around(tokenizer, prompt.text, prompt.edges()), prompt.no_mask
        by_role, mask = prompt.by_role(bounds), None if no_mask else prompt.mask(bounds)
        overhead = len(bounds.starts) - by_role.total()
        for content in prompt.dropped:
            dropped[content.kind] += count(content.text)
        if unmeasured and not estimate:
            estimate = f"only a placeholder is counted for {_listed(unmeasured)}"
        if dropped:
            unmeasured += _unknown_roles(model.template_for(chat), prompt, by_role)
    for key, texts in _unread_fields(model, chat, prompt):
        dropped[_IN_A_MESSAGE[key]] += sum(map(count, texts))
        unmeasured.append(f"a message's {key!r}")
    return ChatCount(
        by_role, overhead, prompt, dropped, estimate, _listed(unmeasured), mask, no_mask
    )


def chat_length(tokenizer: Prepared, chat: Chat) -> int:
    """The `total` of `count_chat`, for which one render is enough."""
    if tokenizer.chat.hosted and chat.template is None:
        return count_chat(tokenizer, chat).total
    return tokenizer.count(fitted_text(tokenizer.chat, chat))


def _unread_fields(
    model: ChatFormat, chat: Chat, prompt: Prompt | None
) -> Iterator[tuple[str, list[str]]]:
    """Those of a message's fields that this model's prompt is the same without."""
    for key in _IN_A_MESSAGE:
        if values := [message[key] for message in chat.messages if key in message]:
            bare = [{k: v for k, v in one.items() if k != key} for one in chat.messages]
            with suppress(ChatError):
                if not prompt or fitted_text(model, replace(chat, messages=bare)) == prompt.text:
                    yield key, [one if isinstance(one, str) else as_json(one) for one in values]


def _unknown_roles(template: str, prompt: Prompt, by_role: Counter[str]) -> Iterator[str]:
    """Many templates pass over a message whose role they don't name."""
    for _, kind, role, _ in prompt.dropped:
        is_unsaid = role and kind != "reasoning" and not by_role[role]
        if is_unsaid and not capabilities_of(template).knows(role):
            yield f"messages of role {role!r:.40}"


def _listed(names: list[str]) -> str:
    return ", ".join(dict.fromkeys(names))
