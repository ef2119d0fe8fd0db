"""Turn whatever a user gives (names, paths, objects; one or several) into prepared tokenizers."""

import os
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, cast

from splitbench.engine.prepared import PreparedPipeline
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.sources.tokenizers.names import (
    BareSpec,
    Labelled,
    library_of,
    split_label,
    teaching_name,
)
from splitbench.sources.tokenizers.names import TokenizerSpec as TokenizerSpec
from splitbench.teaching import TeachingSettings
from splitbench.teaching.base import TeachingTokenizer
from splitbench.teaching.prepared import PreparedTeaching
from splitbench.tokenizer import Prepared, Span, Tokenizer, require_text

TokenizerSpecs = TokenizerSpec | Iterable[TokenizerSpec] | Mapping[str, BareSpec]


def prepare(
    spec: TokenizerSpec, pattern: str | None = None, teaching: TeachingSettings | None = None
) -> Prepared:
    """The tokenizer that `spec` names, or is. `teaching` sets up a teaching tokenizer's name."""
    label, spec = split_label(spec)
    if label:
        labelled = copy(_unlabelled(spec, pattern, teaching))
        labelled.name = label
        return labelled
    return _unlabelled(spec, pattern, teaching)


def _unlabelled(spec: BareSpec, pattern: str | None, teaching: TeachingSettings | None) -> Prepared:
    if teaching and (name := teaching_name(spec)):
        return prepare(teaching.create(name)).learn(teaching.training_text)
    if isinstance(spec, str | os.PathLike) or library_of(spec):
        # A page, which is handed its tokenizers, should not wait for this import.
        from splitbench.sources.tokenizers.load import load

        return _wrapped(load(spec, pattern=pattern))
    if lacking := [name for name in ("name", "encode", "decode") if not hasattr(spec, name)]:
        raise SplitbenchError(
            f"This {type(spec).__name__} has no {' or '.join(lacking)}. Give a tokenizer's name or "
            "file, or an object with name, encode and decode."
        )
    return _wrapped(cast(Tokenizer, spec))


def _wrapped(tokenizer: Tokenizer) -> Prepared:
    if isinstance(tokenizer, Prepared):
        return tokenizer
    if isinstance(tokenizer, PretrainedTokenizer):
        return PreparedPipeline(tokenizer)
    return (PreparedTeaching if isinstance(tokenizer, TeachingTokenizer) else Prepared)(tokenizer)


def listed_specs(given: TokenizerSpecs) -> list[TokenizerSpec]:
    """One tokenizer, several, or a mapping from labels to them, as a list."""
    if isinstance(given, Mapping):
        return [Labelled(str(label), spec) for label, spec in given.items()]
    return listed(given)


def listed(given: Any) -> list[Any]:
    """One name, path, mapping or tokenizer as a list, or several as they are."""
    is_one = isinstance(given, str | Mapping) or hasattr(given, "decode")
    return list(given) if isinstance(given, Iterable) and not is_one else [given]


def token_spans(tokenizer: TokenizerSpec, text: str) -> list[Span]:
    """One span for each token of `text`, in order, in time linear in the text.

    A pretrained tokenizer knows its offsets and ids. For any other, the tokens are looked up in
    the text, allowing for case, accents, dropped text, marks such as `##` and split bytes.

    Where such a token could stand in more than one place, its span is a best guess.

    >>> from splitbench import WhitespaceTokenizer
    >>> token_spans(WhitespaceTokenizer(), "to be")[-1]
    Span(token='be', text='be', start=3, end=5, id=None)
    """
    require_text(text)
    return prepare(tokenizer).spans(text)
