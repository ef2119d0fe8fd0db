"""An audit as HTML: a line for each kind, which opens to its examples."""

from collections.abc import Sequence

from splitbench.commands.audit.kinds import KINDS
from splitbench.commands.audit.results import Audit, AuditFinding
from splitbench.render.audit import tables
from splitbench.document.escape import for_html


def audit_html(audit: Audit) -> str:
    names, kinds = tables.names_in(audit), tables.by_kind(audit)
    several = len(names) > 1
    return (
        f'<div class="sb-audit"><p class="sb-audit-verdict">{for_html(tables.verdict(audit))}</p>'
        + (_matrix(names, kinds) if several else "")
        + "".join(_kind(kind, rows, several) for kind, rows in kinds.items())
        + "</div>"
    )


def _badge(row: AuditFinding) -> str:
    """The verdict is a word as well as a colour."""
    word = "" if row.verdict in ("ok", "n/a") else f" <small>{row.verdict}</small>"
    figure = for_html(tables.figure(row))
    return f'<span class="sb-audit-badge" data-verdict="{row.verdict}">{figure}{word}</span>'


def _scrolled(table: str, label: str) -> str:
    box = 'class="sb-scroll sb-audit-scroll" role="group" tabindex="0"'
    return f'<div {box} aria-label="{for_html(label)}">{table}</div>'


def _matrix(names: Sequence[str], kinds: dict[str, list[AuditFinding]]) -> str:
    head = "".join(f'<th scope="col">{for_html(name)}</th>' for name in ("kind", *names, "counts"))
    lines = []
    for kind, rows in kinds.items():
        badges = {row.tokenizer: _badge(row) for row in rows}
        cells = "".join(f"<td>{badges.get(name, '')}</td>" for name in names)
        cells += f"<td>{for_html(KINDS[kind].counts)}</td>"
        lines.append(f'<tr data-kind="{kind}"><th scope="row">{kind}</th>{cells}</tr>')
    table = f"<thead><tr>{head}</tr></thead><tbody>{''.join(lines)}</tbody>"
    return _scrolled(f'<table class="sb-table sb-audit-matrix">{table}</table>', "All findings")


def _kind(kind: str, rows: Sequence[AuditFinding], several: bool) -> str:
    is_open = not several and rows[0].verdict == "fault"
    summary = f"<b>{kind}</b> <span>{for_html(KINDS[kind].counts)}</span>"
    if not several:
        summary += " " + _badge(rows[0])
    elif faults := sum(row.verdict == "fault" for row in rows):
        summary += f' <span class="sb-audit-badge" data-verdict="fault">a fault in {faults}</span>'
    return (
        f'<details data-kind="{kind}"{" open" * is_open}><summary>{summary}</summary>'
        f'<p class="sb-audit-meaning">{for_html(KINDS[kind].meaning)}</p>'
        + "".join(_finding(row, several) for row in rows)
        + "</details>"
    )


def _finding(row: AuditFinding, named: bool) -> str:
    name = f"<b>{for_html(row.tokenizer)}</b> {_badge(row)} " * named
    said = f"<p>{name}{for_html(row.detail or 'None found.')}</p>"
    if not row.examples:
        return said
    some = row.count and not row.style and row.kind != "id-gaps" and len(row.examples) < row.count
    table = tables.examples(row).to_html(f"{len(row.examples):,} of {row.count:,}" if some else "")
    return said + _scrolled(table, f"{row.kind} in {row.tokenizer}")
