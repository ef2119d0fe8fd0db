"""Texts made from what two tokenizers hold, and above all from where their files differ."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, product, takewhile, zip_longest
from random import Random

from splitbench.commands.diff.merges import Preferences
from splitbench.commands.diff.pair import Pair
from splitbench.commands.diff.probes import mixtures, spread
from splitbench.commands.diff.side import Side
from splitbench.commands.diff.token_texts import TokenTexts, completions
from splitbench.engine import unicode
from splitbench.engine.decoders.steps import Rewrite
from splitbench.engine.models.wordpiece import WordPiece
from splitbench.engine.regex import Pattern, nodes
from splitbench.engine.regex.parser import parse
from splitbench.engine.stage import run_all
from splitbench.engine.unicode.charset import CharSet

_AROUND_ADDED = (
    *("{}", "a{}b", "a {} b", " {}", "{} ", "{}a", "a{}", "{} a", "\n{}\n", "a  {}  b"),
    *("{0}{0}", "{0} {0}", "1{}.", "\xa0{}\xa0"),
)
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_CHANGED_ADDED = 100
_OTHER_ADDED = 24
_LONGEST_WORD = 20_000
_MATCHES = 300
_SWEPT = (range(0xD800), range(0xE000, 0x20000), range(0x2F800, 0x2FA20), range(0xE0000, 0xE0200))
_BLOCK = 256
_FILLERS = ("the", "THE", "100", "-->", "  ", "\n\n")
_NEIGHBOURS = (*"aes0xq.-_ \n", "the", "ing", "A", "я", "中")


def added_probes(pair: Pair) -> Iterator[str]:
    """Text before and after special tokens, and spellings that normalizing would make them of."""
    first, second = ({*side.pipeline.added} if side.pipeline else set() for side in pair.sides)
    changed = spread(sorted(first ^ second), _CHANGED_ADDED)
    tokens = [t.content for t in (*changed, *spread(sorted(first & second), _OTHER_ADDED))]
    for frame, token in product(_AROUND_ADDED, tokens):
        yield frame.format(token)
    for token, following in zip(tokens, [*tokens[1:], *tokens[:1]], strict=True):
        yield from (token.upper(), token.lower(), token.translate(_FULL_WIDTH), token + following)


def limit_probes(pair: Pair) -> Iterator[str]:
    """Words at each model's limit of length."""
    for side in pair.sides:
        model = side.pipeline and side.pipeline.model
        if isinstance(model, WordPiece) and model.max_word_length < _LONGEST_WORD:
            yield from (c * (model.max_word_length + more) for more in (0, 1) for c in "a1")


def pattern_probes(pair: Pair) -> Iterator[str]:
    """Matches of the patterns that only one has, and the characters at which classes differ."""
    first, second = map(_patterns, pair.sides)
    trees = [parse(*pattern) for pattern in sorted(first ^ second)]
    random = Random(0)
    options = [option for tree in trees for option in nodes.options_of(tree)]
    matches = [_match(option, random) for option in spread(options * 20, _MATCHES)]
    for match in dict.fromkeys(filter(None, matches)):
        yield from (match, f"a{match}b", f"a {match} b", match * 2)
    repeats = (
        node for tree in trees for node in nodes.walk(tree) if isinstance(node, nodes.Repeat)
    )
    for most in sorted({node.most for node in repeats if node.most and node.most < _LONGEST_WORD}):
        # One repeated character may be cut at the bound anyway, so these shift against it.
        yield from ((word * (most + 2))[at:] for word in _FILLERS for at in range(len(word)))
    classes = {node for tree in trees for node in nodes.walk(tree) if isinstance(node, CharSet)}
    edges = {code + step for one in classes for code in one.edges for step in (-1, 0)}
    codes = [code for code in sorted(edges) if 0 <= code < 0x110000 and not 0xD800 <= code < 0xE000]
    ordered = [*classes]
    kinds = {tuple(code in one for one in ordered): chr(code) for code in reversed(codes)}
    for char in sorted(kinds.values()):
        yield from (f"a{char}a", f"1{char}1", f" {char * 4} ", f".{char}.")
    if trees:
        yield from mixtures([*matches, *sorted(kinds.values()), *" \na1."], 10 * _MATCHES)


def _patterns(side: Side) -> set[tuple[str, str]]:
    if not (pipeline := side.pipeline):
        return set()
    decoding = (step.rewriter for step in pipeline.decoder.steps if isinstance(step, Rewrite))
    stages = (*pipeline.normalizers, *pipeline.pre_tokenizers, *decoding)
    patterns = (getattr(stage, "pattern", None) for stage in stages)
    return {(one.source, one.syntax) for one in patterns if isinstance(one, Pattern)}


