"""Whether two tokenizers are one, though a library may have saved it in other words."""

import json
from array import array
from hashlib import sha256
from typing import Any

from splitbench.engine.models.bpe import BPE
from splitbench.engine.models.merging import PairMerger
from splitbench.engine.models.unigram import Unigram
from splitbench.engine.prepared import PreparedPipeline
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.formats.folder.stages import Stages
from splitbench.formats.json_object import JsonObject


def are_equivalent(one: PretrainedTokenizer, other: PretrainedTokenizer) -> bool:
    """True only if they give the same ids for every text and chat."""
    chats = [(t.chat.templates, t.chat.special_tokens, t.chat.hosted) for t in (one, other)]
    # Without a template, nothing reads the special tokens' roles.
    if chats[0] != chats[1] and any(templates or hosted for templates, _, hosted in chats):
        return False
    if PreparedPipeline(one).identity() == PreparedPipeline(other).identity():
        return True
    content = _content(one)
    same_special = one.pipeline.vocabulary.special_ids == other.pipeline.vocabulary.special_ids
    return content is not None and same_special and content == _content(other)


def ids_digest(tokenizer: PretrainedTokenizer) -> str:
    """Of what decides the ids, whichever files it was read from."""
    # A Unigram's file and its folder give scores that differ in their last bit, as two libraries
    # parse them. That can only settle a tie the other way.
    return _digest(_content(tokenizer, precision="f") or PreparedPipeline(tokenizer).identity())


def chat_digest(tokenizer: PretrainedTokenizer) -> str:
    """The same for two that write every chat alike. Empty if there is no template."""
    templates, tokens = dict(tokenizer.chat.templates), tokenizer.chat.special_tokens
    used = {role: tokens[role] for role in tokens if any(role in t for t in templates.values())}
    return _digest([templates, used]) if templates else ""


def _digest(content: object) -> str:
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _content(tokenizer: PretrainedTokenizer, precision: str = "d") -> list[object] | None:
    """All that decides the ids, as JSON data, if a tokenizer.json could say it.

    `precision` is the type code of the scores.
    """
    pipeline, model = tokenizer.pipeline, tokenizer.pipeline.model
    if not (recipe := dict(pipeline.recipe or {})):
        return None
    stages = Stages.of(JsonObject(recipe, ""))
    order: object = None
    if isinstance(model, Unigram):
        order = array(precision, model.scores_by_id).tolist()
    elif isinstance(model, BPE):
        if not isinstance(model.merger, PairMerger):
            return None
        order = model.merger.pairs(model.tokens())
    return [
        recipe.get("version"),
        [*map(_stated, (recipe["model"], *stages.normalizers, *stages.pre_tokenizers))],
        dict(model.ids),
        order,
        sorted(token._replace(special=True) for token in pipeline.added),
        pipeline.raw_added.matches_special,
        [[*side] for side in pipeline.post_processor],
    ]


def _stated(step: dict[str, Any]) -> dict[str, Any]:
    """Its fields, less the defaults that only some releases of `tokenizers` write."""
    defaults = {"use_regex": True, "byte_fallback": False, "ignore_merges": False}
    return {key: value for key, value in step.items() if value not in (None, defaults.get(key))}
