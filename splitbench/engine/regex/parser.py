"""Parse Oniguruma's Ruby syntax (tokenizer.json) and fancy-regex's (tiktoken) to one tree."""

import re
from itertools import groupby, islice

from splitbench.engine.regex import folding, nodes
from splitbench.engine.regex.analysis import fixed_width_forms
from splitbench.engine.regex.classes import read_bracket, read_escape, word_class
from splitbench.engine.regex.cursor import Cursor
from splitbench.engine.regex.nodes import Atomic, Greed, Lookaround, Node, Repeat, choice, series
from splitbench.engine.unicode.charset import EVERYTHING, CharSet

MAX_REPEAT = 100_000
MAX_LOOK_BEHIND_NODES = 10_000
_QUANTIFIERS: dict[str, tuple[int, int | None]] = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_QUANTIFIER = r"([?*+])|\{([0-9]+)\}|\{([0-9]*),([0-9]*)\}"
_LINE_BREAK = Atomic(
    choice([series(map(CharSet.of, "\r\n")), CharSet.of("\n\v\f\r\x85\u2028\u2029")])
)
_PLAIN_ESCAPES: dict[str, Node] = {
    "A": nodes.TEXT_START,
    "z": nodes.TEXT_END,
    "R": _LINE_BREAK,
    "N": ~nodes.NEWLINE,
    "O": EVERYTHING,
}


def parse(source: str, syntax: str) -> Node:
    """The pattern's tree. Raises SplitbenchError for what is malformed or not supported."""
    parser = _PatternParser(source, syntax)
    tree = parser.read_choice()
    if not parser.at_end():
        raise parser.error("a ) closes no group")
    return tree


