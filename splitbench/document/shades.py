"""Tones for the cells of a table that stands in for a heat map, along the charts' own ramp."""

from collections.abc import Sequence

from splitbench.document.charts.theme import themes

# Black and white text contrast equally with a colour of this luminance.
MIDDLE_LUMINANCE = 0.179
_STEPS = 16


def shade_tone(strength: float) -> str:
    """For a column's `tone`, from 0 for the faintest to 1 for the strongest."""
    return f"shade-{round(strength * _STEPS)}"


def shades_css() -> str:
    ramps = [themes()[name]["range"]["heatmap"] for name in ("light", "dark")]
    rules = []
    for strength in (step / _STEPS for step in range(_STEPS + 1)):
        colours = [_blend(ramp, strength) for ramp in ramps]
        fill = ",".join(f"#{bytes(colour).hex()}" for colour in colours)
        ink = ",".join("#fff" if _luminance(c) < MIDDLE_LUMINANCE else "#000" for c in colours)
        cells = f'.sb-table [data-tone="{shade_tone(strength)}"]'
        rules.append(f"{cells}{{background:light-dark({fill});color:light-dark({ink})}}")
    return "\n".join(rules)


def _blend(ramp: Sequence[str], position: float) -> list[int]:
    along = position * (len(ramp) - 1)
    index = min(int(along), len(ramp) - 2)
    start, end = (bytes.fromhex(colour[1:]) for colour in ramp[index : index + 2])
    return [round(a + (b - a) * (along - index)) for a, b in zip(start, end, strict=True)]


def _luminance(colour: Sequence[int]) -> float:
    """Relative luminance, as WCAG defines it."""
    shares = (channel / 255 for channel in colour)
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
