"""The options of the one reader."""

import re
from dataclasses import dataclass
from typing import Any, Self

from splitbench.sources.texts.documents.shapes import READ_KEYS, SHAPES
from splitbench.sources.texts.textfile import MIB, check_encoding
from splitbench.tokenizer import require_names, require_text

PART_BYTES = 2 * MIB
_NAME = re.compile(r'\s*"([^",]*,[^"]*)"\s*(?=,|$)|([^,]+)')


def names_in(listed: str) -> list[str]:
    """Commas separate the names of columns. One that holds a comma stands in quotes, as in CSV.

    >>> names_in('id, "body, long"')
    ['id', 'body, long']
    """
    names = (quoted or bare.strip() for quoted, bare in _NAME.findall(listed))
    return [name for name in names if name]


@dataclass(frozen=True)
class Reading:
    """How to read. With `whole_files` nothing is a table. Parts have about `part_bytes` each."""

    columns: tuple[str, ...] = ()
    skip_bad: bool = False  # Broken rows, and files that can't be read as text, are left out.
    encoding: str = "utf-8"
    keep_line_ends: bool = False
    whole_files: bool = False
    part_bytes: int = PART_BYTES
    language_column: str | None = None
    outputs: frozenset[str] = frozenset()  # the real paths that the run writes, and never reads
    # Set where only so much text is wanted, and no total. A text file is read no further, and a
    # table that breaks off or lacks its columns is left out with the rest that `skip_bad` allows.
    sample_bytes: int | None = None
    keep_rows: bool = False  # A row's document has its `source`.

    @classmethod
    def checked(cls, column: Any = None, **options: Any) -> Self:
        """From a caller's arguments, where `column` is one name or several."""
        given = [column] if isinstance(column, str) else [] if column is None else column
        columns = tuple(dict.fromkeys(require_names(given, "name of a column")))
        reading = cls(columns, **options)
        if reading.language_column is not None:
            require_text(reading.language_column, "name of the language's column")
        check_encoding(reading.encoding, "the input")
        return reading

    @property
    def wanted(self) -> tuple[str, ...]:
        """The names by which a header is known for the right one."""
        parts = (part for name in self.columns for part in names_in(name))
        return (*self.columns, *parts) or tuple(shape.keys[0] for shape in SHAPES)

    @property
    def needed(self) -> tuple[str, ...]:
        """Every top-level column that reading a row may look at."""
        named = [*self.wanted, *filter(None, [self.language_column])]
        return (*named, *(name.partition(".")[0] for name in named), *READ_KEYS)
