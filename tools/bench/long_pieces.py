"""Time texts that are one huge piece, where a careless engine turns quadratic.

A figure under a rival's name is our time over its time, so below 1 we are faster. `growth` is our
time on a text ten times as long over our time on the text: 10 is linear. It is taken once.

examples:
  python -m tools.bench.long_pieces
  python -m tools.bench.long_pieces -t gemma3 --texts a,chinese -m ratio -n 1 --kb 200
"""

import argparse
import random
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from itertools import accumulate
from statistics import median

from splitbench.commands.speed.engines import OURS
from tools.bench.sides import (
    REFERENCE,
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

GROWTH = 10


def _chinese(size: int) -> str:
    """The 3,755 everyday characters of GB 2312, drawn by Zipf's law: no stretch repeats."""
    codes = [bytes((row, cell)) for row in range(0xB0, 0xD8) for cell in range(0xA1, 0xFF)]
    characters = list(b"".join(codes[:3755]).decode("gb2312"))
    rng = random.Random(0)
    rng.shuffle(characters)
    weights = list(accumulate(1 / (rank + 10) for rank in range(len(characters))))
    return "".join(rng.choices(characters, cum_weights=weights, k=size // 3))


TEXTS: dict[str, Callable[[int], str]] = {
    "a": lambda size: "a" * size,
    "spaces": lambda size: " " * size,
    "digits": lambda size: "".join(random.Random(0).choices("0123456789", k=size)),
    "chinese": _chinese,
    "marks": lambda size: "e" + "\u0301\u0323" * (size // 4),
}


def _row(sides: Mapping[str, Side], name: str, args: argparse.Namespace) -> dict[str, object]:
    text, digests = TEXTS[name](args.kb * 1000), {}

    def once(side: str) -> float:
        seconds, digests[side] = sides[side].call(Worker.time_once, text)
        return seconds

    seconds = in_turn({side: partial(once, side) for side in sides}, args.rounds)
    ours = seconds.pop(OURS)
    row: dict[str, object] = {"text": name, "ours, s": f"{median(ours):.3f}"}
    for side, theirs in seconds.items():
        row[side] = Ratio.of(ours, theirs, differing=int(digests[side] != digests[OURS]))
    if "growth" in args.measures:
        long, _ = sides[OURS].call(Worker.time_once, TEXTS[name](GROWTH * args.kb * 1000))
        row["growth"] = f"{long / median(ours):.1f}"
    return row


def main() -> None:
    parser = new_parser(__doc__, (REFERENCE, "tokenizers-1.0"))
    add_choice(parser, "-m --measures", ("ratio", "growth"))
    add_choice(parser, "--texts", tuple(TEXTS))
    parser.set_defaults(rivals=[REFERENCE], rounds=1)
    args = parser.parse_args()
    print_machine()
    rows = []
    for tokenizer in args.tokenizers:
        rivals = args.rivals if "ratio" in args.measures else ()
        with recipes(tokenizer, rivals) as found, ExitStack() as stack:
            sides = {name: stack.enter_context(Side(name, found[name])) for name in found}
            for side in sides.values():
                side.call(Worker.time_load)
            rows += [{"tokenizer": tokenizer, **_row(sides, name, args)} for name in args.texts]
    print_table(f"One piece of {args.kb} kB: our time over theirs", rows)


if __name__ == "__main__":
    main()
