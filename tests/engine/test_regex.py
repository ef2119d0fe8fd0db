"""Patterns match what they match in `tokenizers` (Oniguruma) and in `tiktoken` (fancy-regex)."""

import pickle
import random

import pytest

from splitbench import SplitbenchError
from splitbench.engine.regex import Pattern, escape
from tests.engine import regex_cases as cases

IN_BOTH = [
    *(r"\p{N}{1,3}+1", r"\p{N}{1,3}+", r"^\p{L}|\p{L}$", r"(?m:.)", r"(?m)^.|.$", r"a{2}?b"),
    *(r"a{,2}b", r".\Z", r"(?i:ss)", r"(?i:ß)", r"(?i:'s|'t|'ll)", r"(?i)[ßk]", r"(?i)[^s]+"),
    *(r"(?i)\p{Lu}", r"(?i)[\p{Lu}]", r"(?i)[a[^s]]", r"a(?i)b|s", r"(?i)a(?-i:b)", r"(?i)ǆ"),
    *(r"[\p{L}&&[^\p{Han}a-e]]+", r" ?[^(\s|[.,!?])]+", r"[]a]", r"[^]a]+", r"[a-]", r"[-a]"),
    *(r"[a-c-e]", r"[\]\\^&]", r"[[:punct:]]+", r"[[:upper:][:digit:]]+", r"\w+", r"[\w]+"),
    *(r"\b.", r"\h+", r"\H", r"\R", r"\N+", r"\O", r"\x61|\u00e9|\x{1F600}", r"\p{^L}"),
    *(r"\p{ uppercase-Letter }", r"\p{Latn}+", r"\p{Emoji}", "(?x) a + b # why\n | [ ]"),
    *(r"a(?#note)+", r"(?<name>a)(b)", r"(?<=ab|1).", r"(?<!a{1,2}b).", r"(?>a|ab)s", "a{|}"),
]
IN_ONIGURUMA = [
    *("", "a*", r"\b", r"(?=\p{Lu})", "|a", "^", "$", r"\s*$", "a{3,1}a", "a{,}", "a+*", "a*?+b"),
    *(r"\xc3\xa9", r"\101|\0", r"[\1-\40]", r"(?'name'a)", "[a&&]", "[!--]", r"\<", r"[\b]"),
]
IN_TIKTOKEN = [
    *(r"\pL+", r"\p{sc=Han}|\p{gc=Nd}", r"(?s).", r"(?U)a+", r"(?P<name>a)", r"[\w--[a-k]]+"),
    *(r"[a-k~~b-z]", r"\<.|.\>", r"\b{start}.", r"\U0001F600|\u{e9}|\xdf", r"(?u:a)", "ba{,}"),
]
SAMPLES = [*cases.texts(random.Random(0), 300), "".join(cases.TRICKY[:40]), "aaaaa a{,} ss aab<"]


def assert_like_oniguruma(source: str, samples: list[str]) -> None:
    pattern = Pattern(source)
    for text, (pieces, replaced) in zip(
        samples, cases.oniguruma_answers(source, samples), strict=True
    ):
        assert pattern.isolate(text) == pieces, (source, text)
        assert pattern.replace(text, cases.MARK) == replaced, (source, text)
        assert pattern.occurs_in(text) == (cases.MARK in replaced), (source, text)
        spans, found = pattern.spans(text), pattern.findall(text)
        assert len(spans) == replaced.count(cases.MARK), (source, text)
        assert [text[start:end] for start, end in spans] == found, (source, text)
        assert found == pieces or not pattern.covers, (source, text)


def assert_like_tiktoken(source: str, samples: list[str]) -> None:
    pattern = Pattern(source, "tiktoken")
    for text, matches in zip(samples, cases.tiktoken_matches(source, samples), strict=True):
        assert pattern.findall(text) == matches, (source, text)


@pytest.mark.parametrize("source", cases.SPLIT_PATTERNS + IN_BOTH + IN_ONIGURUMA)
def test_matches_like_oniguruma(source: str) -> None:
    assert_like_oniguruma(source, SAMPLES)


@pytest.mark.parametrize("source", cases.SPLIT_PATTERNS + IN_BOTH + IN_TIKTOKEN)
def test_matches_like_tiktoken(source: str) -> None:
    assert_like_tiktoken(source, SAMPLES)


@pytest.mark.slow
def test_generated_patterns_match_like_oniguruma() -> None:
    rng = random.Random(1)
    for _ in range(200):
        assert_like_oniguruma(cases.pattern(rng), cases.texts(rng, 30))


def test_generated_patterns_match_like_tiktoken() -> None:
    rng = random.Random(2)
    for _ in range(100):
        assert_like_tiktoken(cases.pattern(rng, solid=True), cases.texts(rng, 30))


def test_more_astral_literals_than_there_are_surrogates() -> None:
    source = "|".join(chr(code) * 2 for code in range(0x20000, 0x20900)) + "|[^a]b"
    samples = ["\U000208ff\U000208ff\U000208fe\U00020000\U00020000a\U00010000\U00010000\U000208feb"]
    assert_like_oniguruma(source, samples)


