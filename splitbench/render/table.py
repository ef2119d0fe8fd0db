"""One table, written as text, CSV, Markdown or HTML."""

import csv
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from splitbench.render.escape import for_csv, for_html, for_markdown, for_terminal
from splitbench.render.width import display_width, pad

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Column:
    """Where a row keeps a value, and how it is shown.

    A column with a `format` (a spec such as ".2f", or a function) holds numbers and is set to the
    right. One without holds text. A value that is None or absent is shown as `missing`.
    """

    key: str
    title: str
    format: str | Callable[[Any], str] | None = None
    missing: str = "n/a"

    @property
    def numeric(self) -> bool:
        return self.format is not None

    def show(self, row: Row) -> str:
        """The row's value as a reader sees it, not yet escaped."""
        value = row.get(self.key)
        if value is None:
            return self.missing
        if callable(self.format):
            return self.format(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return format(value, self.format or "")


@dataclass(frozen=True)
class Table:
    """Columns over flat rows. Each form escapes the titles and the values."""

    columns: Sequence[Column]
    rows: Sequence[Row]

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
        head = "".join(
            f'<th scope="col" data-key="{for_html(column.key)}"{_class(column)}>'
            f"{for_html(column.title)}</th>"
            for column in self.columns
        )
        body = "".join(
            f"<tr>{''.join(_html_cell(column, row) for column in self.columns)}</tr>\n"
            for row in self.rows
        )
        title = f"<caption>{for_html(caption)}</caption>" if caption else ""
        return (
            f'<table class="sb-table">{title}<thead><tr>{head}</tr></thead>\n'
            f"<tbody>\n{body}</tbody></table>"
        )

    def _aligned(self, escape: Callable[[str], str], min_width: int = 1) -> list[tuple[str, ...]]:
        columns = []
        for column in self.columns:
            cells = [escape(column.title), *(escape(column.show(row)) for row in self.rows)]
            width = max(min_width, *map(display_width, cells))
            columns.append([pad(cell, width, right=column.numeric) for cell in cells])
        return list(zip(*columns, strict=True))


def data_table(rows: Sequence[Row]) -> Table:
    """A table of every key that the rows have, in order of first use."""
    keys = dict.fromkeys(key for row in rows for key in row)
    return Table([Column(key, key) for key in keys], rows)


def _class(column: Column) -> str:
    return ' class="sb-number"' if column.numeric else ""


def _html_cell(column: Column, row: Row) -> str:
    value = row.get(column.key)
    data = f' data-value="{for_html(str(value))}"' if column.numeric and value is not None else ""
    return f"<td{_class(column)}{data}>{for_html(column.show(row))}</td>"
