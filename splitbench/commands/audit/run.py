"""`splitbench.audit`, and the same work in steps for a page."""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import nullcontext
from itertools import islice
from typing import Any, NamedTuple

from splitbench.engine.prepared import PreparedPipeline
from splitbench.errors import SplitbenchError
from splitbench.commands.audit import cuts, round_trips, special, tokens
from splitbench.commands.audit.kinds import KINDS, checked_kinds
from splitbench.commands.audit.reach import unreachable
from splitbench.commands.audit.results import Audit, AuditFinding, Checked, not_applicable
from splitbench.commands.audit.usage import Usage, read_corpus
from splitbench.jobs.signature import make_signature
from splitbench.sources.texts.documents import Dataset, Reading, open_sources
from splitbench.sources.tokenizers.prepare import TokenizerSpecs, prepare_all
from splitbench.steps import finish, reporting
from splitbench.teaching import DEFAULT_CORPUS
from splitbench.tokenizer import Prepared, require_at_least, require_names

EXAMPLES = 5
_NO_VOCABULARY = not_applicable("It has no fixed vocabulary.")
_NO_CORPUS = not_applicable("No corpus was given.")


class AuditProgress(NamedTuple):
    """The share of the work that is done, and what is being looked at."""

    fraction: float
    label: str


def audit(
    tokenizers: TokenizerSpecs,
    corpus: str | os.PathLike[str] | Iterable[Any] | None = None,
    *,
    fail_on: str | Iterable[str] = (),
    examples: int = EXAMPLES,
    column: str | Iterable[str] | None = None,
    skip_bad: bool = False,
    whole_files: bool = False,
    encoding: str = "utf-8",
    keep_line_ends: bool = False,
    pattern: str | None = None,
    progress: Callable[[AuditProgress], object] | None = None,
) -> Audit:
    """Find what is wrong with tokenizers, or worth knowing: a row for each, of each kind.

    >>> result = audit("gpt2", fail_on="unreachable,missing-bytes")
    >>> result.finding("partial-utf8").count, result.finding("digits").style, result.failed
    (216, 'irregular', [])

    The options are those of `splitbench audit`, and `corpus` is read as `count` reads its sources.
    `examples=0` lists them all. `fail_on` raises nothing: those findings are in `result.failed`.
    """
    kinds = checked_kinds(require_names(fail_on, "kind"), has_corpus=corpus is not None)
    require_at_least(0, examples, "examples")
    reading = Reading.checked(
        column,
        skip_bad=skip_bad,
        whole_files=whole_files,
        encoding=encoding,
        keep_line_ends=keep_line_ends,
    )
    with nullcontext() if corpus is None else open_sources(corpus, reading) as found:
        paths = (found and found.names) or ["texts"]
        steps = audit_steps(
            prepare_all(tokenizers, pattern), found, ", ".join(paths), examples, kinds
        )
        return finish(reporting(steps, progress or (lambda _: None)))


def audit_steps(
    tokenizers: Sequence[Prepared],
    corpus: Dataset | None = None,
    corpus_name: str = "",
    examples: int = EXAMPLES,
    fail_on: Sequence[str] = (),
) -> Generator[AuditProgress, None, Audit]:
    if not tokenizers:
        raise SplitbenchError("There is no tokenizer to audit. Name one, such as smollm3.")
    stages = len(tokenizers) + (corpus is not None)

    def staged(number: int, label: str) -> Callable[[float], AuditProgress]:
        return lambda share: AuditProgress((number + share) / stages, label)

    inventories = {
        one.name: tokens.Inventory(one.tokenizer.pipeline)
        for one in tokenizers
        if isinstance(one, PreparedPipeline)
    }
    warnings: list[str] = []
    corpora, usages = [], {}
    if corpus:  # first, so that a fault in it is told at once
        usages = {name: Usage(inventory) for name, inventory in inventories.items()}
        reading = read_corpus(corpus, [*usages.values()])
        digest = yield from reporting(reading, staged(0, "reading the corpus"))
        corpora.append({"name": corpus_name, "source": corpus_name, "sha256": digest})
        warnings += corpus.finish()
    rows: list[AuditFinding] = []
    for number, one in enumerate(tokenizers, stages - len(tokenizers)):
        checking = _checks(one, inventories.get(one.name), warnings)
        checks = yield from reporting(checking, staged(number, f"checking {one.name}"))
        if one.name in inventories:
            checks["unused"] = usages[one.name].checked() if corpus else _NO_CORPUS
        rows += (_row(one.name, kind, checks.get(kind, _NO_VOCABULARY), examples) for kind in KINDS)
    options = {"examples": examples, "fail_on": [*fail_on]}
    return Audit(make_signature(tokenizers, options=options, corpora=corpora), rows, warnings)


def _checks(
    tokenizer: Prepared, inventory: tokens.Inventory | None, warnings: list[str]
) -> Generator[float, None, dict[str, Checked]]:
    def between(start: float, end: float) -> Callable[[float], float]:
        return lambda share: start + share * (end - start)

    if tokenizer.untrained:
        yield from (0.0 for _ in tokenizer.learning(DEFAULT_CORPUS))
    checks = {
        "script-loss": (yield from reporting(round_trips.script_loss(tokenizer), between(0, 0.03))),
        "whitespace-loss": round_trips.whitespace_loss(tokenizer),
        "digits": cuts.digits(tokenizer),
        "indentation": cuts.indentation(tokenizer),
    }
    if inventory is None:
        return checks
    pipeline, prompts = inventory.pipeline, special.trial_prompts(tokenizer, warnings)
    checks["double-bos"] = special.double_bos(pipeline, prompts)
    checks["template-tokens"] = special.template_tokens(tokenizer, pipeline, prompts)
    spelling = special.spellable_special(pipeline)
    checks["spellable-special"] = yield from reporting(spelling, between(0.03, 0.05))
    yield from reporting(inventory.read(), between(0.05, 0.12))
    checks["unreachable"] = yield from reporting(unreachable(inventory), between(0.12, 0.95))
    for kind, check in (
        ("partial-utf8", tokens.partial_utf8),
        ("missing-bytes", tokens.missing_bytes),
        ("duplicates", tokens.duplicates),
        ("id-gaps", tokens.id_gaps),
    ):
        yield 0.95
        checks[kind] = check(inventory)
    return checks


def _row(name: str, kind: str, checked: Checked, limit: int) -> AuditFinding:
    shown = [*islice(checked.instances, limit or None)]
    return AuditFinding(
        tokenizer=name,
        kind=kind,
        count=checked.count,
        examples=[instance.text for instance in shown],
        ids=[instance.id for instance in shown if instance.id is not None],
        outcomes=[instance.outcome for instance in shown],
        verdict=checked.verdict,
        detail=checked.detail,
        meaning=KINDS[kind].meaning,
        style=checked.style,
        share_used=checked.share,
    )
