"""The units of a text (words, characters or syllables), and how a tokenizer fragments them."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import compress, repeat
from operator import lt, mul
from typing import Literal

from splitbench.steps import finish
from splitbench.teaching.simple import blocks_of_runs
from splitbench.tokenizer import WHITESPACE, WORD, Prepared

Unit = Literal["word", "character", "syllable"]

# Thai, Lao, Myanmar, Khmer, Han, kana, Tai Tham, Yi and Javanese, with their punctuation.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u19e0-\u19ff\u2e80-\u2fdf\u3001-\u312f\u31f0-\u31ff"
    "\u3400-\u4dbf\u4e00-\u9fff\ua9e0-\ua9ff\uaa60-\uaa7f\uf900-\ufaff\uff01-\uff9f"
    "\U0001aff0-\U0001b16f\U00020000-\U0003ffff\u1a20-\u1aaf\ua000-\ua4cf\ua980-\ua9df"
)
# Amharic and Tigrinya may end a word with this sign in place of a space.
_WORDSPACE = "\u1361"
_TSHEG = "\u0f0b\u0f0c"  # The dot that ends a Tibetan syllable.
_SYLLABLE = "[^{stop}]+[{tsheg}]*|[{tsheg}]+"
# These take milliseconds to compile, so each is compiled when it is first used.
_UNITS: dict[Unit | None, str] = {
    "word": WORD.pattern,
    "character": f"[^{WHITESPACE}]",
    "syllable": _SYLLABLE.format(stop=WHITESPACE + _TSHEG, tsheg=_TSHEG),
    None: _SYLLABLE.format(stop=WHITESPACE + _TSHEG + _UNSPACED, tsheg=_TSHEG) + f"|[{_UNSPACED}]",
}
_UNSPACED_CHARACTER = f"[{_UNSPACED}]"
_compiled: Callable[[str], re.Pattern[str]] = cache(re.compile)
_UNITS_AT_ONCE = 512  # between two pauses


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
    return finish(unit_steps(texts, unit))


def unit_steps(
    texts: Iterable[str], unit: Unit | None = None
) -> Generator[None, None, Counter[str]]:
    counts: Counter[str] = Counter()
    for text in texts:
        # Looking for the sign costs next to nothing, and a pattern a third as much as the count.
        spaced = _compiled(f"{_WORDSPACE}+").sub(r"\g<0> ", text) if _WORDSPACE in text else text
        for block in blocks_of_runs(spaced):
            counts.update(_cut(block, unit))
            yield
    return counts


def main_unit(units: Mapping[str, int]) -> Unit:
    """What most of the units from `count_units` are."""
    kinds: Counter[Unit] = Counter()
    for unit, count in units.items():
        kinds[_kind_of(unit)] += count
    return max(kinds, key=kinds.__getitem__, default="word")


def fragmentation_steps(
    tokenizer: Prepared, units: Mapping[str, int]
) -> Generator[None, None, Fragmentation]:
    """Encode each distinct unit once. With no units, every figure is 0."""
    distinct, lengths = [*units], list[int]()
    for start in range(0, len(distinct), _UNITS_AT_ONCE):
        lengths += tokenizer.unit_lengths(distinct[start : start + _UNITS_AT_ONCE])
        yield
    counts = units.values()
    total, tokens = sum(counts), sum(map(mul, lengths, counts))
    fragmented = sum(compress(counts, map(lt, repeat(1), lengths)))
    continuing = tokens - sum(compress(counts, lengths))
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
    return _compiled(_UNITS[unit]).findall(text)


def _kind_of(unit: str) -> Unit:
    if not unit.isascii() and _compiled(_UNSPACED_CHARACTER).match(unit):
        return "character"
    return "syllable" if "\u0f00" <= unit[0] <= "\u0fff" else "word"
