"""Time and peak memory of the teaching tokenizers, `token_spans` and the commands, at 1x and 10x.

Each figure comes from a new process. Memory is that process's peak, less the peak of the same
job on a few characters.

example:
  python -m tools.bench.scaling --characters 100000
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from splitbench.cli.main import main as command
from splitbench.document.markdown import markdown
from splitbench.document.table import Column, Record, Table
from splitbench.sources.tokenizers.load import load
from splitbench.sources.tokenizers.prepare import token_spans
from splitbench.tokenizer import Tokenizer

Job = Callable[[Path], Callable[[], object]]

_SURVEY = ("survey", "-t", "gpt2", "--workers", "1", "--no-cache")


class LowerWords:
    """A user's own tokenizer that lower-cases, marks its pieces and drops punctuation."""

    name = "lower-words"

    def encode(self, text: str) -> list[str]:
        pieces = re.finditer(r"(\b)?\w{1,4}", text.lower())
        return [piece[0] if piece[1] is not None else f"##{piece[0]}" for piece in pieces]

    def decode(self, tokens: list[str]) -> str:
        return " ".join(tokens).replace(" ##", "")


def _encoding(name: str, *, spaces: bool = True) -> Job:
    def prepare(path: Path) -> Callable[[], object]:
        text = path.read_text(encoding="utf-8")
        return partial(load(name).encode, text if spaces else re.sub(r"\s", "_", text))

    return prepare


def _placing(create: Callable[[], Tokenizer]) -> Job:
    return lambda path: partial(token_spans, create(), path.read_text(encoding="utf-8"))


def _under_marks(work: Callable[[Tokenizer, str], object]) -> Job:
    def prepare(path: Path) -> Callable[[], object]:
        return partial(work, load("bert"), "e" + "\u0301\u0323" * (path.stat().st_size // 2))

    return prepare


def _loading_a_giant_token(path: Path) -> Callable[[], object]:
    vocab = [["?", -1.0], [path.read_text(encoding="utf-8"), -1.0]]
    file = path.with_suffix(".unigram.json")
    file.write_text(json.dumps({"model": {"type": "Unigram", "unk_id": 0, "vocab": vocab}}))
    return partial(load, file)


def _comparing(*options: str) -> Job:
    return lambda path: partial(command, ["compare", "-f", str(path), *options])


def _surveying(path: Path) -> Callable[[], object]:
    return partial(command, [*_SURVEY, "--corpus", str(path), "--sample-mb", "100"])


def _reporting(path: Path) -> Callable[[], object]:
    """The survey has a language for each 10,000 characters. Another process makes it."""
    languages, saved = 1 + path.stat().st_size // 10_000, str(path.with_suffix(".json"))
    survey = [*_SURVEY, "-t", "char,whitespace", "--natural", str(languages), "-o", saved]
    subprocess.run([sys.executable, "-m", "splitbench", *survey], capture_output=True, check=True)
    return partial(command, ["report", saved, "-o", str(path.with_suffix(".html"))])


JOBS: dict[str, Job] = {
    "whitespace, encode": _encoding("whitespace"),
    "char, encode": _encoding("char"),
    "naive-bpe, train and encode": _encoding("naive-bpe"),
    "naive-bpe, the same as one word": _encoding("naive-bpe", spaces=False),
    "toy-unigram, train and encode": _encoding("toy-unigram"),
    "token_spans, gpt2": _placing(partial(load, "gpt2")),
    "token_spans, a user's own tokenizer": _placing(LowerWords),
    "bert, encode a letter under as many marks": _under_marks(lambda bert, text: bert.encode(text)),
    "token_spans, the same": _under_marks(token_spans),
    "load a Unigram that has the text as a token": _loading_a_giant_token,
    "compare, teaching tokenizers": _comparing("--iterations", "1"),
    "compare, gpt2": _comparing("--iterations", "1", "-t", "gpt2"),
    "survey, gpt2": _surveying,
    "report, a language for each 10,000 characters": _reporting,
}
COLUMNS = (
    Column("job", "job"),
    Column("small_s", "1x s", ".3f"),
    Column("large_s", "10x s", ".3f"),
    Column("time_ratio", "time ratio", ".1f"),
    Column("small_mb", "1x MB", ".1f"),
    Column("large_mb", "10x MB", ".1f"),
)


def _run_job(name: str, path: Path) -> None:
    """In the child: do the job, and print its seconds and the peak in MB on the last line."""
    work = JOBS[name](path)
    started = time.perf_counter()
    work()
    seconds = time.perf_counter() - started
    # Not getrusage: its peak starts at the parent's.
    peak_kb = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    print(seconds, int(peak_kb) * 1024 / 1e6)


def _measure(name: str, path: Path) -> tuple[float, float]:
    child = [sys.executable, "-m", "tools.bench.scaling", "--job", name, str(path)]
    seconds, peak_mb = subprocess.run(child, capture_output=True, check=True).stdout.split()[-2:]
    return float(seconds), float(peak_mb)


def _row(name: str, paths: list[Path]) -> Record:
    (_, base_mb), (small_s, small_mb), (large_s, large_mb) = (_measure(name, p) for p in paths)
    return {
        "job": name,
        "small_s": small_s,
        "large_s": large_s,
        "time_ratio": large_s / small_s,
        "small_mb": max(0, small_mb - base_mb),
        "large_mb": max(0, large_mb - base_mb),
    }


def _print_table(characters: int) -> None:
    from tools.bench.texts import documents

    prose = "".join(documents("prose", 11 * characters))
    if len(prose) < 10 * characters:
        raise SystemExit(f"The book is too short: use --characters {len(prose) // 10} or fewer.")
    with tempfile.TemporaryDirectory() as folder:
        sizes = {Path(folder, f"{size}.txt"): size for size in (20, characters, 10 * characters)}
        for path, size in sizes.items():
            path.write_text(prose[:size], encoding="utf-8")
        rows = [_row(name, list(sizes)) for name in JOBS]
    print(f"English prose; 1x is {characters:,} characters.\n")
    print(markdown([Table(COLUMNS, rows)]))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--characters", type=int, default=100_000, help="the 1x size")
    parser.add_argument("--job", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.job:
        _run_job(args.job[0], Path(args.job[1]))
    else:
        _print_table(args.characters)


if __name__ == "__main__":
    main()
