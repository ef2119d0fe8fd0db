"""A folder's `ModelSettings`. None of them changes an id, so a wrong value never stops a load."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from splitbench.engine.vocabulary import Vocabulary
from splitbench.errors import SplitbenchError
from splitbench.formats.files import File, FileSet
from splitbench.formats.folder.config import Config
from splitbench.formats.folder.window import window_of
from splitbench.formats.json_object import JsonObject, are_ids
from splitbench.model_settings import (
    GENERATION_CONFIG,
    MODEL_CONFIG,
    SENTENCE_CONFIG,
    TOKENIZER_CONFIG,
    ModelSettings,
    Setting,
)

# A tokenizer needs neither, and on the Hub each costs a request.
MODEL_FILES = (GENERATION_CONFIG, SENTENCE_CONFIG)
UNFETCHED = "could not be fetched"
_WAITING = "was not read"
_WINDOW_FILES = (MODEL_CONFIG, TOKENIZER_CONFIG, SENTENCE_CONFIG)
# Where a model of several parts describes the one that reads and writes text.
_TEXT_MODELS = ("text_config", "llm_config", "language_config", "thinker_config", "decoder")


def with_config(
    settings: ModelSettings, config: Config, tokens: Mapping[str, Any], vocabulary: Vocabulary
) -> ModelSettings:
    """Add what the files that were read with the tokenizer say. `tokens` are its own, by role."""

    def own(key: str) -> Setting[int] | None:
        if key not in tokens or (id_ := vocabulary.id_of(tokens[key])) is None:
            return None
        if config.special_tokens.has(key):
            return Setting(id_, config.special_tokens.path, key)
        return Setting(id_, config.settings.path, key, assumed=not config.settings.has(key))

    parts = _parts(config.model.fields)

    def of_model(key: str, *, inner_first: bool = False) -> tuple[Setting[int], ...]:
        ordered = reversed(parts.items()) if inner_first else parts.items()
        found = (_ids(part.get(key), config.model.path, path + key) for path, part in ordered)
        return next(filter(None, found), ())

    window, window_source = window_of(config.settings.fields, parts)
    read = [spec for spec in (config.settings, config.special_tokens, config.model) if spec.fields]
    return replace(
        settings,
        bos=own("bos_token"),
        eos=own("eos_token"),
        pad=own("pad_token"),
        config_bos=_first(of_model("bos_token_id")),
        config_eos=of_model("eos_token_id"),
        config_pad=_first(of_model("pad_token_id")),
        vocab_size=_first(of_model("vocab_size", inner_first=True)),
        window=window,
        window_source=window_source,
        files=(*settings.files, *(spec.path for spec in read)),
        unknown=dict.fromkeys(MODEL_FILES, _WAITING),
    )


def with_model_files(
    settings: ModelSettings, files: FileSet, why_unfetched: str = UNFETCHED
) -> ModelSettings:
    """Add what `MODEL_FILES` say, if the settings are still waiting for them."""
    if settings.unknown.get(GENERATION_CONFIG) != _WAITING:
        return settings
    unknown = {name: why for name, why in settings.unknown.items() if name not in MODEL_FILES}
    read: dict[str, dict[str, Any]] = {}
    for name in MODEL_FILES:
        try:
            if found := files.find(name):
                read[name] = _fields(File(files, found))
            elif name in files.unfetched:
                unknown[name] = why_unfetched
        except (SplitbenchError, RecursionError, OSError) as error:
            unknown[name] = f"can't be read: {str(error).rstrip('.')}"

    def of_generation(key: str) -> tuple[Setting[int], ...]:
        return _ids(read.get(GENERATION_CONFIG, {}).get(key), GENERATION_CONFIG, key)

    # `generate` of transformers turns to config.json only where there is no such file at all.
    stops = of_generation("eos_token_id") if GENERATION_CONFIG in read else settings.config_eos
    key = "max_seq_length"
    if window := _first(_ids(read.get(SENTENCE_CONFIG, {}).get(key) or None, SENTENCE_CONFIG, key)):
        settings = replace(settings, window=window.value, window_source=window.source)
    elif settings.window and (unread := [name for name in _WINDOW_FILES if name in unknown]):
        doubt = f"; {unread[0]}, which may say less, {unknown[unread[0]]}"
        settings = replace(settings, window_source=settings.window_source + doubt)
    return replace(
        settings,
        stops=() if GENERATION_CONFIG in unknown else stops,
        generation_bos=_first(of_generation("bos_token_id")),
        generation_pad=_first(of_generation("pad_token_id")),
        files=(*settings.files, *read),
        unknown=unknown,
    )


def _fields(file: File) -> dict[str, Any]:
    """Stop ids that are no numbers must not pass for none."""
    spec = JsonObject(file.document, "it")
    stops = spec.fields.get("eos_token_id")
    if stops is not None and not all(type(one) is int for one in _values(stops)):
        raise SplitbenchError(f"its eos_token_id must be whole numbers, not {stops!r:.60}")
    return spec.fields


def _parts(model: dict[str, Any], path: str = "") -> dict[str, dict[str, Any]]:
    """config.json and the text model inside it, outermost first, by the start of their keys."""
    inner = next((key for key in _TEXT_MODELS if isinstance(model.get(key), dict)), None)
    return {path: model} | (_parts(model[inner], f"{path}{inner}.") if inner else {})


def _ids(given: Any, file: str, key: str) -> tuple[Setting[int], ...]:
    """One number or a list of them. Some files write -1 for none."""
    return tuple(Setting(value, file, key) for value in _values(given) if are_ids([value]))


def _values(given: Any) -> list[Any]:
    values = given if isinstance(given, list) else [given]
    return [int(one) if isinstance(one, float) and one.is_integer() else one for one in values]


def _first(settings: tuple[Setting[int], ...]) -> Setting[int] | None:
    return settings[0] if settings else None
