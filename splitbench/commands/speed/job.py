"""A whole speed run: every chosen case, for every tokenizer, in every engine."""

import os
import platform
import re
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from splitbench.commands.speed.baseline import Baseline, BaselineSpec
from splitbench.commands.speed.engines import OURS, RIVALS, one_thread
from splitbench.commands.speed.hosts import ChildHost, host_for
from splitbench.commands.speed.loading import TimedTokenizer, choose_engines, load_engines
from splitbench.commands.speed.pseudo_english import pseudo_english
from splitbench.commands.speed.race import Schedule, race
from splitbench.commands.speed.result import SpeedResult
from splitbench.commands.speed.rows import SpeedRow
from splitbench.commands.speed.scenarios import SCENARIOS, Case, select_cases
from splitbench.commands.speed.subjects import (
    DEFAULT_VOCAB_SIZES,
    check_vocab_sizes,
    describe_synthetic,
    given_subjects,
    synthetic_subject,
    with_cuts,
)
from splitbench.commands.speed.timing import Clock
from splitbench.errors import SplitbenchError
from splitbench.jobs.flags import name_list, whole_number
from splitbench.jobs.options import JobOptions, job, option
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.quotations import without_quotations
from splitbench.jobs.signature import Signature, describe_text, make_signature
from splitbench.sources.tokenizers.prepare import TokenizerSpecs, listed, listed_specs
from splitbench.teaching import create_default_tokenizers
from splitbench.tokenizer import require_text

VALUES = 7
QUICK_VALUES = 3
PSEUDO_ENGLISH_BYTES = 820_000
"""Enough for eight rounds of 100 kB, and for 64 of the largest batch."""
TRAINING_CHARACTERS = 10_000


class Text(NamedTuple):
    """What is tokenized, and what the signature calls it."""

    content: str
    name: str = "text"
    source: str = "memory"


class SpeedOptions(JobOptions):
    tokenizers: TokenizerSpecs | None = None
    _: KW_ONLY
    text: str | None = None
    filter: str | Iterable[str] = option(
        default=(),
        names_of="name of a case",
        signed=False,
        metavar="A,B",
        help=f"run only these: {', '.join(SCENARIOS)}, or narrower, as in encode/1kB/first; part "
        "of a name, such as stream, selects all that hold it",
    )
    engines: str | Iterable[str] = option(
        default=(),
        names_of="name of an engine",
        signed=False,
        nargs="?",
        const=["all"],
        metavar="A,B",
        help=f"also race these engines: {', '.join(RIVALS)}; with no value, all that are installed",
    )
    vocab_sizes: int | Iterable[int] = option(
        default=(),
        signed=False,
        action="extend",
        type=lambda sizes: [*map(whole_number(0), name_list(sizes))],
        metavar="N,M",
        help="repeat the run with each BPE cut to its first N tokens, from 256 to 1,000,000 "
        "(SentencePiece files are not cut); with no -t, the sizes of the synthetic vocabularies "
        "(default: 1000,10000,50000,128000)",
    )
    quick: bool = option(
        default=False, help=f"take {QUICK_VALUES} values of each case, not {VALUES}"
    )
    baseline: BaselineSpec | None = option(
        default=None,
        signed=False,
        reads="file",
        type=Path,
        metavar="FILE",
        help="compare with a result saved as JSON",
    )
    clock: Clock = time.perf_counter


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


@dataclass(frozen=True)
class SpeedPlan:
    """What the options come to, checked and loaded. `on_start` hears of each tokenizer's turn."""

    options: SpeedOptions
    subjects: Sequence[TimedTokenizer]
    cases: Sequence[Case]
    engines: dict[str, str]
    text: Text | None = None
    cut_sizes: Sequence[int] = ()
    synthetic_sizes: Sequence[int] = ()
    baseline: Baseline | None = None
    machine: dict[str, object] = field(default_factory=describe_machine)
    on_start: Callable[[str], object] | None = None


@job(SpeedOptions)
def run_speed(options: SpeedOptions) -> Steps[SpeedResult]:
    """Time tokenizers, given as objects or as anything that `load` takes, on one thread.

    With none, it times the teaching tokenizers and synthetic BPE vocabularies. `text` replaces the
    seeded pseudo-English. `filter` selects scenarios or cases, `engines` adds rivals ("all" for
    those installed), and `vocab_sizes` repeats the run with each BPE cut to its first N tokens.
    `quick` takes 3 values of each case, not 7. `baseline` is an earlier result or its JSON file.
    `clock` may be `time.process_time`, for instance; cold starts keep their own, and one that can't
    be pickled keeps the rivals in this process. `progress` is called between cases, and the
    `partial` of what it gets has those that are finished.

    The result iterates over its `rows`, and has `to_rows()`, `signature` and `warnings`. A row's
    `values` are its latencies as numbers.

    >>> result = run_speed("olmo2", filter="stream-decode", engines="all", quick=True)
    >>> fastest = max((r for r in result if r.status == "ok"), key=lambda r: r.tokens_per_second)
    """
    if options.text is None:
        return speed_steps(make_plan(options, None))
    require_text(options.text)
    return speed_steps(make_plan(options, Text(options.text)))


