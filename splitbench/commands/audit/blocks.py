"""An audit as it is shown: the verdict, a table of the kinds of finding, then what was found."""

from collections.abc import Container, Iterator, Sequence
from typing import get_args

from splitbench.commands.audit.findings import AuditFinding, Severity, quoted
from splitbench.commands.audit.kinds import KINDS
from splitbench.document.blocks import Appendix, Block, Fold, Heading, Notes, Paragraph, Term, Terms
from splitbench.document.figures import counted, listed
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Table, Worded
from splitbench.document.width import clipped
from splitbench.errors import Message, Remedy

_VERDICTS = get_args(Severity)
_MARKS = {"fault": "!", "note": "*"}
_LEGEND = "! marks a fault, * something worth knowing, and n/a a check that does not apply."
_READ_ALONE = (
    "Only the tokenizer's own file was read for {}. To check a model's chat template, stop tokens "
    "and size too, give its whole folder."
)
_EXAMPLE_WIDTH = 30
_KIND = Column("kind", "kind", link=True)

_Findings = Sequence[AuditFinding]


def overview(rows: _Findings, named: Container[str], read_alone: Sequence[str]) -> Iterator[Block]:
    """The verdict and each fault in a sentence, then the table. A `named` kind is always shown."""
    yield Heading(_verdict(rows))
    has_several = len(_tokenizers(rows)) > 1
    said = [
        f"{row.tokenizer}: {row.summary}" if has_several else row.summary for row in _faults(rows)
    ]
    yield Notes(said, faults=said)
    if read_alone:
        yield Notes([_READ_ALONE.format(listed(read_alone))])
    set_aside = _set_aside(rows, named)
    yield _table([row for row in rows if row.kind not in set_aside], "All findings")
    if has_several:
        yield Notes([_LEGEND])


def findings(rows: _Findings, named: Container[str]) -> Iterator[Block]:
    """A section for each kind that was found, faults first. What is routine is folded away."""
    has_several = len(_tokenizers(rows)) > 1
    found = [row for row in rows if row.count or row.style or row.share_used or row.unchecked]
    routine = [row for row in found if _is_quiet(row) and row.kind not in named]
    by_kind = _by_kind([row for row in found if row not in routine and not row.unchecked])
    for kind in sorted(by_kind, key=lambda kind: not _faults(by_kind[kind])):
        first = by_kind[kind][0]
        if has_several:
            yield Heading(f"{kind}: {_counts(kind)}", name=kind)
            yield Notes([first.meaning])
            yield from (block for row in by_kind[kind] for block in _one_of_several(row))
        else:
            yield Heading(f"{kind} {_outcome(first)}", name=kind)
            yield from _in_full(first)
    if unchecked := [row for row in found if row.unchecked]:
        yield Heading("What could not be checked")
        yield Notes([f"{row.kind} in {row.tokenizer}: {row.detail}" for row in unchecked])
    if routine:
        hint = Message("Findings that are harmless or usual are not shown.", Remedy.DETAILS)
        set_aside = _set_aside(rows, named)
        shown = _routine(routine, [row for row in rows if row.kind in set_aside])
        yield Fold("Findings that are harmless or usual", shown, [Notes([hint])], apart=True)
    kinds = {row.kind for row in found if not row.unchecked}
    if others := [of_kind[0] for kind, of_kind in _by_kind(rows).items() if kind not in kinds]:
        meanings = [f"{row.kind}: {_counts(row.kind)}. {row.meaning}" for row in others]
        yield Appendix([Heading("Not found, or not checked"), Notes(meanings)])


def _is_quiet(row: AuditFinding) -> bool:
    """Every tokenizer cuts digits and indents in some style, which is no finding if it is sound."""
    return row.is_routine or (row.verdict == "ok" and bool(row.style))


def _set_aside(rows: _Findings, named: Container[str]) -> set[str]:
    """The kinds of which all that was found is routine."""
    found = _by_kind([row for row in rows if row.count and row.kind not in named])
    return {kind for kind, of_kind in found.items() if all(row.is_routine for row in of_kind)}