class _PatternParser(Cursor):
    """Recursive descent. Literal characters stay `str` until their neighbours are known."""

    def __init__(self, source: str, syntax: str) -> None:
        super().__init__(source, syntax)
        self.flags: frozenset[str] = frozenset()
        self.depth = 0

    def read_choice(self) -> Node:
        self.depth += 1
        self.check_depth(self.depth)
        options = [self._read_series()]
        while self.take("|"):
            options.append(self._read_series())
        self.depth -= 1
        return choice(options)

    def _read_series(self) -> Node:
        items: list[Node | str] = []
        fold = "i" in self.flags
        self._skip_comments()
        while not (self.at_end() or self.at(("|", ")"))):
            items.append(self._read_repeats(self._read_atom()))
        parts: list[Node] = []
        for is_text, run in groupby(items, key=lambda item: isinstance(item, str)):
            if is_text:
                parts.append(self._text("".join(map(str, run)), fold))
            else:
                parts += [item for item in run if not isinstance(item, str)]
        return series(parts)

    def _text(self, text: str, fold: bool) -> Node:
        return series(folding.text_in_any_case(text) if fold else map(CharSet.of, text))

    def _skip_comments(self) -> None:
        comment = r"\(\?#(?:\\.|[^\\)])*\)"
        if "x" in self.flags:
            comment += r"|[ \t\n\r\f]|#.*"
        self.take_match(f"(?:{comment})*")

    def _take_quantifier(self) -> re.Match[str] | None:
        return None if self.at("{,}") and not self.rust else self.take_match(_QUANTIFIER)

    def _read_repeats(self, atom: Node | str) -> Node | str:
        depth = self.depth
        self._skip_comments()
        while found := self._take_quantifier():
            depth += 1
            self.check_depth(depth)
            body = self._text(atom, "i" in self.flags) if isinstance(atom, str) else atom
            atom = self._repeat(body, *found.groups(""))
            self._skip_comments()
        return atom

    def _repeat(self, body: Node, sign: str, exact: str, low: str, high: str) -> Node:
        least, most = _QUANTIFIERS[sign] if sign else self._counts(exact or low, exact or high)
        if most is not None and least > most:
            if not self.ruby:
                raise self.error(f"the repeat {{{least},{most}}} runs backwards")
            return _possessive(Repeat(body, most, least))
        # In Oniguruma the ? of {2}? and the + of {1,3}+ are repeats of their own.
        lazy = (self.rust or not exact) and self.take("?")
        greed: Greed = "lazy" if lazy != ("U" in self.flags) else "greedy"
        repeat = Repeat(body, least, most, greed)
        if (not self.ruby or (sign and (self.rust or not lazy))) and self.take("+"):
            return _possessive(repeat)
        return repeat

    def _counts(self, low: str, high: str) -> tuple[int, int | None]:
        if max(float(low or 0), float(high or 0)) > MAX_REPEAT:
            raise self.error(f"a repeat count is over {MAX_REPEAT:,}")
        return int(float(low or 0)), int(float(high)) if high else None

    def _read_atom(self) -> Node | str:
        if self._take_quantifier():
            raise self.error("a repeat has nothing to repeat")
        match char := self.take_char("the pattern"):
            case "(":
                return self._read_group()
            case "[":
                return self._read_class()
            case ".":
                dot_all = ("s" if self.rust else "m") in self.flags
                return EVERYTHING if dot_all else ~nodes.NEWLINE
            case "^" | "$":
                return self._line_anchor(char)
            case "\\":
                if (special := self._read_special_escape()) is not None:
                    return special
                escaped = read_escape(self, fold="i" in self.flags)
                return self._literal(escaped) if isinstance(escaped, str) else escaped
        return self._literal(char)

    def _literal(self, char: str) -> Node | str:
        if not self.rust:
            return char
        return folding.any_case(CharSet.of(char)) if "i" in self.flags else CharSet.of(char)

    def _read_class(self) -> Node:
        fold, negated = "i" in self.flags, self.at("^")
        chars = read_bracket(self, fold=fold)
        return folding.with_spelled_out(chars) if fold and not (negated or self.rust) else chars

    def _line_anchor(self, char: str) -> Node:
        if not self.ruby and "m" not in self.flags:
            return nodes.TEXT_START if char == "^" else nodes.TEXT_END
        if char == "$":
            return nodes.LINE_END
        if not self.ruby:
            return nodes.LINE_START
        # For Oniguruma no line starts after a newline that ends the text.
        return choice([nodes.TEXT_START, series([nodes.LINE_START, Lookaround(EVERYTHING)])])

    def _read_special_escape(self) -> Node | None:
        """An escape that means nothing, or something else, inside brackets."""
        edges = "" if self.ruby else r"|[<>]|b\{(?:start|end)\}"
        if not (found := self.take_match(rf"[AzZBRNO]{edges}|b")):
            return None
        if found[0] == "Z":
            newlines = Repeat(nodes.NEWLINE, 0, None if self.rust else 1)
            return Lookaround(series([newlines, nodes.TEXT_END]))
        return _PLAIN_ESCAPES.get(found[0]) or self._word_anchor(found[0])

    def _word_anchor(self, name: str) -> Node:
        """Each place that it names has, or lacks, a word character before it and after it."""
        start, end = (False, True), (True, False)
        sides = {"b": [start, end], "B": [(True, True), (False, False)]}.get(name)
        sides = sides or [start if name in ("<", "b{start}") else end]
        word = word_class(self)
        return choice(
            series([Lookaround(word, True, not before), Lookaround(word, False, not after)])
            for before, after in sides
        )

    def _read_group(self) -> Node:
        if found := self.take_match(r"\?(<?)([=!])"):
            body, negated = self._read_body(self.flags), found[2] == "!"
            return (
                self._look_behind(body, negated) if found[1] else Lookaround(body, negated=negated)
            )
        if self.take("?>"):
            return Atomic(self._read_body(self.flags))
        if self.take_match(r"(?![?*])|\?P?<\w+>|\?'\w+'"):
            return self._read_body(self.flags)
        found = self.take_match(r"\?([a-zA-Z]*)(?:-([a-zA-Z]*))?([:)])")
        if not found or found[0] == "?)":
            opening = self.source[self.position - 1 : self.position + 2]
            raise self.error(f"a group that starts with {opening!r} is not supported")
        flags = self._changed_flags(found[1], found[2] or "")
        if found[3] == ":":
            return self._read_body(flags)
        self.flags = flags
        # Oniguruma reads a(?i)b|c as a(?i:b|c).
        return series([]) if self.rust else self.read_choice()

    def _changed_flags(self, on: str, off: str) -> frozenset[str]:
        known = "imsxU" if self.rust else "imx"
        for flag in (on.replace("u", "") if self.rust else on) + off:
            if flag not in known:
                raise self.error(f"the flag {flag!r} is not supported")
        return self.flags.union(on).difference(off)

    def _read_body(self, flags: frozenset[str]) -> Node:
        outer, self.flags = self.flags, flags
        body = self.read_choice()
        self.flags = outer
        if not self.take(")"):
            raise self.error("a group is not closed")
        return body

    def _look_behind(self, body: Node, negated: bool) -> Node:
        """Python's look-behind has one width, so each width gets a look-behind of its own."""
        aheads = [node for node in nodes.walk(body) if type(node) is Lookaround and not node.behind]
        if any(nodes.children(node.body) for node in aheads):
            raise self.error("a look-ahead of several characters in a look-behind is not supported")
        forms = fixed_width_forms(body)
        # The forms share their parts, so nested look-behinds could multiply without this count.
        if forms is None or any(islice(nodes.walk(choice(forms)), MAX_LOOK_BEHIND_NODES, None)):
            raise self.error("a look-behind of so many different lengths is not supported")
        looks = [Lookaround(form, behind=True, negated=negated) for form in forms]
        return series(looks) if negated else choice(looks)


def _possessive(repeat: Repeat) -> Node:
    # Early Python 3.11 has faults in possessive groups, but not in atomic ones.
    if isinstance(repeat.body, CharSet) and repeat.greed == "greedy":
        return Repeat(repeat.body, repeat.least, repeat.most, "possessive")
    return Atomic(repeat)
