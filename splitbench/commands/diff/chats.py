"""Chats that two templates may render differently, the simplest first."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from splitbench.chat.messages import Chat, Message
from splitbench.commands.diff.pair import Pair
from splitbench.commands.diff.probes import spread

_DAY = "2026-01-31"  # so that a template that prints today's date gives the same in every run
_PARAMETERS = {"type": "object", "properties": {"x": {"type": "string", "description": "An x."}}}
_TOOL = {"name": "f", "description": "Does f.", "parameters": _PARAMETERS | {"required": ["x"]}}
_TOOLS = [{"type": "function", "function": _TOOL}]
_CALL = {"id": "call12345", "type": "function", "function": {"name": "f", "arguments": {"x": "é"}}}
_VARIABLES: tuple[dict[str, Any], ...] = (
    {"enable_thinking": False},
    {"enable_thinking": True},
    {"thinking": True},
    {"reasoning_effort": "high"},
)
_CONTENTS = (" a \n", "", "A\n\nb", "<é> \"'&", "<think>a</think>b")
# What a template looks for in a message, as in `'/no_think' in content` or `role == "ipython"`.
_SOUGHT = re.compile(r"""(?:==|\b(?:if|and|or|not)\b|with\()\s*(['"])([^'"\\\n]{1,30})\1""")
# A variable that it asks about, as in `{% if documents %}`.
_ASKED = re.compile(r"\b(?:if|elif|and|or|not) (?=([a-z_]+) (?:-?%}|is defined|and |or ))")
_LARGEST = 20_000
_MOST_TURNS = 100
_GIVEN = {"messages", "tools", "add_generation_prompt", "strftime_now", "date", "true", "false"}


def _message(role: str, content: object, **more: object) -> Message:
    return {"role": role, "content": content, **more}


def chat_probes(pair: Pair) -> Iterator[Chat]:
    ours, theirs = (side.chat.templates for side in pair.sides)
    named = sorted({*ours, *theirs} - {"default"})
    sources = [" ".join(templates.values()) for templates in (ours, theirs)]
    sought = spread(sorted({match[1] for match in _SOUGHT.findall(" ".join(sources))}), 16)
    # Only what both ask about is sure to be meant for the caller to set.
    asked = set(_ASKED.findall(sources[0])).intersection(_ASKED.findall(sources[1])) - _GIVEN
    variables = spread(sorted(name for name in asked if not name.endswith("_token")), 16)
    changed = _literals_of(ours) ^ _literals_of(theirs) if ours and theirs else set()
    sought = [*sought, *spread(sorted(one for one in changed if one and isinstance(one, str)), 16)]
    limits = spread(
        sorted(one for one in changed if isinstance(one, int) and 1 < one < _LARGEST), 4
    )
    for template in None, *filter(str.isidentifier, named):
        for chat in _chats(sought, variables, limits) if template is None else _chats((), (), ()):
            for prompt in False, True:
                yield replace(chat, template=template, add_generation_prompt=prompt, date=_DAY)


def _literals_of(templates: Mapping[str, str]) -> set[object]:
    from splitbench.chat.literals import literals  # the site loads Jinja when first needed

    return {one.value for template in templates.values() for one in literals(template)}


def _chats(sought: Sequence[str], names: Sequence[str], limits: Sequence[int]) -> Iterator[Chat]:
    system = _message("system", "S")
    user = _message("user", "U")
    answer = _message("assistant", "A")
    thought = _message("assistant", "A", reasoning_content="R", thinking="R")
    result = _message("tool", "T", name="f", tool_call_id=_CALL["id"])
    for messages in (
        *([user], [system, user], [user, answer], [user, answer, user], [user, user]),
        *([user, thought], [user, thought, user], [user, answer, system, user], [system]),
        [system, *[user, answer] * 4],
        [_message("user", [{"type": "text", "text": "U"}])],
    ):
        yield Chat(messages)
    yield from (Chat([user], _TOOLS), Chat([system, user], _TOOLS))
    for calls in 1, 2:
        calling = _message("assistant", "", tool_calls=[_CALL] * calls)
        yield Chat([user, calling], _TOOLS)
        yield Chat([user, calling, *[result] * calls, answer], _TOOLS)
    for variables in *_VARIABLES, *({name: _TOOLS} for name in names):
        yield from (Chat(talk, variables=variables) for talk in ([user], [system, user, answer]))
    for content in *_CONTENTS, *sought, *(f"a{text}b" for text in sought):
        yield Chat([_message("user", content), _message("assistant", content)])
        for variables in {}, _VARIABLES[0]:
            yield Chat([_message("system", content), user], variables=variables)
    yield from (Chat([user, _message(role, "M")]) for role in sought if role.isidentifier())
    for limit in limits:  # it may be of characters or of messages
        yield Chat([_message("user", "U" * (limit + 1))])
        yield Chat(([user, answer] * _MOST_TURNS)[: limit + 1])
