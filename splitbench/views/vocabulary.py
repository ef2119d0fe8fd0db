"""The Vocabulary view. Each tokenizer is indexed once, in slices, and then searched at once."""

from collections.abc import Generator
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.measure.signature import make_signature
from splitbench.measure.vocabulary import VocabularyIndex, parse_ids
from splitbench.render import vocabulary
from splitbench.render.document import json_document
from splitbench.render.table import Table
from splitbench.tokenizer import is_pretrained
from splitbench.views import session
from splitbench.views._tables import exported

PAGE_SIZE = 50

_indexes: dict[str, VocabularyIndex] = {}


def overview(keys: list[str]) -> Generator[dict[str, Any], None, dict[str, Any]]:
    """Index those of `keys` that have a vocabulary, and forget the others."""
    kept = [key for key in keys if is_pretrained(session.tokenizer(key))]
    for key in _indexes.keys() - kept:
        del _indexes[key]
    for at, key in enumerate(kept):
        for share in _index(key).build():
            yield {"fraction": (at + share) / len(kept), "label": f"Reading {key}"}
    indexes = [*map(_index, kept)]
    return {
        "scripts": {key: [*_index(key).script_sizes] for key in kept},
        "makeup": vocabulary.scripts_matrix(indexes).to_html() if kept else "",
        "overlap": vocabulary.overlap_table(indexes).to_html() if len(kept) > 1 else "",
    }


def search(key: str, page: int, **filters: str) -> dict[str, Any]:
    """One page of the tokens that pass `filters`."""
    index, places = _found(key, **filters)
    page = max(0, min(page, (len(places) - 1) // PAGE_SIZE))
    shown = places[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]
    table = vocabulary.entries_table(index.entries(shown), bracketed=False)
    return {
        "html": Table(table.columns[1:], table.rows).to_html() if shown else "",
        "page": page,
        "first": page * PAGE_SIZE + 1,
        "last": page * PAGE_SIZE + len(shown),
        "total": len(places),
    }


def export(key: str, format: str, **filters: str) -> str:
    """All the tokens that pass `filters`, as the command writes them."""
    index, places = _found(key, **filters)
    table = vocabulary.entries_table(index.entries(places))
    rows = [{"section": "tokens", **row} for row in table.rows] if format == "json" else []
    return exported(table, format, json_document("vocab", make_signature([index.tokenizer]), rows))


def decode(key: str, ids: str) -> dict[str, str]:
    """The text of some typed ids, or what is wrong with them."""
    try:
        return {"text": _index(key).tokenizer.decode_ids(parse_ids(ids))}
    except SplitbenchError as error:
        return {"problem": str(error)}


def _index(key: str) -> VocabularyIndex:
    tokenizer = session.tokenizer(key)
    if key not in _indexes or _indexes[key].tokenizer is not tokenizer:
        _indexes[key] = VocabularyIndex(tokenizer)
    return _indexes[key]


def _found(
    key: str, query: str, script: str, order: str, shared_with: str, absent_from: str
) -> tuple[VocabularyIndex, list[int]]:
    """A query that is a token's id finds that token first, then those with the digits in them."""
    index = _index(key).built()
    filters: dict[str, Any] = {
        "script": script,
        "shared_with": _index(shared_with).built() if shared_with else None,
        "absent_from": _index(absent_from).built() if absent_from else None,
    }
    places = [*index.search(query, longest=order == "longest", **filters)]
    if query.isascii() and query.isdecimal() and len(query) < 10 and index.has_id(int(query)):
        places = [*dict.fromkeys([*index.search(ids=[int(query)], **filters), *places])]
    return index, places
