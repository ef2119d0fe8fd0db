"""The forms in which the site copies or downloads a table."""

from splitbench.render.table import Table


def exported(table: Table, form: str, json_text: str) -> str:
    """`table` as "csv" or "markdown"; for "json", the command's own document."""
    if form == "json":
        return json_text
    return table.to_csv() if form == "csv" else table.to_markdown() + "\n"
