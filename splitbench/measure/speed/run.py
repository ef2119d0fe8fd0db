"""A whole speed run: every chosen case, for every tokenizer, in every engine."""

import os
import platform
import re
import tempfile
import time
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from splitbench.errors import SplitbenchError
from splitbench.measure.given import TokenizerSpec, listed
from splitbench.measure.saved import Saved, read_saved, saved_from
from splitbench.measure.signature import describe_text, describe_tokenizer, make_signature
from splitbench.measure.speed.baseline import Baseline
from splitbench.measure.speed.engines import RIVALS, one_thread
from splitbench.measure.speed.entrants import Subject, choose_engines, enter
from splitbench.measure.speed.pseudo_english import pseudo_english
from splitbench.measure.speed.race import Rules, race
from splitbench.measure.speed.rows import SpeedResult, SpeedRow
from splitbench.measure.speed.scenarios import Case, select_cases
from splitbench.measure.speed.subjects import (
    DEFAULT_VOCAB_SIZES,
    check_vocab_sizes,
    given_subjects,
    synthetic_subject,
    with_cuts,
)
from splitbench.measure.speed.timing import Clock
from splitbench.teaching import create_default_tokenizers
from splitbench.teaching.base import TrainableTokenizer

VALUES, QUICK_VALUES = 7, 3
PSEUDO_ENGLISH_BYTES = 820_000
"""Enough for eight rounds of 100 kB, and for 64 of the largest batch."""
TRAINING_CHARACTERS = 10_000


class Text(NamedTuple):
    """What is tokenized, and what the signature calls it."""

    content: str
    name: str = "text"
    source: str = "memory"


class Progress(NamedTuple):
    """`done` of `total` cases are finished, with `result` to show for them."""

    done: int
    total: int
    result: SpeedResult
    tokenizer: str = ""
    label: str = ""


@dataclass(frozen=True)
class Plan:
    """Everything that decides a run, already checked."""

    subjects: Sequence[Subject]
    cases: Sequence[Case]
    engines: dict[str, str]
    text: Text | None = None
    cut_sizes: Sequence[int] = ()
    synthetic_sizes: Sequence[int] = ()
    quick: bool = False
    baseline: Baseline | None = None
    clock: Clock = time.perf_counter


def run_speed(
    tokenizers: TokenizerSpec | Iterable[TokenizerSpec] | None = None,
    *,
    text: str | None = None,
    filter: str | Iterable[str] = (),
    engines: str | Iterable[str] = (),
    vocab_sizes: int | Iterable[int] = (),
    quick: bool = False,
    baseline: SpeedResult | str | os.PathLike[str] | None = None,
    pattern: str | None = None,
    clock: Clock = time.perf_counter,
) -> SpeedResult:
    """Time tokenizers, given as objects or as anything that `load` takes, on one thread.

    With none, it times the teaching tokenizers and synthetic BPE vocabularies. `text` replaces the
    seeded pseudo-English. `filter` selects scenarios or cases, `engines` adds rivals ("all" for
    those installed), and `vocab_sizes` repeats the run with each BPE cut to its first N tokens.
    `quick` takes 3 values of each case, not 7. `baseline` is an earlier result or its JSON file.

    >>> result = run_speed("gpt2", filter="stream-decode", engines="all", quick=True)
    >>> fastest = max((r for r in result if r.status == "ok"), key=lambda r: r.tokens_per_second)
    """
    if text is not None and not isinstance(text, str):
        raise SplitbenchError(f"`text` must be a string, not {type(text).__name__}.")
    plan = make_plan(
        tokenizers,
        text=None if text is None else Text(text),
        terms=_terms(filter),
        engines=_terms(engines),
        vocab_sizes=listed(vocab_sizes),
        quick=quick,
        baseline=baseline,
        pattern=pattern,
        clock=clock,
    )
    return deque(speed_steps(plan), maxlen=1).pop().result


def make_plan(
    tokenizers: TokenizerSpec | Iterable[TokenizerSpec] | None,
    *,
    text: Text | None,
    terms: Sequence[str],
    engines: Sequence[str],
    vocab_sizes: Sequence[int],
    quick: bool,
    baseline: SpeedResult | str | os.PathLike[str] | None,
    pattern: str | None,
    clock: Clock = time.perf_counter,
) -> Plan:
    """Check every choice and load the tokenizers, so that a mistake costs no waiting."""
    cases, sizes = select_cases(terms), check_vocab_sizes(vocab_sizes)
    versions = choose_engines(engines)
    if "all" in map(str.lower, engines) and len(versions) == 1:
        raise SplitbenchError(
            f"No other engine is installed. Install some with `pip install {' '.join(RIVALS)}`."
        )
    earlier = None if baseline is None else Baseline(_saved(baseline))
    subjects = given_subjects(_specs(tokenizers), pattern)
    cuts, synthetic = ((), sizes or DEFAULT_VOCAB_SIZES) if tokenizers is None else (sizes, ())
    return Plan(subjects, cases, versions, text, cuts, synthetic, quick, earlier, clock)


