"""Gather rows under a key, and name the members of a group in a sentence."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

NAMES_SHOWN = 6

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    """The items under each value of `key`, in order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def listing(names: Iterable[str]) -> str:
    """One name or more, each once: "a, b and c". A long list ends in "and 9 more"."""
    *most, last = dict.fromkeys(names)
    if len(most) >= NAMES_SHOWN:
        most, last = most[: NAMES_SHOWN - 1], f"{len(most) - NAMES_SHOWN + 2} more"
    return f"{', '.join(most)} and {last}" if most else last