def make_plan(options: SpeedOptions, text: Text | None) -> SpeedPlan:
    """Check every choice and load the tokenizers, so that a mistake costs no waiting."""
    cases = select_cases(filter(None, options.filter))
    sizes = check_vocab_sizes(listed(options.vocab_sizes))
    engines = choose_engines([*filter(None, options.engines)])
    if "all" in map(str.lower, options.engines) and len(engines) == 1:
        raise SplitbenchError(
            f"No other engine is installed. Install some with `pip install {' '.join(RIVALS)}`."
        )
    baseline = None if options.baseline is None else Baseline(options.baseline)
    specs: TokenizerSpecs
    synthetic_sizes: Sequence[int]
    if options.tokenizers is None:
        specs = create_default_tokenizers()
        cut_sizes, synthetic_sizes = [], sizes or DEFAULT_VOCAB_SIZES
    else:
        specs = listed_specs(options.tokenizers)
        cut_sizes, synthetic_sizes = sizes, []
    if not specs:
        raise SplitbenchError("There is no tokenizer to time. Pass None for the built-in ones.")
    subjects = given_subjects(specs, options.pattern)
    return SpeedPlan(options, subjects, cases, engines, text, cut_sizes, synthetic_sizes, baseline)


def speed_steps(plan: SpeedPlan) -> Steps[SpeedResult]:
    """It reports before each case. Within one it only pauses, and never while the clock runs."""
    text = plan.text or Text(pseudo_english(PSEUDO_ENGLISH_BYTES), "pseudo-English", "built-in")
    if not text.content:
        raise SplitbenchError(f"There is nothing to time: {text.name} is empty.")
    # Rivals refuse lone surrogates, which our engine counts as U+FFFD.
    data = re.sub("[\ud800-\udfff]", "\ufffd", text.content).encode()
    clock = plan.options.clock
    schedule = Schedule(QUICK_VALUES, clock, 0) if plan.options.quick else Schedule(VALUES, clock)
    warnings: list[str] = []
    given = list(with_cuts(plan.subjects, plan.cut_sizes, warnings.append))
    signature = _signature(plan, text, schedule)
    described: list[dict[str, object]] = []
    planned = [subject.tokenizer.describe() for subject in given]
    planned += map(describe_synthetic, plan.synthetic_sizes)
    rows: list[SpeedRow] = []
    done, total = 0, (len(given) + len(plan.synthetic_sizes)) * len(plan.cases)

    def so_far() -> SpeedResult:
        """Any report may be the last that is seen, so each one's result has all of its caveats."""
        signed, caveats = signature | {"tokenizers": [*described]}, list(warnings)
        if done < total:
            signed["partial"] = {
                "done": done,
                "total": total,
                "unreached": planned[len(described) :],
            }
            caveats.insert(0, f"This run is partial. Only {done} of {total} cases were timed.")
        if plan.baseline:
            caveats += plan.baseline.differences(signed)
        return SpeedResult(signature=signed, rows=tuple(rows), warnings=tuple(caveats))

    def report(label: str) -> Progress:
        return Progress(done, total, label, "steps", so_far() if done else None)

    starts = any(case.scenario == "cold-start" for case in plan.cases)
    hosts = {name: host_for(name, clock) for name in plan.engines if name != OURS}
    with ExitStack() as held:
        here = [name for name, host in hosts.items() if not isinstance(host, ChildHost)]
        held.enter_context(one_thread(here))
        scratch = Path(held.enter_context(tempfile.TemporaryDirectory()))
        for host in hosts.values():
            held.callback(host.close)
        for subject in chain(given, map(synthetic_subject, plan.synthetic_sizes)):
            tokenizer, name = subject.tokenizer, subject.tokenizer.name
            if plan.on_start:
                plan.on_start(name)
            yield report(f"loading {name}")
            tokenizer.learn(text.content[:TRAINING_CHARACTERS])
            described.append(tokenizer.describe())
            contenders = load_engines(subject, plan.engines, hosts, scratch, cold_starts=starts)
            for case in plan.cases:
                yield report(f"timing {name}: {case.path}")
                timed = yield from race(case, contenders, data, schedule)
                timed = [_unquoting(row, text) for row in timed]
                rows += map(plan.baseline.compare, timed) if plan.baseline else timed
                done += 1
    return so_far()


def _unquoting(row: SpeedRow, text: Text) -> SpeedRow:
    """An engine's error may quote the text, which a result must not hold."""
    if row.status != "failed" or not row.note:
        return row
    return replace(row, note=without_quotations(row.note, [text.content]))


def _signature(plan: SpeedPlan, text: Text, schedule: Schedule) -> Signature:
    options = plan.options.signature() | {
        "values": schedule.values,
        "cases": [case.path for case in plan.cases],
        "vocab_sizes": [*plan.cut_sizes, *plan.synthetic_sizes],
    }
    corpus = describe_text(text.name, text.source, text.content)
    signature = make_signature((), options=options, corpora=[corpus])
    return signature | {"engines": plan.engines, "machine": plan.machine}
