"""Patterns and texts for the regex tests, and the references' answers for them."""

import random
from itertools import combinations

import tiktoken
from tokenizers import Regex, normalizers, pre_tokenizers

from splitbench.formats.presets import PRESETS

MARK = "\N{BLACK SQUARE}"
SPLIT_PATTERNS = sorted({preset.pattern for preset in PRESETS.values()})
TRICKY = [
    *"aabsStTlLdDkz  \n\n\r\t019'.-_/]&^\\\0\x1c\x85\xa0ſßẞKéÉǅʰ²½٣Ⅷ漢かー한\u0301\u093e\u200d",
    *"\u2028\u3000\ufffd\uffff\ue000\U0001f600\U0001d400\U0001d41a\U0001d7d8\U00020000",
    *"\U00010400\U00010428\U00010d50\U00011db0\U000e0100\U0010ffff",
    *("'s", "'LL", "'re", "\r\n", "   ", "1234", "ab"),
]
_PLAIN = [*"aaabbAB  \n1."]
_ATOMS = [
    *"aaabbA 1.é",
    *(r"\n", r"\.", "\U0001f600", r"\x{1d400}", r"\s", r"\S", r"\w", r"\W", r"\d", r"\h", r"\R"),
    *(r"\p{L}", r"\P{Ll}", r"\p{N}", r"\p{Han}", "[ab]", "[^a]", r"[^\s\p{L}]", r"[\w&&[^a-k]]"),
    *("[[:alpha:]]", "[[:^punct:]]", "[a[^ab1]]", "(?i:a)", "(?i:[^b])", "(?i:k)"),
]
_ANCHORS = ["^", "$", r"\A", r"\z", r"\Z", r"\b", r"\B"]
_BEHIND = ["a", r"\s", r"\p{L}", "ab|1", "^| ", "a{1,2}", r"a\b", "[ab]1?", "a$"]
_REPEATS = [
    "?",
    "*",
    "+",
    "+",
    "??",
    "*?",
    "+?",
    "?+",
    "*+",
    "++",
    "{2}",
    "{1,3}",
    "{2,}",
    "{2,3}?",
]


def texts(rng: random.Random, count: int, longest: int = 9) -> list[str]:
    """Short texts: half of them ASCII, which is matched by a translation of its own."""
    pools = (TRICKY + _PLAIN, _PLAIN)
    return ["".join(rng.choices(pools[n % 2], k=rng.randint(1, longest))) for n in range(count)]


def pattern(rng: random.Random, depth: int = 2, *, solid: bool = False) -> str:
    """A generated pattern. A solid one never matches the empty string."""
    options = []
    for _ in range(rng.choice((1, 1, 2, 3))):
        items = [_item(rng, depth) for _ in range(rng.randint(not solid, 3 - solid))]
        if solid:
            items.insert(rng.randint(0, len(items)), rng.choice(_ATOMS) + rng.choice(("", "+")))
        options.append("".join(items))
    return "|".join(options)


def _item(rng: random.Random, depth: int) -> str:
    kind = rng.random()
    if kind < 0.08:
        return rng.choice(_ANCHORS)
    if kind < 0.14:
        return f"(?<{rng.choice('=!')}{rng.choice(_BEHIND)})"
    if kind < 0.24 and depth:
        return f"(?{rng.choice('=!>')}{pattern(rng, depth - 1)})"
    repeat = rng.choice(_REPEATS) if rng.random() < 0.5 else ""
    if kind < 0.38 and depth:
        # Engines disagree on how a repeated group that can match nothing goes on.
        return f"(?:{pattern(rng, depth - 1, solid=bool(repeat))}){repeat}"
    return rng.choice(_ATOMS) + repeat


def oniguruma_answers(source: str, samples: list[str]) -> list[tuple[list[str], str]]:
    """For each text, its isolated pieces and what is left when MARK replaces the matches."""
    split = pre_tokenizers.Split(Regex(source), "isolated").pre_tokenize_str
    replace = normalizers.Replace(Regex(source), MARK).normalize_str
    return [([piece for piece, _ in split(text)], replace(text)) for text in samples]


def tiktoken_matches(source: str, samples: list[str]) -> list[list[str]]:
    """With every substring in the vocabulary, each match comes out as one token."""
    tokens = {
        text[start:end].encode()
        for text in samples
        for start, end in combinations(range(len(text) + 1), 2)
    }
    ranks = {token: rank for rank, token in enumerate(tokens)}
    encoding = tiktoken.Encoding("all", pat_str=source, mergeable_ranks=ranks, special_tokens={})
    return [[encoding.decode([n]) for n in encoding.encode_ordinary(text)] for text in samples]
