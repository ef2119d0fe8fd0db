"""An audit as it is shown: one table of every kind of finding, then what was found."""

from collections.abc import Iterator, Sequence

from splitbench.commands.audit.findings import AuditFinding, quoted
from splitbench.commands.audit.kinds import KINDS
from splitbench.document.blocks import Appendix, Block, Fold, Heading, Notes, Paragraph
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Table
from splitbench.document.width import clipped

_MARKS = {"fault": "!", "note": "*"}
_LEGEND = "! is a fault, * is worth knowing, and n/a does not apply."
_EXAMPLE_WIDTH = 30
_KIND = Column("kind", "kind", link=True)

_Findings = Sequence[AuditFinding]


def overview(rows: _Findings) -> Iterator[Block]:
    """The verdict, then a line for each kind and a column for each tokenizer."""
    names = _tokenizers(rows)
    yield Heading(_verdict(rows))
    if len(names) == 1:
        columns = [
            _KIND,
            Column("found", "found", str),
            Column("verdict", "verdict", tone="verdict"),
            Column("what", "of what", clip=True),
        ]
        lines = [
            {"kind": row.kind, "found": row.figure, "verdict": row.verdict, "what": _gist(row)}
            for row in rows
        ]
        yield Table(columns, lines, title="All findings")
        return
    columns = [Column(f"of {name}", name, str, tone=f"on {name}") for name in names]
    lines = [_line(kind, of_kind) for kind, of_kind in _by_kind(rows).items()]
    yield Table([_KIND, *columns], lines, title="All findings")
    yield Notes([_LEGEND])


def findings(rows: _Findings) -> Iterator[Block]:
    """A section for each kind that was found, faults first."""
    has_several = len(_tokenizers(rows)) > 1
    by_kind = _by_kind([row for row in rows if row.count or row.style or row.share_used])
    for kind in sorted(by_kind, key=lambda kind: not _faults(by_kind[kind])):
        first = by_kind[kind][0]
        if has_several:
            yield Heading(f"{kind}: {_counts(kind)}", name=kind)
            yield Notes([first.meaning])
            yield from (block for row in by_kind[kind] for block in _one_of_several(row))
        else:
            yield Heading(f"{kind}: {first.figure} ({first.verdict})", name=kind)
            if first.examples:
                yield _examples(first)
            yield Notes([first.detail, first.meaning])
    if others := [of_kind[0] for kind, of_kind in _by_kind(rows).items() if kind not in by_kind]:
        meanings = [f"{row.kind}: {_counts(row.kind)}. {row.meaning}" for row in others]
        yield Appendix([Heading("Not found, or not checked"), Notes(meanings)])


def _one_of_several(row: AuditFinding) -> Iterator[Block]:
    yield Paragraph(f"{row.tokenizer}: {row.figure} ({row.verdict}). {row.detail}")
    if row.examples:
        texts = (clipped(text, _EXAMPLE_WIDTH) for text in _example_texts(row))
        detail_has_them = row.style or row.kind.endswith("-loss")
        in_brief = Notes([] if detail_has_them else [f"Such as {', '.join(texts)}."])
        yield Fold(f"Examples from {row.tokenizer}", [_examples(row)], instead=[in_brief])


def _examples(row: AuditFinding) -> Table:
    columns = [
        Column("id", "id", "d"),
        Column("example", "example", exact=True, clip=True),
        Column("outcome", "outcome", exact=True, clip=True),
    ]
    lines = [
        {"id": row.ids[at] if row.ids else None, "example": text, "outcome": outcome}
        for at, (text, outcome) in enumerate(zip(_example_texts(row), row.outcomes, strict=True))
    ]
    has_more = not row.style and row.kind != "id-gaps" and len(lines) < (row.count or 0)
    caption = f"{len(lines):,} of {row.count:,}" if has_more else ""
    title = f"{row.kind} in {row.tokenizer}"
    return Table(columns, lines, title=title, caption=caption, labels=3).filled()


def _example_texts(row: AuditFinding) -> list[str]:
    """A token is quoted, so that its spaces show."""
    return [*map(quoted, row.examples)] if row.ids else row.examples


def _verdict(rows: _Findings) -> str:
    names, faults = _tokenizers(rows), _faults(rows)
    if not faults:
        return f"No fault found in {names[0] if len(names) == 1 else 'any of them'}."
    if len(names) == 1:
        return f"Faults in {names[0]}: {', '.join(row.kind for row in faults)}."
    return f"Faults in {', '.join(_tokenizers(faults))}."


def _line(kind: str, rows: _Findings) -> dict[str, str]:
    line = {"kind": kind}
    for row in rows:
        line[f"of {row.tokenizer}"] = row.figure + _MARKS.get(row.verdict, " ")
        line[f"on {row.tokenizer}"] = row.verdict
    return line


def _gist(row: AuditFinding) -> str:
    return row.detail if row.count is None else _counts(row.kind)


def _counts(kind: str) -> str:
    """A later release may have more kinds."""
    return KINDS[kind].counts if kind in KINDS else "findings"


def _tokenizers(rows: _Findings) -> list[str]:
    return [*dict.fromkeys(row.tokenizer for row in rows)]


def _faults(rows: _Findings) -> _Findings:
    return [row for row in rows if row.verdict == "fault"]


def _by_kind(rows: _Findings) -> dict[str, list[AuditFinding]]:
    return grouped(rows, lambda row: row.kind)
