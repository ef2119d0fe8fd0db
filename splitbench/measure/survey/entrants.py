"""Get a survey's tokenizers ready: loaded, trained and named apart."""

import os
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.measure.given import TokenizerSpec, loaded
from splitbench.measure.signature import describe_text, describe_tokenizer
from splitbench.teaching import DEFAULT_CORPUS
from splitbench.teaching.base import TrainableTokenizer
from splitbench.tokenizer import Tokenizer


@dataclass
class Entrants:
    """The tokenizers by the name that their rows carry. One that did not load has its reason."""

    names: list[str] = field(default_factory=list)
    ready: dict[str, Tokenizer] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    training_text: dict[str, Any] | None = None
    notes: list[str] = field(default_factory=list)

    def describe(self, name: str) -> dict[str, Any]:
        """A ready tokenizer's entry in the signature."""
        return describe_tokenizer(self.ready[name]) | {"name": name}


def enter(
    specs: Iterable[TokenizerSpec], *, pattern: str | None = None, train: str | None = None
) -> Entrants:
    """Load each spec. A teaching tokenizer that is untrained learns from `train`, as a copy."""
    entrants = Entrants()
    for spec in specs:
        is_name = isinstance(spec, str | os.PathLike)
        try:
            tokenizer = loaded(spec, pattern)
        except SplitbenchError as error:
            entrants.errors[_add_name(entrants, str(spec))] = str(error)
            continue
        taken = is_name and tokenizer.name in entrants.names
        name = _add_name(entrants, str(spec) if taken else tokenizer.name)
        if isinstance(tokenizer, TrainableTokenizer) and not tokenizer.trained:
            tokenizer = _trained(tokenizer, train, entrants)
        entrants.ready[name] = tokenizer
    if not entrants.ready:
        raise SplitbenchError("\n".join(entrants.errors.values()) or "A survey needs a tokenizer.")
    return entrants


def _add_name(entrants: Entrants, name: str) -> str:
    while name in entrants.names:
        name = f"{name} ({len(entrants.names) + 1})"
    entrants.names.append(name)
    return name


def _trained(tokenizer: TrainableTokenizer, text: str | None, entrants: Entrants) -> Tokenizer:
    """Left alone it would learn from the first sample, and so favour that language."""
    source = "splitbench's built-in English text" if text is None else "the text that you gave"
    text = DEFAULT_CORPUS if text is None else text
    copy = deepcopy(tokenizer)
    copy.train(text)
    entrants.training_text = describe_text("training text", source, text)
    entrants.notes.append(f"{copy.name} was trained on {source} ({len(text):,} characters).")
    return copy
