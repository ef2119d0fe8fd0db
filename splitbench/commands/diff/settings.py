"""The settings in which two tokenizers differ, in words."""

import json
from collections.abc import Container, Iterator, Mapping
from typing import Any

from splitbench.commands.diff import rows
from splitbench.commands.diff.pair import Pair
from splitbench.commands.diff.side import Side
from splitbench.engine.decoders import steps
from splitbench.engine.models.bpe import BPE
from splitbench.engine.models.wordpiece import WordPiece
from splitbench.engine.normalizers.rewriters import Prepend, Replace, ReplaceChar
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pre_tokenizers.splitters import Split
from splitbench.engine.stage import Stage
from splitbench.formats.json_object import MAX_NUMBER
from splitbench.model_settings import TOKENIZER_JSON

Setting = tuple[str, str, str, str]  # its kind of row, its name, and its value in A and in B

_IN_RECIPE = {
    rows.NORMALIZER: "normalizer",
    rows.SPLIT: "pre_tokenizer",
    rows.DECODER: "decoder",
}
_DECODING = {
    steps.Unspell: "ByteLevel",
    steps.Utf8: "",
    steps.Rewrite: "Replace",
    steps.JoinWordPieces: "WordPiece",
}
_KIND_OF_ROLE = {"bos_token": rows.BOS, "eos_token": rows.EOS, "pad_token": rows.PAD}
_NONE = "none"
_MOST_IN_A_STAGE = 6


def differing_settings(pair: Pair, reported: Container[str]) -> Iterator[Setting]:
    a, b = pair.sides
    if pair.compares_chats or (a.chat.special_tokens and b.chat.special_tokens):
        yield from _roles(a, b, reported)
    first, second = (_settings(side, pair, reported) for side in pair.sides)
    ours, theirs = (side.pipeline and side.pipeline.recipe for side in pair.sides)
    for (kind, what), value in first.items():
        if ours and theirs and (key := _IN_RECIPE.get(kind)):
            fields = [*_differing_fields("", ours.get(key), theirs.get(key))]
            yield from ((kind, *field) for field in fields[:_MOST_IN_A_STAGE])
        elif (other := second.get((kind, what), value)) != value:
            yield kind, what, value, other
    for name in {**a.chat.templates, **b.chat.templates} if pair.compares_chats else ():
        templates = a.chat.templates.get(name, _NONE), b.chat.templates.get(name, _NONE)
        if templates[0] != templates[1]:
            yield rows.CHAT, "" if name == "default" else name, *templates


def _roles(a: Side, b: Side, reported: Container[str]) -> Iterator[Setting]:
    first, second = (
        [
            f'{role} "{token}"'
            for role, token in side.chat.special_tokens.items()
            if isinstance(token, str) and _KIND_OF_ROLE.get(role, "") not in reported
        ]
        for side in (a, b)
    )
    if {*first} != {*second}:
        ours = ", ".join(role for role in first if role not in second)
        theirs = ", ".join(role for role in second if role not in first)
        yield rows.ADDED, "by role", ours or _NONE, theirs or _NONE


def _settings(side: Side, pair: Pair, reported: Container[str]) -> dict[tuple[str, str], str]:
    """One that only one side has is not compared."""
    pipeline = side.pipeline
    assert pipeline
    settings = {}
    if pair.staged:
        decoding = (_DECODING.get(type(s), type(s).__name__) for s in pipeline.decoder.steps)
        settings = {
            (rows.NORMALIZER, ""): _chain(map(_described, pipeline.normalizers)),
            (rows.SPLIT, _chooser_of_pattern(pair)): _chain(
                map(_described, pipeline.pre_tokenizers)
            ),
            **{(rows.MODEL, what): value for what, value in _model(side, pipeline).items()},
            (rows.DECODER, ""): _chain(decoding),
        }
    if pair.compares_around:
        for what, ids in zip(("before", "after"), pipeline.post_processor, strict=True):
            shown = " ".join(f"{side.shown(id_)} #{id_}" for id_ in ids)
            settings[rows.POST_PROCESSOR, f"{what} a text"] = shown or "nothing"
    if recipe := pipeline.recipe:
        if template := _pair_template(recipe.get("post_processor")):
            settings[rows.POST_PROCESSOR, "around a pair of texts (not tried)"] = template
        for key, kind in ("truncation", rows.TRUNCATION), ("padding", rows.PADDING):
            if kind not in reported and TOKENIZER_JSON in side.settings.files:
                settings[rows.POST_PROCESSOR, f"{key} (not tried)"] = _written(recipe.get(key))
    return settings


