"""Find the language in the name of a file or folder, as in `de`, `wiki2024_de` or `de_wiki`.

Nearly every short word is some language's code, so a word counts only where the rest of the name,
or the names beside it, leave little doubt. A name that is passed over stays a label of its own.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from splitbench.sources.texts.languages import DEFAULT_NATURAL, as_key, find_language, language


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# At the end of a name, these mean little else than their language.
_PLAIN_CODES = _words("de en es fr ja ko nl pl pt ru zh deu fra jpn rus zho")
# These more often mean something else: a word, a first name, a month, a field or a country.
_EVERYDAY = _words("""
    ab am an ar as be ca cs eu he hr id io is it lo ml mr ms my no or os pa so to uk
    ben bod cat dan div fil fin ind kat lat lit mal mar mon nap nor pan ron sin tam tat tel latin
""")
# With its country, even such a code is a language, and `es` is Spain and not half of a pair.
_LOCALES = _words("""
    am-et an-es as-in be-by ca-ad ca-es cs-cz eu-es gl-es he-il hr-ba it-ch lo-la ml-in mr-in ms-bn
    ms-my ms-sg my-mm or-in pa-in pa-pk uk-ua ar-001 ar-ae ar-bh ar-dz ar-eg ar-iq ar-jo ar-kw ar-lb
    ar-ly ar-ma ar-om ar-qa ar-sa ar-sy ar-tn ar-ye
""")
# Beside only these, a language is that of the text and not its subject, as in french_revolution.
_OF_CORPORA = _words("""
    all books cc clean corpus data dataset dev devtest docs europarl eval flores mono news opus
    oscar part raw sample sentences tatoeba test text texts train udhr val valid validation web
    wiki wikipedia
""")
# A code with its script or region is one word, and Wikipedia's dumps are called dewiki.
_WORD = re.compile(
    r"(?:[a-z]{2,3}[_-][A-Z][a-z]{3}|[a-z]{2}[_-][A-Z]{2})(?![^\W_])|[a-z]{2}(?=wiki)|[^\W_]+"
)
_CODE_AND_REGION = re.compile(r"([a-z]{2})[_-]([a-z]{2}|\d{3})")
_DIGITS = re.compile(r"\d+")


@lru_cache(1024)
def language_called(name: str, *, is_stem: bool = False) -> str | None:
    """The language that a whole name can be trusted to mean.

    `bin` is Edo and `io` Ido, so outside a text's stem a bare code counts only for the default
    languages. `src` is Sardinian, but src.txt is the source side of a translation.
    """
    key = find_language(name)
    if key is None:
        # `test_data` has the shape of a key too, but not its capital.
        return name if name == as_key(name) else None
    if name.lower() == "src" or not _may_be_regional(name.lower() if name.istitle() else name):
        return None
    trusted = is_stem or len(name) > 3 or key in DEFAULT_NATURAL or language(key).is_code
    return key if trusted else None


@lru_cache(1024)
def language_within(name: str) -> str | None:
    """The language that one word of a name states, with no help from other names."""
    words = _split(name)
    found = [(word, key) for word in words if (key := _natural(word)) and _is_telling(word, key)]
    if len({key for _, key in found}) != 1:
        return None
    word, key = found[0]
    rest = {_DIGITS.sub("", other).lower() for other in words if other != word} - {""}
    is_last = word == next(other for other in reversed(words) if not other.isdigit())
    is_sure = not word.isalpha() or (is_last and word.lower() in _PLAIN_CODES)
    return key if is_sure or rest <= _OF_CORPORA else None


def languages_among(names: Iterable[str]) -> dict[str, str | None]:
    """For names that differ only in one word and in numbers: the word, if those are languages.

    None is for a word that only looks like one, such as the `de` among part_da to part_dz.
    """
    slots: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for name in names:
        for frame, word in _frames(name):
            slots[frame].append((name, word))
    found: dict[str, str | None] = {}
    for members in slots.values():
        keys = {word: _natural(word) for _, word in members}
        known = {word: key for word, key in keys.items() if key}
        telling = {word for word, key in known.items() if _is_telling(word, key)}
        if len({*known.values()}) < 2 or not telling:
            continue
        for name, word in members:
            if len(known) == len(keys) or (word in telling and 2 * len(known) >= len(keys)):
                found[name] = word
            elif word in known:
                found.setdefault(name, None)
    return found


def _frames(name: str) -> Iterator[tuple[tuple[str, str], str]]:
    """Each word of a name that has no digit, with what stands before and after it."""
    words = _split(name)
    plain = [_DIGITS.sub("0", word).lower() for word in words]
    for at, word in enumerate(words):
        if "0" not in plain[at]:
            yield (" ".join(plain[:at]), " ".join(plain[at + 1 :])), word


def _split(name: str) -> list[str]:
    """`raw_Data` is two words, though it has the shape of `deu_Latn`."""
    words = _WORD.findall(name)
    return [part for w in words for part in ([w] if _natural(w) else re.split("[_-]", w))]


@lru_cache(4096)
def _natural(word: str) -> str | None:
    key = find_language(word)
    return key if key and not language(key).is_code and word.lower() != "src" else None


def _is_telling(word: str, key: str) -> bool:
    return not word.isalpha() or (key in DEFAULT_NATURAL and word.lower() not in _EVERYDAY)


def _may_be_regional(name: str) -> bool:
    """`pt-br` is Portuguese, but `en-de` is a pair of languages, and `my_cv` is none."""
    match = _CODE_AND_REGION.fullmatch(name)
    if not match or match[1] == match[2] or name.replace("_", "-") in _LOCALES:
        return True
    return match[1] not in _EVERYDAY and match[2] not in _PLAIN_CODES
