"""A survey language by language: the figures, and who wins where."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from splitbench.commands.survey.charts.bars import bars
from splitbench.commands.survey.charts.grid import Grid, Place, reading
from splitbench.commands.survey.charts.heatmap import Shading, heatmap
from splitbench.commands.survey.metrics import METRICS, Metric
from splitbench.commands.survey.ranking import row_precedence
from splitbench.commands.survey.rows import Row
from splitbench.commands.survey.spreadsheets import grid_fields
from splitbench.commands.survey.verdict import outranked_teaching
from splitbench.document.blocks import Block, Chart, ChartSection, Choice, Heading, Notes
from splitbench.document.charts.parts import escaped
from splitbench.document.charts.theme import Spec
from splitbench.document.display import Display
from splitbench.document.figures import LOSS_MARK, times
from splitbench.document.grouping import NAMES_SHOWN, grouped, listing
from splitbench.document.shades import shade_tone
from splitbench.document.table import Column, Record, Table, Worded
from splitbench.sources.texts.languages import language

if TYPE_CHECKING:
    from splitbench.commands.survey.result import Survey

# One tokenizer's row and a rival's, on the same sample.
_Pair = tuple[Row, Row]

_ROWS_ON_SCREEN = 12
# The site draws its bars again at each change, and slows down on many more panels than these.
_PANELS_ON_SITE = 120
_HEAD_TO_HEAD_COLUMNS = (
    Column("rival", "Against"),
    Column("beats", "Beats it in", "d"),
    Column("ties", "Ties", "d"),
    Column("trails", "Trails it in", "d"),
    Column("best", "At best"),
    Column("worst", "At worst"),
)


def languages_section(survey: "Survey", display: Display) -> Iterator[Block]:
    """A page has a heat map and bars. Text has the tokens, or else the figures of a metric."""
    grid = Grid(survey)
    if not grid.offered():
        return
    if display.chosen:
        heat_map, panels = _chosen_charts(grid, display.chosen)
    else:
        heat_map, panels = _chart_menus(survey, grid, display.metric)
    yield Heading("Languages by tokenizers", name="heatmap")
    yield heat_map
    yield ChartSection([Heading("Each language", name="bars"), *panels])


def _chosen_charts(grid: Grid, chosen: Mapping[str, str]) -> tuple[Block, list[Block]]:
    """Only the metrics that the site's own menus name."""
    shaded, barred = (grid.metric(chart, chosen[chart]) for chart in ("heatmap", "bars"))
    tables = _shaded_tables(grid, shaded)
    draw = partial(heatmap, grid, shaded)
    heat_map = Chart("heatmap", draw, tables, partial(draw, phone=True), title="Heat map")
    grid = grid.having(barred)
    first = grid.only(grid.places[:_PANELS_ON_SITE])
    panels: list[Block] = [Chart("bars", partial(bars, first, barred), title="Bars by language")]
    if left_out := len(grid.places) - len(first.places):
        panels.insert(0, Notes([f"The last {left_out:,} languages are in the heat map only."]))
    return heat_map, panels


def _chart_menus(survey: "Survey", grid: Grid, metric: str | None) -> tuple[Block, list[Block]]:
    """Every metric, for a file that has no Python to ask for another."""
    offered = grid.offered()
    records = cache(lambda: escaped(grid.records(offered.values())))

    def sharing_records(draw: Callable[[Grid, Metric], Spec], drawn: Metric) -> Spec:
        return draw(grid.having(drawn), drawn) | {"datasets": {"records": records()}}

    def heat_map_of(drawn: Metric) -> Chart:
        spec = partial(sharing_records, heatmap, drawn)
        phone = partial(heatmap, grid, drawn, phone=True)
        return Chart("heatmap", spec, _shaded_tables(grid, drawn), phone)

    heat_maps = {one.label: [heat_map_of(one)] for one in offered.values()}
    bar_charts = {
        one.label: [Chart("bars", partial(sharing_records, bars, one))] for one in offered.values()
    }
    chosen = metric if metric in offered else None
    tables = language_tables(survey, grid, metric)
    return (
        Choice("Heat map of", heat_maps, grid.metric("heatmap", chosen).label, instead=tables),
        [Choice("Bars of", bar_charts, grid.metric("bars", chosen).label)],
    )


