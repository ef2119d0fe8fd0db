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
from collections.abc import Callable
from functools import partial
from statistics import median

from splitbench.measure.survey.cell import measure_cell
from splitbench.measure.survey.run import run_survey
from splitbench.render.table import Column, Table
from splitbench.sources.corpora.base import Corpus, Sample, sample_bytes, take
from splitbench.sources.languages import DEFAULT_NATURAL
from splitbench.sources.load import load
from tools.assets import tokenizer_json
from tools.bench.texts import TEXT_NAMES, documents

TOKENIZERS = ("gpt2", "smollm2", "xlm-r", "mbert")
LANGUAGE_COUNTS = (4, 24)


class _Repeated(Corpus):
    """The benchmark texts in turn under many languages' keys, each read as a fresh copy."""

    def __init__(self, count: int, size: int) -> None:
        super().__init__("bench", [k for k in DEFAULT_NATURAL if "Latn" in k][:count], source="")
        self._size = size

    def sample(self, language: str) -> Sample:
        name = TEXT_NAMES[self.languages.index(language) % len(TEXT_NAMES)]
        copies = (text.encode().decode() for text in _texts(name, self._size))
        return Sample(self.name, language, tuple(copies))


def _texts(name: str, size: int) -> tuple[str, ...]:
    return take(documents(name, size), size)[0]


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _one_core(name: str, text: str, size: int, repeats: int) -> dict[str, object]:
    """Every metric of a cell, against the reference's quickest way to the ids alone."""
    import tokenizers

    ours = load(tokenizer_json(name))
    sample = Sample("bench", "eng_Latn", _texts(text, size))
    texts = list(sample.documents)
    reference = tokenizers.Tokenizer.from_file(str(tokenizer_json(name)))
    reference.no_truncation()
    encode = partial(reference.encode_batch_fast, texts, add_special_tokens=False)
    same = measure_cell(ours, sample)["document_tokens"] == list(map(len, encode()))
    our_times, their_times = [], []
    for _ in range(repeats):
        # A cell empties our piece cache as it ends; theirs must start empty too.
        if hasattr(reference.model, "_clear_cache"):
            reference.model._clear_cache()
        their_times.append(_seconds(encode))
        our_times.append(_seconds(lambda: measure_cell(ours, sample)))
    return {
        "tokenizer": name,
        "text": text,
        "mb": sample.bytes / 1e6,
        "ours": median(our_times),
        "theirs": median(their_times),
        "ratio": median(our_times) / median(their_times),
        "same": same,
    }


def _workers(size: int) -> Table:
    survey = partial(run_survey, load(tokenizer_json("gpt2")), _Repeated(12, size), cache=False)
    one, two = (_seconds(partial(survey, workers=workers)) for workers in (1, 2))
    columns = [
        Column("one", "One worker, s", ".2f"),
        Column("two", "Two workers, s", ".2f"),
        Column("gain", "Speed-up (aim: 1.6)", ".2f"),
    ]
    return Table(columns, [{"one": one, "two": two, "gain": one / two}])


def _memory(sample_mb: float) -> Table:
    command = [sys.executable, "-m", "tools.bench.survey", f"--sample-mb={sample_mb}"]
    # The children only measure memory, so they may run side by side.
    children = {
        count: subprocess.Popen([*command, f"--peak-of={count}"], stdout=subprocess.PIPE)
        for count in LANGUAGE_COUNTS
    }
    rows = [{"n": n, "mb": float(child.communicate()[0])} for n, child in children.items()]
    return Table([Column("n", "Languages", "d"), Column("mb", "Peak memory, MB", ".0f")], rows)


def _peak_mb(count: int, size: int) -> float:
    run_survey(tokenizer_json("gpt2"), _Repeated(count, size), cache=False)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample-mb", type=float, default=2)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--peak-of", type=int, help=argparse.SUPPRESS)
    args = parser.parse_args()
    size = sample_bytes(args.sample_mb)
    if args.peak_of:
        print(_peak_mb(args.peak_of, size))
        return
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    # First, because a child's peak starts from its parent's size.
    memory = _memory(args.sample_mb)
    rows = [_one_core(n, text, size, args.repeats) for n in TOKENIZERS for text in TEXT_NAMES]
    columns = [
        Column("tokenizer", "Tokenizer"),
        Column("text", "Text"),
        Column("mb", "MB", ".2f"),
        Column("ours", "All metrics, s", ".2f"),
        Column("theirs", "tokenizers encode, s", ".2f"),
        Column("ratio", "Ratio (aim: 1 or less)", ".2f"),
        Column("same", "Same counts"),
    ]
    for table in (Table(columns, rows), _workers(size), memory):
        print(table.to_markdown(), end="\n\n")


if __name__ == "__main__":
    main()
