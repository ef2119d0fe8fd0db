"""Find where a JSON array goes on after an item that does not parse.

A wrong answer that lies inside the item comes to light, as the array then seems to end early.
"""

import json
import re
from collections.abc import Iterator

OPENING_CHARACTERS = 81
_DECODER = json.JSONDecoder()
_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(_STRING + r'(?=\s*[,:\]}"{\[])|,(?=\s*[{\[])|["{}\[\]]', re.DOTALL)
_OPENING = re.compile(r'\{[^:{}]{0,80}|["\[]')
_COMMA = re.compile(r"\s*,\s*")
_AFTER_BRACKETS = re.compile(r'\s*(?:,\s*|(?=[{\[]|\]\s*\Z))(?!"[^"]*"\s*:)(?=\S)')
_BEFORE_A_VALUE = re.compile(rf',\s*(?=[{{\[]|(?!{_STRING}\s*:)")')
_LACKS_COMMA = re.compile(rf"\s{_STRING}\s*[,\]]")
_END = re.compile(r"\s*\]\s*\Z")
_END_OF_INNER_LIST = re.compile(r'\s*\]\s*(?:[}\]]|,\s*"[^"]*"\s*:)')


def next_item(text: str, start: int, fault: int, previous: str) -> int | None:
    """Where the item after the one at `start` begins, or the closing bracket. None if not in sight.

    The parser stopped at `fault`. `previous` is the start of a sound item, if there was one.
    """
    if (end := _closing(text, start)) and (after := _AFTER_BRACKETS.match(text, end)):
        at = after.end()
        if "," in after[0] or text[at] in (text[start], "]"):
            return at
    if text.startswith('"', start) and _LACKS_COMMA.match(text, fault - 1):
        return fault
    known = {_opening(text, start), _opening(previous, 0)} - {""}
    at = start
    while candidate := _BEFORE_A_VALUE.search(text, at):
        is_item, at = _judged(text, candidate.end(), fault, known)
        if is_item:
            return candidate.end()
    return None


def is_last_item(rest: str) -> bool:
    """Whether the rest of a file, with no item in sight, is one item and the closing bracket.

    A file that is cut after an inner list ends in a bracket too, but leaves an object open.
    """
    return rest.endswith("]") and (rest[0] != "{" or rest.count("[") < rest.count("]"))


def _closing(text: str, start: int) -> int | None:
    """The end of an object or a list whose quotes and brackets pair up, whatever else is wrong."""
    if not text.startswith(("{", "["), start):
        return None
    opened: list[str] = []
    for match in _TOKEN.finditer(text, start):
        token = match[0]
        if token in ("{", "["):
            opened.append(token)
        elif token in ("}", "]"):
            if opened.pop() + token not in ("{}", "[]"):
                return None
            if not opened:
                return match.end()
        elif token == '"' or (token == "," and opened[-1] == "{"):
            return None
    return None


def _judged(text: str, start: int, fault: int, known: set[str]) -> tuple[bool, int]:
    """Whether the values from `start` on are the array's own items, and where to look on if not.

    They are if they lead to its end, or if one opens as the `known` ones do and no inner list ends.
    """
    is_alike, end = False, start
    for at, stop in _run(text, start):
        opening = _opening(text, at)
        # A broken value that begins before the fault holds it, and so is part of the same item.
        if opening in known and (stop or at + len(opening) >= fault):
            if text[at] != text[start]:  # Those before it are what the broken item left open.
                return False, end
            is_alike = True
        end = stop or end
    if end > start and (is_alike or end > fault) and _END.match(text, end):
        return True, end
    if text[start] == '"' and (not known or '"' in known):
        # On one line, a broken string can't be told from a quotation in another.
        return end > start or "\n" in text[text.rfind(",", 0, start) : start], end
    is_inner = _END_OF_INNER_LIST.match(text, end) or text[end:fault].lstrip().startswith("]")
    return is_alike and not is_inner, end


def _run(text: str, at: int) -> Iterator[tuple[int, int | None]]:
    """The start and the end of each value in a row of them. The last has no end if it is broken."""
    while True:
        try:
            _, end = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError):
            yield at, None
            return
        comma = _COMMA.match(text, end)
        yield at, end if comma or text[at] != '"' or _END.match(text, end) else None
        if not comma:
            return
        at = comma.end()


def _opening(text: str, at: int) -> str:
    """An object's first key, or the first character of a string or a list."""
    match = _OPENING.match(text, at)
    return match[0] if match else ""
