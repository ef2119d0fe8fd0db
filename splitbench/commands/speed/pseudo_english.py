"""Seeded text that tokenizes like English: 70% common words and 30% invented ones."""

import random
from collections.abc import Iterator
from itertools import accumulate

COMMON_SHARE = 0.7
COMMON_WORDS = tuple(
    """
    the of and to a in is that it was for on with he as you at be this have not are but from they
    his by she or we an had one all were her there which will would their been has when what so
    can if more out up about who them no said do time into some than other only could its then now
    two over like new these may first any people after also our made did most very where how just
    well many such because through years way even much before down back should must good each
    those make world between still own see work long get here both life being under never day same
    another know while last might great old year off come since against go came right used take
    three house himself few use during without again place around however home small found thought
    went say part once general high upon school every number course water until always away
    something fact though less public put think almost hand enough far took head yet government
    system better set told nothing night end why called eyes find going look asked later knew point
    next city business give group toward young days let room side social given present several
    order national possible rather second face among form important often things looked early white
    """.split()  # noqa: SIM905
)
_ONSETS = "b c d f g h j k l m n p r s t v w z bl br ch cl cr dr fl fr gr pl pr sh sp st th tr"
_VOWELS = "a e i o u a e i o ai ea ee ia io oo ou"
_CODAS = ("", "", "", "", "", "d", "l", "m", "n", "r", "s", "t", "ck", "nd", "ng", "nt", "st")
_SYLLABLES = [o + v + c for o in _ONSETS.split() for v in _VOWELS.split() for c in _CODAS]
# Zipf's law: the n-th word is 1/n as frequent as the first.
_FREQUENCIES = list(accumulate(1 / rank for rank in range(1, len(COMMON_WORDS) + 1)))


def invented_word(rng: random.Random) -> str:
    """One to three syllables that could be English."""
    return "".join(rng.choices(_SYLLABLES, k=1 + int(rng.random() ** 2 * 3)))


def _sentences(rng: random.Random) -> Iterator[str]:
    while True:
        common = rng.choices(COMMON_WORDS, cum_weights=_FREQUENCIES, k=6 + int(rng.random() * 18))
        words = [word if rng.random() < COMMON_SHARE else invented_word(rng) for word in common]
        if len(words) > 12:
            words[len(words) // 2] += ","
        yield " ".join(words).capitalize() + (".\n\n" if rng.random() < 0.2 else ". ")


def pseudo_english(size: int) -> str:
    """`size` bytes of ASCII text, the same on every Python."""
    parts, length = [], 0
    for sentence in _sentences(random.Random(0)):
        if length >= size:
            break
        parts.append(sentence)
        length += len(sentence)
    return "".join(parts)[:size]
