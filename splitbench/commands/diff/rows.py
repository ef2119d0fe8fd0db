"""The kinds of row in a diff, and the stages at which two tokenizers may part."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from splitbench.metrics.cells import Kind

ADDED = "special-tokens"
NORMALIZER = "normalizer"
SPLIT = "split-pattern"
MODEL = "model"
IDS = "ids"
POST_PROCESSOR = "post-processor"
DECODER = "decoder"
CHAT = "chat-template"
UNKNOWN_STAGE = "unknown"  # of a tokenizer that runs code of its own
# In the order that a text passes through them.
STAGES = (ADDED, NORMALIZER, SPLIT, MODEL, IDS, POST_PROCESSOR, DECODER, CHAT, UNKNOWN_STAGE)

SettingKind = Literal["bos-id", "eos-id", "pad-id", "stop-ids", "saved-truncation", "saved-padding"]
BOS: SettingKind = "bos-id"
EOS: SettingKind = "eos-id"
PAD: SettingKind = "pad-id"
STOPS: SettingKind = "stop-ids"
TRUNCATION: SettingKind = "saved-truncation"
PADDING: SettingKind = "saved-padding"

PROBES = "probes: "  # begins the name of each sort of generated text

# A cell of a stripe as a file holds it: its kind, its text, its tokens with their ids, and the
# bytes of each in hex.
SavedCell = tuple[Kind, str, Sequence[tuple[str, int | None]], Sequence[str]]
SavedStripes = tuple[Sequence[SavedCell], Sequence[SavedCell]]  # A's cells, then B's


@dataclass(frozen=True, kw_only=True)
class _Row(Mapping[str, Any]):
    """Rows of different kinds have different fields, so each is also a mapping."""

    tokenizer: str = ""  # both names

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))


@dataclass(frozen=True, kw_only=True)
class Example(_Row):
    """A `text` on which they differ from `stage` on. It stands for `count` of the texts tried.

    Each side gives `ids_a` or `ids_b`, which are tokens where there are no ids, or fails with
    `error_a` or `error_b`. `output_a` and `output_b` are a decoded text or a rendered chat, as
    `what` says; a chat's `text` is its request as JSON. It is `minimal` unless the search for a
    shorter one was given up. `place` says where the corpus has it, and `tokenizer` names both
    sides.
    """

    kind: Literal["text"] = "text"
    stage: str
    text: str
    what: str | None
    output_a: str | None
    output_b: str | None
    ids_a: list[int | str]
    error_a: str | None
    ids_b: list[int | str]
    error_b: str | None
    count: int
    minimal: bool
    place: str | None  # in the corpus


@dataclass(frozen=True, kw_only=True)
class SettingDifference(_Row):
    """A setting that makes two models behave differently. `what` names it in words.

    `a` and `b` are its values in words. `ids_a` and `ids_b` are the ids that it names or, with a
    `text`, those that `tokenizers` gives for that. The `kind` is one of these:

    - "bos-id", "eos-id" and "pad-id": the tokenizer's own, or a BOS or pad id that both models'
      configs state
    - "stop-ids": where generation ends, in any order
    - "saved-truncation" and "saved-padding": what `tokenizers` does to each text
    """

    kind: SettingKind
    what: str
    a: str
    b: str
    text: str | None = None
    ids_a: list[int] = field(default_factory=list)
    ids_b: list[int] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Tried(_Row):
    """`count` texts of the sort `what` were tried, and `differing` of them differ.

    It is not `complete` if the search stopped early, having seen enough differences.
    """

    kind: Literal["tried"] = "tried"
    what: str
    count: int
    differing: int
    complete: bool


@dataclass(frozen=True, kw_only=True)
class NotCompared(_Row):
    """`what` could not be compared, mostly because one of the files has no place for it."""

    kind: Literal["not-compared"] = "not-compared"
    what: str


@dataclass(frozen=True, kw_only=True)
class FileDifference(_Row):
    """A part of the files that differs, which need not change any id. `kind` names the part.

    It is either a setting with the values `a` and `b`, or `count` entries with some `examples`.
    `what` says which setting, or what is so of those entries.
    """

    kind: str
    what: str
    a: str | None = None
    b: str | None = None
    count: int | None = None
    examples: list[str]


Row = Example | SettingDifference | Tried | NotCompared | FileDifference
