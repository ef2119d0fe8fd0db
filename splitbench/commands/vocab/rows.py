"""The four kinds of row that `vocab` gives. Each names its `section`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class DecodedRow:
    """The `text` that the given ids decode to."""

    section: Literal["decoded"] = "decoded"
    tokenizer: str
    text: str


@dataclass(frozen=True, kw_only=True)
class ScriptRow:
    """How many `tokens` are in a `script`, by their first letter, and their `share` of all."""

    section: Literal["scripts"] = "scripts"
    tokenizer: str
    script: str
    tokens: int
    share: float


@dataclass(frozen=True, kw_only=True)
class TokenRow:
    r"""A `token` as the vocabulary spells it, with its `id` and the `script` of its first letter.

    `text` is what it stands for, with a part of a character as `\xe2`. `bytes` has the same in hex,
    and `length_bytes` their number.
    """

    section: Literal["tokens"] = "tokens"
    tokenizer: str
    id: int
    token: str
    text: str
    bytes: str
    length_bytes: int
    script: str


@dataclass(frozen=True, kw_only=True)
class OverlapRow:
    """How many byte strings are `shared` with the `other` vocabulary, special tokens aside.

    `only_tokenizer` and `only_other` count those that only one has. `shared_share` is the shared
    ones' share of all that either has.
    """

    section: Literal["overlap"] = "overlap"
    tokenizer: str
    other: str
    shared: int
    only_tokenizer: int
    only_other: int
    shared_share: float


VocabRow = DecodedRow | ScriptRow | TokenRow | OverlapRow
