"""What a check gives, and the row that it becomes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

from splitbench.commands.audit.kinds import KINDS
from splitbench.document.figures import share

Severity = Literal["fault", "note", "harmless", "ok", "n/a"]
# A token's stray byte is already written as an escape, which `repr` would escape again.
_RAW_BYTE = re.compile(r"\\(?=\\x[89a-f][0-9a-f])")
_RUN_OR_REST = re.compile(r"(\s)\1{4,}|(?:(?!(\s)\2{4}).)+", re.DOTALL)


class Instance(NamedTuple):
    """One thing that a check found, what becomes of it, and its id if it is a token.

    If it is a chat, `text` tells it in brief and `chat` is the whole request.
    """

    text: str
    outcome: str = ""
    id: int | None = None
    chat: dict[str, Any] | None = None


@dataclass(frozen=True)
class CheckResult:
    """What one check says of one tokenizer. `instances` are read only as far as they are shown."""

    count: int | None
    verdict: Severity
    detail: str = ""
    instances: Iterable[Instance] = ()
    style: str | None = None
    share: float | None = None
    advice: str = ""
    unchecked: bool = False


def not_applicable(reason: str) -> CheckResult:
    return CheckResult(None, "n/a", reason)


def unchecked(reason: str) -> CheckResult:
    """The check applies, but what it needs is not at hand. `reason` follows "because"."""
    return CheckResult(None, "n/a", f"It could not be checked, because {reason}.", unchecked=True)


def check_result(
    instances: Sequence[Instance], verdict: Severity, detail: str, advice: str = ""
) -> CheckResult:
    """These instances with that verdict, or "ok" if there are none."""
    if not instances:
        return CheckResult(0, "ok")
    return CheckResult(len(instances), verdict, detail, instances, advice=advice)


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
    """One `kind` of finding in one tokenizer. `count` is None where the check does not apply.

    `summary` says in a sentence what was found, `detail` says more, and `meaning` is what any
    finding of this kind means for a model.

    The `verdict` is "fault", "note" (usual, but worth knowing), "harmless", "ok" or "n/a".
    `outcomes` says what becomes of each of the `examples`, and `ids` has their ids if they are
    tokens. If they are chats, `chats` has each as a request, with its `messages`. `style` is how
    digits or indents are cut, and `share_used` that of the vocabulary. `advice` says what to
    change. A check that applies but could not be made is "n/a" and `unchecked`.
    """

    stored_properties: ClassVar = ("summary",)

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
    advice: str = ""
    chats: list[dict[str, Any]] = field(default_factory=list)
    unchecked: bool = False

    @property
    def summary(self) -> str:
        """What was found, in a sentence. It is empty if nothing was."""
        if not self.count:
            return ""
        if (kind := KINDS.get(self.kind)) is None:  # a later release may have more kinds
            return f"The check {self.kind} found {self.count:,}."
        return kind.many.format(self.count) if kind.many and self.count > 1 else kind.one

    @property
    def is_routine(self) -> bool:
        """Whether it is harmless, or is found in nearly every tokenizer."""
        is_usual = self.kind in KINDS and KINDS[self.kind].usual
        return self.verdict == "harmless" or (
            is_usual and self.verdict == "note" and not self.advice
        )

    @property
    def figure(self) -> str:
        """The finding in a word."""
        if self.unchecked:
            return "unchecked"
        if self.share_used is not None:
            return f"{share(self.share_used)} used"
        return self.style or ("n/a" if self.count is None else f"{self.count:,}")
