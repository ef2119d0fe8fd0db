"""A tokenizer.json with its folder's settings applied. A class's name alone changes no stage."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.post_processor import PostProcessor
from splitbench.errors import Message, SplitbenchError
from splitbench.formats.files import Loaded
from splitbench.formats.folder.classes import CLASSES, GENERIC, NO_CLASS, TokenizerClass
from splitbench.formats.folder.config import CONFIG, Config
from splitbench.formats.folder.stages import Stages, Step, replacing
from splitbench.formats.folder.tokens import Tokens
from splitbench.formats.json_object import JsonObject
from splitbench.formats.tokenizer_json.reader import assemble

# The field of a stage that a setting decides.
_SWITCHES = (
    ("do_lower_case", "BertNormalizer", "lowercase"),
    ("tokenize_chinese_chars", "BertNormalizer", "handle_chinese_chars"),
    ("strip_accents", "BertNormalizer", "strip_accents"),
    ("add_prefix_space", "ByteLevel", "add_prefix_space"),
)
_MARKER_SETTINGS = ("add_prefix_space", "legacy")
# The stage that a setting puts in or leaves out.
_STEPS = {
    "do_lower_case": "Lowercase",
    "keep_accents": "StripAccents",
    "split_by_punct": "Punctuation",
}
_IMPLIED = {"use_regex": True, "split": True, "prepend_scheme": "always"}
# Texts on which the usual pipelines part.
_PROBES = (" Low tide", "Low  12345 Föhr\n\n2 ", "WE'LL sail, ``船頭''", "cafe\u0301 \ufb01n नदी")


def apply_settings(alone: Pipeline, config: Config, name: str | None) -> Loaded:
    """`alone` is what the file gives by itself, and `name` the folder's class."""
    assert alone.recipe is not None
    own = Stages.of(JsonObject(alone.recipe, ""))
    if name == "LlamaTokenizer" and alone.vocabulary.byte_level:
        name = GENERIC  # `transformers` knows this mistake
    kind = CLASSES.get(name or "", NO_CLASS)
    tokens = Tokens(config, kind)
    warnings: list[str] = []
    added = tokens.added_to(alone.model, alone.added)
    rules = [step for step in own.normalizers if step["type"] == "Precompiled"][:1]
    theirs = kind.stages(config.settings, rules) if kind.stages else None
    stages = _stages_with_settings(own, theirs, config.settings) if theirs else own
    try:
        around = tokens.post_processor(alone.model, added) if kind.around else alone.post_processor
    except SplitbenchError as error:
        around = alone.post_processor
        warnings.append(Message(error.message, "It gets what tokenizer.json says."))
    pipeline = alone
    if (stages, added, around) != (own, [*alone.added], alone.post_processor):
        pipeline = rebuilt(alone, stages, added, around)
    if theirs and (text := _differing_text(pipeline, stages, theirs)):
        warnings.append(
            f"its tokenizer.json, which is followed here, cuts {text!r} otherwise than "
            f"`transformers`, whose {name} builds a pipeline of its own."
        )
    if name not in (None, GENERIC) and kind is NO_CLASS:
        warnings.append(
            f"it names the class {name:.60}, which splitbench lacks. Its tokenizer.json is "
            "followed, and the class may give other ids."
        )
    warnings += _contradictions(pipeline, stages, config.settings, tokens, kind)
    return Loaded(pipeline, tokens.chat(), warnings + tokens.misplaced(added))


def post_processor_field(around: PostProcessor, name: Callable[[int], str] = str) -> dict[str, Any]:
    """As a tokenizer.json writes it."""
    ids = {name(id_): id_ for side in around for id_ in side}
    before, after = ([{"SpecialToken": {"id": name(n), "type_id": 0}} for n in x] for x in around)
    single = [*before, {"Sequence": {"id": "A", "type_id": 0}}, *after]
    return {
        "type": "TemplateProcessing",
        "single": single,
        "pair": [*single, {"Sequence": {"id": "B", "type_id": 1}}],
        "special_tokens": {key: {"id": key, "ids": [n], "tokens": [key]} for key, n in ids.items()},
    }


