"""A comparison as a result: measured now, or put together from saved files."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from splitbench.chat.prompt import Prompt
from splitbench.jobs.signature import teaching_names
from splitbench.metrics.cells import Stripe
from splitbench.result import Record, Result, Saved, Signature
from splitbench.tokenizer import Span

# With a role after it, the key of that role's tokens in a chat's row.
ROLE_KEY = "role_"


class Extent(NamedTuple):
    """The part of a text of `length` characters that is drawn."""

    start: int
    end: int
    length: int


@dataclass
class Comparison(Result):
    """Figures for a whole text, and stripes for the `extent` of it that was asked for, if any."""

    kind = "compare"

    signature: Signature
    rows: Sequence[Record]
    stripes: Sequence[Stripe] = ()
    extent: Extent | None = None
    warnings: Sequence[str] = ()
    files: Sequence[Saved] = ()

    def _beside_rows(self) -> dict[str, Any]:
        if self.extent is None:
            return super()._beside_rows()
        spans = {
            stripe.name: [span._asdict() for span in _spans(stripe, self.extent.length)]
            for stripe in self.stripes
        }
        window = {"start": self.extent.start, "end": self.extent.end}
        return {"window": window, "spans": spans} | super()._beside_rows()


def _spans(stripe: Stripe, length: int) -> list[Span]:
    """A special token stands for no text, at the start or the end."""
    before = [Span(token, "", 0, 0, id_) for token, id_ in stripe.before]
    after = [Span(token, "", length, length, id_) for token, id_ in stripe.after]
    return [*before, *(span for cell in stripe.cells for span in cell.spans), *after]


@dataclass
class ChatComparison(Comparison):
    """Each model has its own prompt, and the `extent` is a part of the longest."""

    shown_by = "chat"

    prompts: Mapping[str, Prompt] = field(default_factory=dict)

    @property
    def failed(self) -> Sequence[Record]:
        return [row for row in self.rows if row.get("error")]

    def _beside_rows(self) -> dict[str, Any]:
        beside = super()._beside_rows()
        for name, spans in beside.get("spans", {}).items():
            for span in spans:
                role = self.prompts[name].role_of(span["start"], span["end"])
                span |= {"template": role is None, "role": role}
        return {"prompts": {name: prompt.text for name, prompt in self.prompts.items()}} | beside


@dataclass
class _ChatFigures:
    """What a report reads of a chat's saved row, besides each role's tokens."""

    tokens: int | None
    content_tokens: int | None
    overhead: int | None
    dropped_tokens: int | None
    cost: float | None
    context_used: float | None
    method: str | None
    round_trip_loss: float | None
    error: str | None


@dataclass
class _Figures:
    """What a report reads of a saved row."""

    tokens: int
    avg_tokens_per_word: float | None
    fragmented_word_ratio: float | None
    lost_characters: int | None
    encode_chars_per_second: float | None
    decode_tokens_per_second: float | None
    encode_mean_ms: float | None
    round_trip_loss: float | None
    round_trip_lost: str | None
    round_trip_changes: str | None
    first_difference: int | None
    went_in: str | None
    came_back: str | None
    teaching: bool | None


def saved_comparisons(files: Sequence[Saved]) -> list[Comparison]:
    """One for each text, since counts compare only on the same. They are told by its hash."""
    groups: dict[str, list[Saved]] = defaultdict(list)
    for saved in files:
        _check(saved)
        hashes = [entry.get("sha256") for entry in saved.signature.get("corpora", [])]
        groups[str(hashes[0]) if hashes and hashes[0] else saved.name].append(saved)
    return [
        (ChatComparison if _is_chat(first) else Comparison)(
            first.signature, _rows([first, *others]), files=[first, *others]
        )
        for first, *others in groups.values()
    ]


def _is_chat(saved: Saved) -> bool:
    return any(entry["name"] == "chat" for entry in saved.signature.get("corpora", []))


def _check(saved: Saved) -> None:
    if not _is_chat(saved):
        saved.records(_Figures)
        return
    saved.records(_ChatFigures)
    for number, row in enumerate(saved.rows, 1):
        for key in () if row.get("error") else ("tokens", *row):
            if key.startswith(("tokens", ROLE_KEY)) and type(row.get(key)) is not int:
                raise saved.impossible(number, key, row.get(key))


def _rows(files: Sequence[Saved]) -> list[Record]:
    """All rows. A tokenizer that several files have is named with its file."""
    names = Counter(name for saved in files for name in {row["tokenizer"] for row in saved.rows})
    rows: list[Record] = []
    for saved in files:
        teaching = teaching_names(saved.signature)
        for row in saved.rows:
            name = row["tokenizer"]
            label = f"{name} ({saved.name})" if names[name] > 1 else name
            rows.append({"teaching": name in teaching, **row, "tokenizer": label})
    return rows
