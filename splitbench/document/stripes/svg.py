"""Stripes as one SVG picture, for READMEs and slides."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, groupby
from textwrap import wrap

from splitbench.document.escape import for_html
from splitbench.document.stripes.boxes import COLOURS, Box, text_of
from splitbench.document.stripes.html import BARE, DrawnStripe, Look, drawn_stripes, legend_of
from splitbench.document.stripes.layout import GAP, PADDING, Line, Run, set_lines, tile_width
from splitbench.metrics.cells import Stripe

_WIDTH = 840
_MARGIN = 20
_HEAD = 34
_LINE = 31
_BOX = 23
_NOTE_LINE = 20
_NOTE_CHARACTERS = 115
_QUOTED = 60
_PROSE = 'font-family="Helvetica, Arial, sans-serif"'
# The hues of stripes.css.
_TINTS = ("#56b4e9", "#e69f00", "#00b282", "#de79b1", "#7870f0", "#e2d632")
_PAINTS = {
    "damaged": 'fill="#d55e00" fill-opacity=".14" stroke="#d55e00"',
    "unknown": 'fill="none" stroke="#d55e00" stroke-dasharray="3 2"',
    "dropped": 'fill="none"',
    "special": 'fill="#80808c" fill-opacity=".25" stroke="#80808c"',
    "limit": 'fill="#b3261e"',
}
_CUT_OFF = 'fill="none" stroke="#80808c" stroke-dasharray="3 2"'
_PARTLY_CUT_OFF = 'fill="#b3261e" fill-opacity=".14" stroke="#b3261e" stroke-dasharray="3 2"'
_CUTS = {"cut-off": _CUT_OFF, "partly-cut-off": _PARTLY_CUT_OFF}
_OUTLINE = 'fill="none" stroke="#80808c" stroke-opacity=".6"'
_BAR = 'stroke="#009670" stroke-width="3"'
_BARS = {"trained": _BAR, "partly-trained": f'{_BAR} stroke-dasharray="3 3"'}
_PAPER = {"light": "#ffffff", "dark": "#1a1c23"}
_INK = {"light": "#1c1d24", "dark": "#e9eaf0"}
# Slide programs read only the attributes, and so get the light picture.
_FOLLOWS_READER = (
    "<style>@media (prefers-color-scheme:dark)"
    f"{{.sb-paper{{fill:{_PAPER['dark']}}}.sb-ink{{fill:{_INK['dark']}}}}}</style>"
)
# Not every reader knows the attribute `direction`, but all obey this mark.
_RIGHT_TO_LEFT = "\u200f"


def rows_svg(
    stripes: Sequence[Stripe], look: Look = BARE, note: str = "", theme: str | None = None
) -> str:
    """An SVG file with a legend and a `note`. Without a `theme`, it follows its reader's."""
    drawn = drawn_stripes(stripes, look)
    parts, top = [], _MARGIN // 2
    for stripe in drawn:
        lines = list(set_lines(stripe.boxes, look, _WIDTH - 2 * _MARGIN))
        parts.append(_row(stripe, lines, top))
        top += _HEAD + _LINE * len(lines) + 4
    for sample, meaning in legend_of(stripe.boxes for stripe in drawn):
        (runs,) = next(set_lines([sample], BARE, _WIDTH)).tiles
        tile = _tile(sample, sample.colour, runs, _MARGIN, top + 8)
        parts.append(f'<g class="sb-legend">{tile}{_prose(meaning, _MARGIN + 52, top + 24)}</g>\n')
        top += _LINE
    for line in wrap(note, _NOTE_CHARACTERS):
        top += _NOTE_LINE
        parts.append(_prose(line, _MARGIN, top) + "\n")
    height = top + _MARGIN * 3 // 4
    counts = ", ".join(f"{stripe.name}: {stripe.token_count} tokens" for stripe in stripes)
    style, theme = ("", theme) if theme else (_FOLLOWS_READER, "light")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" role="img" font-size="14" '
        'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace">\n'
        f"<title>{for_html(counts)}</title>\n{_description(drawn)}{style}\n"
        f'<rect class="sb-paper" width="100%" height="100%" rx="12" fill="{_PAPER[theme]}"/>\n'
        f'<g class="sb-ink" fill="{_INK[theme]}">\n{"".join(parts)}</g>\n</svg>\n'
    )


