"""Cutting text for a BPE that has no splitter, at places that no token of its vocabulary crosses.

Small pieces are found in the cache far more often, and a stream can let them go.
"""

import re
from collections.abc import Callable
from string import digits, punctuation

from splitbench.engine.regex import escape

NOT_TEXT = "\ud800"  # in no token and no piece, so it can separate them
MARKER = "▁"
# A *sign* is one of these digits, punctuation marks and line breaks.
_SIGNS = digits + punctuation + "\n\t—‘’“”。，、"


def word_pattern(
    tokens: str, marker: str = MARKER, is_made: Callable[[str], bool] | None = None
) -> str:
    """Cuts before each run of markers and, given `is_made`, between ASCII letters and signs.

    `tokens` is the vocabulary joined by NOT_TEXT. Two neighbours stay together if some token has
    the first before a marker, or has that sign beside a letter.
    """
    glue = _found(f"{marker}(?<=([^{marker}{NOT_TEXT}]){marker})", tokens)
    # `re` enters a repeated or optional group far more slowly than one that has an empty option.
    run = f"[^{marker}]++"
    if is_made and (signs := escape("".join(sorted(_lone_signs(tokens, is_made))))):
        letters_on, signs_on = (f"[^{ends}{marker}][^{marker}]*+" for ends in (signs, "A-Za-z"))
        run = f"[A-Za-z]++(?:{letters_on}|)|[{signs}]++(?:{signs_on}|)|{run}"
    glued = f"(?:(?<=[{glue}])(?:(?<=[{glue}]){marker}+(?:{run}|))+|)" if glue else ""
    return f"(?:{marker}*+(?:{run})|{marker}+){glued}"


def suffixed_word_pattern(tokens: str, marker: str) -> str:
    """The same for markers that end words: cuts after each run of them."""
    glue = _found(f"{marker}([^{marker}{NOT_TEXT}])", tokens)
    word = f"(?:[^{marker}]+{marker}*|{marker}+)"
    return f"{word}(?:(?=[{glue}]){word})*" if glue else word


def _found(source: str, tokens: str) -> str:
    """The characters that a pattern captures, as they stand in brackets."""
    return escape("".join(sorted(set(re.findall(source, tokens)))))


def _lone_signs(tokens: str, is_made: Callable[[str], bool]) -> set[str]:
    """The signs that merging never joins to an ASCII letter."""
    signs, unmade_end = set(_SIGNS), 0
    for match in re.finditer(f"[{re.escape(_SIGNS)}](?:(?<=[A-Za-z].)|(?=[A-Za-z]))", tokens, re.S):
        at = match.start()
        if match[0] in signs and at >= unmade_end:
            start, end = tokens.rfind(NOT_TEXT, 0, at) + 1, tokens.find(NOT_TEXT, at)
            end = len(tokens) if end < 0 else end
            if is_made(tokens[start:end]):
                signs.remove(match[0])
            else:
                unmade_end = end
    return signs
