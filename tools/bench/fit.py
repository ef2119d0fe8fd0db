"""Time splitting against other chunkers on one core, check their chunks, and watch `fit`'s memory.

Run `python -m tools.bench.fit` on a quiet Debian machine. `--mb 1 -n 1` only checks that it works.
Each run is a new process, timed after its imports and its tokenizer's loading. The others are told
the limit less the special tokens, which they don't count.
"""

import argparse
import base64
import json
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from tools import assets
from tools.bench.count_texts import data_set
from tools.bench.processes import Run, run_python
from tools.bench.sides import Ratio, add_choice, in_turn, print_machine, print_table

_MODELS = ("bert", "xlm-r", "smollm3")
_LIMIT = 256
# They get the rest of what they need from the test group.
_RIVALS = {
    "chonkie": "1.7.0",
    "chonkie-core": "0.10.2",
    "httpcore": "1.0.9",
    "httpx": "0.29.0",
    "tenacity": "9.2.1",
    "tokie": "0.1.4",
    "semchunk": "4.1.1",
    "semantic-text-splitter": "0.33.1",
}
_OURS = "tok.split"
_SIDES = (_OURS, "chonkie, tokie", "chonkie, tokenizers", "semchunk", "semantic-text-splitter")


def _tokenizer_json(model: str) -> Path:
    return assets.hub_folder(model) / "tokenizer.json"


def _chunker(side: str, model: str) -> Callable[[str], Sequence[str]]:
    path = str(_tokenizer_json(model))
    if side == _OURS:
        split = import_module("splitbench").load(path).split
        return lambda text: [chunk.text for chunk in split(text, _LIMIT)]
    tokenizer = import_module("tokenizers").Tokenizer.from_file(path)
    room = _LIMIT - len(tokenizer.encode("").ids)
    if side == "semchunk":
        return partial(import_module("semchunk").chunkerify(tokenizer, room))
    if side == "semantic-text-splitter":
        splitter = import_module("semantic_text_splitter").TextSplitter
        return partial(splitter.from_huggingface_tokenizer(tokenizer, room).chunks)
    if side.endswith("tokie"):  # what chonkie takes when it is given a model's name
        tokenizer = import_module("tokie").Tokenizer.from_json(path)
    split = import_module("chonkie").RecursiveChunker(tokenizer, chunk_size=room).chunk
    return lambda text: [chunk.text for chunk in split(text)]


def _be_a_side(side: str, model: str, source: str, chunks_file: str) -> None:
    texts = [json.loads(row)["text"] for row in Path(source).read_bytes().splitlines()]
    chunker = _chunker(side, model)
    start = time.perf_counter()
    chunks = [chunk for text in texts for chunk in chunker(text)]
    print(time.perf_counter() - start)
    Path(chunks_file).write_text(json.dumps(chunks), "utf-8")


def _seconds(side: str, model: str, source: Path) -> float:
    command = ["-m", __spec__.name, "--side", side, model, source, source.with_name(side)]
    return float(run_python(command).output)  # type: ignore[arg-type]


def _fit(model: str, source: Path) -> Run:
    options = ["--max-length", str(_LIMIT), "--engine", "python", "--workers", "1"]
    paths = [source, "-t", _tokenizer_json(model), "-o", source.with_name("out.jsonl")]
    return run_python(["-m", "splitbench", "fit", *paths, *options])  # type: ignore[list-item]


def _race(model: str, source: Path, text_mb: float, rounds: int) -> None:
    tasks = {side: partial(_seconds, side, model, source) for side in _SIDES}
    whole = {"fit, the whole process": lambda: _fit(model, source).seconds}
    seconds = in_turn(tasks | whole, rounds)
    reference = import_module("tokenizers").Tokenizer.from_file(str(_tokenizer_json(model)))
    rows = []
    for side, values in seconds.items():
        if side in tasks:
            chunks = json.loads(source.with_name(side).read_bytes())
        else:
            lines = source.with_name("out.jsonl").read_bytes().splitlines()
            chunks = [json.loads(line)["text"] for line in lines]
        lengths = [len(reference.encode_batch_fast([chunk])[0]) for chunk in chunks]
        rows.append(
            {
                "run": side,
                "MB/s": f"{text_mb / median(values):.2f}",
                f"{_OURS}'s speed over it": Ratio.of(values, seconds[_OURS]),
                "chunks": f"{len(chunks):,}",
                "over the limit": f"{sum(length > _LIMIT for length in lengths):,}",
                "longest": f"{max(lengths):,}",
            }
        )
    print_table(model, rows)


def _scaling(models: Sequence[str], rows: int, unbroken_mb: float, scratch: Path) -> None:
    """Ten times the rows, which repeat once all are used, and one text of random characters."""
    with data_set().open("rb") as file:
        lines = [*islice(cycle(file), 10 * rows)]
    random_bytes = random.Random(0).randbytes(int(unbroken_mb * 1e6 * 5 / 8))
    unbroken = base64.b32encode(random_bytes).lower()
    inputs = {
        "rows.jsonl": (b"".join(lines[:rows]), b"".join(lines)),
        "unbroken.txt": (unbroken[: len(unbroken) // 10], unbroken),
    }
    table = []
    for model in models:
        for name, sizes in inputs.items():
            runs = []
            for content in sizes:
                (scratch / name).write_bytes(content)
                runs.append(_fit(model, scratch / name))
            tenth, whole = runs
            table.append(
                {
                    "tokenizer": model,
                    "text": f"{name}, {len(sizes[1]) / 1e6:.0f} MB",
                    "s": f"{whole.seconds:.1f}",
                    "over a tenth's": f"{whole.seconds / tenth.seconds:.1f}",
                    "peak MB": f"{whole.peak_mb:.0f}",
                    "peak over a tenth's": f"{whole.peak_mb / tenth.peak_mb:.2f}",
                }
            )
    print_table("Ten times the size", table)


def main() -> None:
    if sys.argv[1:2] == ["--side"]:
        return _be_a_side(*sys.argv[2:])
    parser = argparse.ArgumentParser(description=__doc__)
    add_choice(parser, "-t --tokenizers", _MODELS)
    parser.add_argument("--mb", type=float, default=22, help="default: %(default)s")
    parser.add_argument("-n", "--rounds", type=int, default=3, help="default: %(default)s")
    args = parser.parse_args()
    with data_set().open("rb") as file:
        rows = file.readlines(int(args.mb * 1e6))
    text_mb = sum(len(json.loads(row)["text"].encode()) for row in rows) / 1e6
    print_machine()
    print(f"{text_mb:.1f} MB of text in {len(rows):,} documents, at {_LIMIT} tokens", flush=True)
    folders = [Path(__file__).parents[2], *(assets.pypi_package(*one) for one in _RIVALS.items())]
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(
            PYTHONPATH=os.pathsep.join(map(str, folders)),
            SPLITBENCH_CACHE=str(Path(scratch, "cache")),
            RAYON_NUM_THREADS="1",
        )
        (source := Path(scratch, "texts.jsonl")).write_bytes(b"".join(rows))
        for model in args.tokenizers:
            _race(model, source, text_mb, args.rounds)
        _scaling(args.tokenizers, len(rows), args.mb * 50 / 22, Path(scratch))
    return None


if __name__ == "__main__":
    main()
