"""Checks of a chat template on its own: what it leaves out, rewrites, or begins in two ways."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from splitbench.chat.generation_prompt import shared_start
from splitbench.chat.messages import Chat
from splitbench.commands.audit.findings import (
    CheckResult,
    Instance,
    check_result,
    quoted,
    unchecked,
)
from splitbench.commands.audit.trials import (
    ANSWER,
    CALL,
    NEXT_QUESTION,
    QUESTION,
    REASONED_ANSWER,
    RESULT,
    SYSTEM,
    Trials,
    continued,
    instance_of,
)
from splitbench.document.figures import listed
from splitbench.document.width import excerpt

_EXCERPT = 110
_CONTEXT = 24
# A text whose first tag or line is about reasoning.
_THINKING = re.compile(r"<?[^<\n]*(?:think|thought|reason|analysis)", re.IGNORECASE)


class _Part(NamedTuple):
    """A part of a chat, the kind under which a count says it is dropped, and a chat that has it."""

    name: str
    kind: str
    chat: Chat


def template_drops(trials: Trials) -> CheckResult:
    """Sound templates have no place for some parts. All have one for a question and an answer."""
    plain, with_call = trials.chat(QUESTION, ANSWER), trials.chat(QUESTION, CALL, RESULT, ANSWER)
    reasoned = trials.chat(QUESTION, REASONED_ANSWER)
    essential = [
        _Part("the user's message", "role 'user'", plain),
        _Part("the assistant's answer", "role 'assistant'", plain),
    ]
    parts = [
        *essential,
        _Part("the system message", "system", trials.chat(SYSTEM, QUESTION, ANSWER)),
        _Part("the list of tools", "tools", trials.chat(QUESTION, ANSWER, tools=True)),
        _Part("a tool call", "tool calls", with_call),
        _Part("a tool's result", "tool results", with_call),
        _Part("reasoning that is given as reasoning_content", "reasoning", reasoned),
    ]
    dropped = {part.name: found for part in parts if (found := _if_dropped(trials, part))}
    if parts[-1].name not in dropped:
        going_on = continued(reasoned, NEXT_QUESTION, asking=True)
        earlier = _Part("the reasoning of an earlier turn", "reasoning", going_on)
        if found := _if_dropped(trials, earlier):
            dropped[earlier.name] = found
    if not dropped:
        return CheckResult(0, "ok")
    detail = f"It leaves out {listed(dropped)}."
    if any(part.name in dropped for part in essential):
        advice = "Make the template write the content of every user and assistant message."
        return check_result([*dropped.values()], "fault", detail, advice)
    advice = (
        "Nothing, unless your chats have such parts. If they do, put them in a message's text, or "
        "use a template that writes them."
    )
    return check_result([*dropped.values()], "note", detail, advice)


def _if_dropped(trials: Trials, part: _Part) -> Instance | None:
    count = trials.count(part.chat)
    if not count or not count.prompt or part.kind not in count.dropped:
        return None
    text = count.prompt.text
    ending = quoted(excerpt(text, _EXCERPT, max(len(text) - _EXCERPT, 0)))
    return instance_of(part.chat, f"The prompt lacks {part.name}: {ending}")


def unstable_prefix(trials: Trials) -> CheckResult:
    """What closes the last turn is left aside: a change there costs a cache next to nothing."""
    chats = {
        "a plain chat": trials.chat(QUESTION, ANSWER),
        "a chat with a system message": trials.chat(SYSTEM, QUESTION, ANSWER),
        "a chat with reasoning": trials.chat(QUESTION, REASONED_ANSWER),
        "a chat with tools": trials.chat(QUESTION, CALL, RESULT, ANSWER),
    }
    by_outcome: dict[str, tuple[str, Chat]] = {}
    for name, chat in chats.items():
        longer = continued(chat, NEXT_QUESTION, asking=True)
        before, after = trials.text(chat), trials.text(longer)
        if before is None or after is None:
            continue
        head, answer, _ = before.rpartition(ANSWER["content"])
        if not after.startswith(head + answer):
            was, becomes = _where_they_part(head + answer, after)
            outcome = f"The last message turns {was} into {becomes}"
            by_outcome.setdefault(outcome, (name, longer))
    if not by_outcome:
        return CheckResult(0, "ok")
    return check_result(
        [instance_of(chat, outcome) for outcome, (_, chat) in by_outcome.items()],
        "note",
        f"This happens in {listed(name for name, _ in by_outcome.values())}.",
        "Keep it if the model was trained so, and make each assistant's turn the last of a "
        "training row. Otherwise write each message the same way wherever it stands.",
    )


def generation_prompt(trials: Trials) -> CheckResult:
    """A turn with reasoning is tried only where the template writes the reasoning."""
    asked = trials.text(trials.chat(QUESTION, asking=True))
    if asked is None:
        return unchecked("the chat template refuses to ask for an answer")
    chats = [trials.chat(QUESTION, ANSWER), trials.chat(QUESTION, REASONED_ANSWER)]
    openings = [(chat, opening) for chat in chats if (opening := _opening(trials, chat))]
    if not openings:
        return unchecked("the chat template does not write an assistant's answer")
    chat, opening = openings[0]
    unasked = trials.text(trials.chat(QUESTION)) or ""
    header = opening[shared_start(unasked, opening) :]
    if not (instances := [*_mismatches(asked, openings)]):
        return _never_asked(chat, header) if asked == unasked else CheckResult(0, "ok")
    if asked == unasked and not _THINKING.search(asked[-_EXCERPT:] + header):
        detail = "The template has no generation prompt, and ends a prompt otherwise than a turn."
        return check_result(instances, "note", detail, "Add an add_generation_prompt branch.")
    shared = shared_start(asked, opening)
    opens_reasoning = any(_THINKING.match(text, shared) for text in (asked, opening))
    if opens_reasoning or len(instances) < len(openings):
        return check_result(
            instances,
            "note",
            "They differ over reasoning, as in many templates for models that reason.",
            "Keep the template. Train on turns that begin as the generation prompt does, with "
            "reasoning if it opens some.",
        )
    advice = (
        "Make the template's add_generation_prompt branch write exactly what stands before an "
        "assistant's text, spaces and line breaks included."
    )
    if header.strip() and asked.endswith(header):
        detail = "The generation prompt puts text before the turn that a finished chat lacks."
        return check_result(instances, "note", detail, advice)
    detail = "A finished turn does not begin with the generation prompt."
    return check_result(instances, "fault", detail, advice)


def _opening(trials: Trials, chat: Chat) -> str:
    """The prompt up to the first thing that the assistant says, or empty if that is left out."""
    last, text = chat.messages[-1], trials.text(chat) or ""
    return text.rpartition(last.get("reasoning_content") or last["content"])[0]


def _mismatches(asked: str, openings: list[tuple[Chat, str]]) -> Iterator[Instance]:
    for chat, opening in openings:
        if not opening.startswith(asked):
            in_use, in_training = _where_they_part(asked, opening)
            outcome = f"The assistant's words follow {in_training} in training, but {in_use} in use"
            yield instance_of(chat, outcome)


def _never_asked(chat: Chat, header: str) -> CheckResult:
    """Some templates need no generation prompt, as nothing but reasoning opens a turn."""
    if not header.strip() or _THINKING.match(header.lstrip()):
        return CheckResult(0, "ok")
    outcome = f"The assistant's words follow {quoted(header)} in training, but not in use"
    return check_result(
        [instance_of(chat, outcome)],
        "note",
        "The template has no generation prompt, so the model must open its own turn.",
        f"End the template with {quoted(header)} if add_generation_prompt is set.",
    )


def _where_they_part(text: str, other: str) -> tuple[str, str]:
    """An excerpt of each, from a little before their first difference."""
    start = max(shared_start(text, other) - _CONTEXT, 0)
    return quoted(excerpt(text, _EXCERPT, start)), quoted(excerpt(other, _EXCERPT, start))
