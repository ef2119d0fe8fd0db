"""Write a tree as source for Python's `re`."""

import re

from splitbench.engine.regex.alphabet import Alphabet
from splitbench.engine.regex.nodes import Atomic, Choice, Lookaround, Node, Repeat, Series, walk
from splitbench.engine.unicode.charset import CharSet

_GREED = {"greedy": "", "lazy": "?", "possessive": "+"}
_AT_END = r"\Z"
_JUMP_TO_END = "(?s:.*+)"


class Emitter:
    """Writes one pattern for one alphabet."""

    def __init__(self, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._classes: dict[tuple[CharSet, str], str] = {}

    def whole(self, node: Node) -> str:
        """Source for matching a text that is complete."""
        match node:
            case CharSet():
                return self._class(node)
            case Series(items):
                return "".join(map(self.whole, items))
            case Choice(options):
                return f"(?:{'|'.join(map(self.whole, options))})"
            case Atomic(body):
                return f"(?>{self.whole(body)})"
            case Repeat(body):
                return f"(?:{self.whole(body)}){_quantifier(node)}"
        opening = ("<" if node.behind else "") + ("!" if node.negated else "=")
        return f"(?{opening}{self.whole(node.body)})"

    def partial(self, node: Node, maybe_past: bool = False) -> str:
        """Source for matching a text that may go on, with the alphabet's end mark appended.

        Every class also takes the mark, and past the mark everything succeeds. So an attempt
        that looks at what is yet to come ends as a match that includes the mark, and any other
        attempt does just what it will do in the complete text. `maybe_past` says whether the
        mark can have been taken before this node.
        """
        match node:
            case CharSet():
                source = self._class(node, self._alphabet.end_mark)
                return rf"(?:{source}|\Z)" if maybe_past else source
            case Series(items):
                return "".join(
                    self.partial(item, maybe_past or n > 0) for n, item in enumerate(items)
                )
            case Choice(options):
                # With \Z apart, an option can start with a class, which `re` passes over quickly.
                sources = [*map(self.partial, options)]
                if maybe_past:
                    sources.append(_AT_END)
                return f"(?:{'|'.join(sources)})"
            case Atomic(body):
                return f"(?>{self.partial(body, maybe_past)})"
            case Repeat():
                return self._partial_repeat(node, maybe_past)
        return self._partial_look(node)

    def _partial_repeat(self, node: Repeat, maybe_past: bool) -> str:
        if not isinstance(node.body, CharSet):
            body = self.partial(node.body, node.least > 1 or (maybe_past and node.least == 1))
            return f"(?:{body}){_quantifier(node)}"
        # A repeated class stays one, since `re` has a quick loop for it.
        chars = self.partial(node.body)
        if node.least > 1:
            return rf"(?:{chars}{_quantifier(node)}|{chars}{{0,{node.least - 1}}}+\Z)"
        source = chars + _quantifier(node)
        return rf"(?:{source}|\Z)" if maybe_past and node.least else source

    def _partial_look(self, node: Lookaround) -> str:
        if node.behind and all(part.behind for part in walk(node) if isinstance(part, Lookaround)):
            undecided = r"\Z"
        elif node.behind or isinstance(node.body, CharSet):
            # The parser lets a look-behind see at most one character ahead.
            undecided = rf"{self._alphabet.end_mark}|\Z"
        else:
            undecided = rf"(?=(?>{self.partial(node.body, True)})\Z){_JUMP_TO_END}"
        return f"(?:{undecided}|{self.whole(node)})"

    def _class(self, chars: CharSet, extra: str = "") -> str:
        if (chars, extra) not in self._classes:
            inside = self._alphabet.project(chars) | CharSet.of(extra)
            self._classes[chars, extra] = _bracket(inside, self._alphabet.members - inside)
        return self._classes[chars, extra]


def _bracket(inside: CharSet, outside: CharSet) -> str:
    """`re` compiles a class one member at a time, so a large one is written as a negation."""
    size = inside.size()
    if size == 0:
        return r"[^\s\S]"
    if size == 1:
        return re.escape(chr(inside.edges[0]))
    if size > max(outside.size(), 256):
        return f"[^{outside.bracket_body()}]" if outside else "(?s:.)"
    return f"[{inside.bracket_body()}]"


def _quantifier(node: Repeat) -> str:
    return f"{{{node.least},{'' if node.most is None else node.most}}}{_GREED[node.greed]}"
