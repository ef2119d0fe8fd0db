"""A vocabulary file with the settings beside it: what `AutoTokenizer` makes of the folder."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable

from splitbench.engine.pipeline import Pipeline
from splitbench.errors import Message, Remedy, SplitbenchError
from splitbench.formats.files import File, Loaded
from splitbench.formats.folder import added_tokens_only, mistral
from splitbench.formats.folder.classes import CLASSES, GENERIC, class_name, names_code
from splitbench.formats.folder.config import CONFIG, Config
from splitbench.formats.folder.from_tokenizer_json import apply_settings
from splitbench.formats.folder.stages import Stages
from splitbench.formats.json_object import JsonObject
from splitbench.formats.presets import PRESETS, preset_for
from splitbench.formats.table import MARIAN, PAIR, WORD_LIST, Format, format_of

_CODE = "is code in its repository (auto_map), which splitbench never runs"


def read_folder(file: File, config: Config) -> tuple[Format, Loaded]:
    """The format of `file`, and the tokenizer that it stands for."""
    if (name := class_name(config)) in CLASSES:
        # A class reads Unigram scores with Python, which settles some ties the other way.
        file.parse_float = float
    if name and file.name == "vocab.json" and not file.files.find("merges.txt"):
        raise _refusal(file, PAIR, config, name)
    row = format_of(file)
    loaded = _read(file, row.name, row.read, config, name)
    in_its_place = [part for part in file.companions if part.name.lower() == mistral.TEKKEN]
    return format_of(in_its_place[0]) if in_its_place else row, loaded


def _read(
    file: File,
    format_name: str,
    reader: Callable[[File], Pipeline],
    config: Config,
    name: str | None,
) -> Loaded:
    alone, about_tokenizer = None, config.settings.fields or config.templates
    if format_name == "tokenizer.json":
        loaded = apply_settings(alone := reader(file), config, name)
        loaded = mistral.with_fixed_pattern(loaded, file, config)
    elif file.name.lower() == MARIAN and (vocabulary := file.beside("vocab.json")):
        loaded = added_tokens_only.marian(reader(file), vocabulary, config)
    elif format_name == "tiktoken" and about_tokenizer:
        warnings = _settle_pattern(file, config)
        loaded = _warned(
            added_tokens_only.with_numbered_tokens(alone := reader(file), config), warnings
        )
    elif format_name == "tekken" and about_tokenizer:
        loaded = added_tokens_only.with_tokens(alone := reader(file), config)
    elif format_name == "sentencepiece" and names_code(config):
        doubt = f"its tokenizer {_CODE}. These ids are SentencePiece's, with the config's tokens."
        loaded = _warned(added_tokens_only.with_tokens(alone := reader(file), config), [doubt])
    elif converted := _converted(file, format_name, config, name):
        loaded = converted
    else:
        loaded = Loaded(alone := reader(file))
    if config.settings.get("split_special_tokens", bool, False):
        loaded = loaded._replace(pipeline=loaded.pipeline.with_special_as_text())
    if alone and (alone is loaded.pipeline or _outline(alone) == _outline(loaded.pipeline)):
        return loaded
    return loaded._replace(changes=json.dumps(_outline(loaded.pipeline), sort_keys=True).encode())


def _outline(pipeline: Pipeline) -> list[object]:
    """All that settings can do to the ids of a vocabulary."""
    recipe = JsonObject(dict(pipeline.recipe or {}), "")
    added = sorted(token._replace(special=True) for token in pipeline.added)
    model = [recipe.fields.get("model"), pipeline.model.size, bool(pipeline.raw_added)]
    if not pipeline.raw_added.matches_special:
        model.append("split_special_tokens")
    return [added, [[*side] for side in pipeline.post_processor], Stages.of(recipe)[:2], model]


def _warned(loaded: Loaded, warnings: list[str]) -> Loaded:
    return loaded._replace(warnings=[*warnings, *loaded.warnings])


def _settle_pattern(file: File, config: Config) -> list[str]:
    """Give an unknown rank file the pattern that `transformers` takes for all of them."""
    if file.pattern is not None or preset_for(file.data.removeprefix(BOM_UTF8)):
        return []
    if names_code(config):
        raise SplitbenchError(f"its split pattern {_CODE}.", Remedy.PATTERN)
    file.pattern = PRESETS["llama3"].pattern
    doubt = (
        "no file says how text is split. As in `transformers`, it gets Llama 3's pattern, which "
        "may not be the model's."
    )
    return [Message(doubt, Remedy.PATTERN)]


def _converted(file: File, format_name: str, config: Config, name: str | None) -> Loaded | None:
    """None if the settings say nothing about this file."""
    from splitbench.formats.folder import from_vocabulary

    if format_name in ("tekken", "tiktoken"):
        return None
    if format_name == WORD_LIST and name is None:
        name = "BertTokenizer"
    model = CLASSES[name].model.get("type") if name in CLASSES else None
    if name and model and not names_code(config):
        if format_name == WORD_LIST and model == "WordPiece":
            return from_vocabulary.from_vocab_txt(file, config, name)
        if format_name == PAIR and model == "BPE":
            return from_vocabulary.from_vocab_and_merges(file, config, name)
        if format_name == "sentencepiece" and model != "WordPiece":
            return from_vocabulary.from_sentencepiece(file, config, name)
    if name in (None, GENERIC) and format_name != WORD_LIST and not names_code(config):
        if format_name == "sentencepiece" and (name or config.settings.fields):
            return from_vocabulary.from_sentencepiece_without_class(file, config)
        if not file.files.find(CONFIG):
            return None
    raise _refusal(file, format_name, config, name)


def _refusal(file: File, format_name: str, config: Config, name: str | None) -> SplitbenchError:
    cause = f"its tokenizer class is {name or '':.60}, which splitbench lacks for a {file.name}"
    if names_code(config):
        cause = f"its tokenizer {_CODE}, and a {file.name} doesn't say how text is split"
    elif name in (None, GENERIC):
        cause = f"its {CONFIG} names no tokenizer_class that says how text is split"
    advice = ["Give a folder with the tokenizer.json that save_pretrained() writes."]
    if format_name == "sentencepiece":
        advice.append("The path of the file itself gives SentencePiece's ids, which may differ.")
    return SplitbenchError(f"{cause}.", *advice)
