"""The tokenizers that have a short name."""

from splitbench.document.escape import for_terminal
from splitbench.render.renderer import Renderer
from splitbench.render.table import Column, Table
from splitbench.result import Record, Result

_COLUMNS = (
    Column("tokenizer", "name"),
    Column("hub_id", "Hub id", missing="(built in)"),
    Column("licence", "licence"),
    Column("gated", "gated"),
    Column("cached", "cached", missing=""),
    Column("verified", "verified"),
)
_WIDTH, _NAME_WIDTH, _ID_WIDTH = 80, 13, 43
_KEY = "c: cached   g: gated   ?: not yet checked against the Hub"


class ListRenderer(Renderer[Result]):
    title = "Tokenizers with a short name"

    def table(self, name: str | None = None) -> Table:
        return Table(_COLUMNS, self.result.to_rows())

    def text(self) -> str:
        if not (rows := self.result.to_rows()):
            return ""
        return "\n".join([_line("", "name", "Hub id", "licence"), *map(_row, rows), "", _KEY])


def _row(row: Record) -> str:
    marks = "c" * bool(row["cached"]) + "g" * row["gated"] + "?" * (not row["verified"])
    name, hub_id, licence = (for_terminal(column.show(row)) for column in _COLUMNS[:3])
    return _line(marks, name, hub_id, licence)


def _line(marks: str, name: str, hub_id: str, licence: str) -> str:
    """Names and ids are to be copied, so a long name gets a line and only a licence is cut."""
    if len(name) > _NAME_WIDTH:
        return f"{marks:3} {name}\n{_line('', '', hub_id, licence)}"
    line = f"{marks:3} {name:{_NAME_WIDTH}} {hub_id:{_ID_WIDTH}} {licence}"
    return line if len(line) <= _WIDTH else f"{line[: _WIDTH - 3].rstrip()}..."


RENDERER = ListRenderer
