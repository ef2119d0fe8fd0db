"""An audit's options, and its walk through the checks."""

from collections.abc import Callable, Generator, Iterable
from contextlib import nullcontext
from dataclasses import KW_ONLY
from itertools import islice

from splitbench.commands.audit import cuts, endings, limits, round_trips, special, templates, tokens
from splitbench.commands.audit.findings import AuditFinding, CheckResult, not_applicable
from splitbench.commands.audit.kinds import ANY_FAULT, KINDS
from splitbench.commands.audit.reach import unreachable
from splitbench.commands.audit.result import Audit
from splitbench.commands.audit.trials import Trials
from splitbench.commands.audit.usage import Usage, read_corpus
from splitbench.engine.prepared import PreparedPipeline
from splitbench.errors import SplitbenchError
from splitbench.jobs.options import JobOptions, job, option
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.reading import DatasetOptions, Sources
from splitbench.jobs.signature import make_signature
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.sources.tokenizers.prepare import TokenizerSpecs
from splitbench.steps import reporting
from splitbench.teaching import DEFAULT_CORPUS
from splitbench.tokenizer import Prepared

_NO_VOCABULARY = not_applicable("It has no fixed vocabulary.")
_NO_CORPUS = not_applicable("No corpus was given.")


class AuditOptions(JobOptions, DatasetOptions):
    tokenizers: TokenizerSpecs
    corpus: Sources | None = None
    _: KW_ONLY
    fail_on: str | Iterable[str] = option(
        default=(),
        names_of="kind",
        metavar="KIND,...",
        help=f"exit with 1 if one of these kinds is found; {ANY_FAULT} is any that is a fault",
    )
    examples: int = option(
        default=5, least=0, help="examples of each finding; 0 for all (default: %(default)s)"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for kind in self.fail_on:
            if kind not in (*KINDS, ANY_FAULT):
                raise SplitbenchError(
                    f"{kind!r:.60} is no kind of finding. The kinds are {', '.join(KINDS)}; "
                    f"{ANY_FAULT} stands for any that is a fault."
                )
        if "unused" in self.fail_on and self.corpus is None:
            raise SplitbenchError("Unused tokens can only be found in a corpus. Give one.")


@job(AuditOptions)
def audit(options: AuditOptions) -> Steps[Audit]:
    """Find what is wrong with tokenizers, or worth knowing: a row for each, of each kind.

    >>> result = audit("gpt2", fail_on="unreachable,missing-bytes")
    >>> result.finding("partial-utf8").count, result.finding("digits").style, result.failed
    (216, 'irregular', [])

    The options are those of `splitbench audit`, and `corpus` is read as `count` reads its sources.
    `examples=0` lists them all. `fail_on` raises nothing: those findings are in `result.failed`.
    """
    return audit_steps(options)


def audit_steps(options: AuditOptions) -> Steps[Audit]:
    warnings: list[str] = []
    corpora, usages = [], {}
    # The corpus comes first, so that a fault in it is told at once.
    with nullcontext() if options.corpus is None else options.open(options.corpus) as corpus:
        tokenizers = TokenizerSet(options.tokenizers, options.pattern)
        stages = len(tokenizers) + (1 if corpus else 0)

        def staged(number: int, label: str) -> Callable[[float], Progress]:
            return lambda share: Progress(number + share, stages, label)

        inventories = {
            one.name: tokens.Inventory(one.tokenizer.pipeline)
            for one in tokenizers
            if isinstance(one, PreparedPipeline)
        }
        if corpus:
            usages = {name: Usage(inventory) for name, inventory in inventories.items()}
            reading = read_corpus(corpus, [*usages.values()])
            digest = yield from reporting(reading, staged(0, "reading the corpus"))
            name = ", ".join(corpus.names) or "texts"
            corpora.append({"name": name, "source": name, "sha256": digest})
            warnings += corpus.finish()
    rows: list[AuditFinding] = []
    for number, one in enumerate(tokenizers, stages - len(tokenizers)):
        checking = _checks(one, inventories.get(one.name), warnings)
        checks = yield from reporting(checking, staged(number, f"checking {one.name}"))
        if one.name in inventories:
            checks["unused"] = usages[one.name].result() if corpus else _NO_CORPUS
        for kind in KINDS:
            rows.append(_row(one.name, kind, checks.get(kind, _NO_VOCABULARY), options.examples))
    signature = make_signature(tokenizers, options=options.signature(), corpora=corpora)
    alone = [one.name for one in tokenizers if _lacks_its_folder(one)]
    return Audit(signature=signature, rows=rows, warnings=warnings, read_alone=alone or ())


def _lacks_its_folder(tokenizer: Prepared) -> bool:
    """A GGUF holds its own settings, and an OpenAI encoding has none."""
    if not isinstance(tokenizer, PreparedPipeline) or tokenizer.chat.templates:
        return False
    file = tokenizer.tokenizer.provenance
    return file.alone and file.format not in ("gguf", "tiktoken") and not file.variant


def _checks(
    tokenizer: Prepared, inventory: tokens.Inventory | None, warnings: list[str]
) -> Generator[float, None, dict[str, CheckResult]]:
    def between(start: float, end: float) -> Callable[[float], float]:
        return lambda share: start + share * (end - start)

    if tokenizer.untrained:
        yield from (0.0 for _ in tokenizer.learning(DEFAULT_CORPUS))
    has_bytes = bool(inventory and inventory.has_bytes)
    scripts = round_trips.script_loss(tokenizer, has_bytes=has_bytes)
    checks = {
        "script-loss": (yield from reporting(scripts, between(0, 0.03))),
        "whitespace-loss": round_trips.whitespace_loss(tokenizer, has_bytes=has_bytes),
        "digits": cuts.digits(tokenizer),
        "indentation": cuts.indentation(tokenizer),
    }
    if inventory is None:
        return checks
    pipeline, prompts = inventory.pipeline, special.trial_prompts(tokenizer, warnings)
    checks["double-bos"] = special.double_bos(pipeline, prompts)
    trials = Trials(tokenizer)
    for kind, of_template in (
        ("template-drops", templates.template_drops),
        ("unstable-prefix", templates.unstable_prefix),
        ("generation-prompt", templates.generation_prompt),
    ):
        yield 0.03
        checks[kind] = trials.obstacle or of_template(trials)
    ends = endings.endings_of(trials, inventory.vocabulary)
    checks |= endings.checks(tokenizer.settings, inventory.vocabulary, trials, ends)
    closes = bool(ends) and ends[0].is_marker
    checks["template-tokens"] = special.template_tokens(tokenizer, pipeline, prompts, closes=closes)
    checks["ids-beyond-model"] = limits.ids_beyond_model(tokenizer.settings, inventory)
    checks["saved-truncation"] = limits.saved_truncation(tokenizer)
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


def _row(name: str, kind: str, check: CheckResult, limit: int) -> AuditFinding:
    shown = [*islice(check.instances, limit or None)]
    return AuditFinding(
        tokenizer=name,
        kind=kind,
        count=check.count,
        examples=[instance.text for instance in shown],
        ids=[instance.id for instance in shown if instance.id is not None],
        outcomes=[instance.outcome for instance in shown],
        verdict=check.verdict,
        detail=check.detail,
        meaning=KINDS[kind].meaning,
        style=check.style,
        share_used=check.share,
        advice=check.advice,
        chats=[instance.chat for instance in shown if instance.chat],
        unchecked=check.unchecked,
    )
