"""Blocks as HTML, for the site, for a page of its own and for a notebook.

The markup has no script and no inline style, so it passes a strict Content-Security-Policy.
document.css gives it its look. page.js and the site make its tables sort and draw its charts.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile, takewhile
from typing import TYPE_CHECKING

from splitbench.document.blocks import (
    Appendix,
    Block,
    Chart,
    ChartSection,
    Choice,
    Fold,
    Heading,
    Labelled,
    Notes,
    Paragraph,
    Stripes,
    Term,
    Terms,
)
from splitbench.document.display import PLAINLY, Display
from splitbench.document.escape import for_html
from splitbench.document.table import Column, Record, Table, Worded

if TYPE_CHECKING:
    from splitbench.metrics.cells import Stripe

_SEARCHABLE_ROWS = 25


class HtmlWriter:
    """If it `draws_charts`, each gets an empty `<figure>` with its number among `charts`."""

    def __init__(
        self, display: Display = PLAINLY, *, draws_charts: bool = False, notebook: bool = False
    ) -> None:
        self.charts: list[Chart] = []
        self.needs_script = False  # It is a report, or has a chart, a menu or a long table.
        self.lacks_charts = False
        self._display = display
        self._notebook = notebook
        self._draws_charts = draws_charts
        self._pictures = iter(display.pictures)
        self._heading = "Figures"
        self._depth = 0  # In a report, each result's own headings stand a level lower.

    def write(self, blocks: Iterable[Block]) -> str:
        return "\n".join(filter(None, map(self._block, blocks)))

    def _block(self, block: Block) -> str:
        match block:
            case Heading():
                return self._heading_of(block)
            case Paragraph():
                return f"<p>{for_html(block.text)}</p>"
            case Notes():
                return self._notes(block)
            case Table():
                return self._table(block)
            case Chart():
                return self._chart(block)
            case ChartSection():
                return self._chart_section(block)
            case Stripes():
                return _stripes(block)
            case Terms():
                return _terms(block)
            case Fold():
                return _fold(block.summary, self.write(block.blocks), apart=block.apart)
            case Choice():
                return self._choice(block)
            case Appendix():
                return "" if self._notebook else self.write(block.blocks)
            case Labelled():
                return _labelled(block.label, self.write(block.blocks))
            case _:
                from splitbench.document.walkthrough.html import markup

                return markup(block, self.write)

    def _heading_of(self, heading: Heading) -> str:
        self._heading = heading.text
        if heading.level == 1:
            self._depth = 1
            self.needs_script = True
        tag = f"h{heading.level + self._depth}"
        named = _attributes({"data-name": heading.name})
        return f"<{tag}{named}>{for_html(heading.text)}</{tag}>"

    def _notes(self, notes: Notes) -> str:
        items = ""
        for note in notes.items:
            tone = ' data-tone="fault"' if note in notes.faults else ""
            items += f"<li{tone}>{for_html(self._display.worded(note))}</li>"
        return f'<ul class="sb-notes">{items}</ul>' if items else ""

    def _table(self, table: Table) -> str:
        """In a box that scrolls, by keyboard too."""
        most = table.rows_in_page or self._display.rows_in_page
        table, more = table.shortened(most, "CSV and JSON have them all.")
        is_long = len(table.rows) > _SEARCHABLE_ROWS
        self.needs_script |= is_long
        box = {
            "aria-label": table.title or self._heading,
            "data-name": table.name,
            "data-searchable": is_long,
        }
        return (
            f'<div class="sb-scroll" role="group" tabindex="0"{_attributes(box)}>'
            f"{table_html(table)}</div>{self._notes(Notes(more))}"
        )

    def _chart(self, chart: Chart) -> str:
        self.needs_script = True
        if picture := next(self._pictures, None):
            figure = _picture(chart.title or f"Chart: {self._heading}", *picture)
        elif self._draws_charts:
            number = str(len(self.charts))
            place = {"data-figure": number, "data-name": chart.name, "data-title": chart.title}
            figure = f"<figure{_attributes(place)}></figure>"
            self.charts.append(chart)
        else:
            self.lacks_charts = True
            return self.write(chart.instead)
        return figure + _fold("Figures", self.write(chart.instead))

    def _chart_section(self, section: ChartSection) -> str:
        if self._draws_charts or self._display.pictures:
            return self.write(section.blocks)
        self.lacks_charts = True
        return ""

    def _choice(self, choice: Choice) -> str:
        if self._notebook:
            return self.write(choice.options[choice.chosen])
        contents = {title: self.write(blocks) for title, blocks in choice.options.items()}
        self.needs_script = True
        menu, views = [], []
        for number, (title, content) in enumerate(contents.items()):
            entry = {"value": str(number), "selected": title == choice.chosen}
            menu.append(f"<option{_attributes(entry)}>{for_html(title)}</option>")
            view = {"data-option": str(number), "hidden": title != choice.chosen}
            views.append(f"<div{_attributes(view)}>{content}</div>")
        select = f'<select autocomplete="off">{"".join(menu)}</select>'
        label = f"<label>{for_html(choice.label)} {select}</label>"
        return f'<div class="sb-choice">{label}{"".join(views)}</div>'


def table_html(table: Table) -> str:
    """A bare `<table class="sb-table">`. Cells with a figure keep its unrounded `data-value`."""
    columns = [*zip(table.columns, _classes(table), strict=True)]
    head = "".join(
        f'<th scope="col" data-key="{for_html(column.key)}"{classes}>{for_html(column.title)}</th>'
        for column, classes in columns
    )
    body = "".join(
        f"<tr>{''.join(_cell(column, classes, row) for column, classes in columns)}</tr>\n"
        for row in table.rows
    )
    caption = f"<caption>{for_html(table.caption)}</caption>" if table.caption else ""
    return (
        f'<table class="sb-table">{caption}<thead><tr>{head}</tr></thead>\n'
        f"<tbody>\n{body}</tbody></table>"
    )


def _cell(column: Column, attributes: str, row: Record) -> str:
    value = row.get(column.key)
    figure = value.figure if isinstance(value, Worded) else value
    if isinstance(figure, int | float) and not isinstance(figure, bool):
        attributes += f' data-value="{figure}"'
    if tone := row.get(column.tone):
        attributes += f' data-tone="{for_html(tone)}"'
    if column.boxed:
        return f'<td{attributes}><bdi class="sb-boxed">{for_html(row[column.key])}</bdi></td>'
    return f"<td{attributes}>{for_html(column.show(row))}</td>"


def _classes(table: Table) -> list[str]:
    """Each column's `class` attribute."""
    labels = _label_columns(table)
    names = ("sb-label sb-label-1", "sb-label sb-label-2") if labels[1:] else ("sb-label",)
    label_class = dict(zip(labels, names, strict=False))
    written = []
    for column in table.columns:
        classes = ["sb-number" if column.numeric else label_class.get(column, "")]
        if column.exact:
            classes.append("sb-exact")
        if column.link:
            classes.append("sb-link")
        written.append(_attributes({"class": " ".join(filter(None, classes))}))
    return written


