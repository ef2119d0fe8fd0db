"""Where lines, sentences, words and graphemes end, in any script. They are sought on demand."""

import re
from functools import cache

from splitbench.engine import unicode
from splitbench.engine.regex import Pattern
from splitbench.engine.splitting.units import (
    BLANKS,
    CHARACTER,
    GRAPHEME,
    LINE,
    LINE_BREAKS,
    WORD,
    after_blanks,
    before_blanks,
)
from splitbench.engine.unicode.charset import CharSet
from splitbench.engine.unicode.tables import charset

# BERT takes a word of over 100 characters for one unknown token, so its start says nothing of it.
LONGEST_WORD = 200

_ASCII = CharSet((0, 0x80))
_LAST_LINE_BREAK = re.compile(f".*[{LINE_BREAKS}]", re.DOTALL)
_REST_OF_WORD = re.compile(f"[^{BLANKS}]{{0,{LONGEST_WORD}}}+(?![^{BLANKS}])")
# A full stop ends no sentence after an initial, a title or a list's number, or in "e.g.".
_ABBREVIATIONS = ("[A-Z]", r"[a-zA-Z]\.[a-zA-Z]", "(?:Mr|Ms|Dr|St|vs|cf)", "(?:Mrs|Fig)", "Prof")
_LIST_NUMBERS = (r"(?m:^)\d", r"(?m:^)\d\d")
_NEAR = 16
_WRAP = re.compile(r"(?<=[^\n]{40})(?<=[^\W\d_]|,)[ \t]?\r?\n[ \t>]{0,16}([^\W\d_]+)[,.]?\s")


def last_end(text: str, start: int, after: int, upto: int, ranks: range) -> tuple[int, int] | None:
    """The last end in (after, upto] of the largest of these units, and its rank.

    `start` is the start of some grapheme up to `after`.
    """
    stop = after_blanks(text, upto) + 1  # The next character tells whether a unit has ended.
    for rank in ranks:
        if rank == GRAPHEME:
            end = before_blanks(text, grapheme_start(text, start, upto))
        elif rank == CHARACTER:
            end = upto
        else:
            found = _finder(rank).match(text, after, stop)
            end = before_blanks(text, found.end()) if found else after
        if after < end <= upto:
            return end, rank
    return None


def is_wrapped(text: str, end: int) -> bool:
    """Whether a line ends there only for lack of width: it is long, and its sentence goes on."""
    found = _WRAP.match(text, end)
    return found is not None and found[1].islower()


def whole_unit_end(text: str, start: int, at: int, before: int) -> int:
    """From `at` on to the end of its word or else of its grapheme, if that is near and `before`.

    A part of either may take more tokens than all of it.
    """
    if (word := _REST_OF_WORD.match(text, at)) and word.end() < before:
        return word.end()
    first = grapheme_start(text, start, at)
    if first == at:
        return at
    end = first + _graphemes().spans(text[first : at + LONGEST_WORD])[0][1]
    return end if end < before else at


def grapheme_start(text: str, start: int, at: int) -> int:
    """Of the grapheme that has the character at `at`, where one starts at `start`."""
    if at >= len(text) or text[at - 1 : at + 1].isascii():  # CR LF is whitespace, and never kept.
        return at
    for near in range(at - 1, max(at - _NEAR, start), -1):
        # No rule looks back past a character that is neither a mark nor half of a flag.
        if text[near] not in _context() and (found := _last_start(text[near : at + 1])):
            return near + found
    return start + _last_start(text[start : at + 1])


def _last_start(text: str) -> int:
    return _graphemes().spans(text)[-1][0]


@cache
def _graphemes() -> Pattern:
    """Some libraries join a consonant to any virama before it, so that is no place to cut."""
    one = f"(?:{unicode.GRAPHEME})"
    return Pattern(rf"{one}(?:(?<=\p{{conjunct_Linker}})(?=\p{{conjunct_Consonant}}){one})*")


@cache
def _context() -> frozenset[str]:
    return unicode.members("grapheme_joiner") | unicode.members("Regional_Indicator")


@cache
def _finder(rank: int) -> re.Pattern[str]:
    """Its match reaches to the last end of such a unit, or into the whitespace after that."""
    if rank == LINE:
        return _LAST_LINE_BREAK
    stops = charset("Sentence_Terminal") | CharSet.of("\u037e།༎")
    pauses = charset("Terminal_Punctuation") | stops
    closers = charset("Pe") | CharSet.of("”’")
    # With no space after a mark, what follows must be something that a unit can start with.
    goes_on = f"(?=[^{(pauses | closers | charset('grapheme_joiner')).bracket_body()}])"
    if rank == WORD:
        # In scripts without spaces, a word is sure to end at a comma or at a mark made for that.
        marks = (pauses - _ASCII) | CharSet.of(f"{BLANKS}\u200b་")
        return re.compile(f".*{_one_of(marks)}(?:(?<=[{BLANKS}])|{goes_on})", re.DOTALL)
    abbreviation = "".join(rf"(?<!\b{one}\.)" for one in (*_ABBREVIATIONS, *_LIST_NUMBERS))
    quotes = closers | charset("Pf") | CharSet.of("\"'“‘«*_")
    spaced = f"{abbreviation}[{quotes.bracket_body()}]{{0,4}}+(?=[{BLANKS}])"
    # Chinese and Japanese have no space there, and sometimes have ASCII's ! and ?.
    unspaced = rf"(?<![.…])(?!(?<=．)\d)[{closers.bracket_body()}]{{0,4}}+{goes_on}"
    unspaced += r"(?:(?=[^\x00-\u2fff])|(?<![\x00-\x7f”’]))"
    return re.compile(f".*{_one_of(stops | CharSet.of('…'))}(?:{spaced}|{unspaced})", re.DOTALL)


def _one_of(characters: CharSet) -> str:
    """`re` tries astral ranges one by one on every character, unless they are kept apart."""
    wider = characters | CharSet((0x10000, 0x110000))
    return f"[{wider.bracket_body()}](?<=[{characters.bracket_body()}])"
