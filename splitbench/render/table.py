"""One table, written as text, CSV, Markdown or HTML."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from splitbench.document.escape import for_csv, for_html, for_markdown, for_terminal
from splitbench.document.table import Column as Column
from splitbench.document.width import display_width, pad
from splitbench.result import Record


@dataclass(frozen=True)
class Table:
    """Columns over flat rows. Each form escapes the titles and the values."""

    columns: Sequence[Column]
    rows: Sequence[Record]

    def in_order(self, order: Sequence[int]) -> "Table":
        """As a reader has sorted it. `order` covers the rows on show, and the rest follow."""
        return Table(self.columns, [*map(self.rows.__getitem__, order), *self.rows[len(order) :]])

    def filled(self) -> "Table":
        """Without the columns that no row has a value for."""
        used = (c for c in self.columns if any(row.get(c.key) is not None for row in self.rows))
        return Table([*used], self.rows)

    def to_text(self) -> str:
        """Aligned columns under a rule of dashes, with no final newline."""
        head, *body = self._aligned(for_terminal)
        rule = ["-" * display_width(title) for title in head]
        return "\n".join("  ".join(line).rstrip(" ") for line in (head, rule, *body))

    def to_markdown(self) -> str:
        """A pipe table, with no final newline."""
        head, *body = self._aligned(for_markdown, min_width=3)
        rule = [
            "-" * (display_width(title) - 1) + (":" if column.numeric else "-")
            for column, title in zip(self.columns, head, strict=True)
        ]
        return "\n".join(f"| {' | '.join(line)} |" for line in (head, rule, *body))

    def to_csv(self) -> str:
        """The keys, then the unrounded values: this form is for programs and spreadsheets."""
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(for_csv(column.key) for column in self.columns)
        for row in self.rows:
            values = (row.get(column.key) for column in self.columns)
            writer.writerow(for_csv(v) if isinstance(v, str) else v for v in values)
        return out.getvalue()

    def to_html(self, caption: str = "") -> str:
        """A `<table class="sb-table">`. Number cells keep their unrounded `data-value`."""
        classes = list(zip(self.columns, self._classes(), strict=True))
        head = "".join(
            f'<th scope="col" data-key="{for_html(column.key)}"{named}>'
            f"{for_html(column.title)}</th>"
            for column, named in classes
        )
        body = "".join(
            f"<tr>{''.join(_html_cell(column, named, row) for column, named in classes)}</tr>\n"
            for row in self.rows
        )
        title = f"<caption>{for_html(caption)}</caption>" if caption else ""
        return (
            f'<table class="sb-table">{title}<thead><tr>{head}</tr></thead>\n'
            f"<tbody>\n{body}</tbody></table>"
        )

    def _classes(self) -> list[str]:
        labels = self._labels()
        pair = ("sb-label sb-label-1", "sb-label sb-label-2") if labels[1:] else ("sb-label",)
        names = dict(zip(labels, pair, strict=False))
        classes = ("sb-number" if column.numeric else names.get(column) for column in self.columns)
        return [f' class="{name}"' if name else "" for name in classes]

    def _labels(self) -> list[Column]:
        """The one or two of the first text columns that tell rows apart, and so stay in sight."""
        texts = [*takewhile(lambda c: not c.numeric, dropwhile(lambda c: c.numeric, self.columns))]
        sizes = {column: len({column.show(row) for row in self.rows}) for column in texts}
        telling = [column for column in texts if sizes[column] > 1] or texts[:1]
        return telling[: 1 if telling and sizes[telling[0]] == len(self.rows) else 2]

    def _aligned(self, escape: Callable[[str], str], min_width: int = 1) -> list[tuple[str, ...]]:
        columns = []
        for column in self.columns:
            cells = [escape(column.title), *(escape(column.show(row)) for row in self.rows)]
            width = max(min_width, *map(display_width, cells))
            columns.append([pad(cell, width, right=column.numeric) for cell in cells])
        return list(zip(*columns, strict=True))


def data_table(rows: Sequence[Record]) -> Table:
    """A table of every key that the rows have, in order of first use."""
    keys = dict.fromkeys(key for row in rows for key in row)
    return Table([Column(key, key) for key in keys], rows)


def _html_cell(column: Column, classes: str, row: Record) -> str:
    value = row.get(column.key)
    data = f' data-value="{for_html(str(value))}"' if column.numeric and value is not None else ""
    return f"<td{classes}{data}>{for_html(column.show(row))}</td>"
