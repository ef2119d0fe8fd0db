"""Make a text as short as it can be while something stays true of it."""

from collections.abc import Callable, Generator, Iterator

_BUDGET = 400_000  # characters to encode, where a difference needs a long text
_PER_TRY = 20
_PAUSE = 8_000
_SHORT = 16


def shrinking(
    text: str, holds: Callable[[str], bool], enough: int = 1
) -> Generator[None, None, tuple[str, bool]]:
    """What is left, and whether no character of it can go. It stops at `enough` characters.

    >>> from splitbench.steps import finish
    >>> finish(shrinking("one, two, three", lambda text: "," in text and "h" in text))
    (',h', True)
    """
    spent, size = 0, max(len(text) // 2, 1)
    while len(text) > enough:
        start, before = 0, len(text)
        while start < len(text) > enough:
            shorter = text[:start] + text[start + size :]
            if shorter and holds(shorter):
                text = shorter
            else:
                start += size
            cost = len(shorter) + _PER_TRY
            if (spent := spent + cost) > _BUDGET:
                return text, False
            if spent % _PAUSE < cost:
                yield
        if size == 1 and len(text) == before:
            break
        size = max(min(size, len(text)) // 2, 1)
    if len(text) <= _SHORT and (simpler := next(filter(holds, _simpler(text)), "")):
        return (yield from shrinking(simpler, holds, enough))
    return text, True


def _simpler(text: str) -> Iterator[str]:
    """Its parts, as two characters may be able to go together where neither can alone; then the
    text with a plainer character for an odd one."""
    for size in range(1, len(text) - 1):
        yield from (text[at : at + size] for at in range(len(text) - size + 1))
    for at, char in enumerate(text):
        if not " " <= char <= "~":
            yield from (text[:at] + plain + text[at + 1 :] for plain in "a ")
