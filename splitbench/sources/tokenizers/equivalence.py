"""Whether two tokenizers are one, though a library may have saved it in other words."""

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
    return bool(one.pipeline.recipe and other.pipeline.recipe) and _content(one) == _content(other)


def _content(tokenizer: PretrainedTokenizer) -> list[object]:
    """All that decides the ids of one that has a recipe."""
    pipeline, model = tokenizer.pipeline, tokenizer.pipeline.model
    recipe = dict(pipeline.recipe or {})
    stages = Stages.of(JsonObject(recipe, ""))
    order: object = model
    if isinstance(model, Unigram):
        order = [*model.scores_by_id]
    elif not isinstance(model, BPE):
        order = None
    elif isinstance(model.merger, PairMerger):
        order = model.merger.pairs(model.tokens())
    return [
        recipe.get("version"),
        [*map(_stated, (recipe["model"], *stages.normalizers, *stages.pre_tokenizers))],
        dict(model.ids),
        order,
        sorted(pipeline.added),
        pipeline.raw_added.matches_special,
        [[*side] for side in pipeline.post_processor],
    ]


def _stated(step: dict[str, Any]) -> dict[str, Any]:
    """Its fields, less the defaults that only some releases of `tokenizers` write."""
    defaults = {"use_regex": True, "byte_fallback": False, "ignore_merges": False}
    return {key: value for key, value in step.items() if value not in (None, defaults.get(key))}
