"""Race our engine against tokenizers 0.23.3, tokenizers 1.0 and tiktoken, on one thread.

A figure under a rival's name is our speed over its speed, so above 1 we are faster; only for
`load` it is our time over its time. ± is half the range of the rounds. Ids are compared before
anything is timed, which is also the warm-up.

examples:
  python -m tools.bench.engine
  python -m tools.bench.engine -t gpt2 -m first,repeat -r tokenizers-0.23 --texts prose -n 1
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from statistics import median

from splitbench.commands.speed.engines import OURS, Recipe
from tools.bench.sides import (
    REFERENCE,
    RIVALS,
    Ratio,
    Side,
    Worker,
    add_choice,
    in_turn,
    new_parser,
    print_machine,
    print_table,
    recipes,
)
from tools.bench.texts import TEXT_NAMES, documents

TITLES = {
    "first": "First pass: our speed over theirs",
    "repeat": "Repeat pass: our speed over theirs",
    "decode": "Decode: our speed over theirs",
    "spans": "token_spans against encoding with offsets, first pass: our speed over theirs",
    "stream": "Stream-encode in chunks of 1,024 characters: speed over one call, first pass",
    "load": "Loading tokenizer.json in a new process (tiktoken: its ranks): our time over theirs",
}
_PASSES = {
    "first": Worker.time_first,
    "repeat": Worker.time_repeat,
    "decode": Worker.time_decode,
    "spans": Worker.time_spans,
}
_WITH_OFFSETS = (OURS, REFERENCE)

Row = dict[str, object]


def _load_row(found: Mapping[str, Recipe], rounds: int) -> Row:
    def load(name: str) -> float:
        with Side(name, found[name]) as side:
            return side.call(Worker.time_load)

    seconds = in_turn({name: partial(load, name) for name in found}, rounds)
    ours = seconds.pop(OURS)
    return {"ours, s": f"{median(ours):.3f}"} | {n: Ratio.of(ours, s) for n, s in seconds.items()}


def _text_rows(
    sides: Mapping[str, Side], texts: list[str], args: argparse.Namespace
) -> Iterator[tuple[str, Row]]:
    digests = {name: side.call(Worker.take, texts) for name, side in sides.items()}
    differing = {
        name: sum(a != b for a, b in zip(theirs, digests[OURS], strict=True))
        for name, theirs in digests.items()
    }
    megabytes = sum(len(text.encode()) for text in texts) / 1e6
    for measure in (measure for measure in _PASSES if measure in args.measures):
        names = [name for name in sides if measure != "spans" or name in _WITH_OFFSETS]
        tasks = {name: partial(sides[name].call, _PASSES[measure]) for name in names}
        seconds = in_turn(tasks, args.rounds)
        ours = seconds.pop(OURS)
        ratios = {name: Ratio.of(theirs, ours, differing[name]) for name, theirs in seconds.items()}
        yield measure, {"ours, MB/s": f"{megabytes / median(ours):.2f}", **ratios}
    if "stream" in args.measures:
        methods = {"call": Worker.time_first, "stream": Worker.time_stream}
        seconds = in_turn(
            {k: partial(sides[OURS].call, m) for k, m in methods.items()}, args.rounds
        )
        speed = f"{megabytes / median(seconds['stream']):.2f}"
        ratio = Ratio.of(seconds["call"], seconds["stream"])
        yield "stream", {"ours, MB/s": speed, "one call": ratio}


def _rows(tokenizer: str, args: argparse.Namespace) -> Iterator[tuple[str, Row]]:
    with recipes(tokenizer, args.rivals) as found, ExitStack() as stack:
        if "load" in args.measures:
            yield "load", _load_row(found, args.rounds)
        if args.measures == ["load"]:
            return
        needed = list(found) if _PASSES.keys() & args.measures else [OURS]
        sides = {name: stack.enter_context(Side(name, found[name])) for name in needed}
        for side in sides.values():
            side.call(Worker.time_load)
        for text in args.texts:
            for measure, row in _text_rows(sides, documents(text, args.kb * 1000), args):
                yield measure, {"text": text, **row}


def main() -> None:
    parser = new_parser(__doc__, RIVALS)
    add_choice(parser, "-m --measures", tuple(TITLES))
    add_choice(parser, "--texts", TEXT_NAMES)
    args = parser.parse_args()
    print_machine()
    tables = defaultdict(list)
    for tokenizer in args.tokenizers:
        for measure, row in _rows(tokenizer, args):
            tables[measure].append({"tokenizer": tokenizer, **row})
    for measure in (measure for measure in TITLES if measure in tables):
        print_table(TITLES[measure], tables[measure], means=measure != "load")


if __name__ == "__main__":
    main()