def _description(drawn: Sequence[DrawnStripe]) -> str:
    """What is trained or cut off, for a screen reader: to it a picture has no parts."""
    sentences = []
    for stripe in drawn:
        runs = groupby(stripe.boxes, lambda box: bool(box.training))
        if texts := [f'"{text_of(boxes)}"' for is_trained, boxes in runs if is_trained]:
            sentences.append(f"{stripe.name} is trained on {' and '.join(texts)}.")
        for place, box in enumerate(stripe.boxes):
            if box.kind == "limit":
                last_words = text_of(stripe.boxes[:place])[-_QUOTED:]
                sentences.append(f'{stripe.name} is {box.says}. It ends with "{last_words}".')
    return f"<desc>{for_html(' '.join(sentences))}</desc>\n" if sentences else ""


def _prose(text: str, x: int, y: int) -> str:
    return f'<text x="{x}" y="{y}" {_PROSE} font-size="12.5">{for_html(text)}</text>'


def _row(stripe: DrawnStripe, lines: Sequence[Line], top: int) -> str:
    name, score = for_html(stripe.name), stripe.standing.score
    count = score.tokens
    unit = "token" if count == 1 else "tokens"
    facts = f"{count:,} {unit}", for_html(score.note), stripe.standing.remark
    figures = " · ".join(filter(None, facts))
    parts = [
        f'<g data-tokenizer="{name}" data-count="{count}">',
        f'<text x="{_MARGIN}" y="{top + 22}" {_PROSE}>'
        f'<tspan font-weight="bold">{name}</tspan><tspan dx="10">{figures}</tspan></text>',
    ]
    colours = list(_colours(stripe.boxes))
    for number, (tiles, right_to_left) in enumerate(lines):
        *lefts, end = accumulate((tile_width(runs) + GAP for runs in tiles), initial=0.0)
        start = _WIDTH - _MARGIN + GAP - end if right_to_left else _MARGIN
        y = top + _HEAD + number * _LINE
        for left, runs in zip(lefts, tiles, strict=True):
            place = runs[0].place
            tile = _tile(stripe.boxes[place], colours[place], runs, start + left, y)
            parts.append(f'<g opacity=".4">{tile}</g>' if stripe.faded[place] else tile)
    return "\n".join([*filter(None, parts), "</g>\n"])


def _colours(boxes: Sequence[Box]) -> Iterator[int]:
    colour = -1
    for box in boxes:
        colour = box.colour if box.colour != colour else (colour + COLOURS // 2) % COLOURS
        yield colour


def _tile(box: Box, colour: int, runs: Sequence[Run], x: float, y: int) -> str:
    width, tint = tile_width(runs), _TINTS[colour] if box.text else "#80808c"
    plain = _OUTLINE if box.template else f'fill="{tint}" fill-opacity=".35"'
    paint = _PAINTS.get(box.kind, plain)
    if box.tokens:
        paint = _CUTS.get(box.cut, paint)
    struck = box.kind == "dropped" and not box.text.isspace()
    markup = f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{_BOX}" rx="4" {paint}/>'
    lefts = accumulate((run.width for run in runs), initial=x + PADDING)
    for run, left in zip(runs, lefts, strict=False):
        markup += _text(run, left, y + 16, struck=struck)
    if box.kind == "limit":
        markup = f'<g class="sb-limit" fill="#ffffff" font-weight="bold">{markup}</g>'
    if box.cut == "cut-off":
        markup = f'<g class="sb-cut-off" fill-opacity=".7">{markup}</g>'
    if box.training:
        bar = f'<path d="M{x:.1f} {y + _BOX}h{width:.1f}" {_BARS[box.training]}/>'
        markup = f'<g class="sb-{box.training}" font-weight="bold">{markup}{bar}</g>'
    if len(box.tokens) > 1:
        place = f'x="{x + width:.1f}" y="{y + 3}" text-anchor="end"'
        markup += f'<text {place} font-size="9" font-weight="bold">×{len(box.tokens)}</text>'
    return markup


def _text(run: Run, left: float, y: int, *, struck: bool) -> str:
    mark = _RIGHT_TO_LEFT if run.level % 2 == 1 and run.role == "text" else ""
    attributes = ""
    if struck:
        attributes += ' text-decoration="line-through"'
    if run.role == "note":
        attributes += ' font-size="10"'
    if run.fitted:
        attributes += f' textLength="{run.width:.1f}" lengthAdjust="spacingAndGlyphs"'
    return (
        f'<text x="{left + run.width / 2:.1f}" y="{y}" text-anchor="middle"{attributes}>'
        f"{mark}{escape(run.text)}{mark}</text>"
    )
