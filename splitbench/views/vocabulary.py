"""The Vocabulary view. Each tokenizer is indexed once, in slices, and then searched at once."""

from collections.abc import Generator, Sequence
from typing import Any

from splitbench.commands.vocab.index import VocabularyIndex, parse_ids
from splitbench.commands.vocab.result import VocabResult, overlap_rows, script_rows
from splitbench.errors import SplitbenchError
from splitbench.jobs import session
from splitbench.jobs.signature import make_signature
from splitbench.render.renderer import Display
from splitbench.render.results.vocab import entries_table
from splitbench.render.table import Table
from splitbench.render.writer import write

PAGE_SIZE = 50

_indexes: dict[str, VocabularyIndex] = {}


def overview(keys: list[str]) -> Generator[dict[str, Any], None, dict[str, Any]]:
    """Index those of `keys` that have a vocabulary, and forget the others."""
    kept = [key for key in keys if session.tokenizer(key).vocabulary]
    for key in _indexes.keys() - kept:
        del _indexes[key]
    for at, key in enumerate(kept):
        for share in _index(key).build():
            yield {"fraction": (at + share) / len(kept), "label": f"Reading {key}"}
    indexes = [*map(_index, kept)]
    result = VocabResult({}, {"scripts": script_rows(indexes), "overlap": overlap_rows(indexes)})
    return {
        "scripts": {key: [*_index(key).script_sizes] for key in kept},
        "makeup": write(result, "fragment", Display(table="scripts")) if kept else "",
        "overlap": write(result, "fragment", Display(table="overlap")) if len(kept) > 1 else "",
    }


def search(key: str, page: int, **filters: str) -> dict[str, Any]:
    """One page of the tokens that pass `filters`."""
    index, places = _found(key, **filters)
    page = max(0, min(page, (len(places) - 1) // PAGE_SIZE))
    shown = places[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]
    table = entries_table(index.entries(shown), bracketed=False)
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
    result = VocabResult(make_signature([index.tokenizer]), {"tokens": index.entries(places)})
    return write(result, format, Display(table="tokens"))


def decode(key: str, ids: str) -> dict[str, str]:
    """The text of some typed ids, or what is wrong with them."""
    try:
        return {"text": _index(key).tokenizer.text_of(parse_ids(ids))}
    except SplitbenchError as error:
        return {"problem": str(error)}


def _index(key: str) -> VocabularyIndex:
    tokenizer = session.tokenizer(key)
    if key not in _indexes or _indexes[key].tokenizer is not tokenizer:
        _indexes[key] = VocabularyIndex(tokenizer)
    return _indexes[key]


def _found(
    key: str, query: str, script: str, order: str, shared_with: str, absent_from: str
) -> tuple[VocabularyIndex, Sequence[int]]:
    index = _index(key).built()
    return index, index.search(
        query,
        script=script,
        longest=order == "longest",
        shared_with=_index(shared_with).built() if shared_with else None,
        absent_from=_index(absent_from).built() if absent_from else None,
    )
