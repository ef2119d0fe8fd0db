"""Stripes as one SVG picture, for READMEs and slides.

A picture cannot measure its text, so each box is sized as in a terminal and its text is centred.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from splitbench.render.boxes import COLOURS, Box
from splitbench.render.escape import for_html, for_terminal
from splitbench.render.html import DrawnStripe, drawn_stripes
from splitbench.render.stripes import Stripe
from splitbench.render.width import display_width

_WIDTH, _MARGIN = 840, 20
_ROOM = _WIDTH - 2 * _MARGIN
_COLUMN, _PADDING, _GAP = 8.5, 3, 2
_HEAD, _LINE, _BOX = 34, 31, 23
# The hues of stripes.css.
_TINTS = ("#56b4e9", "#e69f00", "#00b282", "#de79b1", "#7870f0", "#e2d632")
# Slide programs read only the attributes, and so get the light picture.
_DARK = "@media (prefers-color-scheme:dark){.sb-paper{fill:#1a1c23}.sb-ink{fill:#e9eaf0}}"


class _Tile(NamedTuple):
    """A box, or as much of one as fits on a line."""

    box: Box
    label: str
    colour: int
    width: float


def rows_svg(stripes: Sequence[Stripe]) -> str:
    """An SVG file that follows the reader's light or dark theme."""
    rows, top = [], _MARGIN // 2
    for stripe in drawn_stripes(stripes):
        lines = list(_lines(stripe.boxes))
        rows.append(_row(stripe, lines, top))
        top += _HEAD + _LINE * len(lines) + 4
    height = top + _MARGIN // 2
    counts = ", ".join(f"{stripe.name}: {stripe.token_count} tokens" for stripe in stripes)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" role="img" font-size="14" '
        'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace">\n'
        f"<title>{for_html(counts)}</title>\n<style>{_DARK}</style>\n"
        '<rect class="sb-paper" width="100%" height="100%" rx="12" fill="#ffffff"/>\n'
        f'<g class="sb-ink" fill="#1c1d24">\n{"".join(rows)}</g>\n</svg>\n'
    )


def _row(stripe: DrawnStripe, lines: Sequence[Sequence[_Tile]], top: int) -> str:
    name, count, remark = (
        for_html(stripe.name),
        stripe.standing.score.tokens,
        stripe.standing.remark,
    )
    figures = f"{count:,} token{'s' * (count != 1)}" + (f" · {remark}" if remark else "")
    parts = [
        f'<g data-tokenizer="{name}" data-count="{count}">',
        f'<text x="{_MARGIN}" y="{top + 22}" font-family="Helvetica, Arial, sans-serif">'
        f'<tspan font-weight="bold">{name}</tspan><tspan dx="10">{figures}</tspan></text>',
    ]
    for number, line in enumerate(lines):
        x = float(_MARGIN)
        for tile in _reading_order(line):
            parts.append(_tile(tile, x, top + _HEAD + number * _LINE))
            x += tile.width + _GAP
    return "\n".join([*filter(None, parts), "</g>\n"])


def _lines(boxes: Iterable[Box]) -> Iterator[list[_Tile]]:
    line: list[_Tile] = []
    used = 0.0
    for tile in _tiles(boxes):
        if line and (used + tile.width > _ROOM or line[-1].label.endswith("\n")):
            yield line
            line, used = [], 0.0
        line.append(tile)
        used += tile.width + _GAP
    if line:
        yield line


def _tiles(boxes: Iterable[Box]) -> Iterator[_Tile]:
    colour = -1
    for box in boxes:
        colour = box.colour if box.colour != colour else (colour + COLOURS // 2) % COLOURS
        label, width = "", 2.0 * _PADDING
        for character in box.text or box.tokens[0]:
            room = _width(character)
            if label.endswith("\n") or width + room > _ROOM:
                yield _Tile(box, label, colour, _width(label) + 2 * _PADDING)
                label, width = "", 2.0 * _PADDING
            label, width = label + character, width + room
        yield _Tile(box, label, colour, _width(label) + 2 * _PADDING)


def _shown(label: str) -> str:
    """A no-break space is the one kind that every SVG reader keeps."""
    return for_terminal(label.replace("\n", "↵").replace("\t", "→").replace(" ", "\xa0"))


def _width(label: str) -> float:
    shown = _shown(label)
    # The scripts of South and South-East Asia come from proportional fonts, with wider letters.
    wide = any("\u0900" <= character < "\u1100" for character in shown)
    return display_width(shown) * _COLUMN * (1.3 if wide else 1)


def _reading_order(line: Sequence[_Tile]) -> Iterator[_Tile]:
    """Turn round each run of right-to-left tiles, with the spaces and signs inside it."""
    runs = [(way, list(tiles)) for way, tiles in groupby(line, _direction)]
    backwards: list[_Tile] = []
    for index, (way, tiles) in enumerate(runs):
        between = not way and backwards and index + 1 < len(runs) and runs[index + 1][0] == "rtl"
        if way == "rtl" or between:
            backwards += tiles
        else:
            yield from reversed(backwards)
            yield from tiles
            backwards = []
    yield from reversed(backwards)


def _direction(tile: _Tile) -> str:
    classes = set(map(unicodedata.bidirectional, tile.label))
    return "rtl" if classes & {"R", "AL"} else "ltr" if classes & {"L", "EN", "AN"} else ""


def _tile(tile: _Tile, x: float, y: int) -> str:
    kind, count = tile.box.kind, len(tile.box.tokens)
    if kind == "dropped" and tile.label.isspace():
        return ""
    tint = _TINTS[tile.colour] if tile.box.text else "#80808c"
    paint = {
        "unknown": 'fill="none" stroke="#d55e00" stroke-dasharray="3 2"',
        "dropped": 'fill="none"',
    }.get(kind, f'fill="{tint}" fill-opacity=".35"')
    struck = ' text-decoration="line-through"' if kind == "dropped" else ""
    way = ' direction="rtl"' if _direction(tile) == "rtl" else ""
    markup = (
        f'<rect x="{x:.1f}" y="{y}" width="{tile.width:.1f}" height="{_BOX}" rx="4" {paint}/>'
        f'<text x="{x + tile.width / 2:.1f}" y="{y + 16}" text-anchor="middle"{struck}{way}>'
        f"{for_html(_shown(tile.label))}</text>"
    )
    if count > 1:
        place = f'x="{x + tile.width:.1f}" y="{y + 3}"'
        markup += (
            f'<text {place} text-anchor="end" font-size="9" font-weight="bold">×{count}</text>'
        )
    return markup
