"""What was found in vocabularies, as tables."""

from collections.abc import Sequence

from splitbench.commands.vocab.result import VocabResult
from splitbench.document.grouping import grouped
from splitbench.render.renderer import Renderer
from splitbench.render.sections import Section
from splitbench.render.table import Column, Table, data_table
from splitbench.result import Record

_SHOWN_BYTES = 12
_SHOWN_CHARACTERS = 40
_TITLES = {
    "decoded": "Decoded",
    "scripts": "Tokens by script",
    "tokens": "The longest tokens",
    "overlap": "Compared by bytes, special tokens aside",
}
_OVERLAP = (
    Column("tokenizer", "first"),
    Column("other", "second"),
    Column("shared", "shared", ",d"),
    Column("only_tokenizer", "only first", ",d"),
    Column("only_other", "only second", ",d"),
    Column("shared_share", "shared, of all", ".1%"),
)


class _Shortened(Column):
    r"""The longest tokens would not fit on a screen. A backslash is doubled, or the token of two
    characters `\n` would look like a line feed."""

    def show(self, row: Record) -> str:
        value: str = row[self.key]
        if self.key == "bytes":
            return value if len(value) < 3 * _SHOWN_BYTES else value[: 3 * _SHOWN_BYTES] + "…"
        if self.key == "text":
            data = bytes.fromhex(row["bytes"])
            value = data.replace(b"\\", b"\\\\").decode(errors="backslashreplace")
        else:
            value = value.replace("\\", "\\\\")
        return value[:_SHOWN_CHARACTERS] + "…" * (len(value) > _SHOWN_CHARACTERS)


class _Bracketed(_Shortened):
    def show(self, row: Record) -> str:
        return f"[{super().show(row)}]"


def entries_table(entries: Sequence[Record], *, bracketed: bool = True) -> Table:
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
    return Table(columns, entries)


def scripts_matrix(rows: Sequence[Record], least_share: float = 0.002) -> Table:
    """Scripts down and tokenizers across, with the rare scripts as one row."""
    shares: dict[str, dict[str, float]] = {}
    columns = []
    for at, (name, own) in enumerate(grouped(rows, lambda row: row["tokenizer"]).items()):
        size = sum(row["tokens"] for row in own)
        columns.append(Column(str(at), f"{name} ({size:,})", ".1%", "–"))
        for row in own:
            shares.setdefault(row["script"], {})[str(at)] = row["share"]
    ranked = sorted(shares, key=lambda script: -sum(shares[script].values()))
    rare = [script for script in ranked if max(shares[script].values()) < least_share]
    lines = [{"script": script, **shares[script]} for script in ranked if script not in rare]
    if rare:
        rest = {c.key: sum(shares[script].get(c.key, 0) for script in rare) for c in columns}
        lines.append({"script": f"{len(rare)} others", **rest})
    return Table([Column("script", "script"), *columns], lines)


class VocabRenderer(Renderer[VocabResult]):
    title = "Vocabularies"

    def sections(self) -> list[Section]:
        counts = (f"{shown:,} of {found:,} in {name}" for name, shown, found in self.result.found)
        searched = {"tokens": f"Tokens: {', '.join(counts)}"} if self.result.found else {}
        return [
            Section((_TITLES | searched)[key], self.table(key), labels=1 if key == "scripts" else 2)
            for key in self.result.sections
        ]

    def table(self, name: str | None = None) -> Table:
        first, *others = self.result.sections
        if name is None and others:
            return super().table()
        rows = self.result.sections[name := name or first]
        if name == "overlap":
            return Table(_OVERLAP, rows)
        if name == "scripts":
            return scripts_matrix(rows)
        return entries_table(rows) if name == "tokens" else data_table(rows)


RENDERER = VocabRenderer
