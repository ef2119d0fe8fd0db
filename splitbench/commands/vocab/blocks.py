"""A table for each kind of row."""

from collections.abc import Sequence

from splitbench.commands.vocab.rows import DecodedRow, OverlapRow, ScriptRow, TokenRow
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Record, Table
from splitbench.document.width import excerpt

_SHOWN_BYTES = 12
_SHOWN_CHARACTERS = 40
_RARE_SHARE = 0.002

DECODED_COLUMNS = (Column("tokenizer", "tokenizer"), Column("text", "text", exact=True))
TOKEN_COLUMNS = (
    Column("tokenizer", "tokenizer"),
    Column("id", "id", "d"),
    Column("text", "text", boxed=True),
    Column("token", "in the vocabulary", boxed=True),
    Column("script", "script"),
    Column("length_bytes", "length", "d"),
    Column("bytes", "bytes"),
)
_OVERLAP_COLUMNS = (
    Column("tokenizer", "first"),
    Column("other", "second"),
    Column("shared", "shared", ",d"),
    Column("only_tokenizer", "only first", ",d"),
    Column("only_other", "only second", ",d"),
    Column("shared_share", "shared, of all", ".1%"),
)


def decoded_table(rows: Sequence[DecodedRow]) -> Table:
    return Table(DECODED_COLUMNS, [*map(vars, rows)], labels=2)


def overlap_table(rows: Sequence[OverlapRow]) -> Table:
    return Table(_OVERLAP_COLUMNS, [*map(vars, rows)], name="overlap", labels=2)


def scripts_table(rows: Sequence[ScriptRow]) -> Table:
    """Scripts down and tokenizers across, with the rare scripts as one row."""
    shares: dict[str, dict[str, float]] = {}
    columns = []
    for at, (name, own) in enumerate(grouped(rows, lambda row: row.tokenizer).items()):
        size = sum(row.tokens for row in own)
        columns.append(Column(str(at), f"{name} ({size:,})", ".1%", "–"))
        for row in own:
            shares.setdefault(row.script, {})[str(at)] = row.share
    ranked = sorted(shares, key=lambda script: -sum(shares[script].values()))
    rare = [script for script in ranked if max(shares[script].values()) < _RARE_SHARE]
    lines = [{"script": script, **shares[script]} for script in ranked if script not in rare]
    if rare:
        rest = {c.key: sum(shares[script].get(c.key, 0) for script in rare) for c in columns}
        lines.append({"script": f"{len(rare)} others", **rest})
    return Table([Column("script", "script"), *columns], lines, name="makeup")


def tokens_table(rows: Sequence[TokenRow]) -> Table:
    return Table(TOKEN_COLUMNS, [*map(_token_line, rows)], labels=2)


def _token_line(row: TokenRow) -> Record:
    r"""A backslash is doubled, or the two characters `\n` would look like a line feed."""
    text = bytes.fromhex(row.bytes).replace(b"\\", b"\\\\").decode(errors="backslashreplace")
    token = row.token.replace("\\", "\\\\")
    return vars(row) | {
        "text": excerpt(text, _SHOWN_CHARACTERS),
        "token": excerpt(token, _SHOWN_CHARACTERS),
        "bytes": excerpt(row.bytes, 3 * _SHOWN_BYTES),
    }
