"""Stages that rewrite text. Every normalizer is made of these, as are parts of pre-tokenizers."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate, compress

from splitbench.engine import unicode
from splitbench.engine.byte_alphabet import spell
from splitbench.engine.memo import Memo
from splitbench.engine.regex import Pattern
from splitbench.engine.stage import Placed, Rewriter, StageStream, TextEdit
from splitbench.engine.streaming import HeldText, MatchStream
from splitbench.engine.unicode.forms import Form

_LONG_CLUSTER = 32  # no language needs so many characters in one


class CharRewriter(Rewriter):
    """Rewrites each character whatever its neighbours are, so its stream holds nothing."""

    def edits(self, text: str) -> Iterable[TextEdit]:
        changed = {char: new for char in set(text) if (new := self.apply(char)) != char}
        if not changed:
            return ()
        return [(at, at + 1, changed[char]) for at, char in enumerate(text) if char in changed]

    def passes(self, char: str) -> bool:
        return self.apply(char) == char

    def stream(self) -> StageStream:
        return self._feed

    def _feed(self, text: str, final: bool) -> list[str]:
        return [self.apply(text)]


class CharMap(CharRewriter):
    """Applies a function of one character, once for each distinct character."""

    def __init__(self, name: str, convert: Callable[[str], str]) -> None:
        self.name = name
        self._convert = convert
        self._table = Memo(self._convert_code)
        self._sizes = Memo(self._size)
        self.respects_spaces = convert(" ") == " "

    def _convert_code(self, code: int) -> str:
        return self._convert(chr(code))

    def _size(self, code: int) -> int:
        return min(len(self._table[code]), 2)

    def apply(self, text: str) -> str:
        return text.translate(self._table)

    def keeps_places(self, text: str) -> bool:
        return text.translate(self._sizes).count("\1") == len(text)

    def place_changed(self, piece: Placed) -> Placed:
        sizes = piece.text.translate(self._sizes).encode()
        if 2 in sizes:
            return super().place_changed(piece)
        starts, ends = [*compress(piece.starts, sizes)], [*compress(piece.ends, sizes)]
        return Placed(self.apply(piece.text), starts, ends)


class ReplaceChar(CharRewriter):
    """Writes one character as another string."""

    def __init__(self, name: str, char: str, content: str) -> None:
        self.name = name
        self.char = char
        self.content = content
        self.respects_spaces = char != " "

    def apply(self, text: str) -> str:
        return text.replace(self.char, self.content)

    def keeps_places(self, text: str) -> bool:
        return len(self.content) == 1 or self.char not in text


class ByteLevel(CharRewriter):
    """Writes the text's UTF-8 bytes in the byte alphabet."""

    name = "ByteLevel"

    def apply(self, text: str) -> str:
        return spell(text.encode())


class Replace(Rewriter):
    """Puts literal content in place of each match."""

    def __init__(self, pattern: Pattern, content: str, name: str = "Replace") -> None:
        self.name = name
        self.pattern = pattern
        self.content = content

    def apply(self, text: str) -> str:
        return self.pattern.replace(text, self.content) if text else text

    def edits(self, text: str) -> Iterable[TextEdit]:
        # As in the reference, the content stands for the last character of a match.
        for start, end in self.pattern.spans(text):
            last = max(start, end - 1)
            yield from ((start, last, ""), (last, end, self.content))

    def stream(self) -> StageStream:
        return partial(self._feed, MatchStream(self.pattern))

    def _feed(self, matches: MatchStream, text: str, final: bool) -> list[str]:
        items = matches.feed(text, final)
        return ["".join([self.content if is_match else item for item, is_match in items])]


class Prepend(Rewriter):
    """Puts a prefix before each piece or, with `once`, before each that does not have it yet."""

    def __init__(self, name: str, prefix: str, *, once: bool = False) -> None:
        self.name = name
        self.prefix = prefix
        self._once = once

    def apply(self, text: str) -> str:
        return text if self._once and text.startswith(self.prefix) else self.prefix + text

    def edits(self, text: str) -> Iterable[TextEdit]:
        return () if self._once and text.startswith(self.prefix) else [(0, 0, self.prefix)]

    def passes(self, char: str) -> bool:
        return char not in self.prefix

    def stream(self) -> StageStream:
        return _PrependStream(self).feed


