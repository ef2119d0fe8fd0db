"""The tree that every syntax is parsed to. Flags, anchors and case folding are already undone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from splitbench.engine.unicode.charset import EVERYTHING, CharSet

Greed = Literal["greedy", "lazy", "possessive"]


@dataclass(frozen=True)
class Series:
    """Each item in turn. With no items it matches the empty string."""

    items: tuple["Node", ...]


@dataclass(frozen=True)
class Choice:
    """The first option that leads to a match."""

    options: tuple["Node", ...]


@dataclass(frozen=True)
class Repeat:
    """`body`, `least` to `most` times; a `most` of None is no limit."""

    body: "Node"
    least: int
    most: int | None
    greed: Greed = "greedy"


@dataclass(frozen=True)
class Atomic:
    """The first way in which `body` matches, never reconsidered."""

    body: "Node"


@dataclass(frozen=True)
class Look:
    """A look-ahead or look-behind. The body of a look-behind has one fixed width."""

    body: "Node"
    behind: bool = False
    negated: bool = False


# A CharSet matches one character.
Node = CharSet | Series | Choice | Repeat | Atomic | Look


def series(items: Iterable[Node]) -> Node:
    """The items in turn, with no needless nesting."""
    flat = [part for item in items for part in (item.items if type(item) is Series else (item,))]
    return flat[0] if len(flat) == 1 else Series(tuple(flat))


def choice(options: Iterable[Node]) -> Node:
    """The options in order, with no needless nesting."""
    flat = [
        part for item in options for part in (item.options if type(item) is Choice else (item,))
    ]
    return flat[0] if len(flat) == 1 else Choice(tuple(flat))


def children(node: Node) -> tuple[Node, ...]:
    """The nodes directly below."""
    match node:
        case CharSet():
            return ()
        case Series(parts) | Choice(parts):
            return parts
    return (node.body,)


def walk(node: Node) -> Iterator[Node]:
    """The node and everything below it."""
    yield node
    for child in children(node):
        yield from walk(child)


NEWLINE = CharSet.of("\n")
TEXT_START = Look(EVERYTHING, behind=True, negated=True)
TEXT_END = Look(EVERYTHING, negated=True)
LINE_START = Look(~NEWLINE, behind=True, negated=True)
LINE_END = Look(~NEWLINE, negated=True)


def word_edge(word: CharSet, *, before: bool, after: bool) -> Node:
    """A place that has, or lacks, a word character before it and after it."""
    return Series((Look(word, behind=True, negated=not before), Look(word, negated=not after)))
