"""The heat map as a plain table, which needs no script and no extra."""

from collections.abc import Sequence

from splitbench.document.charts.theme import themes
from splitbench.document.escape import for_html
from splitbench.commands.survey.metrics import Metric
from splitbench.render.report.sheet import Sheet
from splitbench.commands.survey.charts.grid import Grid, Place, reading
from splitbench.commands.survey.charts.heatmap import MIDDLE_LUMINANCE, Shading

_STEPS = 16


def add_shaded_tables(sheet: Sheet, grid: Grid, metric: Metric) -> None:
    """A table for each group of languages that the metric can compare."""
    shading = Shading(metric, grid.sound_values(metric, grid.rows))
    key = "worse" if metric.better else "higher"
    sheet.hint(" ".join((reading(metric), f"The stronger colour is {key}.", *grid.footnotes())))
    head = '<th scope="col" class="sb-label">Language</th>' + "".join(
        f'<th scope="col" class="sb-number">{for_html(name)}</th>' for name in grid.tokenizers
    )
    for title, places in grid.groups(metric).items():
        body = "\n".join(_line(grid, metric, shading, place) for place in places)
        caption = f"{metric.label}: {title}"
        sheet.scrolled(
            f'<table class="sb-table sb-shaded"><caption>{for_html(caption)}</caption>'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>",
            caption,
        )


def shade_css() -> str:
    """The classes `s0` to `s16`, along the charts' ramps."""
    ramps = [themes()[name]["range"]["heatmap"] for name in ("light", "dark")]
    rules = []
    for step in range(_STEPS + 1):
        colours = [_blend(ramp, step / _STEPS) for ramp in ramps]
        fill = ",".join(f"#{bytes(colour).hex()}" for colour in colours)
        ink = ",".join("#fff" if _luminance(c) < MIDDLE_LUMINANCE else "#000" for c in colours)
        rules.append(
            f".sb-shaded .s{step}{{background:light-dark({fill});color:light-dark({ink})}}"
        )
    return "\n".join(rules)


def _line(grid: Grid, metric: Metric, shading: Shading, place: Place) -> str:
    cells = dict.fromkeys(grid.tokenizers, "<td>n/a</td>")
    for row in place.rows:
        if (value := grid.value(row, metric.key)) is not None:
            sound = grid.is_sound(row, metric)
            shade = f' class="s{round(shading.shade(value) * _STEPS)}"' if sound else ""
            text = format(value, metric.format) + grid.mark(row)
            cells[row.tokenizer] = f'<td{shade} data-value="{value:.6g}">{text}</td>'
        elif row.error:
            cells[row.tokenizer] = "<td>failed</td>"
    name = f'<th scope="row" class="sb-label">{for_html(place.label)}</th>'
    return f"<tr>{name}{''.join(cells.values())}</tr>"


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