def _chooser_of_pattern(pair: Pair) -> str:
    """A wrong name there is a common fault of a conversion."""
    for one in (side.pretrained for side in pair.sides):
        if one and one.provenance.format == "gguf" and one.pipeline.vocabulary.byte_level:
            return "which a GGUF names in tokenizer.ggml.pre"
    return ""


def _model(side: Side, pipeline: Pipeline) -> dict[str, str]:
    model = pipeline.model
    settings = {"type": model.kind, "unknown text": "is dropped"}
    if pipeline.vocabulary.byte_level or model.byte_fallback:
        settings["unknown text"] = "becomes bytes"
    elif model.unknown_id is not None:
        settings["unknown text"] = f'becomes "{side.tokens[model.unknown_id]}"'
        if isinstance(model, BPE) and not model.fuse_unknown:
            settings["unknown text"] += " for each character"
    if isinstance(model, WordPiece):
        most = model.max_word_length
        settings["longest word"] = f"{most:,} characters" if most < MAX_NUMBER else "no limit"
    if model.kind == "BPE":
        whole = isinstance(model, BPE) and model.ignore_merges
        settings["a piece that is a token"] = (
            "is taken whole" if whole else "is merged like any other"
        )
    if model.kind in ("BPE", "WordPiece"):
        settings[f"{model.kind}'s marks for inside and end"] = f'"{model.prefix}" "{model.suffix}"'
    return settings


def _chain(parts: Iterator[str]) -> str:
    return ", then ".join(filter(None, parts)) or _NONE


def _described(stage: Stage) -> str:
    if isinstance(stage, Split):
        usual = stage.behavior == "Isolated" or stage.keeps_only_matches
        how = f"{stage.behavior}, inverted" if stage.invert else stage.behavior
        return stage.pattern.source if usual else f"{stage.pattern.source} ({how})"
    if isinstance(stage, Prepend):
        return f'put "{stage.prefix}" first'
    if isinstance(stage, ReplaceChar):
        return f'replace "{stage.char}" with "{stage.content}"'
    if isinstance(stage, Replace):
        return f'replace {stage.pattern.source} with "{stage.content}"'
    return stage.name


def _differing_fields(path: str, ours: Any, theirs: Any) -> Iterator[tuple[str, str, str]]:
    """The innermost fields of a tokenizer.json's stage that differ, each with both values."""
    if ours == theirs:
        return
    if (
        isinstance(ours, dict)
        and isinstance(theirs, dict)
        and ours.get("type") == theirs.get("type")
    ):
        name = ours.get("type", path)
        for key in ours | theirs:
            # A field that one file leaves out has its default, and offsets are not compared.
            if key in ours and key in theirs and key != "trim_offsets":
                yield from _differing_fields(f"{name} {key}", ours[key], theirs[key])
        if ours.keys().isdisjoint(theirs):
            yield path, _written(ours), _written(theirs)
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for one, other in zip(ours, theirs, strict=True):
            yield from _differing_fields("", one, other)
    else:
        yield "" if isinstance(ours, list) else path, _written(ours), _written(theirs)


def _written(value: Any) -> str:
    if isinstance(value, list):
        return _chain(map(_written, value))
    if not isinstance(value, Mapping):
        return f'"{value}"' if isinstance(value, str) else json.dumps(value).replace("null", _NONE)
    if value.get("type") == "Sequence":
        return _written(next((v for v in value.values() if isinstance(v, list)), []))
    shown = (
        key if field is True else f"{key} {_written(field)}"
        for key, field in value.items()
        if key not in ("type", "precompiled_charsmap", "trim_offsets")
        and field not in (None, False)
    )
    fields = ", ".join(shown)
    if "type" not in value:
        return fields
    return f"{value['type']} ({fields})" if fields else str(value["type"])


def _pair_template(processor: Any) -> str:
    if not isinstance(processor, Mapping):
        return ""
    inner = "".join(map(_pair_template, processor.get("processors") or ()))
    items = (part for item in processor.get("pair") or () for part in item.values())
    return inner + " ".join(
        f"{i.get('id')}:{i.get('type_id')}" for i in items if isinstance(i, dict)
    )