class PrependFirst(Prepend):
    """Prefixes only the pieces that begin where the original text does.

    Bare pieces don't say where they began, so the caller counts those with a `FirstPieceProbe` and
    makes a stage for that one text. `place` needs no such help.
    """

    def __init__(self, name: str, prefix: str, pieces: int = 0) -> None:
        super().__init__(name, prefix, once=True)
        self._left = pieces

    def apply(self, text: str) -> str:
        if not self._left:
            return text
        self._left -= 1
        return super().apply(text)

    def place(self, pieces: Iterable[Placed]) -> list[Placed]:
        return [p.edited(self.edits(p.text)) if p.starts[0] == 0 else p for p in pieces]


class _PrependStream:
    def __init__(self, stage: Prepend) -> None:
        self._stage = stage
        self._started = False

    def feed(self, text: str, final: bool) -> list[str]:
        if text and not self._started:
            text, self._started = self._stage.apply(text), True
        if final:
            self._started = False
        return [text]


class ClusterRewriter(Rewriter):
    """Rewrites clusters of characters, each on its own. Its stream holds back the last one."""

    @abstractmethod
    def clusters(self, text: str) -> list[str]: ...

    def open_cluster(self, text: str) -> int:
        """Where the cluster starts that later text could still extend."""
        return len(text) - len(self.clusters(text)[-1])

    def edits(self, text: str) -> Iterable[TextEdit]:
        if self.apply(text) == text:
            return ()
        clusters = self.clusters(text)
        changed = {old: new for old in set(clusters) if (new := self.apply_to_cluster(old)) != old}
        edits: list[TextEdit] = []
        for end, old in zip(accumulate(map(len, clusters)), clusters, strict=True):
            if old not in changed:
                continue
            if len(old) > _LONG_CLUSTER:
                edits += self._narrow_edits(end - len(old), old, changed[old])
            else:
                edits.append((end - len(old), end, changed[old]))
        return edits

    def _narrow_edits(self, start: int, old: str, new: str) -> list[TextEdit]:
        """For a long cluster, an edit for each character, counting from its end: if each of its
        tokens spanned all of it, spans would take quadratic time and memory."""
        edits, end, cut = [], start + len(old), len(new)
        for char in old[:0:-1]:
            if (size := len(self.apply_to_cluster(char))) >= cut:
                break
            edits.append((end - 1, end, new[cut - size : cut]))
            end, cut = end - 1, cut - size
        return [(start, end, new[:cut]), *reversed(edits)]

    def apply_to_cluster(self, cluster: str) -> str:
        return self.apply(cluster)

    def stream(self) -> StageStream:
        return partial(self._feed, HeldText())

    def _feed(self, held: HeldText, text: str, final: bool) -> list[str]:
        if not (buffer := held.add(text, final)):
            return [""]
        hold = len(buffer) if final else self.open_cluster(buffer)
        held.hold(buffer[hold:])
        return [self.apply(buffer[:hold])]


class UnicodeForm(ClusterRewriter):
    """NFC, NFD, NFKC or NFKD."""

    respects_spaces = True

    def __init__(self, form: Form) -> None:
        self.name = self.form = form
        self._cluster = Pattern(r"[\s\S]\p{form_joiner}*")

    def apply(self, text: str) -> str:
        return text if text.isascii() else unicode.normalize(self.form, text)

    def clusters(self, text: str) -> list[str]:
        return self._cluster.findall(text)

    def keeps_places(self, text: str) -> bool:
        return self.apply(text) == text

    def passes(self, char: str) -> bool:
        return self.apply(char) == char and not unicode.contains("form_joiner", char)

    def open_cluster(self, text: str) -> int:
        if text[-1] in " \n":
            return len(text)  # nothing composes with these
        start, joiners = len(text) - 1, unicode.members("form_joiner")
        while start and text[start] in joiners:
            start -= 1
        return start


class Surrogates(ClusterRewriter):
    """Makes any `str` valid Unicode, as tiktoken does: a pair is joined, a lone one is U+FFFD."""

    name = "Surrogates"
    _CLUSTER = re.compile("[\ud800-\udbff][\udc00-\udfff]|.", re.DOTALL)

    def apply(self, text: str) -> str:
        if not text.isascii():
            try:
                text.encode()
            except UnicodeEncodeError:
                return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return text

    def clusters(self, text: str) -> list[str]:
        return self._CLUSTER.findall(text)

    def open_cluster(self, text: str) -> int:
        return len(text) - ("\ud800" <= text[-1] <= "\udbff")
