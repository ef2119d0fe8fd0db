"""An audit's tables and sentences, which every format shares."""

from collections.abc import Sequence

from splitbench.commands.audit.kinds import KINDS
from splitbench.commands.audit.results import Audit, AuditFinding, quoted
from splitbench.document.escape import for_terminal
from splitbench.document.figures import share
from splitbench.document.grouping import grouped
from splitbench.render.sections import Section
from splitbench.render.table import Column, Table
from splitbench.document.width import display_width

_MARKS = {"fault": "!", "note": "*"}
_LEGEND = "! a fault   * worth knowing   n/a does not apply"
_EXAMPLE_WIDTH, _ID_WIDTH, _LINE_WIDTH = 30, 8, 100


def figure(row: AuditFinding) -> str:
    """A finding in a word."""
    if row.share_used is not None:
        return f"{share(row.share_used)} used"
    return row.style or ("n/a" if row.count is None else f"{row.count:,}")


def by_kind(audit: Audit) -> dict[str, list[AuditFinding]]:
    return grouped(audit.rows, lambda row: row.kind)


def names_in(audit: Audit) -> list[str]:
    return [*dict.fromkeys(row.tokenizer for row in audit.rows)]


def verdict(audit: Audit) -> str:
    """One sentence for all of it."""
    names, faults = names_in(audit), [row for row in audit.rows if row.verdict == "fault"]
    if not faults:
        return f"No fault found in {names[0] if len(names) == 1 else 'any of them'}."
    if len(names) == 1:
        return f"Faults in {names[0]}: {', '.join(row.kind for row in faults)}."
    return f"Faults in {', '.join(dict.fromkeys(row.tokenizer for row in faults))}."


def overview(audit: Audit) -> Section:
    """A line for each kind, and a column for each tokenizer."""
    names = names_in(audit)
    if len(names) == 1:
        lines = [
            {"kind": row.kind, "found": figure(row), "verdict": row.verdict, "what": _gist(row)}
            for row in audit.rows
        ]
        columns = [Column("kind", "kind"), Column("found", "found", str)]
        columns += Column("verdict", "verdict"), Column("what", "")
        return Section(verdict(audit), Table(columns, lines))
    lines = [
        {"kind": kind}
        | {f"of {row.tokenizer}": figure(row) + _MARKS.get(row.verdict, " ") for row in rows}
        for kind, rows in by_kind(audit).items()
    ]
    columns = [Column("kind", "kind"), *(Column(f"of {name}", name, str) for name in names)]
    return Section(verdict(audit), Table(columns, lines), [_LEGEND])


def _gist(row: AuditFinding) -> str:
    return row.detail if row.count is None else KINDS[row.kind].counts


def fitted_overview(audit: Audit, width: int) -> Section:
    """With one tokenizer, the last column takes the room that is left."""
    section = overview(audit)
    assert section.table
    if len(names_in(audit)) > 1:
        return section
    columns, lines = section.table.columns, section.table.rows
    used = display_width(Table(columns[:-1], lines).to_text().split("\n")[1]) + 2
    lines = [{**line, "what": _clipped(line["what"], width - used)} for line in lines]
    return Section(section.heading, Table(columns, lines))


def examples(row: AuditFinding, width: int | None = None) -> Table:
    """A token is quoted, so that its spaces show. Long texts are cut short to fit a `width`."""
    texts = [*map(quoted, row.examples)] if row.ids else row.examples
    outcomes = row.outcomes
    if width:
        texts = [_clipped(text, _EXAMPLE_WIDTH) for text in texts]
        room = width - max(map(display_width, ["example", *texts])) - 2 - _ID_WIDTH * bool(row.ids)
        outcomes = [_clipped(outcome, room) for outcome in outcomes]
    lines = [
        {"id": row.ids[at] if row.ids else None, "example": text, "outcome": outcome}
        for at, (text, outcome) in enumerate(zip(texts, outcomes, strict=True))
    ]
    columns = [Column("id", "id", "d"), Column("example", "example"), Column("outcome", "outcome")]
    return Table(columns, lines).filled()


def has_news(row: AuditFinding) -> bool:
    """Whether there is more to say than its figure."""
    return bool(row.count or row.style or row.share_used)


def findings(audit: Audit, width: int | None = None, *, details: bool = False) -> list[Section]:
    """Each kind that was found, faults first. Several tokenizers get a line each or, with
    `details`, a table each."""
    several = len(names_in(audit)) > 1
    sections = []
    for kind, rows in sorted(by_kind(audit).items(), key=lambda pair: not _has_fault(pair[1])):
        told, meaning = [*filter(has_news, rows)], KINDS[kind].meaning
        if told and several and not details:
            lines = (line for row in told for line in _in_brief(row, width))
            sections.append(Section(f"{kind}: {KINDS[kind].counts}", remarks=[meaning, *lines]))
            continue
        for row in told:
            table = examples(row, width) if row.examples else None
            heading = f"{kind}{f' in {row.tokenizer}' * several}: {figure(row)} ({row.verdict})"
            remarks = [row.detail, meaning] if row is told[-1] else [row.detail]
            sections.append(Section(heading, table, remarks, labels=3))
    return sections


def _has_fault(rows: Sequence[AuditFinding]) -> bool:
    return any(row.verdict == "fault" for row in rows)


def _in_brief(row: AuditFinding, width: int | None) -> list[str]:
    """The examples are set in lines here, as wrapping would break a token at its spaces."""
    said = f"{row.tokenizer}: {figure(row)} ({row.verdict}). {row.detail}"
    if row.style or not row.examples or row.kind.endswith("-loss"):  # the detail has it all
        return [said]
    texts = [_clipped(quoted(text) if row.ids else text, _EXAMPLE_WIDTH) for text in row.examples]
    if not width:
        return [f"{said} Such as {', '.join(texts)}."]
    lines = [f"  Such as {texts[0]}"]
    for text in texts[1:]:
        longer = f"{lines[-1]}  {text}"
        fits = max(len(longer), display_width(longer)) <= min(width, _LINE_WIDTH)
        lines[-1:] = [longer] if fits else [lines[-1], f"  {text}"]
    return [said, *lines]


def _clipped(text: str, width: int) -> str:
    text = for_terminal(text)
    if display_width(text) <= width:
        return text
    text = text[: 2 * max(width, 0)]
    while text and display_width(text) >= width:
        text = text[:-1]
    return text + "…"
