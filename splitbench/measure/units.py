"""The units of a text (words, characters or syllables), and how a tokenizer fragments them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import dropwhile
from typing import Literal

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.engine.words import encode_words
from splitbench.teaching.naive_bpe import NaiveBpeTokenizer
from splitbench.tokenizer import WHITESPACE, WORD, Tokenizer

Unit = Literal["word", "character", "syllable"]

# Thai, Lao, Myanmar, Khmer, Han and kana, with the punctuation that goes with them.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u19e0-\u19ff\u2e80-\u2fdf\u3001-\u312f\u31f0-\u31ff"
    "\u3400-\u4dbf\u4e00-\u9fff\ua9e0-\ua9ff\uaa60-\uaa7f\uf900-\ufaff\uff01-\uff9f"
    "\U0001aff0-\U0001b16f\U00020000-\U0003ffff"
)
_TSHEG = "\u0f0b\u0f0c"  # The dot that ends a Tibetan syllable.
_SYLLABLE = "[^{stop}]+[{tsheg}]*|[{tsheg}]+"
_UNITS: dict[Unit | None, re.Pattern[str]] = {
    "word": WORD,
    "character": re.compile(f"[^{WHITESPACE}]"),
    "syllable": re.compile(_SYLLABLE.format(stop=WHITESPACE + _TSHEG, tsheg=_TSHEG)),
    None: re.compile(
        _SYLLABLE.format(stop=WHITESPACE + _TSHEG + _UNSPACED, tsheg=_TSHEG) + f"|[{_UNSPACED}]"
    ),
}
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_SPACE = re.compile(f"[{WHITESPACE}]")
_BLOCK = 1 << 20


@dataclass(frozen=True)
class Fragmentation:
    """How many tokens the units of a text take, each encoded on its own. Shares are 0 to 1."""

    word_count: int
    avg_tokens_per_word: float
    fragmented_word_ratio: float
    continued_word_rate: float


def count_units(texts: Iterable[str], unit: Unit | None = None) -> Counter[str]:
    """How often each distinct unit occurs. With no `unit`, each script is cut in its own way.

    >>> list(count_units(["to 日本, to"]).items())
    [('to', 2), ('日', 1), ('本', 1), (',', 1)]
    """
    counts: Counter[str] = Counter()
    for text in texts:
        start = 0
        while start < len(text):
            # A block at a time: a list of all the units would be ten times the size of the text.
            space = _SPACE.search(text, start + _BLOCK)
            end = space.end() if space else len(text)
            counts.update(_cut(text[start:end], unit))
            start = end
    return counts


def main_unit(units: Mapping[str, int]) -> Unit:
    """What most of the units from `count_units` are."""
    kinds: Counter[Unit] = Counter()
    for unit, count in units.items():
        kinds[_kind_of(unit)] += count
    return max(kinds, key=kinds.__getitem__, default="word")


def measure_fragmentation(tokenizer: Tokenizer, units: Mapping[str, int]) -> Fragmentation:
    """Encode each distinct unit once. With no units, every figure is 0."""
    return fragmentation_of(count_by_length(tokenizer, units))


def count_by_length(tokenizer: Tokenizer, units: Mapping[str, int]) -> Counter[int]:
    """How many of the units take each number of tokens."""
    by_length: Counter[int] = Counter()
    lengths = _token_counts(tokenizer, units)
    for (length, count), times in Counter(zip(lengths, units.values(), strict=True)).items():
        by_length[length] += count * times
    return by_length


def fragmentation_of(by_length: Counter[int]) -> Fragmentation:
    total = by_length.total()
    tokens = sum(length * count for length, count in by_length.items())
    fragmented = total - by_length[0] - by_length[1]
    continuing = tokens - (total - by_length[0])
    return Fragmentation(
        word_count=total,
        avg_tokens_per_word=tokens / total if total else 0.0,
        fragmented_word_ratio=fragmented / total if total else 0.0,
        continued_word_rate=continuing / tokens if tokens else 0.0,
    )


def _cut(text: str, unit: Unit | None) -> Iterable[str]:
    # str.split is several times quicker than a pattern, but also cuts at these four separators.
    if unit in ("word", "character") and not any(map(text.__contains__, "\x1c\x1d\x1e\x1f")):
        return text.split() if unit == "word" else "".join(text.split())
    return _UNITS[unit].findall(text)


def _kind_of(unit: str) -> Unit:
    if _UNSPACED_CHARACTER.match(unit):
        return "character"
    return "syllable" if "\u0f00" <= unit[0] <= "\u0fff" else "word"


def _token_counts(tokenizer: Tokenizer, units: Iterable[str]) -> Iterable[int]:
    if isinstance(tokenizer, NaiveBpeTokenizer) and tokenizer.trained:
        return map(len, tokenizer.cut_words(units))
    if not isinstance(tokenizer, PretrainedTokenizer):
        return map(len, map(tokenizer.encode, units))
    spaces = tokenizer.pipeline.vocabulary.space_ids
    # A vocabulary holds most words with the space before them; bare, they would seem split.
    return [
        len([*dropwhile(spaces.__contains__, ids)]) if ids and ids[0] in spaces else len(ids)
        for ids in encode_words(tokenizer.pipeline, units)
    ]
