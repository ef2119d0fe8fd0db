"""Saved comparisons in a report: a table and a chart for each text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from splitbench.measure.saved import Saved, damaged
from splitbench.render.charts.compare import token_counts
from splitbench.render.charts.theme import Spec
from splitbench.render.report.provenance import add_provenance
from splitbench.render.report.sheet import Sheet
from splitbench.render.summary import comparison_table
from splitbench.render.table import Table

_COLUMNS = comparison_table([]).columns


class Comparison(NamedTuple):
    """The rows of all the files that measured one text."""

    text_name: str
    files: list[Saved]
    rows: list[dict[str, Any]]

    def chart(self) -> Spec:
        return token_counts(self.rows, self.text_name)


def comparisons(files: Sequence[Saved]) -> list[Comparison]:
    """Counts compare only on the same text, so files are grouped by its hash."""
    groups: dict[str, list[Saved]] = defaultdict(list)
    for saved in files:
        _check(saved)
        hashes = [entry.get("sha256") for entry in saved.entries("corpora")]
        groups[str(hashes[0]) if hashes and hashes[0] else saved.name].append(saved)
    return [
        Comparison(f"the text of {', '.join(saved.name for saved in group)}", group, _rows(group))
        for group in groups.values()
    ]


def add_comparisons(sheet: Sheet, files: Sequence[Saved]) -> None:
    found = comparisons(files)
    for comparison in found:
        title = f"Comparison on {comparison.text_name}"
        sheet.element("h2", title)
        if len(found) > 1:
            sheet.hint("Each comparison here is on another text. Compare counts only within one.")
        sheet.table(Table(_COLUMNS, comparison.rows), title)
        sheet.chart(comparison.chart())
        for saved in comparison.files:
            add_provenance(sheet, saved.signature, f"How {saved.name} was made")


def _rows(files: Sequence[Saved]) -> list[dict[str, Any]]:
    """All rows. A tokenizer that several files have is named with its file."""
    names = Counter(name for saved in files for name in {r["tokenizer"] for r in saved.results})
    return [
        row | {"tokenizer": f"{row['tokenizer']} ({saved.name})"}
        if names[row["tokenizer"]] > 1
        else row
        for saved in files
        for row in saved.results
    ]


def _check(saved: Saved) -> None:
    for row in saved.results:
        for column in (column for column in _COLUMNS if column.numeric):
            value = row.get(column.key)
            kinds = (int,) if str(column.format).endswith("d") else (int, float)
            if (value is not None or column.key == "tokens") and type(value) not in kinds:
                raise damaged(saved.name, f"a row's {column.key!r} is {value!r:.40}")
