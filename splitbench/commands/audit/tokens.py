"""Checks of a vocabulary's own make-up: partial characters, missing bytes, duplicates and gaps."""

from bisect import bisect_right
from collections.abc import Generator, Iterator
from itertools import pairwise

from splitbench.commands.audit.findings import (
    CheckResult,
    Instance,
    check_result,
    not_applicable,
    quoted,
)
from splitbench.document.figures import counted
from splitbench.engine.byte_alphabet import BYTE_OF_TOKEN
from splitbench.engine.pipeline import Pipeline
from splitbench.metrics.scripts import whole_text

NEVER_IN_UTF8 = frozenset({0xC0, 0xC1, *range(0xF5, 0x100)})
_UNASSIGNED_PLANES = frozenset({0xF1, 0xF2})  # the first bytes of planes 4 to 11
_CONTROLS = frozenset({*range(0x20), 0x7F} - {*b"\t\n\r"})
_SLICE = 2_000
_NO_BYTES = not_applicable("It has no tokens for raw bytes.")


class Inventory:
    """What each token stands for, once `read` is done. `ordinary` leaves out the added tokens and
    the unknown one; `fallbacks` are the ids of tokens such as `<0x41>`."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline, self.vocabulary = pipeline, pipeline.vocabulary
        self.has_bytes = self.vocabulary.byte_level or pipeline.model.byte_fallback
        self.ordinary: dict[int, bytes] = {}
        spellings = BYTE_OF_TOKEN if pipeline.model.byte_fallback else {}
        self.fallbacks = {
            id_: byte
            for token, byte in spellings.items()
            if (id_ := self.vocabulary.id_of(token)) is not None
        }

    def read(self) -> Generator[float, None, None]:
        vocabulary = self.vocabulary
        ids = sorted(vocabulary.tokens.keys() - vocabulary.added_ids - {vocabulary.unknown_id})
        for start in range(0, len(ids), _SLICE):
            some = ids[start : start + _SLICE]
            self.ordinary.update(zip(some, map(vocabulary.token_bytes, some), strict=True))
            yield start / len(ids)

    def body(self, id_: int) -> bytes:
        """An ordinary token's bytes, without the space that a mark for a word's edge stands for."""
        data, model = self.ordinary[id_], self.pipeline.model
        if id_ in self.fallbacks or not (model.prefix or model.suffix):
            return data
        token = self.vocabulary.tokens[id_]
        if model.prefix and (token == model.prefix or not token.startswith(model.prefix)):
            data = data[1:]
        if model.suffix and token.endswith(model.suffix):
            data = data[:-1]
        return data

    def shown(self, id_: int) -> str:
        """A token as it is spelled or, where that is the byte alphabet, its text."""
        if self.vocabulary.byte_level and id_ in self.ordinary:
            return self.ordinary[id_].decode(errors="backslashreplace")
        return self.vocabulary.tokens[id_]


def partial_utf8(inventory: Inventory) -> CheckResult:
    if not inventory.has_bytes:
        return _NO_BYTES
    broken = [id_ for id_, data in inventory.ordinary.items() if whole_text(data) is None]
    instances = [
        Instance(inventory.shown(id_), f"the bytes {data.hex(' ')}", id_)
        for id_ in broken
        if len(data := inventory.body(id_)) > 1
    ]
    return check_result(instances, "note", "Such a token starts or ends inside a character.")


def missing_bytes(inventory: Inventory) -> CheckResult:
    if not inventory.has_bytes:
        return _NO_BYTES
    vocabulary = inventory.vocabulary
    present = {*inventory.fallbacks.values()}
    # Under byte fallback, an ASCII character's own token serves for its byte.
    short = (id_ for id_, data in inventory.ordinary.items() if len(data) <= 3)
    singles = [*map(inventory.body, short), *map(vocabulary.token_bytes, vocabulary.added_ids)]
    present.update(data[0] for data in singles if len(data) == 1)
    missing = set(range(256)) - present
    needed, spare = sorted(missing - NEVER_IN_UTF8), sorted(missing & NEVER_IN_UTF8)
    instances = [
        *(Instance(f"0x{byte:02X}", f"needed for {quoted(_needing(byte))}") for byte in needed),
        *(Instance(f"0x{byte:02X}", "never occurs in UTF-8") for byte in spare),
    ]
    if needed and _UNASSIGNED_PLANES.issuperset(needed):
        return check_result(
            instances, "note", "Only characters that Unicode has not assigned are affected."
        )
    if needed and (_CONTROLS | _UNASSIGNED_PLANES).issuperset(needed):
        return check_result(instances, "note", "Of real text, only control characters are lost.")
    if needed:
        detail = f"{counted(len(needed), 'missing byte')} can occur in real text."
        return check_result(instances, "fault", detail)
    return check_result(
        instances, "harmless", "No missing byte occurs in UTF-8, so no text is affected."
    )


def _needing(byte: int) -> str:
    """A character whose UTF-8 has this byte.

    >>> _needing(0x41), _needing(0xA9), _needing(0xD0)
    ('A', 'é', 'Р')
    """
    tails = (b"\xa0" * length for length in range(4))
    tries = [bytes([byte]) + tail for tail in (*tails, b"\x80\x80", b"\x80\x80\x80")]
    return next(filter(None, map(whole_text, [*tries, bytes([0xC3, byte])])))


def duplicates(inventory: Inventory) -> CheckResult:
    vocabulary, model = inventory.vocabulary, inventory.pipeline.model
    # An added token stands where a word would.
    edge = b" " if model.prefix else b""
    added = {id_: edge + vocabulary.tokens[id_].encode() for id_ in sorted(vocabulary.added_ids)}
    first: dict[bytes, int] = {}
    instances = [
        Instance(inventory.shown(id_), f"the same text as id {other}", id_)
        for id_, data in (inventory.ordinary | added).items()
        if id_ not in inventory.fallbacks and (other := first.setdefault(data, id_)) != id_
    ]
    tokens = vocabulary.tokens
    sharing = [
        Instance(token, f"has the id of {quoted(tokens[id_])}", id_)
        for token, id_ in model.ids.items()
        if tokens[id_] != token
    ]
    sentences = [
        f"{counted(len(found), 'token has', 'tokens have')} the same {what} as another."
        for what, found in (("text", instances), ("id", sharing))
        if found
    ]
    return check_result([*sharing, *instances], "fault" if sharing else "note", " ".join(sentences))


def id_gaps(inventory: Inventory) -> CheckResult:
    ids = inventory.vocabulary.ids()
    if not ids or not (count := ids[-1] + 1 - len(ids)):
        return CheckResult(0, "ok")
    detail = f"It has {len(ids):,} tokens, but its ids need {ids[-1] + 1:,} embeddings."
    # Room is often left among the special tokens at the end. A hole before them is a mistake.
    last = max(inventory.ordinary, default=-1)
    is_hole = bisect_right(ids, last) <= last
    return CheckResult(count, "fault" if is_hole else "note", detail, _gaps(ids))


def _gaps(ids: list[int]) -> Iterator[Instance]:
    for before, after in pairwise([-1, *ids]):
        if (size := after - before - 1) == 1:
            yield Instance(str(before + 1), "1 id")
        elif size:
            yield Instance(f"{before + 1}-{after - 1}", f"{size:,} ids")
