"""The four kinds of row that `vocab` gives. Each names its `section`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class DecodedRow:
    section: Literal["decoded"] = "decoded"
    tokenizer: str
    text: str


@dataclass(frozen=True, kw_only=True)
class ScriptRow:
    section: Literal["scripts"] = "scripts"
    tokenizer: str
    script: str
    tokens: int
    share: float


@dataclass(frozen=True, kw_only=True)
class TokenRow:
    r"""`text` is what it stands for, with a part of a character as `\xe2`. `bytes` are in hex."""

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
    """How many byte strings both have, and only one. Special tokens are left out."""

    section: Literal["overlap"] = "overlap"
    tokenizer: str
    other: str
    shared: int
    only_tokenizer: int
    only_other: int
    shared_share: float


VocabRow = DecodedRow | ScriptRow | TokenRow | OverlapRow
