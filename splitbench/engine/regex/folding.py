"""What a case-insensitive pattern matches, by Unicode 16.0 case folding."""

from collections.abc import Iterator
from functools import cache

from splitbench.engine.regex.nodes import Choice, Node, choice, series
from splitbench.engine.unicode.charset import CharSet
from splitbench.engine.unicode.tables import mapping


def _by_value(table: str) -> dict[str, str]:
    """Each folded text, with the characters that fold to it."""
    sources: dict[str, str] = {}
    for code, folded in mapping(table).items():
        sources[folded] = sources.get(folded, "") + chr(code)
    return sources


@cache
def _cases() -> dict[int, str]:
    """Every character that has other cases, with all of them: s gives s, S and ſ."""
    groups = [folded + others for folded, others in _by_value("simple_folding").items()]
    return {ord(char): group for group in groups for char in group}


@cache
def _ligatures() -> dict[str, str]:
    """Texts that single characters fold to: ss gives ß and ẞ."""
    return _by_value("long_folding")


def any_case(chars: CharSet) -> CharSet:
    """The set with every case of its members."""
    cases = _cases()
    if chars.size() < len(cases):
        codes = [code for first, last in chars.ranges() for code in range(first, last + 1)]
    else:
        codes = [code for code in cases if code in chars]
    return chars | CharSet.of("".join(cases.get(code, "") for code in codes))


def _each_in_any_case(text: str) -> Node:
    return series(any_case(CharSet.of(char)) for char in text)


def with_spelled_out(chars: CharSet) -> Node:
    """Oniguruma's class, which also matches ss if it has ß."""
    texts = [text for text, sources in _ligatures().items() if ord(sources[0]) in chars]
    return choice([chars, *map(_each_in_any_case, texts)])


def text_in_any_case(text: str) -> Iterator[Node]:
    """Oniguruma's literal text, where ß matches ss and ss matches ß."""
    folded, start = text.translate(mapping("simple_folding")), 0
    while start < len(text):
        heads = (folded[start : start + 3], folded[start : start + 2])
        head = next((head for head in heads if head in _ligatures()), folded[start])
        spelled = mapping("long_folding").get(ord(head[0]), head) if len(head) == 1 else head
        if spelled in _ligatures():
            yield Choice((_each_in_any_case(spelled), CharSet.of(_ligatures()[spelled])))
        else:
            yield _each_in_any_case(head)
        start += len(head)
