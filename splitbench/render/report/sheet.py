"""Build a report's HTML. Every method takes plain text and escapes it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from splitbench.render.charts.theme import Spec
from splitbench.render.escape import for_html
from splitbench.render.sections import Section
from splitbench.render.table import Table

_SEARCHABLE_ROWS = 25


class Sheet:
    """A page in the making: its markup, and the specs that its script will draw."""

    def __init__(self, *, charts: bool) -> None:
        self.charts = charts
        self.parts: list[str] = []
        self.figures: list[dict[str, object]] = []
        self.datasets: list[Sequence[object]] = []

    def html(self) -> str:
        return "\n".join(self.parts)

    def element(self, tag: str, text: str, css_class: str = "") -> None:
        attribute = f' class="{css_class}"' if css_class else ""
        self.parts.append(f"<{tag}{attribute}>{for_html(text)}</{tag}>")

    def hint(self, text: str) -> None:
        self.element("p", text, "sb-hint")

    def notes(self, notes: Iterable[str]) -> None:
        if items := "".join(f"<li>{for_html(note)}</li>" for note in notes):
            self.parts.append(f'<ul class="sb-notes">{items}</ul>')

    def table(self, table: Table, label: str) -> None:
        self.scrolled(table.to_html(), label, searchable=len(table.rows) > _SEARCHABLE_ROWS)

    def section(self, section: Section) -> None:
        self.element("h3", section.heading)
        if section.table:
            self.table(section.table, section.heading)
        self.notes(section.remarks)

    def scrolled(self, table_html: str, label: str, *, searchable: bool = False) -> None:
        """A table's finished markup, in a box that scrolls by keyboard too."""
        self.parts.append(
            f'<div class="sb-scroll" role="group" tabindex="0" aria-label="{for_html(label)}"'
            f"{' data-searchable' * searchable}>{table_html}</div>"
        )

    def share(self, records: Sequence[object]) -> int:
        """Store data once for several charts, and return the number that they know it by."""
        self.datasets.append(records)
        return len(self.datasets) - 1

    def chart(self, spec: Spec, *, shared: int | None = None) -> None:
        """A place for a chart, if the page has charts. `shared` stands in for the spec's data."""
        if self.charts:
            self.parts.append(f'<figure data-figure="{len(self.figures)}"></figure>')
            slim = spec if shared is None else spec | {"datasets": {}}
            self.figures.append({"spec": slim, "shared": shared})

    @contextmanager
    def folded(self, summary: str) -> Iterator[None]:
        """What is added inside is shown on request."""
        self.parts.append(f"<details><summary>{for_html(summary)}</summary>")
        yield
        self.parts.append("</details>")

    def choice(self, label: str, options: Mapping[str, str], chosen: str) -> Iterator[str]:
        """A menu. Yields each key of `options`; what is added meanwhile is shown for that key."""
        menu = "".join(
            f'<option value="{for_html(key)}"{" selected" * (key == chosen)}>'
            f"{for_html(title)}</option>"
            for key, title in options.items()
        )
        select = f'<select autocomplete="off">{menu}</select>'
        self.parts.append(f'<div class="sb-choice"><label>{for_html(label)} {select}</label>')
        for key in options:
            self.parts.append(f'<div data-option="{for_html(key)}"{" hidden" * (key != chosen)}>')
            yield key
            self.parts.append("</div>")
        self.parts.append("</div>")
