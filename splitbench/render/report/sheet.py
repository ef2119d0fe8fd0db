"""Build a report's HTML. Every method takes plain text and escapes it."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from splitbench.document.charts.parts import for_phone
from splitbench.document.charts.theme import Spec
from splitbench.document.escape import for_html
from splitbench.jobs.signature import credits_in
from splitbench.render.sections import Section
from splitbench.render.table import Column, Table
from splitbench.result import Signature

_SEARCHABLE_ROWS = 25
_INPUT_COLUMNS = (
    Column("name", "name"),
    Column("source", "source", missing=""),
    Column("sha256", "SHA-256", missing=""),
)
_LISTS = ("tokenizers", "corpora")


class Sheet:
    """A page in the making: its markup, and the specs that its script will draw."""

    def __init__(self, *, charts: bool, kinds: Sequence[str] = ()) -> None:
        self.charts = charts
        self.kinds = kinds  # of the results on the page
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

    def provenance(self, signature: Signature, title: str) -> None:
        """What a result was made from: the corpora's credits, then the signature."""
        for credit in credits_in(signature):
            self.hint(credit)
        with self.folded(title):
            entries = [entry for key in _LISTS for entry in signature.get(key, [])]
            self.table(Table(_INPUT_COLUMNS, entries), title)
            self.notes(
                f"{key}: {json.dumps(value, ensure_ascii=False)}"
                for key, value in signature.items()
                if key not in _LISTS
            )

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

    def chart(self, spec: Spec, *, shared: int | None = None, phone: Spec | None = None) -> None:
        """A place for a chart, if the page has charts. `shared` stands in for the spec's data.

        `phone` is the same chart for a narrow screen, if that takes more than narrowing it.
        """
        if self.charts:
            self.parts.append(f'<figure data-figure="{len(self.figures)}"></figure>')
            data = self.share(spec["datasets"]["records"]) if shared is None else shared
            specs = {"paper": spec, "phone": for_phone(phone or spec)}
            slim: Spec = {medium: one | {"datasets": {}} for medium, one in specs.items()}
            self.figures.append({"data": data, **slim})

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
