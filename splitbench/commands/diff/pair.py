"""The question that a diff asks of each text: do the two differ on it, and from which stage on?"""

from collections.abc import Callable
from typing import Any

from splitbench.commands.diff import rows
from splitbench.commands.diff.blame import first_to_diverge
from splitbench.commands.diff.side import Refusal, Side, agree, attempt
from splitbench.engine.added_tokens import longest_of
from splitbench.tokenizer import Prepared

CUT = "cut"  # the tokens differ, for a reason that takes longer to find
REFUSED = "refused"  # both fail on it, which shows nothing


class Pair:
    """Two tokenizers, and what can be compared between them. `left_out` says what can't."""

    def __init__(self, first: Prepared, second: Prepared) -> None:
        self.sides = self.a, self.b = Side(first), Side(second)
        a, b = self.sides
        self.has_vocabularies = bool(a.pipeline and b.pipeline)
        self.staged = a.staged and b.staged
        self.by_id = a.has_ids and b.has_ids
        self.compares_added = a.holds_added and b.holds_added
        self.compares_around = self.has_vocabularies and a.holds_around == b.holds_around
        self.compares_chats = a.holds_chat and b.holds_chat
        added = {t.content for side in self.sides if side.pipeline for t in side.pipeline.added}
        avoids = self.has_vocabularies and added and not self.compares_added
        self._avoided = longest_of(added) if avoids else None
        special = (side.pipeline.vocabulary.skipped_ids for side in self.sides if side.pipeline)
        self._special = frozenset[int]().union(*special if self.compares_added else ())
        self._encoders = [self._encoder(side) for side in self.sides]
        self._decoders = [
            side.prepared.text_of if self.by_id else side.prepared.decode for side in self.sides
        ]

    def _encoder(self, side: Side) -> Callable[[str], list[Any]]:
        encode = side.prepared.codes if self.by_id else side.prepared.encode
        return encode if side.pipeline else lambda text: [*encode(text)]

    @property
    def left_out(self) -> list[str]:
        reasons = [] if self.by_id else ["Ids: tokens were compared as they are spelled."]
        for side, other in (self.sides, self.sides[::-1]):
            if not side.pipeline:
                reasons.append(f"Vocabulary and stages: {side.name} has none to look into.")
                continue
            if not side.staged:
                reasons.append(f"Stages: {side.name} runs code of its own.")
            if other.holds_added and not side.holds_added and self._avoided:
                reasons.append(f"Added tokens, and text that spells one: {_lacks(side)}")
            if other.holds_around and not side.holds_around:
                reasons.append(f"What is put around a text, such as a BOS: {_lacks(side)}")
            if other.chat.templates and not side.holds_chat:
                reasons.append(
                    f"Chats: {side.name} was read without settings that hold a template."
                )
        return reasons

    def comparable(self, text: str) -> list[str]:
        """The stretches of `text` that spell nothing for which one file has no place."""
        return [*filter(None, self._avoided.split(text)[::2])] if self._avoided else [text]

    def can_compare(self, text: str) -> bool:
        return not (self._avoided and self._avoided.search(text))

    def codes(self, text: str) -> tuple[Any, Any]:
        """Each one's ids, or tokens if either has no ids, or a `Refusal`."""
        return attempt(self._encoders[0], text), attempt(self._encoders[1], text)

    def decoded(self, codes: list[Any]) -> tuple[Any, Any, bool]:
        """What each makes of the same ids, and whether that is with special tokens skipped."""
        first, second = attempt(self._decoders[0], codes), attempt(self._decoders[1], codes)
        if first != second or self._special.isdisjoint(codes):
            return first, second, False
        return attempt(self.a.without_special, codes), attempt(self.b.without_special, codes), True

    def check(self, text: str) -> str | None:
        """None if they agree. Else IDS if only the numbers differ, DECODER, CUT or REFUSED."""
        first, second = self.codes(text)
        if isinstance(first, Refusal) or isinstance(second, Refusal):
            return REFUSED if agree(first, second) else CUT
        if first == second:
            return None if agree(*self.decoded(first)[:2]) else rows.DECODER
        if self.has_vocabularies and len(first) == len(second):
            ours, theirs = self.a.bytes_by_id.__getitem__, self.b.bytes_by_id.__getitem__
            tokens = [*map(ours, first)], [*map(theirs, second)]
            if self.a.marks_words != self.b.marks_words:  # then a space is no part of a token
                tokens = [*map(bytes.strip, tokens[0])], [*map(bytes.strip, tokens[1])]
            if tokens[0] == tokens[1]:
                return rows.IDS
        return CUT

    def stage(self, text: str) -> str | None:
        """The first stage at which they diverge, if they do."""
        difference = self.check(text) if text and self.can_compare(text) else None
        return self.blame(text) if difference == CUT else difference

    def blame(self, text: str) -> str:
        """The stage, for a text that they cut differently."""
        return first_to_diverge(self.a, self.b, text) if self.staged else rows.UNKNOWN_STAGE


def _lacks(side: Side) -> str:
    return f"{side.name} has no place for that."
