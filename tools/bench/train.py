"""Time training against `tokenizers`' BpeTrainer on one thread, in CPU time. The bar is 3 times.

Each run has a process of its own, and reads the same JSON Lines. The last table has our trainer's
peak memory on that text, on several copies of it (the same pieces), and on a part of it (fewer).

examples:
  python -m tools.bench.train
  python -m tools.bench.train --mb 3 --vocab-size 8000 -n 1
"""

import argparse
import json
import multiprocessing
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from time import process_time
from typing import NamedTuple

import splitbench as sb
from splitbench.commands.speed.cold_start import peak_bytes
from splitbench.commands.speed.engines import one_thread
from splitbench.commands.train.start import DEFAULT_PATTERN, StartingPoint
from splitbench.engine.byte_alphabet import ALPHABET
from splitbench.formats.patterns import NAMED_PATTERNS
from tools.bench.count_texts import data_set
from tools.bench.sides import print_machine, print_table

RIVAL = "BpeTrainer"
_UNSEEN_MB, _COPIES, _PARTS = 2, 4, 4


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    tokenizer_json: str


def _texts(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8") as rows:
        yield from (json.loads(row)["text"] for row in rows)


def _take(texts: Iterator[str], mb: float) -> list[str]:
    taken, size = [], 0
    while size < mb * 1e6:
        taken.append(next(texts))
        size += len(taken[-1].encode())
    return taken


def _written(path: Path, texts: list[str]) -> Path:
    with path.open("w", encoding="utf-8") as rows:
        rows.writelines(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
    return path


def _rival(path: Path, size: int) -> str:
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

    tokenizer = Tokenizer(models.BPE())
    split = pre_tokenizers.Split(Regex(NAMED_PATTERNS[DEFAULT_PATTERN]), "isolated")
    in_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, in_bytes])
    settings = {"vocab_size": size, "initial_alphabet": [*ALPHABET], "show_progress": False}
    with one_thread(["tokenizers"]):
        tokenizer.train_from_iterator(_texts(path), trainers.BpeTrainer(**settings))
    return str(tokenizer.to_str())


def _ours(path: Path, size: int) -> str:
    """The whole of `sb.train`, up to the files' bytes, on all of the text."""
    return sb.train(path, size, held_out=0).files()["tokenizer.json"].decode()


SIDES: dict[str, Callable[[Path, int], str]] = {RIVAL: _rival, "splitbench": _ours}


def _here(side: str, path: Path, size: int) -> Run:
    started = process_time()
    made = SIDES[side](path, size)
    return Run(process_time() - started, (peak_bytes() or 0) / 1e6, made)


def _run(side: str, path: Path, size: int) -> Run:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_here, side, path, size).result()


def _tokens(run: Run, texts: list[str]) -> int:
    from tokenizers import Tokenizer

    return sum(map(len, Tokenizer.from_str(run.tokenizer_json).encode_batch_fast(texts)))


def _time_rows(rounds: list[dict[str, Run]], unseen: list[str]) -> list[dict[str, object]]:
    tokens = {side: _tokens(run, unseen) for side, run in rounds[0].items()}
    return [
        {
            "trainer": side,
            "CPU s": f"{median(runs[side].seconds for runs in rounds):.1f}",
            "ratio": f"{median(runs[side].seconds / runs[RIVAL].seconds for runs in rounds):.2f}",
            "peak MB": f"{rounds[0][side].peak_mb:.0f}",
            "unseen tokens": f"{tokens[side]:,}",
            "difference": f"{tokens[side] / tokens[RIVAL] - 1:+.3%}",
        }
        for side in SIDES
    ]


def _memory_row(path: Path, texts: list[str], size: int) -> dict[str, object]:
    cut = StartingPoint.new(None, ()).pieces
    pieces = {piece for text in {*texts} for some in cut(text) for piece in some}
    return {
        "text MB": f"{sum(len(text.encode()) for text in texts) / 1e6:.1f}",
        "distinct pieces": f"{len(pieces):,}",
        "peak MB": f"{_run('splitbench', _written(path, texts), size).peak_mb:.0f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--mb", type=float, default=30, help="default: %(default)s")
    parser.add_argument("--vocab-size", type=int, default=32_000, help="default: %(default)s")
    parser.add_argument("-n", "--rounds", type=int, default=3, help="default: %(default)s")
    args = parser.parse_args()
    everything, size = _texts(data_set()), args.vocab_size
    texts, unseen = _take(everything, args.mb), _take(everything, _UNSEEN_MB)
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        path = _written(Path(scratch, "texts.jsonl"), texts)
        rounds = [{side: _run(side, path, size) for side in SIDES} for _ in range(args.rounds)]
        print_table(f"{size:,} tokens from {args.mb:g} MB", _time_rows(rounds, unseen))
        corpora = texts[: len(texts) // _PARTS], texts, texts * _COPIES
        print_table("Our trainer's memory", [_memory_row(path, some, size) for some in corpora])


if __name__ == "__main__":
    main()
