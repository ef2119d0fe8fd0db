"""What a result was made from, at the foot of its report."""

import json
from collections.abc import Mapping
from typing import Any

from splitbench.render.report.sheet import Sheet
from splitbench.render.table import Column, Table

_COLUMNS = (
    Column("name", "name"),
    Column("source", "source", missing=""),
    Column("sha256", "SHA-256", missing=""),
)
_LISTS = ("tokenizers", "corpora")


def add_provenance(sheet: Sheet, signature: Mapping[str, Any], title: str) -> None:
    """The corpora's credits, then the signature."""
    for corpus in signature.get("corpora", []):
        if corpus.get("credit"):
            sheet.hint(f"{corpus['name']}: {corpus['credit']}")
    with sheet.folded(title):
        entries = [entry for key in _LISTS for entry in signature.get(key, [])]
        sheet.table(Table(_COLUMNS, entries), title)
        sheet.notes(
            f"{key}: {json.dumps(value, ensure_ascii=False)}"
            for key, value in signature.items()
            if key not in _LISTS
        )
