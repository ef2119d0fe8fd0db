"""Any text as LaTeX, and the room that it takes there.

All is spelled with commands that LaTeX itself has in every font encoding, since a paper may load
neither fontenc nor a font for other scripts. What they can't spell is printed as its code points.
"""

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from splitbench.document.escape import for_terminal

UNSPELLED = r"\splitbenchtext"
# The second argument is the text itself, for a paper that has the fonts and defines this first.
UNSPELLED_DEFINITION = rf"\providecommand{{{UNSPELLED}}}[2]{{$\langle$U+#1$\rangle$}}"
UNSPELLED_NOTE = "⟨U+…⟩ gives characters by their Unicode code points."

_COMMANDS = {
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    "`": "textasciigrave",
    "␣": "textvisiblespace",
    "–": "textendash",
    "—": "textemdash",
    "‘": "textquoteleft",
    "’": "textquoteright",
    "ʼ": "textquoteright",
    "“": "textquotedblleft",
    "”": "textquotedblright",
    "…": "dots",
    "¡": "textexclamdown",
    "¿": "textquestiondown",
    "£": "pounds",
    "€": "texteuro",
    "§": "S",
    "¶": "P",
    "©": "copyright",
    "ß": "ss",
    "æ": "ae",
    "Æ": "AE",
    "œ": "oe",
    "Œ": "OE",
    "ø": "o",
    "Ø": "O",
    "ł": "l",
    "Ł": "L",
    "ı": "i",
    "¢": "textcent",
    "¤": "textcurrency",
    "¥": "textyen",
    "¦": "textbrokenbar",
    "ª": "textordfeminine",
    "º": "textordmasculine",
    "¬": "textlnot",
    "®": "textregistered",
    "¼": "textonequarter",
    "½": "textonehalf",
    "¾": "textthreequarters",
}
# The default encoding lacks these, but every LaTeX can borrow them from T1.
_BORROWED = {
    "«": "guillemotleft",
    "»": "guillemotright",
    "‹": "guilsinglleft",
    "›": "guilsinglright",
    "ð": "dh",
    "Ð": "DH",
    "þ": "th",
    "Þ": "TH",
    "đ": "dj",
}
_MATHEMATICS = {
    "×": r"\times",
    "÷": r"\div",
    "±": r"\pm",
    "−": "-",
    "≤": r"\leq",
    "≥": r"\geq",
    "≈": r"\approx",
    "≠": r"\neq",
    "·": r"\cdot",
    "•": r"\bullet",
    "†": r"\dagger",
    "‡": r"\ddagger",
    "°": r"^\circ",
    "¹": "^1",
    "²": "^2",
    "³": "^3",
    "µ": r"\mu",
    "α": r"\alpha",
    "→": r"\rightarrow",
    "←": r"\leftarrow",
    "↑": r"\uparrow",
    "↓": r"\downarrow",
    "↵": r"\hookleftarrow",
    "⇥": r"\mapsto",
    "✓": r"\surd",
    "⟨": r"\langle",
    "⟩": r"\rangle",
}
_SPELLINGS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"\\{name}{{}}" for sign, name in _COMMANDS.items()},
    **{sign: rf"\UseTextSymbol{{T1}}{{\{name}}}" for sign, name in _BORROWED.items()},
    **{sign: f"${formula}$" for sign, formula in _MATHEMATICS.items()},
    **{bar: rf"\rule{{{n / 8}em}}{{1.5ex}}" for n, bar in enumerate("▏▎▍▌▋▊▉█", 1)},
    "▁": r"\rule[-.3ex]{.6em}{.35ex}",
    # Of the default fonts, only the typewriter has a straight double quote.
    '"': r"\texttt{\char34}",
}
# Each combining mark, and the command that puts it on a letter.
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
# Between two characters that a font would join into a dash, a quote or an inverted mark.
_LIGATURE = re.compile(
    r"(?<=[-,])(?=[-,])|(?<=[!?])(?=\\textquoteleft)|(?<=\{\})(?=\\textless|\\textgreater)"
)
# Only between letters is it an apostrophe, which may be curled.
_STRAIGHT_QUOTE = re.compile(r"(?<![A-Za-z\\])'|(?<!\\)'(?![A-Za-z])")
_SPACE_THAT_TEX_DROPS = re.compile(r"(?<![^ ]) ")