def _match(node: nodes.Node, random: Random) -> str:
    """Some text that `node` is likely to match. A bounded repeat may go one too far."""
    match node:
        case CharSet():
            chosen = node.between(0, random.choice((0x80, 0x80, 0x500, 0xD800))) or node
            first, last = random.choice([*chosen.ranges()] or [(97, 97)])
            return chr(random.randint(first, last)).encode(errors="ignore").decode()
        case nodes.Series(items):
            return "".join(_match(item, random) for item in items)
        case nodes.Choice(options):
            return _match(random.choice(options), random)
        case nodes.Repeat(body, least, most):
            times = random.choice((least, most or least + 1, (most or least + 2) + 1))
            return (_match(body, random) * min(times, 1000))[:_LONGEST_WORD]
        case nodes.Lookaround(negated=True):
            return ""
    return _match(node.body, random)


def character_probes(pair: Pair) -> Iterator[str]:
    """The characters that two normalizers treat differently, and "" for a pause in the search."""
    if not (pair.a.pipeline and pair.b.pipeline):
        return
    pipelines = pair.a.pipeline, pair.b.pipeline
    recipes = [one.recipe and [one.recipe.get("normalizer")] for one in pipelines]
    if not any(one.normalizers for one in pipelines) or (recipes[0] and recipes[0] == recipes[1]):
        return

    def differs(text: str) -> bool:
        first, second = (
            "".join(run_all(one.normalizers, text)).replace("▁", " ").strip(" ")
            for one in pipelines
        )
        return first != second

    for codes in _SWEPT:
        for start in range(0, len(codes), _BLOCK):
            composed = [*map(chr, codes[start : start + _BLOCK])]
            decomposed = {unicode.normalize("NFD", char) for char in composed} - {*composed}
            for block in composed, sorted(decomposed):
                if block and differs(f"0{'0'.join(block)}0"):
                    differing = [char for char in block if differs(f"0{char}0")]
                    yield from (f"a{char}a" for char in spread(differing, 8))
            yield ""


class Rivals:
    """Texts in which a token competes with others for the same characters.

    A merge's place in the list, or a score, shows only where the token overlaps another.
    """

    def __init__(self, pair: Pair, preferences: Preferences, texts: TokenTexts) -> None:
        self._pair, self._ranks, self._texts = pair, preferences.ranks, texts

    @cached_property
    def _places(self) -> dict[bytes, int]:
        """Every token, with a number that is lower for a more common one."""
        both = chain(self._pair.b.bytes_by_id.items(), self._pair.a.bytes_by_id.items())
        return {token: id_ for id_, token in both}

    @cached_property
    def _forwards(self) -> list[bytes]:
        return sorted(self._places)

    @cached_property
    def _backwards(self) -> list[bytes]:
        return sorted(token[::-1] for token in self._places)

    def probes(self, token: bytes, most: int) -> Iterator[str]:
        """At most so many, the likeliest first."""
        return islice(chain(self._alone(token), self._overlapping(token, most)), most)

    def _alone(self, token: bytes) -> Iterator[str]:
        for text in islice(completions(token), 8):
            yield self._texts.framed(text)
            yield from (frame.around(text) for frame in self._texts.frames)
            for other in (*_NEIGHBOURS, text[-1:]):
                yield from (self._texts.framed(text + other), other + text)

    def _overlapping(self, token: bytes, most: int) -> Iterator[str]:
        # Each way to overlap has its turn, since the short overlaps are by far the most.
        ways = [self._joined(token, cut, most) for cut in range(min(len(token), 32) + 1)]
        for joined in filter(None, chain.from_iterable(zip_longest(*chain.from_iterable(ways)))):
            for text in dict.fromkeys(islice(completions(joined), 6)):
                yield from dict.fromkeys((self._texts.framed(text), text, f" {text}"))

    def _joined(self, token: bytes, cut: int, most: int) -> tuple[list[bytes], list[bytes]]:
        """With rivals that begin with `token[cut:]`, and with those that end with `token[:cut]`."""
        head, tail = token[:cut], token[cut:]
        after = [*_starting(self._forwards, tail, 4 * most)]
        before = [rival[::-1] for rival in _starting(self._backwards, head[::-1], 4 * most)]
        if not tail:
            after = [*islice(self._places, most)]
        if not head:
            before = [*islice(self._places, most)]
        return (
            [head + rival for rival in self._likeliest(token, after)],
            [rival + tail for rival in self._likeliest(token, before)],
        )

    def _likeliest(self, token: bytes, rivals: Iterable[bytes]) -> list[bytes]:
        """First those that merge before the token in one list and after it in the other."""
        first, second = self._ranks

        def order(rival: bytes) -> tuple[bool, int]:
            ours, theirs = (one.get(rival, 0) < one.get(token, 0) for one in (first, second))
            return ours == theirs, self._places[rival]

        return sorted(rivals, key=order)


def _starting(ordered: Sequence[bytes], start: bytes, most: int) -> Iterable[bytes]:
    at = bisect_left(ordered, start)
    return takewhile(
        lambda token: token.startswith(start), ordered[at : at + most] if start else ()
    )
