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
    """A text on which they differ from `stage` on. It stands for `count` of the texts tried.

    An `output` is a decoded text or a rendered chat, as `what` says.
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
    """A setting that makes two models behave differently. `a` and `b` are its values in words.

    The ids are those that it names or, with a `text`, those that `tokenizers` gives for that.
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
    """How many texts of one sort were tried. It is not `complete` if the search had seen enough."""

    kind: Literal["tried"] = "tried"
    what: str
    count: int
    differing: int
    complete: bool


@dataclass(frozen=True, kw_only=True)
class NotCompared(_Row):
    """Something that one of the files has no place for."""

    kind: Literal["not-compared"] = "not-compared"
    what: str


@dataclass(frozen=True, kw_only=True)
class FileDifference(_Row):
    """A part of the files that differs, which need not change any id. `kind` names the part.

    It is either a setting with the values `a` and `b`, or `count` entries with some `examples`.
    """

    kind: str
    what: str
    a: str | None = None
    b: str | None = None
    count: int | None = None
    examples: list[str]


Row = Example | SettingDifference | Tried | NotCompared | FileDifference
