"""Text that a stream holds back, and the matches of a pattern in text that is still arriving."""

from splitbench.engine.regex import Pattern

_LONG = 1024


class HeldText:
    """Text awaiting more input. It says when another look is worth its cost.

    Looking at a long piece again after each small chunk would take quadratic time. Such a piece
    is looked at when a character arrives that it does not have yet, or it has grown by an eighth.
    """

    def __init__(self) -> None:
        self.hold("")

    def hold(self, text: str) -> None:
        self._parts = [text]
        self._patience = len(text) // 8 if len(text) > _LONG else 0
        self._seen = set(text) if self._patience else None

    def add(self, text: str, final: bool) -> str | None:
        """Return all the text, or None if it is too soon to look again."""
        self._parts.append(text)
        self._patience -= len(text)
        if self._seen and self._patience > 0 and not final and self._seen.issuperset(text):
            return None
        return "".join(self._parts)


def alternate(spans: list[tuple[int, int]], start: int, end: int) -> list[tuple[int, int, bool]]:
    """Cover `start` to `end` with (start, end, is_match): the matches and the gaps between."""
    items = []
    for first, last in spans:
        if first > start:
            items.append((start, first, False))
        items.append((first, last, True))
        start = last
    if end > start:
        items.append((start, end, False))
    return items


class MatchStream:
    """Turns arriving text into (text, is_match) items. A long gap may come as several items.

    It holds back from the first match attempt that reaches the end of the input so far, and keeps
    as much earlier text as the pattern can look back at.
    """

    def __init__(self, pattern: Pattern) -> None:
        self._pattern = pattern
        self._held = HeldText()
        self._start = 0
        self._after_match = False

    def feed(self, text: str, final: bool) -> list[tuple[str, bool]]:
        buffer = self._held.add(text, final)
        if not buffer:
            return []
        start = self._start
        if final:
            spans, hold = self._pattern.spans(buffer, start), len(buffer)
        else:
            spans, hold = self._pattern.settled(buffer, start)
        if self._after_match and spans and spans[0] == (start, start):
            spans = spans[1:]  # no empty match stands right after another match
        items = alternate(spans, start, hold)
        if items or final:
            self._after_match = not final and items[-1][2]
        self._start = 0 if final else min(hold, self._pattern.context + 1)
        self._held.hold("" if final else buffer[hold - self._start :])
        return [(buffer[first:last], is_match) for first, last, is_match in items]
