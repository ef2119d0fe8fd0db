"""SentencePiece's normalizer: its character rules, then its three whitespace options.

They are one stage because the options see the rules' units. Spaces inside one unit are never
squeezed, and a text whose every character is deleted still gets its dummy space.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from splitbench.engine.sentencepiece.rules import BOUND_SPACE, CharacterRules
from splitbench.engine.stage import Rewriter, StageStream, TextEdit

_SPACES = " " + BOUND_SPACE
_EXTRA_SPACES = re.compile(f"( {BOUND_SPACE}*) [{_SPACES}]*")


@dataclass(frozen=True)
class Whitespace:
    """What becomes of spaces."""

    marker: str
    """How a space is written: MARKER, or a space if `escape_whitespaces` is off."""
    add_dummy: bool
    remove_extra: bool
    as_suffix: bool = False

    @property
    def dummies(self) -> tuple[str, str]:
        """What is put before and after a text."""
        dummy = self.marker if self.add_dummy else ""
        return ("", dummy) if self.as_suffix else (dummy, "")

    def escape(self, text: str) -> str:
        return text.replace(" ", self.marker).replace(BOUND_SPACE, self.marker)

    def counts_as_text(self, unit: TextEdit) -> bool:
        return unit[2] != " " or not self.remove_extra


class SentencePieceNormalizer(Rewriter):
    name = "SentencePiece"

    def __init__(self, rules: CharacterRules, whitespace: Whitespace) -> None:
        self._rules = rules
        self._whitespace = whitespace

    def without_dummy(self) -> "SentencePieceNormalizer":
        return SentencePieceNormalizer(self._rules, replace(self._whitespace, add_dummy=False))

    def between_words(self, text: str) -> str:
        """What letters with one space between them become, or "" if a rule may reach them."""
        return self._whitespace.escape(text) if self._rules.are_idle else ""

    def apply(self, text: str) -> str:
        return self.stream()(text, True)[0]

    def stream(self) -> StageStream:
        return _NormalizerStream(self._rules, self._whitespace).feed

    def edits(self, text: str) -> Iterable[TextEdit]:
        whitespace = self._whitespace
        units = [*self._rules.units(text)]
        first = next((at for at, unit in enumerate(units) if whitespace.counts_as_text(unit)), None)
        if first is None:
            return [(0, len(text), "")]
        before, after = whitespace.dummies
        begin = units[first][0]
        edits = [(0, begin, ""), (begin, begin, before), *self._escaped(units[first:])]
        if whitespace.remove_extra:
            _trim_end(edits, whitespace.marker)
        edits.append((len(text), len(text), after))
        return [(start, end, new) for start, end, new in edits if new != text[start:end]]

    def _escaped(self, units: list[TextEdit]) -> Iterable[TextEdit]:
        after_space = squeeze = self._whitespace.remove_extra
        for start, end, new in units:
            kept = new.lstrip(_SPACES) if after_space else new
            if kept:
                after_space = squeeze and kept[-1] in _SPACES
            yield start, end, self._whitespace.escape(kept)


def _trim_end(edits: list[TextEdit], marker: str) -> None:
    for at in reversed(range(len(edits))):
        start, end, new = edits[at]
        edits[at] = start, end, new.rstrip(marker)
        if edits[at][2]:
            return


class _NormalizerStream:
    """Holds back the start of a possible rule, and a count of markers that may end the text."""

    def __init__(self, rules: CharacterRules, whitespace: Whitespace) -> None:
        self._rules = rules
        self._whitespace = whitespace
        self._begin()

    def _begin(self) -> None:
        self._unsettled = ""
        self._started = False
        self._after_space = True
        self._trailing = 0

    def feed(self, text: str, final: bool) -> list[str]:
        text = self._unsettled + text
        settled = len(text) if final else self._rules.settled(text)
        self._unsettled = text[settled:]
        normal = self._normalize(text[:settled])
        if final:
            normal += self._whitespace.dummies[1] if self._started else ""
            self._begin()
        return [normal]

    def _normalize(self, text: str) -> str:
        whitespace, dummy = self._whitespace, ""
        if not self._started:
            if not any(map(whitespace.counts_as_text, self._rules.units(text))):
                return ""
            self._started, dummy = True, whitespace.dummies[0]
        mapped = self._rules.apply(text)
        if not whitespace.remove_extra:
            return dummy + whitespace.escape(mapped)
        return self._without_trailing(dummy + whitespace.escape(self._squeezed(mapped)))

    def _squeezed(self, text: str) -> str:
        text = text.lstrip(_SPACES) if self._after_space else text
        if text:
            self._after_space = text[-1] in _SPACES
        return _EXTRA_SPACES.sub(r"\1", text)

    def _without_trailing(self, text: str) -> str:
        marker = self._whitespace.marker
        body = text.rstrip(marker)
        released = self._trailing if body else 0
        self._trailing += len(text) - len(body) - released
        return marker * released + body
