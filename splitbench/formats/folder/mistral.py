"""Mistral's tokenizer.json files, of which the early ones have another model's split pattern."""

import re

from splitbench.engine.pipeline import Pipeline
from splitbench.formats.files import File, Loaded
from splitbench.formats.folder.config import CONFIG, Config, about
from splitbench.formats.folder.from_tokenizer_json import rebuilt
from splitbench.formats.folder.stages import Stages, Step, splitting
from splitbench.formats.json_object import JsonObject
from splitbench.formats.table import format_of

TEKKEN = "tekken.json"
_FIX = "fix_mistral_regex"
_MODEL_TYPES = ("mistral", "mistral3", "voxtral", "ministral", "pixtral")
# Mistral's SentencePiece vocabularies, which are smaller, have no pattern.
_SMALLER_THAN_TEKKEN = 100_000
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_BEFORE_A_WORD = r"[^\r\n\p{L}\p{N}]?"
_TEKKEN_SPLIT = splitting(
    f"{_BEFORE_A_WORD}{_UPPER}*{_LOWER}+|{_BEFORE_A_WORD}{_UPPER}+{_LOWER}*"
    r"|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_FAULTY = "`transformers` calls the split pattern of its tokenizer.json faulty"


def with_fixed_pattern(loaded: Loaded, file: File, config: Config) -> Loaded:
    """`loaded` is what the tokenizer.json in `file` gives with its settings."""
    pipeline = loaded.pipeline
    stages = Stages.of(JsonObject(dict(pipeline.recipe or {}), ""))
    if not _is_suspect(pipeline, config) or stages.pre_tokenizers[:1] in ([], [_TEKKEN_SPLIT]):
        return loaded
    if config.settings.has(_FIX):
        if not config.settings.get(_FIX, bool):
            return loaded
        stages = stages._replace(pre_tokenizers=_fixed(stages.pre_tokenizers))
        fixed = rebuilt(pipeline, stages, pipeline.added, pipeline.post_processor)
        return loaded._replace(pipeline=fixed)
    if original := file.beside(TEKKEN):
        warning = f"{_FAULTY}, so its {TEKKEN} is followed."
        return Loaded(_from_tekken(original, pipeline), loaded.chat, [*loaded.warnings, warning])
    if config.model.has("model_type"):
        warning = f"{_FAULTY}, and follows it, as is done here. To mend it, set {_FIX} in {CONFIG}."
        return loaded._replace(warnings=[*loaded.warnings, warning])
    return loaded


def _is_suspect(pipeline: Pipeline, config: Config) -> bool:
    """As `transformers` judges a folder: a large vocabulary that was saved before its release 5."""
    model = config.model.fields
    major = re.match(r"\d{1,9}", str(model.get("transformers_version")))
    return (
        bool(model)
        and model.get("model_type") in (None, *_MODEL_TYPES)
        and not (major and int(major[0]) >= 5)
        and pipeline.vocabulary.size > _SMALLER_THAN_TEKKEN
    )


def _fixed(steps: list[Step]) -> list[Step]:
    """The right pattern takes the place of the first of several steps, or precedes a lone one."""
    if len(steps) > 1:
        return [_TEKKEN_SPLIT, *steps[1:]]
    if steps[0]["type"] == "Metaspace":
        return [_TEKKEN_SPLIT, {"type": "ByteLevel", "add_prefix_space": False, "use_regex": False}]
    return [_TEKKEN_SPLIT, *steps]


def _from_tekken(file: File, converted: Pipeline) -> Pipeline:
    """A fine-tune renames or adds special tokens only in its `converted` file, so those stay."""
    with about(file.name):
        original = format_of(file).read(file)
    added = {token.id: token for token in (*original.added, *converted.added)}
    return Pipeline(
        original.model,
        added=[*added.values()],
        pre_tokenizers=original.pre_tokenizers,
        post_processor=converted.post_processor,
        decoders=original.decoder.steps,
    )
