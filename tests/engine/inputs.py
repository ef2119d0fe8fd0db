"""Texts for comparing a tokenizer with its reference."""

import json
import random
from functools import cache
from pathlib import Path

from splitbench.engine import unicode
from tests.sources.corpora.udhr_texts import translations

CONFORMANCE = Path(__file__).parent.parent / "conformance"
SMALL_FILES = sorted((CONFORMANCE / "tokenizers").glob("*.json"))

_ATOMS = [
    *"abcdeabcsStTzZ019  \n\r\t-.,!?'_<>/()[]#",
    *"éßſİΣςжЖ山川かｶﾞﾟ한한कि्षอำ؀▁Ġ½…™ﬁ²Ⅷ€🙂🏽🇳𐍈𝟘𠀀",
    *"\0\x01\x0b\x1c\x7f\x85\xa0\xad\u0301\u0323\u0334\u200b\u200d\u2028\u3000\ufe0f\ufeff\ufffd",
    *("the", " the", "ing", "Hello", " world", "cab", "abc", "'s", "'LL", "n't", "2024", "ss"),
    *("  ", "    ", "\n\n", "\r\n", "---", "...", "> </", "##", "</w>", "<0x41>", "<unk>", "<s"),
]


@cache
def cases() -> dict[str, str]:
    """The conformance inputs, by id."""
    entries = json.loads((CONFORMANCE / "cases.json").read_text(encoding="utf-8"))
    texts = {entry["id"]: entry["text"] for entry in entries}
    return {k: t if isinstance(t, str) else t["repeat"] * t["times"] for k, t in texts.items()}


def short_cases() -> list[str]:
    return [text for text in cases().values() if len(text) < 1000]


@cache
def udhr_in_every_script(length: int = 1500) -> list[str]:
    """The start of one UDHR translation for each set of scripts that some translation has."""
    by_scripts = {}
    for text in translations().values():
        by_scripts.setdefault(frozenset(map(unicode.script_of, set(text[:length]))), text[:length])
    return list(by_scripts.values())


def generated(count: int, extra=(), seed: int = 0, longest: int = 14) -> list[str]:
    """Seeded strings of awkward parts, among them `extra`, such as a tokenizer's added tokens."""
    rng = random.Random(seed)
    atoms = _ATOMS + [*extra] * 2
    texts = []
    for _ in range(count):
        # A few atoms, often repeated, meet each other in more ways than many would.
        few = [*rng.choices(atoms, k=rng.randint(2, 9)), " "]
        texts.append("".join(rng.choices(few, k=rng.randint(1, longest))))
    return texts


def valid(text: str) -> str:
    """What a reference that refuses surrogates is given in place of `text`."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def stream_ids(tokenizer, chunks, **options) -> list[int]:
    encoder = tokenizer.stream_encoder(**options)
    return [id_ for chunk in chunks for id_ in encoder.feed(chunk)] + encoder.finish()


def every_cut(text: str) -> list[list[str]]:
    """`text` in two chunks at each place, and a character at a time."""
    return [[text[:at], text[at:]] for at in range(len(text) + 1)] + [list(text)]


def stream_text(tokenizer, ids, **options) -> str:
    decoder = tokenizer.stream_decoder(**options)
    return "".join([decoder.feed([id_]) for id_ in ids]) + decoder.finish()
