"""Read a tokenizer from a file of any format in the table."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from splitbench.chat.templates import ChatFormat
from splitbench.engine.memo import collector_paused
from splitbench.engine.pretrained import PretrainedTokenizer, Provenance
from splitbench.errors import SplitbenchError
from splitbench.formats.files import MAX_FILE_BYTES, FetchError, File, InMemory, Loaded
from splitbench.formats.folder.config import Config
from splitbench.formats.folder.settings import UNFETCHED, with_config
from splitbench.formats.pack.binary import MAGIC
from splitbench.formats.pack.bundle import BUNDLE, read_bundle
from splitbench.formats.table import MARIAN, WORD_LIST, format_of
from splitbench.formats.tokenizer_json.settings import saved_settings
from splitbench.model_settings import (
    MODEL_CONFIG,
    SPECIAL_TOKENS_MAP,
    TOKENIZER_CONFIG,
    TOKENIZER_JSON,
    ModelSettings,
)

_CONFIGS = (TOKENIZER_CONFIG, SPECIAL_TOKENS_MAP, MODEL_CONFIG)


def read_file(file: File, *, name: str, source: str) -> PretrainedTokenizer:
    """The tokenizer in `file` and its companions. Errors name `source`."""
    with _reading(source):
        if file.head.startswith(MAGIC):
            from splitbench.formats.pack.reader import read_pack

            return PretrainedTokenizer(name, *read_pack(file.data))
        file, bundled = read_bundle(file) if file.head.startswith(BUNDLE) else (file, None)
        config = config_beside(file)
        if config and (config.files or file.name.lower() == MARIAN):
            from splitbench.formats.folder.reader import read_folder

            row, read = read_folder(file, config)
        else:
            read = (row := format_of(file)).read(file)
        loaded = read if isinstance(read, Loaded) else Loaded(read)
        settings = bundled or _settings(file, row.name, config, loaded)
        vars(file).pop("document", None)  # or the collector would wake to walk all of it
    pipeline, chat, warnings, changes, _ = loaded
    if file.files.unfetched:
        chat = replace(chat, unfetched=True)
    parts = [part for part in file.companions if not config or part not in config.files]
    digest = hashlib.sha256(b"".join(part.seen for part in (file, *parts)))
    of_file = digest.hexdigest() if changes and row.name != WORD_LIST else None
    digest.update(changes)
    alone = not (config and config.files) and not (row.name == "tiktoken" and parts)
    provenance = Provenance(source, digest.hexdigest(), row.name, file_sha256=of_file, alone=alone)
    return PretrainedTokenizer(name, pipeline, provenance, with_estimate(chat), warnings, settings)


def _settings(file: File, format_name: str, config: Config | None, loaded: Loaded) -> ModelSettings:
    """What the files that are already read say. `with_model_files` adds the rest."""
    settings = saved_settings(file.document) if format_name == TOKENIZER_JSON else loaded.settings
    if config is None:
        return settings
    settings = with_config(settings, config, loaded.chat.special_tokens, loaded.pipeline.vocabulary)
    unfetched = [name for name in _CONFIGS if name in file.files.unfetched]
    return replace(settings, unknown=dict.fromkeys(unfetched, UNFETCHED) | dict(settings.unknown))


def with_estimate(chat: ChatFormat) -> ChatFormat:
    """Kimi K2.5's code hands its template the tools as TypeScript, in this variable. With the
    template alone they are JSON, which the model is never shown."""
    if not any("tools_ts_str" in template for template in chat.templates.values()):
        return chat
    return replace(chat, estimate="the model's own code, which is never run, rewrites the tools")


def config_beside(file: File) -> Config | None:
    """The settings that apply to `file`."""
    return Config(file) if obeys_folder(file) else None


def obeys_folder(file: File) -> bool:
    """Whether the settings beside it apply. A GGUF holds its own."""
    return not (file.alone or file.head.startswith(b"GGUF"))


def read_tokenizer(
    data: bytes, *, name: str, source: str, pattern: str | None = None
) -> PretrainedTokenizer:
    """The tokenizer in one file's bytes. `pattern` is a rank file's split pattern or preset."""
    check_size(len(data), source)
    return read_file(File(InMemory({source: data}), source, pattern), name=name, source=source)


def check_size(size_bytes: int, source: str) -> None:
    """Refuse a file past the limit. Call it before reading or downloading."""
    if size_bytes > MAX_FILE_BYTES:
        raise SplitbenchError(
            f"{source} is larger than {MAX_FILE_BYTES // 2**20} MiB, the limit for a tokenizer "
            "file. If it holds a model's weights, give the tokenizer.json beside it."
        )


@contextmanager
def _reading(source: str) -> Iterator[None]:
    """Name the file in errors."""
    try:
        with collector_paused():
            yield
    except FetchError:
        raise
    except SplitbenchError as error:
        raise SplitbenchError(f"Can't load {source}:", error.message) from error
    except RecursionError:
        raise SplitbenchError(
            f"Can't load {source}: it is nested too deeply to be a tokenizer."
        ) from None
