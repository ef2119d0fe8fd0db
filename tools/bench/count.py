"""Time the whole `count` command against the usual ways to count, and watch its memory.

Run `python -m tools.bench.count` on two quiet cores of a Debian machine. `--mb 5 -n 1` only checks
that it works. Every side is a new process, and must print the same number.
"""

import argparse
import hashlib
import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from statistics import median

from splitbench.formats.encodings import is_rank_file
from splitbench.formats.presets import PRESETS
from tools import assets
from tools.bench.count_texts import data_set
from tools.bench.processes import Command, Run, run_python
from tools.bench.sides import print_machine, print_table

# They get the rest of what they need from the test group.
_RIVALS = {
    "datasets": "5.2.0",
    "dill": "0.4.1",
    "multiprocess": "0.70.19",
    "xxhash": "4.1.0",
    "ttok": "1.0",
}
_TIKTOKEN_LOOP = """
import json, sys, tiktoken, tiktoken.load
ranks = tiktoken.load.load_tiktoken_bpe(sys.argv[2])
encode = tiktoken.Encoding(
    "", pat_str=sys.argv[3], mergeable_ranks=ranks, special_tokens={}
).encode_ordinary
with open(sys.argv[1], "rb") as rows:
    print(sum(len(encode(json.loads(row)["text"])) for row in rows))
"""
_DATASETS_MAP = """
import sys, tempfile, datasets, transformers
tokenizer = transformers.AutoTokenizer.from_pretrained(sys.argv[2])
def lengths(batch):
    ids = tokenizer(batch["text"], add_special_tokens=False, return_attention_mask=False)
    return {"length": [len(one) for one in ids["input_ids"]]}
with tempfile.TemporaryDirectory() as cache:
    rows = datasets.Dataset.from_json(sys.argv[1], cache_dir=cache)
    print(sum(rows.map(lengths, batched=True, num_proc=2, remove_columns=["text"])["length"]))
"""
_O200K_ADDRESS = b"https://openaipublic.blob.core.windows.net/encodings/o200k_base.tiktoken"
_SMALL_ROUNDS = 11


def _race(sides: Mapping[str, tuple[Command, int]]) -> dict[str, Run]:
    """The medians of each side's number of rounds. The sides take turns."""
    runs: dict[str, list[Run]] = {name: [] for name in sides}
    for turn in range(max(rounds for _, rounds in sides.values())):
        for name, (command, rounds) in sides.items():
            runs[name] += [run_python(command)] if turn < rounds else []
    if len({int(run.output) for some in runs.values() for run in some}) > 1:
        raise AssertionError(f"the counts differ: {runs}")
    return {
        name: Run(some[0].output, *map(median, zip(*(run[1:] for run in some), strict=True)))
        for name, some in runs.items()
    }


def _set_up(scratch: Path) -> None:
    """Empty caches of our own, and tiktoken's filled as ttok's first use would fill it."""
    name = hashlib.sha1(_O200K_ADDRESS).hexdigest()
    if not is_rank_file(ranks := assets.rank_file("o200k").read_bytes(), "o200k"):
        raise AssertionError("ttok would refuse this copy of its vocabulary")
    (scratch / name).write_bytes(ranks)
    folders = [assets.pypi_package(*rival) for rival in _RIVALS.items()]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(
        PYTHONPATH=os.pathsep.join(map(str, [Path(__file__).parents[2], *folders])),
        SPLITBENCH_CACHE=str(scratch / "cache"),
        TIKTOKEN_CACHE_DIR=str(scratch),
        HF_HUB_OFFLINE="1",
    )


def _measure(rows: list[bytes], scratch: Path, rounds: int) -> dict[str, Run]:
    whole, tenth, few = (scratch / f"{name}.jsonl" for name in ("whole", "tenth", "few"))
    for path, some in ((whole, rows), (tenth, rows[::10]), (few, rows[:4])):
        path.write_bytes(b"".join(some))
    (small := scratch / "small.txt").write_text(json.loads(rows[0])["text"] + "Größe", "utf-8")
    llama, count = assets.tokenizer_json("llama3_1"), ["-m", "splitbench", "count"]

    def ours(path: Path, engine: str) -> Command:
        return [*count, path, "-t", llama, "--engine", engine]

    def theirs(path: Path) -> tuple[Command, Command]:
        ranks = (assets.rank_file("llama3"), PRESETS["llama3"].pattern)
        return ["-c", _TIKTOKEN_LOOP, path, *ranks], ["-c", _DATASETS_MAP, path, llama.parent]

    on_small: dict[str, Command] = {
        "count, small file": [*count, small, "-t", "gpt-5"],
        "ttok, small file": ["-m", "ttok", "-i", small],
    }
    first_use = _race({"count, first use, a tenth": (ours(tenth, "auto"), 1)})
    for command in (*theirs(few), *on_small.values()):
        run_python(command)
    loop, mapped = theirs(whole)
    sides = {
        "count": (ours(whole, "auto"), rounds),
        "tiktoken loop": (loop, rounds),
        "count --engine python": (ours(whole, "python"), 1),
        "datasets.map": (mapped, 1),
    }
    tenths = {
        "count, a tenth": (ours(tenth, "auto"), 1),
        "count --engine python, a tenth": (ours(tenth, "python"), 1),
    }
    smalls = {name: (command, _SMALL_ROUNDS) for name, command in on_small.items()}
    return _race(sides) | _race(tenths) | first_use | _race(smalls)


def _print_targets(runs: Mapping[str, Run]) -> None:
    native, python = runs["count"], runs["count --engine python"]
    small, ttok = runs["count, small file"], runs["ttok, small file"]
    speeds = [
        ("speed over the tiktoken loop", runs["tiktoken loop"].seconds / native.seconds, 1.5),
        ("speed over datasets.map, no extra", runs["datasets.map"].seconds / python.seconds, 2),
        ("speed over ttok on a small file", ttok.seconds / small.seconds, 1),
    ]
    rows = [(what, f"{ratio:.2f}", f"at least {n}", ratio >= n) for what, ratio, n in speeds]
    for name in ("count", "count --engine python"):
        ratio = runs[name].peak_mb / runs[f"{name}, a tenth"].peak_mb
        rows.append((f"memory over a tenth's: {name}", f"{ratio:.2f}", "at most 1.2", ratio <= 1.2))
    keys = ("measure", "ratio", "target", "met")
    print_table("Targets", [dict(zip(keys, row, strict=True)) for row in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mb", type=float, default=110, help="default: %(default)s")
    parser.add_argument("-n", "--rounds", type=int, default=3, help="default: %(default)s")
    args = parser.parse_args()
    with data_set().open("rb") as file:
        rows = file.readlines(int(args.mb * 1e6))
    print_machine()
    text_mb = sum(len(json.loads(row)["text"].encode()) for row in rows) / 1e6
    print(f"{text_mb:.1f} MB of text in {len(rows):,} documents", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        _set_up(Path(scratch))
        runs = _measure(rows, Path(scratch), args.rounds)
    table = [
        {
            "run": name,
            "tokens": f"{int(run.output):,}",
            "s": f"{run.seconds:.2f}",
            "CPU s": f"{run.cpu_seconds:.2f}",
            "peak MB": f"{run.peak_mb:.0f}",
        }
        for name, run in runs.items()
    ]
    print_table("Runs", table)
    _print_targets(runs)


if __name__ == "__main__":
    main()
