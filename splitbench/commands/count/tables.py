"""The columns that a count's tables share, and its rows as their records."""

from collections.abc import Sequence
from typing import Any

from splitbench.commands.count.rows import DocumentTokens, TokenStats
from splitbench.document.figures import LOSSY_MARK
from splitbench.document.table import Column, Table
from splitbench.jobs.records import plain

TOKENIZER = Column("tokenizer", "tokenizer")
FILE = Column("file", "file")
PLACE = Column("place", "place")
TOKENS = Column("tokens", "tokens", ",")
TOO_LONG = Column("too_long", "documents over", ",")
TRUNCATED = Column("truncated", "tokens cut off", ",")


def table_of(
    title: str, columns: Sequence[Column], rows: Sequence[TokenStats | DocumentTokens]
) -> Table:
    """With those of the columns that some row has a value for. A whole file has an empty place."""
    records = [*map(record_of, rows)]
    used = [one for one in columns if any(row.get(one.key) not in (None, "") for row in records)]
    return Table(used, records, title=title)


def record_of(row: TokenStats | DocumentTokens) -> dict[str, Any]:
    record: dict[str, Any] = plain(row)
    return record | {"tokenizer": marked_name(row)} if isinstance(row, TokenStats) else record


def marked_name(stats: TokenStats) -> str:
    return stats.tokenizer + LOSSY_MARK if stats.lossy else stats.tokenizer
