"""The forms in which the site copies or downloads a table."""

from collections.abc import Sequence
from typing import TypeVar

from splitbench.render.table import Table

_Row = TypeVar("_Row")


def in_order(rows: Sequence[_Row], order: Sequence[int]) -> tuple[_Row, ...]:
    """`rows` as the reader has sorted them. `order` covers those on show, and the rest follow."""
    return (*(rows[place] for place in order), *rows[len(order) :])


def exported(table: Table, form: str, json_text: str) -> str:
    """`table` as "csv" or "markdown"; for "json", the command's own document."""
    if form == "json":
        return json_text
    return table.to_csv() if form == "csv" else table.to_markdown() + "\n"