# In ems, rounded up from Computer Modern, which is wider than the Times of most venues.
_WIDTHS = {
    **dict.fromkeys('bdghknpquvxy"', 0.56),
    **dict.fromkeys("0123456789aceo$*/\\^_{}~`?–␣", 0.5),
    **dict.fromkeys("rstz()'", 0.45),
    **dict.fromkeys(" -fj", 0.34),
    **dict.fromkeys("il.,:;![]|", 0.28),
    **dict.fromkeys("m#%@×ĠĊ", 0.84),
    **dict.fromkeys("MW", 1.03),
}
_USUAL_WIDTH = 0.79
_SYMBOL_WIDTH = 1.2
_BRACKETS_WIDTH = 2.4
_SHORT_WORD = re.compile("[^ ]{1,12} ?| ")  # It fits a column in any letters.
_BREAK = r"\allowbreak "
_SOURCE_COLUMNS = 100


def for_latex(text: str) -> str:
    r"""One line in which every character shows.

    >>> print(for_latex("Ġa_b -- 5% 語"))
    \.{G}a\_b -\/- 5\% \splitbenchtext{8A9E}{語}
    """
    parts = []
    for spelled, run in _runs(for_terminal(text)):
        if spelled:
            parts.append("".join(map(_spelling, run)))
        else:
            # LuaTeX takes U+FFFD in its input for a fault of the file.
            itself = run.replace("\ufffd", r"\symbol{65533}")
            parts.append(f"{UNSPELLED}{{{' '.join(map(_code_point, run))}}}{{{itself}}}")
    line = _STRAIGHT_QUOTE.sub(r"\\textquotesingle{}", "".join(parts))
    return _SPACE_THAT_TEX_DROPS.sub("~", _LIGATURE.sub(r"\\/", line))


def prose(text: str) -> str:
    """As `for_latex`, for a paragraph: a line may also end within a word that is very long."""
    words = _SHORT_WORD.findall(for_terminal(text))
    joined = "".join(for_latex(word) + ("" if word[-1] == " " else _BREAK) for word in words)
    whole = joined.removesuffix(_BREAK)
    return textwrap.fill(whole, _SOURCE_COLUMNS, break_long_words=False, break_on_hyphens=False)


def comment(text: str) -> str:
    """The bar keeps an editor from reading a user's text as a directive, such as `% !TeX`."""
    shown = for_terminal(text).replace("\ufffd", r"\ufffd")
    # TeX stops at a line that is longer than its buffer, even in a comment.
    starts = range(0, len(shown) or 1, 10 * _SOURCE_COLUMNS)
    return "\n".join(f"% | {shown[at : at + starts.step]}".rstrip() for at in starts)


def width(text: str) -> float:
    """The most ems that a text takes, if its hidden characters are escaped already."""
    return sum(
        sum(map(_character_width, run)) + (0 if spelled else _BRACKETS_WIDTH)
        for spelled, run in _runs(text)
    )


def lines(text: str, most: float) -> list[str]:
    """The text in lines of at most so many ems. They are not yet escaped."""
    if width(text) <= most:
        return [text]
    found = [""]
    for word in _words(text, most):
        if found[-1] and width((found[-1] + word).removesuffix(" ")) > most:
            found.append("")
        found[-1] += word
    return found


def is_spelled(text: str) -> bool:
    return all(map(_spelling, text))


def _words(text: str, most: float) -> Iterator[str]:
    """Each with the space after it. One that is wider than `most` comes in parts."""
    for word in re.findall("[^ ]+ ?| ", text):
        start = 0
        if width(word.removesuffix(" ")) > most:
            for end in range(1, len(word.removesuffix(" "))):
                if width(word[start : end + 1]) > most:
                    yield word[start:end]
                    start = end
        yield word[start:]


def _runs(text: str) -> Iterator[tuple[bool, str]]:
    for spelled, run in groupby(text, lambda character: bool(_spelling(character))):
        yield spelled, "".join(run)


@cache
def _spelling(character: str) -> str:
    """Empty if it has none."""
    if character in _SPELLINGS or character.isascii():
        return _SPELLINGS.get(character, character)
    decomposed = unicodedata.normalize("NFD", character)
    letter, accent = decomposed[0], _ACCENTS.get(decomposed[1:])
    if accent and letter.isascii() and letter.isalpha():
        loses_its_dot = letter in "ij" and accent not in "dc"
        return f"\\{accent}{{\\{letter}}}" if loses_its_dot else f"\\{accent}{{{letter}}}"
    return ""


@cache
def _character_width(character: str) -> float:
    if not _spelling(character):
        return width(f"{_code_point(character)} ")
    return _WIDTHS.get(character, _USUAL_WIDTH if character.isascii() else _SYMBOL_WIDTH)


def _code_point(character: str) -> str:
    return f"{ord(character):04X}"
