"""Checks of special tokens: in ordinary text, at a text's start, and in the chat template."""

import re
from collections.abc import Generator, Sequence
from contextlib import suppress
from itertools import pairwise

from splitbench.chat.messages import Chat, ChatError
from splitbench.commands.audit.findings import (
    CheckResult,
    Instance,
    Severity,
    check_result,
    not_applicable,
    quoted,
)
from splitbench.commands.audit.trials import without_template
from splitbench.document.figures import counted
from splitbench.engine.pipeline import Pipeline
from splitbench.errors import Message, SplitbenchError
from splitbench.tokenizer import Prepared

_SLICE = 100
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
# No text is written with bars in brackets. Tags such as [INST] are plain text to some models.
_BARRED = re.compile(r"<[|｜][\w▁:./-]{1,60}[|｜]>")
_TAG = re.compile(r"<</?[A-Z]+>>|</?[A-Za-z_][\w▁]{0,40}>|\[/?[A-Z][A-Z_]{1,40}\]")
_WRITTEN_VARIABLE = re.compile(r"\{\{[^{}]*?\b((?:bos|eos)_token)\b")
_TURNS = [{"role": role, "content": "Hello"} for role in ("system", "user", "assistant", "user")]


def _ids(pipeline: Pipeline, text: str, *, match_special: bool = True) -> list[int]:
    try:
        return pipeline.encode(text, match_special)
    except SplitbenchError:  # there is no unknown token for some of it
        return []


def spellable_special(pipeline: Pipeline) -> Generator[float, None, CheckResult]:
    vocabulary = pipeline.vocabulary
    if not (special := sorted(vocabulary.special_ids - {vocabulary.unknown_id})):
        return not_applicable("It has no special tokens.")
    always, matched = [], []
    for done, id_ in enumerate(special):
        token = vocabulary.tokens[id_]
        spellings = (token, token.translate(_FULL_WIDTH))
        leaks = [text for text in spellings if id_ in _ids(pipeline, text, match_special=False)]
        if leaks:
            how = "" if leaks[0] == token else f" as {quoted(leaks[0])}"
            always.append(Instance(token, f"even with special tokens off{how}", id_))
        elif id_ in _ids(pipeline, token):
            matched.append(Instance(token, "unless special tokens are off", id_))
        if not done % _SLICE:
            yield done / len(special)
    if always:
        detail = (
            f"Text produces {counted(len(always), 'special token')} even when the matching of "
            "special tokens is turned off."
        )
        # A Unigram model has its special tokens among its pieces, so it always gives them.
        verdict: Severity = "note" if pipeline.model.kind == "Unigram" else "fault"
        advice = "Filter those out of the ids of untrusted text."
        return check_result([*always, *matched], verdict, detail, advice)
    detail = "Turning off the matching of special tokens prevents this."
    return check_result(matched, "note", detail)


def trial_prompts(tokenizer: Prepared, warnings: list[str]) -> list[str]:
    """A short chat in each of its templates, with a system message where that is taken."""
    prompts = []
    for name in tokenizer.chat.templates:
        try:
            prompts.append(_prompt(tokenizer, name))
        except ChatError as error:
            cause = f"{tokenizer.name}: the template {name!r} was read, not run:"
            warnings.append(Message(cause, error.message))
    return prompts


def _prompt(tokenizer: Prepared, name: str) -> str:
    tools = list[dict[str, object]]() if name == "tool_use" else None
    with suppress(ChatError):
        return tokenizer.chat.render(Chat(_TURNS, tools, True, name))
    return tokenizer.chat.render(Chat(_TURNS[1:], tools, True, name))


def double_bos(pipeline: Pipeline, prompts: Sequence[str]) -> CheckResult:
    before, vocabulary = [*pipeline.post_processor.before], pipeline.vocabulary
    if not before and not prompts:
        return not_applicable("It puts no token before a text, and has no chat template to run.")
    starts = [_ids(pipeline, prompt)[:2] for prompt in prompts]
    certain = {
        "the post-processor adds it twice": [a for a, b in pairwise(before) if a == b],
        "the chat template writes it twice": [
            ids[0] for ids in starts if ids[1:] == ids[:1] and {*ids} & vocabulary.added_ids
        ],
    }
    both = [ids[0] for ids in starts if ids and ids[0] in before]
    ways = certain | {"the template writes it; encoding adds it": both}
    instances = [
        Instance(vocabulary.tokens[ids[0]], way, ids[0]) for way, ids in ways.items() if ids
    ]
    if any(certain.values()):
        return check_result(instances, "fault", "The tokenizer's own settings always do this.")
    detail = "This happens if a rendered chat is then encoded with special tokens added."
    return check_result(instances, "note", detail)


def template_tokens(
    tokenizer: Prepared, pipeline: Pipeline, prompts: Sequence[str], *, closes: bool
) -> CheckResult:
    """`closes` says that its turns end with a special token."""
    chat = tokenizer.chat
    if not chat.templates:
        return not_applicable(without_template(chat).detail)
    source, written = "\n".join(chat.templates.values()), "\n".join(prompts)
    named = [
        token
        for name, token in chat.special_tokens.items()
        if isinstance(token, str) and token and name in source
    ]
    from splitbench.chat.literals import literals  # the site loads Jinja when first needed

    standing = (one for template in chat.templates.values() for one in literals(template))
    writable = "\n".join([written, *(str(one.value) for one in standing if not one.sought)])
    barred = [marker for marker in _BARRED.findall(writable) if marker not in named]
    markers = dict.fromkeys([*barred, *named, *_TAG.findall(written)])
    # OLMo 2 is trained so: each role's marker is plain text, and the EOS ends a turn.
    is_by_design = closes and all(_if_no_token(pipeline, marker) for marker in barred)
    sure = named if is_by_design else [*barred, *named]
    instances = [one for marker in markers if (one := _if_no_token(pipeline, marker))]
    instances += [
        Instance(name, "is not set, so nothing is written")
        for name in dict.fromkeys(_WRITTEN_VARIABLE.findall(source))
        if not chat.special_tokens.get(name)
    ]
    if any(instance.text in sure for instance in instances):
        advice = (
            "Add each marker as a special token and resize the model's embeddings before training, "
            "or write the template with markers that are tokens."
        )
        detail = "The template expects a special token there."
        return check_result(instances, "fault", detail, advice)
    return check_result(
        instances, "note", "Some models are trained with such markers as plain text."
    )


def _if_no_token(pipeline: Pipeline, marker: str) -> Instance | None:
    vocabulary, ids = pipeline.vocabulary, _ids(pipeline, marker)
    # It may be a part of a longer added token.
    is_held = any(marker in vocabulary.tokens[id_] for id_ in (*ids, *vocabulary.added_ids))
    if is_held and vocabulary.id_of(marker) in (None, *ids):
        return None
    state = "not in the vocabulary" if vocabulary.id_of(marker) is None else "never matched"
    return Instance(marker, f"{state}; takes {counted(len(ids), 'token')}")