def test_lone_surrogates_are_characters_of_their_own() -> None:
    text = "a\ud800\ud801\udfff\U0001d400b\ud801"
    assert Pattern(r"\p{L}+").isolate(text) == ["a", text[1:4], "\U0001d400b", "\ud801"]
    assert Pattern(r"\p{L}+|\P{L}").settled_pieces(text) == (
        ["a", *text[1:4], text[4:6], text[6]],
        7,
    )


@pytest.mark.parametrize("source", cases.SPLIT_PATTERNS)
def test_split_patterns_cover_text_and_take_long_runs(source: str) -> None:
    """A quadratic translation would need hours for these."""
    pattern = Pattern(source, "tiktoken")
    assert pattern.covers
    assert pattern.context == 0
    for unit in (" ", "a", "A", "7", "漢", "\n", "\U00020000", "!"):
        text = unit * 200_000 + "."
        assert "".join(pattern.findall(text)) == text
        pieces, hold = pattern.settled_pieces(text)
        assert "".join(pieces) == text[:hold]


@pytest.mark.parametrize("source", [r"\S+|\s+(?!\S)", r"a?+a|[^a]", r".", r"\O*", r"\O{2}"])
def test_patterns_with_gaps_or_empty_matches_do_not_cover(source: str) -> None:
    assert not Pattern(source).covers


@pytest.mark.parametrize("syntax", ["oniguruma", "tiktoken"])
def test_escaped_text_is_a_literal(syntax: str) -> None:
    text = "".join(map(chr, range(128))) + "▁\U0001f600"
    assert Pattern(escape(text), syntax).text == text
    assert Pattern(f"[{escape(text)}]+", syntax).findall(f"é{text}é") == [text]
    assert Pattern("a+", syntax).text is None


def test_replacement_is_literal_and_leaves_an_empty_text_alone() -> None:
    assert Pattern(escape("a.")).replace("a.ab", r"\1$1") == r"\1$1ab"
    assert Pattern("(a) ").replace("a b", r"\1$1") == r"\1$1b"
    assert Pattern("a*").replace("", "x") == ""


def test_text_before_pos_is_only_context() -> None:
    assert Pattern(r"^a|(?<=b)a+").spans("aabaa", 1) == [(3, 5)]
    assert Pattern(r"(?<=b)a+").spans("baa", 1) == [(1, 3)]


def test_a_used_pattern_pickles() -> None:
    pattern = Pattern(r"\p{N}{1,2}+", "tiktoken")
    assert pattern.findall("é123") == ["12", "3"]
    assert pickle.loads(pickle.dumps(pattern)).findall("é123") == ["12", "3"]


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        (r"(a)\1", r"back-reference \1"),
        (r"a\K", r"escape \K"),
        (r"\p{Klingon}", "property 'Klingon'"),
        ("(?~a)", "'(?~'"),
        ("(?s:.)", "flag 's'"),
        ("(?<=a+)b", "look-behind"),
        ("(?<=(?=ab)a)b", "look-ahead"),
        ("(a", "not closed"),
        ("a)", "closes no group"),
        ("[a", "class is not finished"),
        ("a\\", "escape is not finished"),
        ("[b-a]", "backwards"),
        (r"[\d-a]", "class at one end"),
        ("[[:vowel:]]", "[:vowel:]"),
        ("*a", "nothing to repeat"),
        (r"\xe9", "UTF-8"),
        (r"\x{110000}", "not a character"),
        pytest.param("a{" + "9" * 5000 + "}", "over 100,000", id="count"),
        pytest.param("(?<=a{0,60}" * 9 + ")" * 9, "different lengths", id="look-behinds"),
        pytest.param("(" * 5000, "levels deep", id="groups"),
        pytest.param("[" * 5000, "levels deep", id="classes"),
        pytest.param("a" + "{1}" * 5000, "levels deep", id="repeats"),
    ],
)
def test_refusal_names_the_construct(source: str, problem: str) -> None:
    with pytest.raises(SplitbenchError) as raised:
        Pattern(source)
    assert problem in str(raised.value)
    assert len(str(raised.value)) < 500


@pytest.mark.parametrize("level", ["(?=b|a{})", "(?:b|a{})++"])
def test_deep_nesting_within_the_limit_works(level: str) -> None:
    source = "c"
    for _ in range(38):
        source = level.format(source)
    assert_like_oniguruma(source, ["aab", "éab"])
    assert Pattern(source).settled("éa") == ([], 1)


def test_unknown_syntax_is_refused() -> None:
    with pytest.raises(SplitbenchError, match="'pcre'"):
        Pattern("a", "pcre")


@pytest.mark.slow
@pytest.mark.parametrize("syntax", ["oniguruma", "tiktoken"])
@pytest.mark.filterwarnings("error")
def test_a_damaged_pattern_is_refused_at_once_or_works(syntax: str) -> None:
    rng, worked = random.Random(3), 0
    for _ in range(250):
        chars = list(rng.choice(IN_BOTH + IN_ONIGURUMA + IN_TIKTOKEN) + cases.pattern(rng, 0))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(chars) + 1)
            chars[at : at + rng.randint(0, 1)] = rng.choice("()[]{}\\|?*+^-&<=!:,0\ud800")
        try:
            pattern = Pattern("".join(chars), syntax)
        except SplitbenchError:
            continue
        for text in ("ab 1\n", "aé\U0001f600"):
            assert "".join(pattern.isolate(text)) == text
            assert pattern.settled(text)[1] <= len(text)
        worked += 1
    assert 30 < worked < 220
