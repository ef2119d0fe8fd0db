"""Other libraries' tokenizers as ours, made of what they hold. No library is imported."""

import hashlib
import json
from contextlib import suppress
from copy import deepcopy
from typing import Any

from splitbench.chat.templates import BATCH_SETTINGS, ChatFormat
from splitbench.engine.delegating import DelegatingPipeline
from splitbench.engine.pretrained import PretrainedTokenizer, Provenance
from splitbench.engine.stream_encoder import StreamEncoder
from splitbench.errors import SplitbenchError
from splitbench.formats.detect import read_tokenizer, with_estimate
from splitbench.formats.folder.window import window_of
from splitbench.model_settings import TOKENIZER_CONFIG, ModelSettings, Setting


class DelegatingTokenizer(PretrainedTokenizer):
    """One that runs its library's code, and so has no content that a cache could go by."""

    pipeline: DelegatingPipeline

    def stream_encoder(
        self, *, add_special_tokens: bool = False, match_special: bool = True
    ) -> StreamEncoder:
        pipeline = self.pipeline if match_special else self.pipeline.splitting_special
        return StreamEncoder(pipeline, add_special_tokens, match_special)


def converted(given: Any, library: str) -> PretrainedTokenizer:
    """What `given` is at this moment: tokens that are added to it later don't count."""
    kind = type(given).__name__
    names = (getattr(given, attribute, None) for attribute in ("name", "name_or_path"))
    name = next((name for name in names if name and isinstance(name, str)), kind)
    source = f"a {kind} of {library}"
    if library == "tiktoken":
        return _of_tiktoken(given, name, source)
    if library == "sentencepiece":
        if not (data := given.serialized_model_proto()):
            raise SplitbenchError(f"This {kind} is empty. Load a model into it first.")
        return read_tokenizer(data, name=name, source=source)
    if library == "tokenizers":
        if getattr(given, "encode_special_tokens", False):
            raise SplitbenchError(
                f"Can't load {source}: it has encode_special_tokens set. Unset that, and give "
                "match_special=False when you encode."
            )
        return _of_tokenizers(given, name, source)
    return _of_transformers(given, name, source)


def _of_tiktoken(given: Any, name: str, source: str) -> PretrainedTokenizer:
    from splitbench.formats.ranks import build, spelled

    content = given._mergeable_ranks, given._pat_str, given._special_tokens
    sha256 = hashlib.sha256(repr(content).encode()).hexdigest()
    try:
        pipeline = build(spelled(content[0]), *content[1:])
        return PretrainedTokenizer(name, pipeline, Provenance(source, sha256, "tiktoken"))
    except SplitbenchError as error:
        raise SplitbenchError(f"Can't load {source}:", error.message) from error


def _of_tokenizers(given: Any, name: str, source: str) -> PretrainedTokenizer:
    try:
        text = given.to_str()
    except Exception as error:  # The library raises no narrower class.
        raise SplitbenchError(
            f"Can't load {source}: {error}. Wrap it in an object with name, encode and decode."
        ) from error
    return read_tokenizer(text.encode(), name=name, source=source)


def _of_transformers(given: Any, name: str, source: str) -> PretrainedTokenizer:
    backend = getattr(given, "backend_tokenizer", None)
    tokenizer = None
    if backend is not None and not given.split_special_tokens:
        # One with a stage in Python, such as RoFormer's, can't be written out.
        with suppress(SplitbenchError):
            tokenizer = _of_tokenizers(backend, name, source)
    if tokenizer is None:
        vocabulary = json.dumps(given.get_vocab(), sort_keys=True).encode()
        provenance = Provenance(source, hashlib.sha256(vocabulary).hexdigest(), "transformers")
        try:
            tokenizer = DelegatingTokenizer(name, DelegatingPipeline(deepcopy(given)), provenance)
        except (SplitbenchError, AttributeError, TypeError, ValueError) as error:
            raise SplitbenchError(f"Can't load {source}: {error}") from error
    templates = getattr(given, "chat_template", None) or {}
    named = {"default": templates} if isinstance(templates, str) else dict(templates)
    passed_on = {key: getattr(given, key) for key in BATCH_SETTINGS}
    roles = [*given.special_tokens_map.values()]
    passed_on["additional_special_tokens"] = [t for t in given.all_special_tokens if t not in roles]
    chat = ChatFormat(named, dict(given.special_tokens_map), passed_on=passed_on)
    tokenizer.chat = with_estimate(chat)
    tokenizer.settings = _settings_of(given)
    return tokenizer


def _settings_of(given: Any) -> ModelSettings:
    """Its backend's truncation and padding are left out: they are those of its latest call."""

    def own(key: str) -> Setting[int] | None:
        id_ = getattr(given, f"{key}_id", None)
        return None if id_ is None else Setting(id_, TOKENIZER_CONFIG, key)

    window, window_source = window_of({"model_max_length": given.model_max_length}, {})
    return ModelSettings(
        bos=own("bos_token"),
        eos=own("eos_token"),
        pad=own("pad_token"),
        window=window,
        window_source=window_source,
        files=(TOKENIZER_CONFIG,),
    )
