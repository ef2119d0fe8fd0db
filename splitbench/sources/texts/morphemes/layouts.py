"""The words of one file, in either of MorphScore's layouts or as words with their parts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple
from unicodedata import normalize

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.cells import key_for
from splitbench.sources.texts.documents.csv_records import Records
from splitbench.sources.texts.documents.csv_rows import header_of
from splitbench.sources.texts.documents.file import BadRow, InputFile
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.tables import CSV, kind_of
from splitbench.sources.texts.morphemes import Parts

LAYOUTS = (
    "Give MorphScore's columns (full_word, pt1 and rest, or wordform, preceding_part, stem and "
    "following_part), the columns word and parts, or lines such as un|happi|ness."
)
# Why a row gives no word to score. Each follows a number.
UNSPELLED = "whose parts don't spell the word"
ONE_PART = "of one part"
FILTERED = (
    "that MorphScore leaves out (repeated, with a digit, or with a stem that is not the lemma)"
)
BROKEN = "that can't be read as a row"

_FIRST_VERSION = ("full_word", "pt1", "rest")
_SECOND_VERSION = ("wordform", "preceding_part", "stem", "following_part")
_PARTS = ("parts", "morphemes", "morphs", "segments", "segmentation")
# The word's column, and then its parts'.
_LAYOUTS = (_FIRST_VERSION, _SECOND_VERSION, *(("word", parts) for parts in _PARTS))
_LANGUAGE = ("language", "lang")
_COLUMNS = (*dict.fromkeys(chain(*_LAYOUTS)), *_LANGUAGE, "lemma", "unique")

_MARK = r"\s*(?:@@|[|+·])\s*"
# A word beside its parts shows which of these stands between them.
_SEPARATORS = (r"\s*@@\s*", _MARK, r"\s+", "-", "/", "_", r"\s*,\s*")
_HEAD_LINES = 100


class Entry(NamedTuple):
    """A row: the language that it names, if any, and a word's parts or why there are none."""

    label: str
    parts: Parts | str


def entries(file: InputFile, encoding: str) -> Iterator[Entry]:
    reading = Reading(_COLUMNS, encoding=encoding)
    kind = kind_of(file, reading)
    if kind is CSV and not _layout(header_of(file, reading).names):
        yield from (Entry("", _of_cells(cells)) for cells in _lines(file, reading))
        return
    for _, row in kind.rows(file, None, reading):
        if isinstance(row, dict):
            yield _of_row(row, file.name)
        else:
            yield Entry("", BROKEN)


def _layout(names: Sequence[str]) -> Parts | None:
    return next((one for one in _LAYOUTS if all(key_for(name, names) for name in one)), None)


def _of_row(row: Mapping[str, Any], name: str) -> Entry:
    cells = {str(key).strip().casefold(): value for key, value in row.items()}
    label = _text(next(filter(None, map(cells.get, _LANGUAGE)), ""))
    # JSON may leave out a part that is empty.
    layout = next((one for one in _LAYOUTS if one[0] in cells and cells.keys() & one[1:]), None)
    if not layout:
        raise SplitbenchError(f"{name} has no columns of words and their morphemes.", LAYOUTS)
    word, *parts = (cells.get(column) for column in layout)
    if layout is _SECOND_VERSION and _is_filtered(cells):
        return Entry(label, FILTERED)
    parts = parts[0] if isinstance(parts[0], list) else parts
    return Entry(label, _spelling(_text(word), [*map(_text, parts)]))


def _is_filtered(cells: Mapping[str, Any]) -> bool:
    """MorphScore's own defaults: `unique_only`, `stem_eq_lemma` and `exclude_numbers`."""
    repeated = _text(cells.get("unique")).lower() not in ("", "unique", "true", "1")
    irregular = _text(cells.get("lemma")) not in ("", _text(cells.get("stem")))
    return repeated or irregular or bool(re.search(r"\d", _text(cells["wordform"])))


def _lines(file: InputFile, reading: Reading) -> Iterator[list[str]]:
    """The cells of each line of a file that has no header."""
    delimiter = header_of(file, reading).delimiter
    with file.text(reading.encoding) as reader:
        lines = (line for line in reader.lines() if line.strip() and not line.startswith("# "))
        head = [*islice(lines, _HEAD_LINES)]
        has_tabs = any("\t" in line.strip() for line in head)
        is_csv = not has_tabs and delimiter in ",;"
        # Between tabs, a quote may be a word of its own.
        records = Records(chain(head, lines), delimiter if is_csv else "\t", bare_quotes=not is_csv)
        for record in records:
            if isinstance(record, BadRow):
                yield ["", ""]
            elif cells := [cell.strip() for cell in record if cell.strip()]:
                yield cells if is_csv else [re.sub('^"(.+)"$', r"\1", cell) for cell in cells]


def _of_cells(cells: Sequence[str]) -> Parts | str:
    if len(cells) > 1:
        # SIGMORPHON has a third column, and a spreadsheet may have a part in each.
        parts = _spelling(cells[0], cells[1:2])
        return _spelling(cells[0], cells[1:]) if parts == UNSPELLED else parts
    word, _, rest = cells[0].partition(" ")
    if rest and (parts := _spelling(word, [rest.strip()])) != UNSPELLED:
        return parts
    # Spaces alone don't mark parts, or any sentence would pass for a word.
    marked = re.split(_MARK, cells[0])
    return _spelling("".join("".join(marked).split()), marked) if len(marked) > 1 else ONE_PART


def _spelling(word: str, cells: Sequence[str]) -> Parts | str:
    """The word, cut as the cells are. They may differ from it in case, or in Unicode's form."""
    ways = chain([cells], (re.split(one, cells[0]) for one in _SEPARATORS if len(cells) == 1))
    for way in ways:
        for form in ("", "NFC"):
            parts = [normalize("NFC", part) if form else part for part in way if part]
            spelled = "".join(parts)
            if word and len(spelled) == len(word) and spelled.lower() == word.lower():
                letters = iter(word)
                cut = tuple("".join(islice(letters, len(part))) for part in parts)
                return cut if len(cut) > 1 else ONE_PART
    return UNSPELLED


def _text(value: object) -> str:
    return "" if value is None else str(value).strip()