def _shaded_tables(grid: Grid, metric: Metric) -> Iterator[Block]:
    """The heat map as a table for each group of languages that the metric can compare."""
    grid = grid.having(metric)
    shading = Shading(metric, grid.sound_values(metric, grid.rows))
    keys = {name: f"t{number}" for number, name in enumerate(grid.tokenizers)}
    columns = [Column("language", "Language")]
    for name, key in keys.items():
        columns.append(Column(key, name, metric.format, tone=f"{key} tone", text=f"{key} text"))

    def line_of(place: Place) -> Record:
        line: dict[str, object] = {"language": place.label}
        for row in place.rows:
            key = keys[row.tokenizer]
            if (value := grid.value(row, metric.key)) is not None:
                line[key] = float(f"{value:.6g}")  # enough to sort by, in a page of many tables
                line[f"{key} text"] = format(value, metric.format) + grid.mark(row)
                if grid.is_sound(row, metric):
                    line[f"{key} tone"] = shade_tone(shading.shade(value))
            elif row.error:
                line[f"{key} text"] = "failed"
        return line

    stronger = f"The stronger colour is {'worse' if metric.better else 'higher'}."
    yield Notes([f"{reading(metric)} {stronger}", *grid.footnotes()])
    for number, (title, places) in enumerate(grid.groups(metric).items(), 1):
        caption = f"{metric.label}: {title}"
        lines, data = [*map(line_of, places)], partial(grid_fields, grid, metric, places)
        yield Table(columns, lines, f"heatmap-{number}", caption, caption, data=data)


def language_tables(survey: "Survey", grid: Grid, key: str | None) -> Iterator[Block]:
    """A table for each corpus: of the tokens, or else of the metric with this key."""
    rows = survey.rows
    if key:
        yield from _metric_tables(grid, rows, METRICS[key])
        return
    measured = (row for row in rows if row.error is None)
    for corpus, own in grouped(measured, lambda row: row.corpus).items():
        failed = [row for row in rows if row.error and row.corpus == corpus]
        yield from _tokens_table(corpus, own, failed)


def _tokens_table(corpus: str, rows: Sequence[Row], failed: Sequence[Row]) -> Iterator[Block]:
    """Tokens by language, each with the figure that puts it in proportion."""
    # A language against itself says nothing.
    reference = next((row.reference for row in rows if row.reference != row.language), None)
    cell = partial(_cell, with_premium=bool(reference))
    tokenizers, lines = _by_language(rows, cell, "s", "not measured")
    keys = {column.title: column.key for column in tokenizers}
    for row in (row for row in failed if row.tokenizer in keys):
        mark = {keys[row.tokenizer]: "failed"}
        lines = [{**one, **mark} if one["language"] == row.language_name else one for one in lines]
    several = len(tokenizers) > 1
    columns = [Column("language", "Language"), *tokenizers]
    if several:
        columns.append(Column("fewest", "Fewest"))
    aside = f"against {language(reference).name}" if reference else "bytes per token"
    caption = f"Tokens in {corpus} (and {aside})"
    yield Table(columns, lines, title=caption, caption=caption, rows_on_screen=_ROWS_ON_SCREEN)
    if several and len(lines) > NAMES_SHOWN:
        yield Notes([_wins(lines)])


def _metric_tables(grid: Grid, rows: Sequence[Row], metric: Metric) -> Iterator[Block]:
    """A table for each unit, if the metric has one: words don't compare with syllables."""
    grid, is_premium = grid.having(metric), metric.key == "premium"
    places = {(row.corpus, row.language) for row in grid.rows}
    rows = [row for row in rows if row.error is None and (row.corpus, row.language) in places]
    # A language against itself says nothing.
    rows = [row for row in rows if not (is_premium and row.language == row.reference)]
    if not rows:
        yield Notes([f"{metric.label}: no figures. They need {_needed_for(metric)}."])
        return

    def cell(row: Row) -> str:
        if (value := grid.value(row, metric.key)) is None:
            return "n/a"
        low, high = (row.premium_low, row.premium_high) if is_premium else (None, None)
        bounds = f" ({low:.2f}–{high:.2f})" if low and high else ""
        return Worded(f"{value:{metric.format}}{bounds}{grid.mark(row)}", value)

    labels = [Column("language", "Language")]
    if metric.per_unit:
        labels.append(Column("unit", "Unit"))
    groups = grouped(rows, lambda row: (row.corpus, metric.per_unit and row.unit))
    for (corpus, _), group in groups.items():
        where = "" if metric.of_morphemes else f" in {corpus}"
        caption = f"{metric.label}{where}: {metric.meaning}"
        if is_premium and any(row.premium_low for row in group):
            caption += ", with its 95% interval"
        if is_premium and group[0].reference:
            caption += f"; the reference is {language(group[0].reference).name}"
        tokenizers, lines = _by_language(group, cell, "s", "n/a")
        columns = [*labels, *tokenizers]
        yield Table(columns, lines, title=caption, caption=caption, rows_on_screen=_ROWS_ON_SCREEN)
    yield Notes(grid.footnotes())


