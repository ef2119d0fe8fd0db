"""What a saved result records, so that it can be repeated and told from another."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.teaching.base import TrainableTokenizer
from splitbench.tokenizer import Tokenizer
from splitbench.version import __version__

Signature = dict[str, Any]


def make_signature(
    tokenizers: Iterable[Tokenizer],
    *,
    options: Mapping[str, object] | None = None,
    corpora: Iterable[Mapping[str, object]] = (),
) -> Signature:
    """The version, the options, and the source and content hash of each tokenizer and corpus."""
    return {
        "splitbench": __version__,
        "options": dict(options or {}),
        "tokenizers": [describe_tokenizer(tokenizer) for tokenizer in tokenizers],
        "corpora": [dict(corpus) for corpus in corpora],
    }


def describe_tokenizer(tokenizer: Tokenizer) -> dict[str, Any]:
    """Its `name`, `source` and `sha256`. The hash is None where there is no content to hash."""
    if isinstance(tokenizer, PretrainedTokenizer):
        origin = tokenizer.origin
        return _entry(tokenizer.name, origin.source, origin.sha256) | {"format": origin.format}
    if isinstance(tokenizer, TrainableTokenizer):
        learned = text_sha256(tokenizer.fingerprint()) if tokenizer.trained else None
        return _entry(tokenizer.name, "built-in", learned) | {"options": tokenizer.options}
    kind = type(tokenizer)
    built_in = kind.__module__.startswith("splitbench.")
    source = "built-in" if built_in else f"{kind.__module__}.{kind.__qualname__}"
    return _entry(tokenizer.name, source, None)


def describe_text(name: str, source: str, text: str) -> dict[str, Any]:
    """A text as an entry of a signature's `corpora`."""
    return _entry(name, source, text_sha256(text))


def text_sha256(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def _entry(name: str, source: str, sha256: str | None) -> dict[str, Any]:
    return {"name": name, "source": source, "sha256": sha256}
