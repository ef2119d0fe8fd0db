"""Browsing on the site. Each tokenizer is indexed once, in slices, and then searched at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from splitbench.commands.vocab import blocks
from splitbench.commands.vocab.index import VocabularyIndex, build_all, overlaps, parse_ids
from splitbench.document.display import Display
from splitbench.document.html import table_html
from splitbench.errors import SplitbenchError
from splitbench.jobs import session
from splitbench.jobs.progress import Steps
from splitbench.jobs.signature import make_signature
from splitbench.steps import finish

PAGE_SIZE = 50

_indexes: dict[str, VocabularyIndex] = {}


def overview(keys: list[str]) -> Steps[dict[str, Any]]:
    """Index those of `keys` that have a vocabulary, and forget the others."""
    keys = [key for key in keys if session.tokenizer(key).vocabulary]
    for key in _indexes.keys() - keys:
        del _indexes[key]
    indexes = [*map(_index, keys)]
    yield from build_all(indexes)
    scripts = [row for index in indexes for row in index.scripts()]
    return {
        "scripts": {key: [*index.script_sizes] for key, index in zip(keys, indexes, strict=True)},
        "makeup": table_html(blocks.scripts_table(scripts)) if keys else "",
        "overlap": table_html(blocks.overlap_table(overlaps(indexes))) if len(keys) > 1 else "",
    }


def export_overview(keys: list[str], table: str, form: str, order: Sequence[int] = ()) -> str:
    """The "makeup" or the "overlap" of `overview`, as it is sorted."""
    from splitbench.commands.vocab.result import VocabResult

    indexes = [_built(key) for key in keys if session.tokenizer(key).vocabulary]
    scripts = [row for index in indexes for row in index.scripts()]
    signature = make_signature([index.tokenizer for index in indexes])
    result = VocabResult(signature=signature, rows=[*scripts, *overlaps(indexes)])
    return result.write(form, Display(table=table, order=order))


def search(key: str, page: int, **filters: str) -> dict[str, Any]:
    """One page of the tokens that pass `filters`."""
    index, places = _search(key, **filters)
    page = max(0, min(page, (len(places) - 1) // PAGE_SIZE))
    shown = places[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]
    table = blocks.tokens_table(index.entries(shown))
    return {
        # The menu above the table names the tokenizer.
        "html": table_html(replace(table, columns=table.columns[1:])) if shown else "",
        "page": page,
        "first": page * PAGE_SIZE + 1,
        "last": page * PAGE_SIZE + len(shown),
        "total": len(places),
    }


def export(key: str, form: str, **filters: str) -> str:
    """All the tokens that pass `filters`. The page holds only those on show, and so no result."""
    from splitbench.commands.vocab.result import VocabResult

    index, places = _search(key, **filters)
    signature, matches = make_signature([index.tokenizer]), {index.tokenizer.name: len(places)}
    return VocabResult(signature=signature, rows=index.entries(places), found=matches).write(form)


def decode(key: str, ids: str) -> dict[str, str]:
    """The text of some typed ids, or what is wrong with them."""
    try:
        return {"text": _index(key).tokenizer.text_of(parse_ids(ids))}
    except SplitbenchError as error:
        return {"problem": error.message}


def _index(key: str) -> VocabularyIndex:
    tokenizer = session.tokenizer(key)
    if key not in _indexes or _indexes[key].tokenizer is not tokenizer:
        _indexes[key] = VocabularyIndex(tokenizer)
    return _indexes[key]


def _built(key: str) -> VocabularyIndex:
    """Python may have been restarted since the overview."""
    index = _index(key)
    finish(build_all([index]))
    return index


def _search(
    key: str, query: str, script: str, order: str, shared_with: str, absent_from: str
) -> tuple[VocabularyIndex, Sequence[int]]:
    index = _built(key)
    return index, index.search(
        query,
        script=script,
        longest=order == "longest",
        shared_with=_built(shared_with) if shared_with else None,
        absent_from=_built(absent_from) if absent_from else None,
    )
