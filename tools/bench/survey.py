"""Time the survey against `tokenizers`, on two workers against one, and watch its memory.

Run `python -m tools.bench.survey` on a quiet machine; `--sample-mb 0.05` only checks that it works.
Memory is read with getrusage, in a fresh process for each count of languages.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

from splitbench.commands.survey.job import run_survey
from splitbench.commands.survey.measuring import measure_cell
from splitbench.sources.texts.corpora.base import Corpus, Sample, sample_bytes, take
from splitbench.sources.texts.languages import DEFAULT_NATURAL
from splitbench.sources.tokenizers.load import load
from splitbench.sources.tokenizers.native.choice import with_engine
from splitbench.sources.tokenizers.prepare import prepare
from tools.assets import tokenizer_json
from tools.bench.sides import Ratio, in_turn, print_machine, print_table
from tools.bench.texts import documents

TOKENIZERS = ("gpt2", "smollm2", "xlm-r", "mbert")
TEXTS = ("prose", "code", "bengali", "udhr")
LANGUAGE_COUNTS = (4, 24)

Row = dict[str, Any]


class _Repeated(Corpus):
    """The benchmark texts in turn under many languages' keys, each read as a fresh copy."""

    def __init__(self, count: int, size: int) -> None:
        super().__init__("bench", [k for k in DEFAULT_NATURAL if "Latn" in k][:count], source="")
        self._size = size

    def sample(self, language: str) -> Sample:
        name = TEXTS[self.languages.index(language) % len(TEXTS)]
        copies = (text.encode().decode() for text in _texts(name, self._size))
        return Sample(self.name, language, tuple(copies))


def _texts(name: str, size: int) -> tuple[str, ...]:
    return take(documents(name, size), size)[0]


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _one_core(name: str, size: int, rounds: int) -> Iterator[Row]:
    """Every metric of a cell, against the reference's quickest way to the ids alone.

    In Python, and in the engine that a large survey would choose.
    """
    import tokenizers

    ours = load(tokenizer_json(name))
    reference = tokenizers.Tokenizer.from_file(str(tokenizer_json(name)))
    reference.no_truncation()

    def encode(sample: Sample) -> list[int]:
        encodings = reference.encode_batch_fast(list(sample.documents), add_special_tokens=False)
        return list(map(len, encodings))

    def time_reference(sample: Sample) -> float:
        # A cell empties our piece cache as it ends; theirs must start empty too.
        if hasattr(reference.model, "_clear_cache"):
            reference.model._clear_cache()
        return _seconds(partial(encode, sample))

    def time_engine(engine: str, sample: Sample) -> float:
        # A library keeps its pieces, so it is opened anew, and off the clock like the reference.
        tokenizer = with_engine(prepare(ours), engine)
        tokenizer.warm_up("A few words.")
        return _seconds(partial(measure_cell, tokenizer, sample))

    for text in TEXTS:
        sample = Sample("bench", "eng_Latn", _texts(text, size))
        if measure_cell(prepare(ours), sample)["figures"]["tokens"] != sum(encode(sample)):
            raise AssertionError(f"{name} counts {text} otherwise than the reference")
        sides = {engine: partial(time_engine, engine, sample) for engine in ("python", "auto")}
        times = in_turn(sides | {"theirs": partial(time_reference, sample)}, rounds)
        yield {
            "tokenizer": name,
            "text": text,
            "MB": f"{sample.bytes / 1e6:.1f}",
            **{f"{side}, s": round(median(seconds), 2) for side, seconds in times.items()},
            "ratio": Ratio.of(times["python"], times["theirs"]),
            "ratio, auto": Ratio.of(times["auto"], times["theirs"]),
        }


def _total(rows: list[Row]) -> Row:
    sums = {key: sum(row[key] for row in rows) for key in ("python, s", "auto, s", "theirs, s")}
    python, auto, theirs = sums.values()
    figures = sums | {"ratio": python / theirs, "ratio, auto": auto / theirs}
    return {"tokenizer": "all", "text": "", "MB": ""} | {k: f"{v:.2f}" for k, v in figures.items()}


def _workers(size: int, rounds: int) -> Row:
    corpus = _Repeated(LANGUAGE_COUNTS[-1], size)
    survey = partial(run_survey, load(tokenizer_json("gpt2")), corpus, cache=False)
    tasks = {str(n): partial(_seconds, partial(survey, workers=n)) for n in (1, 2)}
    one, two = in_turn(tasks, rounds).values()
    seconds = {"one worker, s": f"{median(one):.1f}", "two, s": f"{median(two):.1f}"}
    return {**seconds, "speed-up": Ratio.of(one, two)}


def _memory(sample_mb: float) -> list[Row]:
    command = [sys.executable, "-m", "tools.bench.survey", f"--sample-mb={sample_mb}"]
    # The children only measure memory, so they may run side by side.
    children = {
        count: subprocess.Popen([*command, f"--peak-of={count}"], stdout=subprocess.PIPE)
        for count in LANGUAGE_COUNTS
    }
    peaks = {count: float(child.communicate()[0]) for count, child in children.items()}
    return [{"languages": count, "peak, MB": f"{peak:.0f}"} for count, peak in peaks.items()]


def _peak_mb(count: int, size: int) -> float:
    run_survey(tokenizer_json("gpt2"), _Repeated(count, size), workers=1, cache=False)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample-mb", type=float, default=2)
    parser.add_argument("-n", "--rounds", type=int, default=3)
    parser.add_argument("--peak-of", type=int, help=argparse.SUPPRESS)
    args = parser.parse_args()
    size = sample_bytes(args.sample_mb)
    if args.peak_of:
        print(_peak_mb(args.peak_of, size))
        return
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    print_machine()
    # First, because a child's peak starts from its parent's size.
    print_table("Memory", _memory(args.sample_mb))
    print_table(f"{LANGUAGE_COUNTS[-1]} languages with GPT-2", [_workers(size, args.rounds)])
    rows = [row for name in TOKENIZERS for row in _one_core(name, size, args.rounds)]
    print_table("All metrics on one core: our time over theirs", [*rows, _total(rows)])


if __name__ == "__main__":
    main()
