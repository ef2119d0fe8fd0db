"""What a check gives, and the row that it becomes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from splitbench.document.figures import share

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
class CheckResult:
    """What one check says of one tokenizer. `instances` are read only as far as they are shown."""

    count: int | None
    verdict: Severity
    detail: str = ""
    instances: Iterable[Instance] = ()
    style: str | None = None
    share: float | None = None


def not_applicable(reason: str) -> CheckResult:
    return CheckResult(None, "n/a", reason)


def check_result(instances: Sequence[Instance], verdict: Severity, detail: str) -> CheckResult:
    """These instances with that verdict, or "ok" if there are none."""
    return (
        CheckResult(len(instances), verdict, detail, instances)
        if instances
        else CheckResult(0, "ok")
    )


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

    @property
    def figure(self) -> str:
        """The finding in a word."""
        if self.share_used is not None:
            return f"{share(self.share_used)} used"
        return self.style or ("n/a" if self.count is None else f"{self.count:,}")
