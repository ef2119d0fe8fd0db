"""What `list` gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from splitbench.document.blocks import Block, Paragraph, Term, Terms
from splitbench.document.display import Display
from splitbench.document.table import Column, Record, Table
from splitbench.jobs.result import Result, rows_field

_COLUMNS = (
    Column("tokenizer", "name"),
    Column("hub_id", "Hub id", missing="(built in)"),
    Column("licence", "licence", clip=True),
    Column("gated", "gated"),
    Column("cached", "cached", missing=""),
    Column("verified", "verified"),
)
_NAME_WIDTH = 14
_LEGEND = "c: cached, g: gated, ?: not yet checked against the Hub"


@dataclass(frozen=True)
class ListRow:
    """A short name, with its model's `title`, `hub_id` and `licence`.

    A `gated` model is handed only to accounts that have accepted its terms, and a `cached` one is
    on this machine. Unless it is `verified`, the row has not been checked against the Hub and may
    be out of date. The defaults are those of a built-in tokenizer.
    """

    tokenizer: str
    title: str
    hub_id: str | None = None
    licence: str = "MIT"
    gated: bool = False
    cached: bool | None = None
    verified: bool = True


@dataclass(frozen=True, repr=False, kw_only=True)
class TokenizerList(Result):
    kind = "list"
    title = "Tokenizers with a short name"
    text_width = 80

    rows: Sequence[ListRow] = rows_field()

    def flaws(self) -> Sequence[str]:
        """A search may well have no rows."""
        return ()

    def table(self) -> Table:
        return Table(_COLUMNS, self.to_rows(), title=self.title, narrow=_in_80_columns)

    def blocks(self, display: Display) -> Sequence[Block]:
        return [self.table()] if self.rows else []


def _in_80_columns(rows: Sequence[Record]) -> Iterator[Block]:
    """Names and ids are to be copied, so only a licence is cut, and a long name gets a line."""
    lines = [{**row, "marks": _marks(row)} for row in rows]
    if short := [line for line in lines if len(line["tokenizer"]) <= _NAME_WIDTH]:
        yield Table([Column("marks", ""), *_COLUMNS[:3]], short, labels=2)
    yield Terms([_term(line) for line in lines if len(line["tokenizer"]) > _NAME_WIDTH])
    yield Paragraph(_LEGEND)


def _term(line: Record) -> Term:
    name, hub_id, licence = (column.show(line) for column in _COLUMNS[:3])
    return Term(f"{name} {line['marks']}".rstrip(), [(hub_id, licence)])


def _marks(row: Record) -> str:
    marks = {"c": row["cached"], "g": row["gated"], "?": not row["verified"]}
    return "".join(mark for mark, holds in marks.items() if holds)


RESULT = TokenizerList
