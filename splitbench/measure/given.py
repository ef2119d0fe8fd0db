"""Tokenizers as a caller gives them: by name, by path or as objects, and one or several."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.tokenizer import Tokenizer

TokenizerSpec = str | os.PathLike[str] | Tokenizer


def listed(given: Any) -> list[Any]:
    """One name, path, mapping or tokenizer as a list, or several as they are."""
    is_one = isinstance(given, str | Mapping) or hasattr(given, "decode")
    return list(given) if isinstance(given, Iterable) and not is_one else [given]


def loaded(spec: TokenizerSpec, pattern: str | None = None) -> Tokenizer:
    """The tokenizer that `spec` names, or is."""
    if isinstance(spec, str | os.PathLike):
        # A page, which is handed its tokenizers, should not wait for this import.
        from splitbench.sources.load import load

        return load(spec, pattern=pattern)
    if lacking := [name for name in ("name", "encode", "decode") if not hasattr(spec, name)]:
        raise SplitbenchError(
            f"This {type(spec).__name__} has no {' or '.join(lacking)}. Give a tokenizer's name or "
            "file, or an object with name, encode and decode."
        )
    return spec
