"""A result in a format that is known by its name."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from splitbench.document.blocks import Block, Heading, Notes, Paragraph, Stripes, named_table
from splitbench.document.display import Display
from splitbench.document.escape import to_json
from splitbench.document.table import Table
from splitbench.errors import SplitbenchError

if TYPE_CHECKING:
    from splitbench.jobs.result import Result


def write(result: "Result", form: str, display: Display) -> str:
    """Each writer is imported when it is needed, since a page loads none before its first use."""
    match form:
        case "json":
            return to_json(result.to_dict(), indent=2)
        case "csv":
            from splitbench.document.spreadsheet import to_csv

            return to_csv(_data(result, display))
        case "text":
            from splitbench.document.text import text

            return text(shown(result, display), display, result.text_width)
        case "markdown":
            from splitbench.document.markdown import markdown

            return markdown(shown(result, display), display)
        case "latex":
            from splitbench.document.latex.writer import latex

            return latex(result.title, shown(result, display), display)
        case "html":
            from splitbench.document.page import page

            return page(result.title, shown(result, display), display)
        case "svg":
            return _picture(result, display)
    raise SplitbenchError(f"A result can't be written as {form!r:.40}.")


def shown(result: "Result", display: Display) -> Iterable[Block]:
    """The whole document, or the section of the one table that the display names."""
    if not display.table:
        return result.document(display)
    table, section = _named(result, display)
    return [table.in_order(display.order) if block is table else block for block in section]


def for_site(result: "Result", display: Display) -> dict[str, object]:
    """Its document, the charts that belong in the figures, and its answer for a screen reader."""
    from splitbench.document.charts.parts import for_phone
    from splitbench.document.html import HtmlWriter

    writer = HtmlWriter(display, draws_charts=True)
    html = writer.write(result.document(display))
    charts = [
        for_phone((chart.phone or chart.spec)()) if display.phone else chart.spec()
        for chart in writer.charts
    ]
    answers = (block.text for block in result.headline() if isinstance(block, Heading | Paragraph))
    return {"html": html, "charts": charts, "answer": next(answers, "")}


def _picture(result: "Result", display: Display) -> str:
    """One of its charts, or its stripes if it has no chart."""
    charts = result.charts(display)
    if not charts and (svg := _stripes_svg(result, display)):
        return svg
    from splitbench.document.charts.images import to_svg
    from splitbench.document.charts.theme import themed

    if (name := display.chart or next(iter(charts), "")) not in charts:
        others = f"no chart {name!r:.40}. It has: {', '.join(charts)}" if charts else "no chart"
        raise SplitbenchError(f"This result has {others}.")
    return to_svg(themed(charts[name](), display.theme or "light"))


def _stripes_svg(result: "Result", display: Display) -> str | None:
    """With all the notes."""
    blocks = [*result.document(display)]
    stripes = next((block for block in blocks if isinstance(block, Stripes)), None)
    if stripes is None:
        return None
    from splitbench.document.stripes.html import BARE
    from splitbench.document.stripes.svg import rows_svg

    notes = (note for block in blocks if isinstance(block, Notes) for note in block.items)
    note = " ".join(map(display.worded, notes))
    return rows_svg(stripes.rows, stripes.look or BARE, note, display.theme)


def _data(result: "Result", display: Display) -> Table:
    if not display.table:
        return result.table()
    table, _ = _named(result, display)
    return (table.data() if table.data else table).in_order(display.order)


def _named(result: "Result", display: Display) -> tuple[Table, list[Block]]:
    table_and_section = named_table(result.blocks(display), display.table or "")
    if not table_and_section:
        raise SplitbenchError(f"This result has no table of the {display.table}.")
    return table_and_section