def _needed_for(metric: Metric) -> str:
    if metric.of_morphemes:
        return "a file of morphemes"
    return "code that has some" if metric.examples else "a language other than the reference"


def _by_language(
    rows: Sequence[Row], cell: Callable[[Row], object], form: str, missing: str
) -> tuple[list[Column], list[Record]]:
    """A column for each tokenizer, and a line for each language of one corpus."""
    keys = {name: f"t{n}" for n, name in enumerate(dict.fromkeys(row.tokenizer for row in rows))}
    return [Column(key, name, form, missing) for name, key in keys.items()], [
        {"language": cells[0].language_name, "unit": cells[0].unit, "fewest": _fewest(cells)}
        | {keys[row.tokenizer]: cell(row) for row in cells}
        for cells in grouped(rows, lambda row: row.language).values()
    ]


def head_to_head(cells: Sequence[Row], challenger: str | None) -> Iterator[Block]:
    """Where one tokenizer, by default the first, beats or trails each other one.

    With few languages, the figures above say that at a glance.
    """
    rivals = grouped((row for row in cells if row.is_counted), lambda row: row.tokenizer)
    if len(rivals) < 2:
        return
    name = challenger or next(iter(rivals))
    rows = rivals.pop(name, [])
    if len(rows) <= NAMES_SHOWN:
        return
    own = {(row.corpus, row.language): row for row in rows}
    lines, remarks = [], ["Figures are its tokens over the other's. Keeping text beats losing it."]
    if outranked_teaching(cells):
        remarks.append("A real tokenizer beats a teaching one.")
    for rival, theirs in rivals.items():
        pairs = [(own[at], row) for row in theirs if (at := (row.corpus, row.language)) in own]
        won, lost = _ahead(pairs), _ahead((row, ours) for ours, row in pairs)
        counts = {"beats": len(won), "ties": len(pairs) - len(won + lost), "trails": len(lost)}
        lines.append({"rival": rival, **counts, **_extremes(pairs)})
        if won and lost:
            verb, rarer = ("beats", won) if len(won) <= len(lost) else ("trails", lost)
            remarks.append(f"{name} {verb} {rival} in {listing(rarer)}.")
    yield Heading(f"{name} against each of the others, language by language", name="versus")
    yield Table(_HEAD_TO_HEAD_COLUMNS, lines, title="Head to head", rows_on_screen=_ROWS_ON_SCREEN)
    yield Notes(remarks)


def _ahead(pairs: Iterable[_Pair]) -> list[str]:
    """The languages in which the first of a pair ranks before the second."""
    return [a.language_name for a, b in pairs if row_precedence(a) < row_precedence(b)]


def _extremes(pairs: Sequence[_Pair]) -> dict[str, str]:
    ratios = [
        (ours.tokens / theirs.tokens, ours.language_name)
        for ours, theirs in pairs
        if ours.tokens
        and theirs.tokens
        and not (ours.lossy or theirs.lossy)
        and ours.teaching == theirs.teaching
    ]
    ends = {"best": min(ratios), "worst": max(ratios)} if ratios else {}
    return {end: Worded(f"{name} {times(ratio)}", ratio) for end, (ratio, name) in ends.items()}


def _wins(lines: Sequence[Record]) -> str:
    """Where each tokenizer is best, which a long table hides."""
    shown = []
    for won in sorted(grouped(lines, lambda line: line["fewest"]).values(), key=len, reverse=True):
        few = len(won) <= NAMES_SHOWN
        where = listing(line["language"] for line in won) if few else f"{len(won)} languages"
        shown.append(f"{won[0]['fewest']} in {where}")
    return f"Fewest tokens: {'; '.join(shown)}."


def _cell(row: Row, *, with_premium: bool) -> str:
    if with_premium:
        aside = "n/a" if row.premium is None else times(row.premium)
    else:
        aside = "n/a" if row.bytes_per_token is None else f"{row.bytes_per_token:.2f}"
    figures = f"{row.tokens:,} {f'({aside})':>7}"
    return Worded(f"{LOSS_MARK} {figures}" if row.lossy else figures, row.tokens)


def _fewest(rows: Sequence[Row]) -> str:
    best = min(map(row_precedence, rows))
    first, *level = (row for row in rows if row_precedence(row) == best)
    return "no winner" if first.lossy else "a tie" if level else first.tokenizer
