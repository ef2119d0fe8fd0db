"""Set boxes in lines, as a browser would, for a picture that cannot measure its text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from splitbench.document.escape import for_terminal
from splitbench.document.stripes.bidi import OBJECT, left_to_right, paragraph_levels
from splitbench.document.stripes.boxes import Box
from splitbench.document.stripes.html import Look, box_note
from splitbench.document.width import display_width

PADDING = 3
GAP = 2
_COLUMN = 8.5
_NOTE_COLUMN = 6.1
# The mean width of a letter at 14 px, in scripts that monospaced fonts lack.
_LETTER = 9.0
_LETTERS = {"TAMIL": 12.0, "MALAYALAM": 11.5, "SINHALA": 11.5, "MYANMAR": 11.5, "DEVANAGARI": 7.5}
_LETTERS |= {"KANNADA": 10.5, "TELUGU": 10.5, "KHMER": 10.0, "BENGALI": 8.0, "GUJARATI": 7.5}
_MONOSPACED = ("LATIN", "GREEK", "CYRILLIC")
_ALWAYS_MARKED = {"\n": "↵", "\t": "→"}
_JOINER = "\u200d"


class Run(NamedTuple):
    """Text of one direction in the box at `place`. If `fitted`, its width is only a guess."""

    place: int
    role: Literal["text", "label", "note"]
    level: int
    text: str
    width: float
    fitted: bool = False


class Line(NamedTuple):
    """The runs of each tile, from left to right. A box that is cut up has several tiles."""

    tiles: list[list[Run]]
    right_to_left: bool


# A character of the text, or `OBJECT`, and what is drawn for it.
_Glyph = tuple[str, Run]


def set_lines(boxes: Sequence[Box], look: Look, room: float) -> Iterator[Line]:
    for paragraph in _paragraphs(boxes, look):
        text = "".join(character for character, _ in paragraph)
        base, glyphs = _levelled(paragraph)
        for at in _joins_between_boxes(text, glyphs):
            glyphs[at - 1] = glyphs[at - 1]._replace(text=glyphs[at - 1].text + _JOINER)
            glyphs[at] = glyphs[at]._replace(text=_JOINER + glyphs[at].text)
        for line in _wrapped(glyphs, room):
            runs = [_joined([*group]) for _, group in groupby(line, lambda glyph: glyph[:3])]
            ordered = map(runs.__getitem__, left_to_right([run.level for run in runs]))
            yield Line([[*tile] for _, tile in groupby(ordered, lambda r: r.place)], bool(base))


def tile_width(runs: Iterable[Run]) -> float:
    return sum(run.width for run in runs) + 2 * PADDING


def _levelled(paragraph: Sequence[_Glyph]) -> tuple[int, list[Run]]:
    """A note goes the way of its box's last character. As part of the text it would cut a number
    in two, and the halves would change places."""
    base, levels = paragraph_levels("".join(one for one, run in paragraph if run.role != "note"))
    glyphs, ahead = [], iter(levels)
    latest: dict[int, int] = {}
    for _, run in paragraph:
        if run.role != "note":
            latest[run.place] = next(ahead)
        glyphs.append(run._replace(level=latest.get(run.place, base)))
    return base, glyphs


def _paragraphs(boxes: Sequence[Box], look: Look) -> Iterator[list[_Glyph]]:
    paragraph: list[_Glyph] = []
    for place, box in enumerate(boxes):
        glyphs = [*_glyphs(place, box, look)]
        if note := box_note(box, look):
            # After a line break the note would land on the next line.
            at = next((at for at, glyph in enumerate(glyphs) if glyph[0] == "\n"), len(glyphs))
            glyphs[at:at] = [
                (OBJECT, Run(place, "note", 0, part, (len(part) + 1.5) * _NOTE_COLUMN))
                for part in re.findall(".{1,100}", note.replace(" ", "\xa0"))
            ]
        for glyph in glyphs:
            paragraph.append(glyph)
            if glyph[0] == "\n":
                yield paragraph
                paragraph = []
    if paragraph:
        yield paragraph


def _glyphs(place: int, box: Box, look: Look) -> Iterator[_Glyph]:
    if not box.text:
        label = for_terminal(box.label)
        yield OBJECT, Run(place, "label", 0, label, display_width(label) * _COLUMN)
    # A joiner is hidden only where it has nothing to join.
    all_hidden = for_terminal(box.text).isascii()
    for character in box.text:
        shown = _ALWAYS_MARKED.get(character) or for_terminal(character)
        if shown[0] == "\\" != character and (all_hidden or for_terminal(f"a{character}")[2:]):
            yield OBJECT, Run(place, "label", 0, shown, len(shown) * _COLUMN)
        elif character.isspace():
            # A no-break space is the one kind that every SVG reader keeps.
            mark = "\xa0" if not look.whitespace else "·" if character == " " else "␣"
            yield character, Run(place, "text", 0, _ALWAYS_MARKED.get(character, mark), _COLUMN)
        else:
            yield character, Run(place, "text", 0, character, *_measured(character))


@lru_cache(maxsize=1 << 12)
def _measured(character: str) -> tuple[float, bool]:
    columns, script = display_width(character), unicodedata.name(character, " ").split(" ")[0]
    letter = unicodedata.category(character)[0] in "LM"
    if letter and columns == 1 and character >= "\u0700" and script not in _MONOSPACED:
        return _LETTERS.get(script, _LETTER), True
    return columns * _COLUMN, False


def _joined(glyphs: Sequence[Run]) -> Run:
    text, fitted = "".join(glyph.text for glyph in glyphs), any(glyph.fitted for glyph in glyphs)
    width = sum(glyph.width for glyph in glyphs)
    # The parts of an emoji sequence are one picture.
    if not fitted and glyphs[0].role == "text":
        width = min(width, display_width(text) * _COLUMN)
    return glyphs[0]._replace(text=text, width=width, fitted=fitted)


def _joins_between_boxes(text: str, glyphs: Sequence[Run]) -> Iterator[int]:
    """Where an Arabic word goes on in the next box, so that its letters keep their shapes."""
    letter = ""
    for at, character in enumerate(text):
        new_box = letter and glyphs[at].place != glyphs[at - 1].place
        if new_box and _has_form(letter, "INITIAL") and _has_form(character, "FINAL"):
            yield at
        if character != OBJECT and not unicodedata.combining(character):
            letter = character


@lru_cache(maxsize=1 << 12)
def _has_form(letter: str, form: str) -> bool:
    try:
        return bool(unicodedata.lookup(f"{unicodedata.name(letter, '')} {form} FORM"))
    except KeyError:
        return False


def _wrapped(glyphs: Iterable[Run], room: float) -> Iterator[list[Run]]:
    """Lines end between boxes, and inside only a box that is longer than a line."""
    line: list[Run] = []
    used = 0.0
    for _, group in groupby(glyphs, lambda glyph: glyph.place):
        box = list(group)
        # Each change of direction may cost another tile.
        edges = (2 * PADDING + GAP) * len([*groupby(glyph.level for glyph in box)])
        if line and used + edges + sum(glyph.width for glyph in box) > room:
            yield line
            line, used = [], 0.0
        used += edges
        for glyph in box:
            if line and glyph.width and used + glyph.width > room:
                yield line
                line, used = [], min(edges, room / 2)
            line.append(glyph)
            used += glyph.width
    yield line
