"""Tokenizers' names, cut to the room that a chart has for them."""

from collections.abc import Iterable

from splitbench.document.width import excerpt

NAME_CHARACTERS = 20


def short_names(names: Iterable[str]) -> dict[str, str]:
    """A long name loses its owner or folders, then its middle, but never what tells it apart.

    >>> [*short_names(["HuggingFaceTB/SmolLM3-3B", "Qwen/Qwen3-30B-A3B-Instruct-2507"]).values()]
    ['…/SmolLM3-3B', 'Qwen3-30B-…ruct-2507']
    """
    names = [*dict.fromkeys(names)]
    short = {name: _cut(name) for name in names}
    for name in names:
        if len(alike := [other for other in names if _cut(other) == _cut(name)]) > 1:
            short[name] = _around_difference(name, alike)
    taken = [*short.values()]
    return {name: cut if taken.count(cut) == 1 else name for name, cut in short.items()}


def _cut(name: str) -> str:
    if len(name) <= NAME_CHARACTERS:
        return name
    tails = (f"…{name[at:]}" for at, character in enumerate(name[:-1]) if character == "/")
    if fitting := next((tail for tail in tails if len(tail) <= NAME_CHARACTERS), None):
        return fitting
    last, half = name.rstrip("/").rpartition("/")[2], NAME_CHARACTERS // 2
    return last if len(last) <= NAME_CHARACTERS else f"{last[:half]}…{last[1 - half :]}"


def _around_difference(name: str, alike: list[str]) -> str:
    same = (len({*characters}) == 1 for characters in zip(*alike, strict=False))
    first = next((at for at, equal in enumerate(same) if not equal), min(map(len, alike)))
    start = max(0, first - NAME_CHARACTERS // 2)
    return excerpt(name, NAME_CHARACTERS - 2, start)