def speed_steps(plan: Plan) -> Generator[Progress, None, None]:
    """Carry out `plan`, with a pause after every value. The last report has the whole result."""
    text = plan.text or Text(pseudo_english(PSEUDO_ENGLISH_BYTES), "pseudo-English", "built-in")
    if not text.content:
        raise SplitbenchError(f"There is nothing to time: {text.name} is empty.")
    # Rivals refuse lone surrogates, which our engine counts as U+FFFD.
    data = re.sub("[\ud800-\udfff]", "\ufffd", text.content).encode()
    rules = Rules(QUICK_VALUES, plan.clock, 0) if plan.quick else Rules(VALUES, plan.clock)
    warnings: list[str] = []
    given = list(with_cuts(plan.subjects, plan.cut_sizes, warnings.append))
    result = SpeedResult((), _signature(plan, text, rules), tuple(warnings))
    done, total = 0, (len(given) + len(plan.synthetic_sizes)) * len(plan.cases)
    starts = any(case.scenario == "cold-start" for case in plan.cases)
    for subject in chain(given, map(synthetic_subject, plan.synthetic_sizes)):
        name, tokenizer, _ = subject
        yield Progress(done, total, result, name, f"{name}: loading")
        if isinstance(tokenizer, TrainableTokenizer) and not tokenizer.trained:
            tokenizer.train(text.content[:TRAINING_CHARACTERS])
        result.signature["tokenizers"].append(describe_tokenizer(tokenizer) | {"name": name})
        with tempfile.TemporaryDirectory() as scratch, one_thread(list(plan.engines)):
            entrants = enter(subject, plan.engines, Path(scratch), cold_starts=starts)
            for case in plan.cases:
                progress = Progress(done, total, result, name, f"{name}: {case.path}")
                rows = yield from _reporting(race(case, entrants, data, rules), progress)
                compared = map(plan.baseline.compare, rows) if plan.baseline else rows
                result, done = replace(result, rows=(*result.rows, *compared)), done + 1
    if plan.baseline:
        result = replace(result, warnings=(*warnings, *plan.baseline.differences(result.signature)))
    yield Progress(done, total, result)


def _reporting(
    steps: Generator[None, None, list[SpeedRow]], progress: Progress
) -> Generator[Progress, None, list[SpeedRow]]:
    while True:
        yield progress
        try:
            next(steps)
        except StopIteration as end:
            rows: list[SpeedRow] = end.value
            return rows


def _terms(items: str | Iterable[str]) -> list[str]:
    terms = items.split(",") if isinstance(items, str) else items
    return [term.strip() for term in terms if term.strip()]


def _specs(tokenizers: TokenizerSpec | Iterable[TokenizerSpec] | None) -> list[TokenizerSpec]:
    if not (specs := listed(create_default_tokenizers() if tokenizers is None else tokenizers)):
        raise SplitbenchError("There is no tokenizer to time. Pass None for the built-in ones.")
    return specs


def _saved(baseline: SpeedResult | str | os.PathLike[str]) -> Saved:
    if isinstance(baseline, SpeedResult):
        return saved_from(baseline.to_dict(), "The baseline")
    return read_saved(baseline)


def _signature(plan: Plan, text: Text, rules: Rules) -> dict[str, Any]:
    options = {
        "quick": plan.quick,
        "values": rules.values,
        "cases": [case.path for case in plan.cases],
        "vocab_sizes": [*plan.cut_sizes, *plan.synthetic_sizes],
    }
    corpus = describe_text(text.name, text.source, text.content)
    signature = make_signature((), options=options, corpora=[corpus])
    return signature | {"engines": plan.engines, "machine": describe_machine()}


def describe_machine() -> dict[str, object]:
    """The system, processor and Python that timings belong to."""
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text("latin-1"))
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "processor": model[1] if model else platform.machine(),
        "cores": os.cpu_count(),
        "python": f"{platform.python_implementation()} {platform.python_version()}",
    }
