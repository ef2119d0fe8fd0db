"""The truncation and padding in a tokenizer.json, which `tokenizers` applies and we don't."""

from collections.abc import Mapping
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.formats.json_object import JsonObject
from splitbench.model_settings import TOKENIZER_JSON, ModelSettings, Padding, Setting, Truncation


def saved_settings(document: Mapping[str, Any]) -> ModelSettings:
    """They change none of our ids, so damage to them doesn't stop a load."""
    spec = JsonObject(document, "")
    try:
        return ModelSettings(
            truncation=_truncation(spec), padding=_padding(spec), files=(TOKENIZER_JSON,)
        )
    except SplitbenchError as error:
        return ModelSettings(unknown={TOKENIZER_JSON: f"can't be read whole: {error}"})


def _truncation(spec: JsonObject) -> Setting[Truncation] | None:
    if not spec.has("truncation"):
        return None
    saved = spec.child("truncation")
    only_second = saved.fields.get("strategy") == "OnlySecond"
    truncation = Truncation(saved.get("max_length", int), _side(saved), only_second)
    return Setting(truncation, TOKENIZER_JSON, saved.path)


def _padding(spec: JsonObject) -> Setting[Padding] | None:
    if not spec.has("padding"):
        return None
    saved = spec.child("padding")
    is_fixed = isinstance(saved.fields.get("strategy"), dict)
    length = saved.child("strategy").get("Fixed", int) if is_fixed else None
    multiple_of = saved.get("pad_to_multiple_of", int, 0) or None
    padding = Padding(length, saved.get("pad_id", int), _side(saved), multiple_of)
    return Setting(padding, TOKENIZER_JSON, saved.path)


def _side(saved: JsonObject) -> str:
    return saved.get("direction", str, "Right").lower()
