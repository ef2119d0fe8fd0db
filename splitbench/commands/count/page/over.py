"""The list of the documents that are over a length, for one tokenizer, the longest first."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from splitbench.commands.count.page.latest import HeldCount, held
from splitbench.document.spreadsheet import to_csv
from splitbench.document.table import Column, Table
from splitbench.jobs.max_lengths import limits_for
from splitbench.tokenizer import MaxLength

_IN_A_PAGE = 10
_EXPORTED = ("tokenizer", "max_length", "file", "place", "row", "input_length", "excess")


def lists(question: str, max_length: Sequence[MaxLength] = ()) -> dict[str, Any]:
    """Each tokenizer and limit that some `documents` are over, and what fitting must know."""
    count = held(question)
    found = [
        {"tokenizer": name, "limit": limit, "documents": documents}
        for name, tokenizer in count.tokenizers.items()
        for limit in dict.fromkeys(one.tokens for one in limits_for(tokenizer, max_length))
        if (documents := count.total.too_long(name, limit))
    ]
    return {
        "lists": found,
        "keys": count.keys,
        "names": [*count.tokenizers],
        "onlyTexts": count.index.only_texts,
    }


def page(question: str, tokenizer: str, limit: int, number: int) -> dict[str, Any]:
    """The page of that `number`, from 1, or the nearest that there is."""
    count = held(question)
    positions = count.over(tokenizer, limit)
    pages = max(1, -(-len(positions) // _IN_A_PAGE))
    number = min(max(number, 1), pages)
    start, lengths = (number - 1) * _IN_A_PAGE, count.index.lengths[tokenizer]
    rows = [
        {
            "position": position,
            "place": str(count.index.place(position)),
            "length": lengths[position],
            "excess": lengths[position] - limit,
        }
        for position in positions[start : start + _IN_A_PAGE]
    ]
    longest = lengths[positions[0]] if positions else 0
    return {"rows": rows, "number": number, "pages": pages, "longest": longest}


def export(question: str, tokenizer: str, limit: int) -> str:
    """All of the list, as CSV."""
    count = held(question)
    rows = _records(count, tokenizer, limit, count.over(tokenizer, limit))
    return to_csv(Table([Column(key, key) for key in _EXPORTED], [*rows]))


def _records(
    count: HeldCount, tokenizer: str, limit: int, positions: Iterable[int]
) -> Iterator[dict[str, object]]:
    for position in positions:
        file, number, unit = count.index.place(position)
        place = "" if number is None else f"{unit} {number}"
        length = count.index.lengths[tokenizer][position]
        values = tokenizer, limit, file, place, number, length, length - limit
        yield dict(zip(_EXPORTED, values, strict=True))
