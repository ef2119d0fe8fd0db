"""Amounts as people type them. The page reads them alike, in site/src/runtime/amounts.js."""

import re
import unicodedata

# In binary, 1.001 times a thousand would fall just short of 1001.
_EXPONENTS = {"": "", "k": "e3", "m": "e6"}
_PARTS = re.compile(r"¤? ?(.*?) ?([km]?) ?(?:¤|tokens)?$")
_GROUPED = re.compile(r"[1-9]\d{0,2}([, '\u2019_]\d{3})+(\.\d*)?")
# Half the world writes its decimals as the other half writes its thousands.
_DOUBTFUL_POINTS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")
_DOUBTFUL_COMMA = re.compile(r"\d*,\d+")


def read_amount(typed: str) -> float:
    """
    >>> read_amount("$2.50"), read_amount("1,250.5"), read_amount("1.5M")
    (2.5, 1250.5, 1500000.0)
    """
    return _read(typed, whole=False)


def read_count(typed: str) -> float:
    """A whole number, in which a comma can only mark thousands.

    >>> read_count("128,000"), read_count("128 000"), read_count("128K")
    (128000.0, 128000.0, 128000.0)
    """
    if not (count := _read(typed, whole=True)).is_integer():
        raise ValueError(f"expected a whole number of tokens, not {typed!r}")
    return count


def _read(typed: str, *, whole: bool) -> float:
    spelling = " ".join(unicodedata.normalize("NFKC", typed).lower().split())
    spelling = "".join("¤" if unicodedata.category(one) == "Sc" else one for one in spelling)
    [(number, letter)] = _PARTS.findall(spelling)[:1]
    if whole and not letter and _DOUBTFUL_POINTS.fullmatch(number):
        raise ValueError(f"a point can be read two ways: write {typed!r} without any")
    if (letter or not whole) and _DOUBTFUL_COMMA.fullmatch(number):
        raise ValueError(f"a comma can be read two ways: write 2.50 or 2500, not {typed!r}")
    if _GROUPED.fullmatch(number):
        number = re.sub(r"[^\d.]", "", number)
    try:
        return float(number + _EXPONENTS[letter])
    except ValueError:
        raise ValueError(f"expected a number such as 2.5, 128k or 1M, not {typed!r}") from None
