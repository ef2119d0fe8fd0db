"""An audit and its findings, as measured and as saved."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from splitbench.commands.audit.kinds import ANY_FAULT, KINDS
from splitbench.result import Result, Saved, Signature, damaged

Severity = Literal["fault", "note", "harmless", "ok", "n/a"]
# A token's stray byte is already written as an escape, which `repr` would escape again.
_RAW_BYTE = re.compile(r"\\(?=\\x[89a-f][0-9a-f])")
_RUN_OR_REST = re.compile(r"(\s)\1{4,}|(?:(?!(\s)\2{4}).)+", re.DOTALL)


class Instance(NamedTuple):
    """One thing that a check found, what becomes of it, and its id if it is a token."""

    text: str
    outcome: str = ""
    id: int | None = None


@dataclass(frozen=True)
class Checked:
    """What one check says of one tokenizer. `instances` are read only as far as they are shown."""

    count: int | None
    verdict: Severity
    detail: str = ""
    instances: Iterable[Instance] = ()
    style: str | None = None
    share: float | None = None


def not_applicable(reason: str) -> Checked:
    return Checked(None, "n/a", reason)


def found(instances: Sequence[Instance], verdict: Severity, detail: str) -> Checked:
    """These instances with that verdict, or "ok" if there are none."""
    return Checked(len(instances), verdict, detail, instances) if instances else Checked(0, "ok")


def quoted(*texts: str) -> str:
    r"""Texts or tokens in a sentence, with their ends in sight and long runs of spaces counted.

    >>> print(quoted(" a", "", "\n" + " " * 24))
    ' a' '' '\n'+' '×24
    """
    shown = ("+".join(map(_part, _RUN_OR_REST.finditer(text))) or "''" for text in texts)
    return _RAW_BYTE.sub("", " ".join(shown)) or "nothing"


def _part(part: re.Match[str]) -> str:
    return f"{part[1]!r}×{len(part[0])}" if part[1] else repr(part[0])


@dataclass(frozen=True)
class AuditFinding:
    """One kind of finding in one tokenizer. `count` is None where the check does not apply.

    The `verdict` is "fault", "note" (usual, but worth knowing), "harmless", "ok" or "n/a".
    `outcomes` says what becomes of each of the `examples`, and `ids` has their ids if they are
    tokens. `style` is how digits or indents are cut, and `share_used` that of the vocabulary.
    """

    tokenizer: str
    kind: str
    count: int | None
    examples: list[str]
    ids: list[int]
    outcomes: list[str]
    verdict: Severity
    detail: str
    meaning: str
    style: str | None = None
    share_used: float | None = None


@dataclass(repr=False)
class Audit(Result):
    """A row for each tokenizer and each kind of finding."""

    kind = "audit"

    signature: Signature
    rows: Sequence[AuditFinding]
    warnings: Sequence[str] = ()

    def finding(self, kind: str, tokenizer: str | None = None) -> AuditFinding:
        """The row of one kind, for the first tokenizer unless another is named."""
        name = self.rows[0].tokenizer if tokenizer is None else tokenizer
        return {(row.tokenizer, row.kind): row for row in self.rows}[name, kind]

    @property
    def failed(self) -> list[AuditFinding]:
        """The findings that `fail_on` names, unless they are harmless."""
        named = self.signature.get("options", {}).get("fail_on", ())
        return [
            row
            for row in self.rows
            if (row.kind in named and row.verdict in ("fault", "note"))
            or (ANY_FAULT in named and row.verdict == "fault")
        ]


def audit_of(saved: Saved) -> Audit:
    """A saved audit, checked. Kinds that a later release may add are left out."""
    rows = [row for row in saved.records(AuditFinding) if row.kind in KINDS]
    if not rows or not isinstance(saved.signature.get("options", {}).get("fail_on", []), list):
        raise damaged(saved.name, "its rows or options are not those of an audit")
    for number, row in enumerate(rows, 1):
        if len(row.outcomes) != len(row.examples) or len(row.ids) not in (0, len(row.examples)):
            raise saved.impossible(number, "examples", row.examples)
        if (row.count is None) != (row.verdict == "n/a"):
            raise saved.impossible(number, "count", row.count)
    return Audit(saved.signature, rows, saved.warnings)
