"""Time every command through the terminal, the library and the page, beside the obvious script.

The terminal's time is of the whole process. The library's is of the call in a new process, with its
imports and its loading, and a script is timed alike for each. Sides take turns, and a figure that
two of them give must be equal. CPU time and memory are of the whole process and its workers.

Three groups run only when they are named: targets, chunkers, and growth (ten times the input).

examples:
  python -m tools.bench.paths
  python -m tools.bench.paths -k targets -n 3
  python -m tools.bench.paths -k "count chats large" -k fit -w terminal --scale 0.1
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from tools.bench.paths import page, ways
from tools.bench.paths.cases import SMALL_MB, TENTH, WAYS, Case, select
from tools.bench.paths.child import LIBRARY_COMMANDS
from tools.bench.paths.inputs import TOKENIZERS, write_input
from tools.bench.paths.scripts import Job
from tools.bench.paths.table import Row, line_of, rows_of, worst_first
from tools.bench.paths.ways import Timing
from tools.bench.sides import add_choice, in_turn, print_machine, print_table
from tools.site.build import DIST

Side = Callable[[Job], Timing]


class Race:
    """Makes each input once, and warms each side once."""

    def __init__(self, scratch: Path, sides: dict[str, Side]) -> None:
        self._scratch, self._sides = scratch, sides
        self._warm: set[str] = set()

    def rows(self, case: Case, rounds: int) -> list[Row]:
        sides = {way: side for way, side in self._sides.items() if _takes(way, case)}
        if case.first_use and sides:
            sides = {"terminal": partial(ways.terminal, variables=self._empty_cache())}
        if sides.keys() - {"page"}:
            self._warm_up(case)
            sides |= {name: partial(ways.script, name) for name in case.scripts if name != TENTH}
        tasks = {name: partial(self._time, side, self._job(case)) for name, side in sides.items()}
        if TENTH in case.scripts and tasks:
            tenth = self._job(case._replace(mb=case.mb / 10))
            tasks[TENTH] = partial(self._time, ways.terminal, tenth)
        timings: dict[str, list[Timing]] = {name: [] for name in tasks}

        def seconds(name: str) -> float:
            timing = tasks[name]()
            if case.shows_quality and not timings[name]:
                timing = timing._replace(note=ways.quality(self._job(case)))
            timings[name].append(timing)
            return timing.seconds

        in_turn({name: partial(seconds, name) for name in tasks}, rounds)
        return [*rows_of(case, timings)]

    def _empty_cache(self) -> dict[str, str]:
        return {"SPLITBENCH_CACHE": str(self._scratch / "out" / "cache")}

    def _job(self, case: Case) -> Job:
        source = self._scratch / f"{case.mb:g}" / case.source
        if case.source and not source.exists():
            source.parent.mkdir(exist_ok=True)
            write_input(source, round(case.mb * 1e6))
        specs = [
            str(TOKENIZERS[one]()) if one in TOKENIZERS else one for one in case.tokenizers.split()
        ]
        output = self._scratch / "out" / ("made.jsonl" if case.command == "fit" else "made")
        return Job(
            case.command, str(source) if case.source else "", specs, {**case.options}, str(output)
        )

    def _time(self, side: Side, job: Job) -> Timing:
        shutil.rmtree(folder := Path(job.output).parent, ignore_errors=True)
        folder.mkdir()
        return side(job)

    def _warm_up(self, case: Case) -> None:
        """Our cache gets each tokenizer and its native engine's trial; a script, its bytecode."""
        for name in {*case.tokenizers.split()} - self._warm:
            for engine in ("python", "native"):
                count = Case("count", "rows.jsonl", SMALL_MB, name, options={"engine": engine})
                with suppress(RuntimeError):  # no native engine takes it
                    self._time(ways.terminal, self._job(count))
        for name in {*case.scripts} - self._warm - {TENTH}:
            self._time(partial(ways.script, name), self._job(case._replace(mb=SMALL_MB)))
        self._warm.update(case.tokenizers.split(), case.scripts)


def _takes(way: str, case: Case) -> bool:
    if way == "library":
        is_chat = case.command == "compare" and case.source.endswith(".jsonl")
        return way in case.ways and case.command in LIBRARY_COMMANDS and not is_chat
    return way in case.ways and not (way == "page" and case.source.endswith((".parquet", ".arrow")))


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("-k", action="append", default=[], metavar="WORDS", help="cases with all these; repeats")
    add_choice(parser, "-w --ways", WAYS)
    add("-n", "--rounds", type=int, default=1, help="default: %(default)s")
    add("--scale", type=float, default=1, help="of the large inputs (default: %(default)s)")
    add("--site", type=Path, default=DIST / "site", help="a built site (default: dist/site)")
    add("--list", action="store_true", help="only name the cases")
    args = parser.parse_args(arguments)
    if not (cases := select(args.k)):
        parser.error("no case has those words")
    if args.list:
        print("\n".join(" ".join([case.name, *case.scripts]) for case in cases))
        return 0
    sides: dict[str, Side] = {"terminal": ways.terminal, "library": ways.library}
    rows, failed = [], []
    with ExitStack() as stack:
        if "page" in args.ways and any(_takes("page", case) for case in cases):
            if not (args.site / "index.html").exists():
                parser.error(f"{args.site} is no built site. Run `python build.py`, or use -w.")
            sides["page"] = stack.enter_context(page.opened(args.site))
        ways.set_up(scratch := Path(stack.enter_context(tempfile.TemporaryDirectory())))
        race = Race(scratch, {way: side for way, side in sides.items() if way in args.ways})
        print_machine()
        for case in cases:
            try:
                rows += (new := race.rows(case.scaled(args.scale), args.rounds))
                print(*map(line_of, new), sep="\n", flush=True)
            except Exception as error:  # The other cases are still worth having.
                failed.append(case.name)
                print(f"{case.name} FAILED: {type(error).__name__}: {error}", flush=True)
    title = "Worst first" if args.scale == 1 else f"Worst first, at {args.scale:g} of the size"
    print_table(title, worst_first(rows))
    print(*(f"FAILED: {name}" for name in failed), sep="\n")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
