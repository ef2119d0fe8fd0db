"""Texts aimed at each stage, the same for any two tokenizers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from random import Random
from string import punctuation
from typing import TypeVar

from splitbench.engine import unicode
from splitbench.engine.unicode.tables import charset, class_names
from splitbench.metrics.script_samples import SCRIPT_SAMPLES

_Item = TypeVar("_Item")

_CONTRACTIONS = ("s", "t", "re", "ve", "m", "ll", "d", "n", "em")
_INVISIBLE = "\0\x01\x1b\x1c\x1f\x7f\xad\u180e\u200b\u200c\u200d\u200e\u2060\ufeff\ufffd"
_DIGITS = ("1234567890", "0000000000", "2020202020", "١٢٣٤٥٦٧", "१२३४५६७", "１２３４５６７", "½²Ⅷ①")
_WORDS = ("a", "the", "The", "THE", "camelCase", "HTTPServer", "iPhone", "eBay", "McDonald")
_CASED = ("İstanbul", "ıI", "ſ", "Straße", "ẞ", "ΟΔΟΣ", "ǅa", "\u212a", "Привет", "приВет")
_COMPOSED = ("café", "Éa", "niño", "über", "Việt", "й", "ά", "が", "한국어", "\u0958", "\u212b")
_COMPATIBLE = ("ＡＢｃ", "１２", "！？", "ｶﾞ", "ﬁ", "™", "…", "㎏", "𝐀", "ﷺ", "´", "“a”", "``a''")
_SYMBOLS = ("😀", "👩\u200d💻", "❤\ufe0f", "🇫🇷", "👍🏽", "€5", "a—b", "中文。", "a中b", "𠀀")
_UNKNOWN = ("\U000f0000", "\U000f0000\U000f0001", "\U000f0000 \U000f0001", "a\U000f0000b")
_MARKERS = ("▁", "▁▁", "▁a", "a▁b", "Ġa", "##a", "a</w>", "<0x41>", "<unk>", "[UNK]")
_CODE = ("if (x) {\n\treturn;\n}\n", "def f():\n    pass\n", "a/b\n/c", "http://a.b/c?d=1", "a_b")
_CLEANED_UP = ("a .", "a ,", "a ?", "a !", "a ' b", "do n't", "do not", "I 'm", "it 's", "we 're")
_ATOMS = (
    *("a", "e", "s", "the", "ing", "A", "The", "I", "é", "e\u0301", "я", "中", "の", "क", "ि"),
    *("1", "12", "000", "'", "'s", "'T", "’", ".", ",", "-", "_", "/", "(", ")", '"', "$", "😀"),
    *(" ", " ", " ", "  ", "\n", "\n", "\r\n", "\r", "\t", "\xa0", "\u3000", "\u200d"),
)
_LENGTHS = (16, 33, 65, 101, 201, 513)
_MIXTURES = 2000


def spread(items: Sequence[_Item], most: int) -> Sequence[_Item]:
    """No more than `most`, evenly from first to last."""
    if len(items) <= most:
        return items
    return [items[at * (len(items) - 1) // (most - 1)] for at in range(most)]


def general_probes() -> dict[str, Iterable[str]]:
    """By what they are about."""
    return {
        "words and case": _placed((*_WORDS, *_CASED)),
        "spaces and line ends": _spaces(),
        "digits": _digits(),
        "contractions": _contractions(),
        "punctuation and code": _punctuation(),
        "accents and full-width forms": _forms(),
        "emoji, markers and unknown text": _placed((*_SYMBOLS, *_UNKNOWN, *_MARKERS)),
        "each script": _scripts(),
        "long words": (unit * length for length in _LENGTHS for unit in "aé1- \n中"),
        "random mixtures": mixtures(_ATOMS, _MIXTURES),
    }


def mixtures(atoms: Sequence[str], count: int) -> Iterator[str]:
    """The same ones in every run."""
    random = Random(0)
    for _ in range(count):
        yield "".join(random.choices(atoms, k=random.choice((2, 3, 4, 6, 9))))


def _placed(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        yield from (text, f" {text}", f"{text} ", f"a {text} b", f"({text})")


def _spaces() -> Iterator[str]:
    for blank in (" ", "\r\n", *unicode.WHITESPACE, *_INVISIBLE):
        for length in range(1, 10 if blank in " \t\r\n" else 4):
            run = blank * length
            yield from (run, f"{run}a", f"a{run}", f"a{run}b", f".{run}", f"a{run}1")
    for mixed in map("".join, product(" \t\n\r", repeat=3)):
        yield from (f"a{mixed}b", f".{mixed}")


def _digits() -> Iterator[str]:
    for digits in _DIGITS:
        for run in (digits[:length] for length in range(1, len(digits) + 1)):
            yield from (run, f" {run}", f"a{run}b", f"{run}.{run}", f"-{run},000")


def _contractions() -> Iterator[str]:
    for stem, mark, ending in product(("", "it", "IT", " "), "'’", _CONTRACTIONS):
        for cased in dict.fromkeys((ending, ending.upper(), ending.title())):
            yield from (stem + mark + cased, f"{stem}{mark}{cased}a", f"{stem}{mark}{cased}he")


def _punctuation() -> Iterator[str]:
    yield from (*_CODE, *_CLEANED_UP)
    for mark in punctuation:
        yield from (mark, f"a{mark}s", f"a {mark} b", f"{mark}\n", f"1{mark}1")
        yield from (mark * length for length in (2, 3, 4, 7, 12))


def _forms() -> Iterator[str]:
    decomposed = [unicode.normalize("NFD", word) for word in _COMPOSED]
    marked = ("\u0301", "a\u0323\u0307", "a\u0307\u0323", "1\u20e3", "بِسْمِ", "שָׁלוֹם", "น้ำ")
    return _placed((*_COMPOSED, *decomposed, *marked, *_COMPATIBLE))


def _scripts() -> Iterator[str]:
    for name in class_names("scripts"):
        firsts = spread([first for first, _ in charset(name).ranges()], 4)
        letters = "".join(chr(code) for code in firsts if not 0xD800 <= code < 0xE000)
        yield f"{letters} a{letters}1"
    yield from SCRIPT_SAMPLES.values()
