"""What tokenizers are called in a result: by their labels, and never two alike."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any, Protocol

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.textfile import readable
from splitbench.teaching import TEACHING
from splitbench.tokenizer import Tokenizer

# Before a name, this rules out a path, as ./ rules out a name.
AS_NAME = "name:"
_LIBRARY_OF_CLASS = {
    "PreTrainedTokenizerBase": "transformers",
    "Tokenizer": "tokenizers",
    "BaseTokenizer": "tokenizers",
    "Encoding": "tiktoken",
    "SentencePieceProcessor": "sentencepiece",
}


class LibraryTokenizer(Protocol):
    """A tokenizer of `transformers`, `tokenizers`, `tiktoken` or `sentencepiece`."""

    def encode(self, *args: Any, **kwargs: Any) -> Any: ...

    def decode(self, *args: Any, **kwargs: Any) -> Any: ...


BareSpec = str | os.PathLike[str] | Tokenizer | LibraryTokenizer


@dataclass(frozen=True)
class Labelled:
    """A tokenizer under a name that its user chose, if `label` is not empty."""

    label: str
    spec: BareSpec


TokenizerSpec = BareSpec | Labelled


def library_of(given: object) -> str | None:
    """Whose tokenizer it is, told without an import. One with a user's own name and `encode`
    is that user's."""
    packages = {kind: kind.__module__.partition(".")[0] for kind in type(given).__mro__}
    for kind, package in packages.items():
        if _LIBRARY_OF_CLASS.get(kind.__name__) == package:
            encodes = next((packages[one] for one in packages if "encode" in vars(one)), package)
            is_users = hasattr(given, "name") and not encodes.startswith(package)
            return None if is_users else package
    return None


def split_label(spec: TokenizerSpec) -> tuple[str, BareSpec]:
    """The label, or "", and the tokenizer. A path that holds `=` is no label and spec.

    >>> split_label("mine=runs/lr=0.1"), split_label("runs/lr=0.1")
    (('mine', 'runs/lr=0.1'), ('', 'runs/lr=0.1'))
    """
    if isinstance(spec, Labelled):
        return spec.label, spec.spec
    if not isinstance(spec, str) or "=" not in spec or exists(spec):
        return "", spec
    label, bare = map(str.strip, spec.split("=", 1))
    if "/" in label or os.sep in label:
        return "", spec
    if not (label and bare):
        raise SplitbenchError(f"{spec!r:.80} needs a label before = and a tokenizer after it.")
    return readable(label), bare


def distinct_names(specs: Sequence[TokenizerSpec], names: Sequence[str]) -> list[str]:
    """Namesakes go by what was typed, and then by a number.

    >>> distinct_names(["a/x", "b/x", "gpt2", "gpt2"], ["x", "x", "gpt2", "gpt2"])
    ['a/x', 'b/x', 'gpt2', 'gpt2 (2)']
    """
    distinct: list[str] = []
    for spec, name in zip(specs, names, strict=True):
        if names.count(name) > 1 and (typed := as_typed(spec)):
            name = readable(typed)
        numbered = (f"{name} ({number})" for number in count(2))
        distinct.append(next(one for one in chain([name], numbered) if one not in distinct))
    return distinct


def as_typed(spec: TokenizerSpec) -> str:
    """The name or path that was given without a label, or ""."""
    label, bare = split_label(spec)
    return os.fspath(bare) if isinstance(bare, str | os.PathLike) and not label else ""


def teaching_name(spec: object) -> str | None:
    """The teaching tokenizer that `spec` names, if any. No file holds the same as one of those."""
    if not isinstance(spec, str) or (name := spec.removeprefix(AS_NAME)) not in TEACHING:
        return None
    if name == spec and exists(spec):
        from splitbench.sources.tokenizers.folder import holds_tokenizer  # a page never needs it

        if holds_tokenizer(Path(spec)):
            raise SplitbenchError(ambiguous(spec))
    return name


def ambiguous(spec: str) -> str:
    """What to say of a name when a file or folder that is called so holds a tokenizer too."""
    kind = "folder" if Path(spec).is_dir() else "file"
    return (
        f"{spec} is both a tokenizer's name and a {kind} here that holds a tokenizer. "
        f"Write ./{spec} for the {kind}, or {AS_NAME}{spec} for the name."
    )


def exists(typed: str) -> bool:
    # Unlike Path.exists, os.access is also False for a string that is too long to be a path.
    return "\0" not in typed and os.access(typed, os.F_OK)
