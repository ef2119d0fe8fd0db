"""The ways to read what is typed into a search of a vocabulary."""

import re

_MARKS = str.maketrans({"Ġ": " ", "▁": " ", "Ċ": "\n", "ĉ": "\t", "č": "\r"})
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_ESCAPE = re.compile(r"\\([ntr\\]|x[0-7][0-9a-fA-F]|u[0-9a-fA-F]{4})")
_ID = "(?:0|[1-9][0-9]{0,8})"
_IDS = re.compile(rf"{_ID}(?:[,; ]+{_ID})*,?|\[ *{_ID}(?:[,; ]+{_ID})* *\]")


def readings(query: str) -> set[str]:
    r"""The texts that may be meant, case-folded: as typed, and with marks and escapes undone.

    >>> sorted(readings(r"Ġa\n"))
    [' a\n', 'ġa\\n']
    """
    # ĉ and č are letters of living languages, and marks only in the company of Ġ or Ċ.
    marked = query.translate(_MARKS) if set(query) & set("Ġ▁Ċ") else query
    meant = _ESCAPE.sub(lambda found: _ESCAPES.get(found[1]) or chr(int(found[1][1:], 16)), marked)
    return {query.casefold(), meant.casefold()}


def ids_in(query: str) -> list[int]:
    """The ids, if the query is a list of them.

    >>> ids_in("15496, 995"), ids_in("1,000")
    ([15496, 995], [])
    """
    return [*map(int, re.findall("[0-9]+", query))] if _IDS.fullmatch(query) else []
