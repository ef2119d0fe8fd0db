"""Facts about a pattern that can be read from its tree. Each errs on the safe side."""

from itertools import product
from math import inf, prod

from splitbench.engine.regex.nodes import (
    Atomic,
    Choice,
    Lookaround,
    Node,
    Repeat,
    Series,
    children,
    items_of,
    series,
)
from splitbench.engine.unicode.charset import EVERYTHING, NOTHING, CharSet

_MAX_FORMS = 64


def width(node: Node) -> tuple[float, float]:
    """The fewest and the most characters that a match has."""
    match node:
        case CharSet():
            return 1, 1
        case Lookaround():
            return 0, 0
        case Atomic(body):
            return width(body)
        case Repeat(body, least, most):
            low, high = width(body)
            return low * least, high and most != 0 and high * (most or inf)
    widths = [width(child) for child in children(node)]
    if isinstance(node, Series):
        return sum(low for low, _ in widths), sum(high for _, high in widths)
    return min(low for low, _ in widths), max(high for _, high in widths)


def left_context(node: Node) -> int:
    """How many characters before its start a match can depend on."""
    own = int(width(node.body)[1]) if isinstance(node, Lookaround) and node.behind else 0
    return own + max(map(left_context, children(node)), default=0)


def literal_text(node: Node) -> str | None:
    """The one non-empty string that the pattern matches, if it is that simple."""
    items = items_of(node)
    chars = [chr(item.edges[0]) for item in items if type(item) is CharSet and item.size() == 1]
    return "".join(chars) if items and len(chars) == len(items) else None


def first_characters(node: Node) -> CharSet:
    """The characters that a non-empty match can start with."""
    match node:
        case CharSet():
            return node
        case Lookaround():
            return NOTHING
        case Series(items):
            needed = (index for index, item in enumerate(items) if width(item)[0])
            return CharSet.union(map(first_characters, items[: next(needed, len(items)) + 1]))
    return CharSet.union(map(first_characters, children(node)))


def never_fails(node: Node) -> bool:
    """Whether the node matches at every place of every text."""
    match node:
        case CharSet() | Lookaround():
            return False
        case Choice(options):
            return any(map(never_fails, options))
        case Repeat(least=0):
            return True
    return all(map(never_fails, children(node)))


def covers(node: Node) -> bool:
    """Whether every character of every text falls in a match, and no match is empty."""
    return width(node)[0] > 0 and _sure_starts(node) == EVERYTHING


def _sure_starts(node: Node) -> CharSet:
    """The characters at which the node matches, whatever surrounds them."""
    match node:
        case CharSet():
            return node
        case Choice(options):
            return CharSet.union(map(_sure_starts, options))
        case Atomic(body) | Repeat(body, least=0 | 1):
            return _sure_starts(body)
        case Series(items):
            return _sure_series_starts(items)
    return NOTHING


def _sure_series_starts(items: tuple[Node, ...]) -> CharSet:
    """The last item that can fail must match, and all those before it must step aside."""
    needed = [index for index, item in enumerate(items) if not never_fails(item)]
    if len(needed) != 1:
        return NOTHING if needed else EVERYTHING
    sure = _sure_starts(items[needed[0]])
    for item in items[: needed[0]]:
        if not (isinstance(item, Repeat) and item.least == 0 and item.greed != "possessive"):
            sure -= first_characters(item)
    return sure


def starts_anew(node: Node, pair: str) -> bool:
    """Whether a match starts between these two characters wherever they are, with no look back."""
    left, right = pair[0], pair[1]
    alone = width(node)[0] > 0 and not left_context(node)
    return alone and ord(right) in _sure_starts(node) and not _reads(node, left, right)[2]


def _reads(node: Node, left: str, right: str) -> tuple[bool, bool, bool]:
    """Whether the node may read `right` first, `left` last, and `left` followed by `right`."""
    if isinstance(node, CharSet):
        return ord(right) in node, ord(left) in node, False
    parts = [_reads(child, left, right) for child in children(node)]
    if not isinstance(node, Series):
        first, last, both = map(any, zip(*parts, strict=True))
        return first, last, both or (first and last and isinstance(node, Repeat) and node.most != 1)
    first = last = both = False
    at_start = True
    for item, (item_first, item_last, item_both) in zip(node.items, parts, strict=True):
        optional = not width(item)[0]
        first |= at_start and item_first
        both |= item_both or (last and item_first)
        last, at_start = item_last or (last and optional), at_start and optional
    return first, last, both


def may_pass(node: Node, char: str) -> bool:
    """Whether an attempt may read past `char`. A look at one neighbour reads past none."""
    if isinstance(node, CharSet):
        return ord(char) in node
    peeks = isinstance(node, Lookaround) and isinstance(node.body, CharSet)
    return not peeks and any(may_pass(child, char) for child in children(node))


def fixed_width_forms(node: Node) -> list[Node] | None:
    """Patterns of one width each that together match what `node` does; None if too many."""
    low, high = width(node)
    if low == high:
        return [node] if high <= 1 << 20 else None
    match node:
        case Repeat(body, least, int(most), "greedy" | "lazy") if most <= _MAX_FORMS:
            parts = [series([body] * count) for count in range(least, most + 1)]
        case Series(items) | Choice(items):
            parts = list(items)
        case _:
            return None
    groups = []
    for part in parts:
        if (forms := fixed_width_forms(part)) is None:
            return None
        groups.append(forms)
    if isinstance(node, Series):
        few = prod(map(len, groups)) <= _MAX_FORMS
        return [series(items) for items in product(*groups)] if few else None
    return [form for forms in groups for form in forms]