def _label_columns(table: Table) -> Sequence[Column]:
    """The one or two of the first text columns that tell rows apart, and so stay in sight."""
    after_numbers = dropwhile(lambda column: column.numeric, table.columns)
    texts = [*takewhile(lambda column: not (column.numeric or column.exact), after_numbers)]
    distinct = {column: len({column.show(row) for row in table.rows}) for column in texts}
    telling = [column for column in texts if distinct[column] > 1] or texts[:1]
    first_is_enough = telling and distinct[telling[0]] == len(table.rows)
    return telling[:1] if first_is_enough else telling[:2]


def _picture(description: str, light: str, dark: str) -> str:
    """As an image, an SVG can run no script and fetch nothing."""
    from base64 import b64encode

    light, dark = (
        f"data:image/svg+xml;base64,{b64encode(svg.encode(errors='replace')).decode()}"
        for svg in (light, dark)
    )
    source = _attributes({"media": "(prefers-color-scheme: dark)", "srcset": dark})
    image = _attributes({"alt": description, "src": light})
    return f"<figure><picture><source{source}><img{image}></picture></figure>"


def _fold(summary: str, content: str, *, apart: bool = False) -> str:
    if not content:
        return ""
    marks = _attributes({"data-apart": apart})
    return f"<details{marks}><summary>{for_html(summary)}</summary>{content}</details>"


def _labelled(label: str, content: str) -> str:
    parts = f"<p>{for_html(label)}</p><div>{content}</div>"
    return f'<div class="sb-labelled"><div>{parts}</div></div>'


def _stripes(block: Stripes) -> str:
    from splitbench.document.stripes.html import BARE, rows_html

    return rows_html(block.rows, block.look or BARE)


def _terms(block: Terms) -> str:
    from splitbench.document.stripes.boxes import stripe_boxes
    from splitbench.document.stripes.html import legend_html

    if not block.items:
        return ""
    items = "".join(map(_term, block.spelled_out()))
    legend = legend_html(map(stripe_boxes, block.stripes()))
    return f'<div class="sb-terms sb-stripes"><ul>{items}</ul>{legend}</div>'


def _term(term: Term) -> str:
    entries = "".join(
        f"<dt>{for_html(label)}</dt><dd>{_value(value)}</dd>" for label, value in term.entries
    )
    listed = f"<dl>{entries}</dl>" if entries else ""
    return f"<li>{for_html(term.title)}{listed}</li>"


def _value(value: "str | Stripe") -> str:
    if isinstance(value, str):
        return f'<code translate="no">{for_html(value)}</code>'
    from splitbench.document.stripes.boxes import stripe_boxes
    from splitbench.document.stripes.html import Look, box_drawer

    draw = box_drawer(Look(whitespace=True, ids=True, titles=True))
    return f'<div class="sb-tokens" translate="no">{"".join(map(draw, stripe_boxes(value)))}</div>'


def _attributes(values: Mapping[str, object]) -> str:
    """An empty or false one is left out, and a true one needs no value."""
    return "".join(
        f" {name}" if value is True else f' {name}="{for_html(str(value))}"'
        for name, value in values.items()
        if value
    )