def rebuilt(
    old: Pipeline, stages: Stages, added: Sequence[AddedToken], around: PostProcessor
) -> Pipeline:
    fields = {**(old.recipe or {}), **stages.fields()}
    fields["post_processor"] = post_processor_field(around)
    return assemble(JsonObject(fields, ""), old.model, added)


def _stages_with_settings(own: Stages, theirs: Stages, settings: JsonObject) -> Stages:
    """The file's stages, with what the class makes of the settings that are stated."""
    marks = any(map(settings.has, _MARKER_SETTINGS))
    # Llama's older files put the marker in with normalizers, which know no setting.
    marking = [{"type": "Prepend", "prepend": "▁"}, replacing(" ", "▁")]
    if marks and not own.pre_tokenizers and own.normalizers in (marking, marking[1:]):
        return theirs if not theirs.normalizers else own
    like = {step["type"]: step for step in theirs.normalizers + theirs.pre_tokenizers}

    def with_settings(step: Step) -> Step:
        kind = step["type"]
        fields = [field for key, of, field in _SWITCHES if of == kind and settings.has(key)]
        if kind in like and kind == "Metaspace" and marks:
            scheme = like[kind]["prepend_scheme"]
            return (
                step if _scheme(step) == scheme else like[kind] | {"split": _value(step, "split")}
            )
        return step | {field: like[kind][field] for field in fields if kind in like}

    normalizers, cutters = ([*map(with_settings, steps)] for steps in own[:2])
    kinds = {step["type"] for step in normalizers + cutters}
    toggled = (settings.has(key) and (x in like) != (x in kinds) for key, x in _STEPS.items())
    if "Metaspace" in like and "Metaspace" in kinds and any(toggled):
        return theirs
    remarked = "Metaspace" in like and cutters != own.pre_tokenizers
    return Stages(normalizers, cutters, theirs.decoders if remarked else own.decoders)


def _value(step: Step, field: str) -> Any:
    return step.get(field, _IMPLIED.get(field))


def _scheme(step: Step) -> str:
    return str(_value(step, "prepend_scheme")) if step.get("add_prefix_space", True) else "never"


def _differing_text(pipeline: Pipeline, ours: Stages, theirs: Stages) -> str | None:
    """A text for which the class's stages give other ids."""
    steps = [stages.normalizers + stages.pre_tokenizers for stages in (ours, theirs)]
    if len(steps[0]) == len(steps[1]) and all(
        (_scheme(one) if field == "prepend_scheme" else _value(one, field)) == value
        for one, other in zip(*steps, strict=True)
        for field, value in other.items()
    ):
        return None
    special = [token for token in pipeline.added if token.special][:1]
    rival = rebuilt(pipeline, theirs, pipeline.added, PostProcessor())
    probes = [*_PROBES, *(f"{token.content}Low" for token in special)]
    try:
        return next((text for text in probes if rival.encode(text) != pipeline.encode(text)), None)
    except SplitbenchError:  # a vocabulary with no unknown token
        return None
    finally:
        pipeline.clear_cache()


def _contradictions(
    pipeline: Pipeline, stages: Stages, settings: JsonObject, tokens: Tokens, kind: TokenizerClass
) -> Iterator[str]:
    """The settings that `transformers` 5 ignores, where the file says the opposite."""
    facts = {
        key: step[field]
        for step in stages.normalizers + stages.pre_tokenizers
        for key, of, field in _SWITCHES
        if step["type"] == of and step.get(field) is not None
    }
    for role, side in zip(("bos_token", "eos_token"), pipeline.post_processor, strict=True):
        if role in tokens.named and not kind.around:
            facts[f"add_{role}"] = pipeline.vocabulary.id_of(tokens.text(role)) in side
    for key, fact in facts.items():
        if settings.fields.get(key) is (not fact):
            yield (
                f"its {CONFIG} has {key} {str(not fact).lower()}, and its tokenizer.json says the "
                "opposite. As in `transformers` 5, tokenizer.json is followed."
            )
