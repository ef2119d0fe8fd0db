"""A table as CSV, for programs and spreadsheets."""

import csv
import io

from splitbench.document.escape import for_csv, to_json
from splitbench.document.table import Table


def to_csv(table: Table) -> str:
    """The keys, then the unrounded values. A cell holds a list or a mapping as JSON."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(for_csv(column.key) for column in table.columns)
    writer.writerows([_cell(row.get(column.key)) for column in table.columns] for row in table.rows)
    return out.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return for_csv(value)
    return for_csv(to_json(value)) if isinstance(value, (list, dict)) else value