def _table(rows: _Findings, title: str) -> Table:
    """A line for each kind, the gravest first, and a column for each tokenizer."""
    names, kinds = _tokenizers(rows), sorted(_by_kind(rows).values(), key=_gravity)
    if len(names) > 1:
        columns = [Column(f"of {name}", name, str, tone=f"on {name}") for name in names]
        lines = [_line(of_kind[0].kind, of_kind) for of_kind in kinds]
        return Table([_KIND, *columns], lines, title=title)
    columns = [
        _KIND,
        Column("found", "found", str),
        Column("verdict", "verdict", tone="verdict"),
        Column("what", "what is counted, or why not", clip=True),
    ]
    lines = [
        {
            "kind": row.kind,
            "found": Worded(row.figure, row.count),
            "verdict": row.verdict,
            "what": _gist(row),
        }
        for row, *_ in kinds
    ]
    return Table(columns, lines, title=title)


def _gravity(rows: _Findings) -> int:
    """Lowest for a fault. What could not be checked ranks with the notes."""
    return min(_VERDICTS.index("note" if row.unchecked else row.verdict) for row in rows)


def _routine(found: _Findings, untabled: _Findings) -> Iterator[Block]:
    if untabled:
        yield _table(untabled, "Harmless or usual findings")
    for row in found:
        yield Paragraph(f"{row.kind} in {row.tokenizer} {_outcome(row)}")
        yield from _in_full(row)


def _in_full(row: AuditFinding) -> Iterator[Block]:
    if row.summary:
        yield Paragraph(row.detail)
    if row.examples:
        yield _examples(row)
    yield from _advice(row)
    yield Notes([row.meaning])


def _one_of_several(row: AuditFinding) -> Iterator[Block]:
    yield Paragraph(Message(f"{row.tokenizer} {_outcome(row)}", row.detail if row.summary else ""))
    if row.advice and row.verdict == "fault":
        yield _examples(row)
    elif row.examples:
        texts = (clipped(text, _EXAMPLE_WIDTH) for text in _example_texts(row))
        detail_has_them = row.style or row.kind.endswith("-loss")
        in_brief = Notes([] if detail_has_them else [f"Examples are {', '.join(texts)}."])
        instead = Terms(_chats(row)[:1]) if row.chats else in_brief
        yield Fold(f"Examples from {row.tokenizer}", [_examples(row)], instead=[instead])
    yield from _advice(row)


def _outcome(row: AuditFinding) -> str:
    return f"({row.verdict}): {row.summary or row.detail}"


def _advice(row: AuditFinding) -> Iterator[Block]:
    if row.advice:
        yield Paragraph(f"What to change: {row.advice}")


def _examples(row: AuditFinding) -> Table | Terms:
    if row.chats:
        return Terms(_chats(row))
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


def _chats(row: AuditFinding) -> list[Term]:
    pairs = zip(row.examples, row.outcomes, strict=True)
    return [Term("", [("Chat", chat), ("Result", outcome)]) for chat, outcome in pairs]


def _example_texts(row: AuditFinding) -> list[str]:
    """A token is quoted, so that its spaces show."""
    return [*map(quoted, row.examples)] if row.ids else row.examples


def _verdict(rows: _Findings) -> str:
    names = _tokenizers(rows)
    faults = grouped(_faults(rows), lambda row: row.tokenizer)
    if faults:
        said = listed(f"{name} has {counted(len(faults[name]), 'fault')}" for name in faults)
    else:
        said = f"No fault was found in {names[0] if len(names) == 1 else 'any of them'}"
    if unchecked := sum(row.unchecked for row in rows):
        said += f", {'and' if faults else 'but'} {counted(unchecked, 'check')} could not be made"
    return f"{said}."


def _line(kind: str, rows: _Findings) -> dict[str, str]:
    line = {"kind": kind}
    for row in rows:
        verdict = "harmless" if row.is_routine else row.verdict
        line[f"of {row.tokenizer}"] = Worded(row.figure + _MARKS.get(verdict, " "), row.count)
        line[f"on {row.tokenizer}"] = verdict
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
