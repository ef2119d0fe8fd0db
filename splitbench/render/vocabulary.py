"""What was found in vocabularies, as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import combinations

from splitbench.measure.vocabulary import Entry, VocabularyIndex
from splitbench.render.table import Column, Row, Table

_SHOWN_BYTES = 12
_SHOWN_CHARACTERS = 40


class _Shortened(Column):
    """The longest tokens would not fit on a screen."""

    def show(self, row: Row) -> str:
        value: str = row[self.key]
        if self.key == "bytes":
            return value if len(value) < 3 * _SHOWN_BYTES else value[: 3 * _SHOWN_BYTES] + "…"
        return value[:_SHOWN_CHARACTERS] + "…" * (len(value) > _SHOWN_CHARACTERS)


class _Bracketed(_Shortened):
    def show(self, row: Row) -> str:
        return f"[{super().show(row)}]"


def entries_table(entries: Iterable[Entry], *, bracketed: bool = True) -> Table:
    """Brackets show a token's edge spaces where there is no box to do it."""
    token = _Bracketed if bracketed else _Shortened
    columns = (
        Column("tokenizer", "tokenizer"),
        Column("id", "id", "d"),
        token("text", "text"),
        token("token", "in the vocabulary"),
        Column("script", "script"),
        Column("length_bytes", "length", "d"),
        _Shortened("bytes", "bytes"),
    )
    return Table(columns, [*map(vars, entries)])


def scripts_table(indexes: Sequence[VocabularyIndex]) -> Table:
    """One row for each tokenizer and script."""
    columns = (
        Column("tokenizer", "tokenizer"),
        Column("script", "script"),
        Column("tokens", "tokens", ",d"),
        Column("share", "share", ".1%"),
    )
    rows = [
        {
            "tokenizer": tokenizer.name,
            "script": script,
            "tokens": n,
            "share": n / tokenizer.vocab_size,
        }
        for index in indexes
        for tokenizer in [index.tokenizer]
        for script, n in index.script_sizes.items()
    ]
    return Table(columns, rows)


def scripts_matrix(indexes: Sequence[VocabularyIndex], least_share: float = 0.002) -> Table:
    """Scripts down and tokenizers across, with the rare scripts as one row."""
    shares: dict[str, dict[str, float]] = {}
    for at, index in enumerate(indexes):
        for script, size in index.script_sizes.items():
            shares.setdefault(script, {})[str(at)] = size / index.tokenizer.vocab_size
    keys = [str(at) for at in range(len(indexes))]
    ranked = sorted(shares, key=lambda script: -sum(shares[script].values()))
    rare = [script for script in ranked if max(shares[script].values()) < least_share]
    rows: list[Row] = [
        {"script": script, **shares[script]} for script in ranked if script not in rare
    ]
    if rare:
        rest = {key: sum(shares[script].get(key, 0) for script in rare) for key in keys}
        rows.append({"script": f"{len(rare)} others", **rest})
    columns = [
        Column(key, f"{index.tokenizer.name} ({index.tokenizer.vocab_size:,})", ".1%", "–")
        for key, index in zip(keys, indexes, strict=True)
    ]
    return Table([Column("script", "script"), *columns], rows)


def overlap_table(indexes: Sequence[VocabularyIndex]) -> Table:
    columns = (
        Column("tokenizer", "first"),
        Column("other", "second"),
        Column("shared", "shared", ",d"),
        Column("only_tokenizer", "only first", ",d"),
        Column("only_other", "only second", ",d"),
        Column("shared_share", "shared, of all", ".1%"),
    )
    return Table(columns, [asdict(a.overlap(b)) for a, b in combinations(indexes, 2)])
