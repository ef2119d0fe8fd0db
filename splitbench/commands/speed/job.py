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

from splitbench.commands.speed.baseline import Baseline
from splitbench.commands.speed.engines import RIVALS, one_thread
from splitbench.commands.speed.loading import TimedTokenizer, choose_engines, load_engines
from splitbench.commands.speed.pseudo_english import pseudo_english
from splitbench.commands.speed.race import Schedule, race
from splitbench.commands.speed.result import SpeedResult, SpeedRow
from splitbench.commands.speed.scenarios import Case, select_cases
from splitbench.commands.speed.subjects import (
    DEFAULT_VOCAB_SIZES,
    check_vocab_sizes,
    given_subjects,
    synthetic_subject,
    with_cuts,
)
from splitbench.commands.speed.timing import Clock
from splitbench.errors import SplitbenchError
from splitbench.jobs.quotations import without_quotations
from splitbench.jobs.signature import describe_text, make_signature
from splitbench.result import saved_from
from splitbench.sources.results import read_saved
from splitbench.sources.tokenizers.prepare import TokenizerSpecs, listed, listed_specs
from splitbench.steps import reporting
from splitbench.teaching import create_default_tokenizers
from splitbench.tokenizer import require_names, require_text

VALUES, QUICK_VALUES = 7, 3
PSEUDO_ENGLISH_BYTES = 820_000
"""Enough for eight rounds of 100 kB, and for 64 of the largest batch."""
TRAINING_CHARACTERS = 10_000


class Text(NamedTuple):
    """What is tokenized, and what the signature calls it."""

    content: str
    name: str = "text"
    source: str = "memory"


class SpeedProgress(NamedTuple):
    """`done` of `total` cases are finished, with `result` to show for them."""

    done: int
    total: int
    result: SpeedResult
    tokenizer: str = ""
    label: str = ""


@dataclass(frozen=True)
class SpeedPlan:
    """Everything that decides a run, already checked."""

    subjects: Sequence[TimedTokenizer]
    cases: Sequence[Case]
    engines: dict[str, str]
    text: Text | None = None
    cut_sizes: Sequence[int] = ()
    synthetic_sizes: Sequence[int] = ()
    quick: bool = False
    baseline: Baseline | None = None
    clock: Clock = time.perf_counter


def run_speed(
    tokenizers: TokenizerSpecs | None = None,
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
    `clock` may be `time.process_time`, for instance; cold starts keep their own.

    The result iterates over its `rows`, and has `to_rows()`, `signature` and `warnings`. A row's
    `values` are its latencies as numbers.

    >>> result = run_speed("olmo2", filter="stream-decode", engines="all", quick=True)
    >>> fastest = max((r for r in result if r.status == "ok"), key=lambda r: r.tokens_per_second)
    """
    if text is not None:
        require_text(text)
    given = None if text is None else Text(text)
    terms, rivals, sizes = _terms(filter), _terms(engines), listed(vocab_sizes)
    plan = make_plan(tokenizers, given, terms, rivals, sizes, quick, baseline, pattern, clock)
    return deque(speed_steps(plan), maxlen=1).pop().result


def make_plan(
    tokenizers: TokenizerSpecs | None,
    text: Text | None,
    terms: Sequence[str],
    engines: Sequence[str],
    vocab_sizes: Sequence[int],
    quick: bool,
    baseline: SpeedResult | str | os.PathLike[str] | None,
    pattern: str | None,
    clock: Clock = time.perf_counter,
) -> SpeedPlan:
    """Check every choice and load the tokenizers, so that a mistake costs no waiting."""
    cases, sizes = select_cases(terms), check_vocab_sizes(vocab_sizes)
    versions = choose_engines(engines)
    if "all" in map(str.lower, engines) and len(versions) == 1:
        raise SplitbenchError(
            f"No other engine is installed. Install some with `pip install {' '.join(RIVALS)}`."
        )
    if isinstance(baseline, SpeedResult):
        earlier: Baseline | None = Baseline(saved_from(baseline.to_dict(), "The baseline"))
    else:
        earlier = None if baseline is None else Baseline(read_saved(baseline))
    specs = listed_specs(create_default_tokenizers() if tokenizers is None else tokenizers)
    if not specs:
        raise SplitbenchError("There is no tokenizer to time. Pass None for the built-in ones.")
    subjects = given_subjects(specs, pattern)
    cuts, synthetic = ((), sizes or DEFAULT_VOCAB_SIZES) if tokenizers is None else (sizes, ())
    return SpeedPlan(subjects, cases, versions, text, cuts, synthetic, quick, earlier, clock)


def speed_steps(plan: SpeedPlan) -> Generator[SpeedProgress, None, None]:
    """Carry out `plan`, with a pause after every value. The last report has the whole result."""
    text = plan.text or Text(pseudo_english(PSEUDO_ENGLISH_BYTES), "pseudo-English", "built-in")
    if not text.content:
        raise SplitbenchError(f"There is nothing to time: {text.name} is empty.")
    # Rivals refuse lone surrogates, which our engine counts as U+FFFD.
    data = re.sub("[\ud800-\udfff]", "\ufffd", text.content).encode()
    schedule = Schedule(QUICK_VALUES, plan.clock, 0) if plan.quick else Schedule(VALUES, plan.clock)
    warnings: list[str] = []
    given = list(with_cuts(plan.subjects, plan.cut_sizes, warnings.append))
    signature = _signature(plan, text, schedule)
    rows: list[SpeedRow] = []
    done, total = 0, (len(given) + len(plan.synthetic_sizes)) * len(plan.cases)

    def report(*at: str) -> SpeedProgress:
        """Any report may be the last that is seen, so each one's result has all of its caveats."""
        signed, said = signature, list(warnings)
        if done < total:
            signed = signature | {"partial": {"done": done, "total": total}}
            said.insert(0, f"This run is partial. Only {done} of {total} cases were timed.")
        if plan.baseline:
            said += plan.baseline.differences(signed)
        return SpeedProgress(done, total, SpeedResult(tuple(rows), signed, tuple(said)), *at)

    starts = any(case.scenario == "cold-start" for case in plan.cases)
    for subject in chain(given, map(synthetic_subject, plan.synthetic_sizes)):
        tokenizer, name = subject.tokenizer, subject.tokenizer.name
        yield report(name, f"{name}: loading")
        tokenizer.learn(text.content[:TRAINING_CHARACTERS])
        signature["tokenizers"].append(tokenizer.describe())
        with tempfile.TemporaryDirectory() as scratch, one_thread(list(plan.engines)):
            contenders = load_engines(subject, plan.engines, Path(scratch), cold_starts=starts)
            for case in plan.cases:
                progress = report(name, f"{name}: {case.path}")
                yield progress
                steps = race(case, contenders, data, schedule)
                timed = yield from reporting(steps, lambda _: progress)  # noqa: B023 (it is done within this turn)
                timed = [_unquoting(row, text) for row in timed]
                rows += map(plan.baseline.compare, timed) if plan.baseline else timed
                done += 1
    yield report()


def _unquoting(row: SpeedRow, text: Text) -> SpeedRow:
    """An engine's error may quote the text, which a result must not hold."""
    if row.status != "failed" or not row.note:
        return row
    return replace(row, note=without_quotations(row.note, [text.content]))


def _terms(items: str | Iterable[str]) -> list[str]:
    terms = require_names(items, "name of a case or an engine")
    return [term.strip() for term in terms if term.strip()]


def _signature(plan: SpeedPlan, text: Text, schedule: Schedule) -> dict[str, Any]:
    options = {
        "quick": plan.quick,
        "values": schedule.values,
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
