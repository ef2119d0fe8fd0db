"""What the CPython benchmarks share: each rival in a process of its own, timed there in turn.

A process each keeps one side's heap and threads from slowing another, and is the only way to have
`tokenizers` 1.0 beside 0.23.3. Only one of them runs at a time.
"""

import argparse
import gc
import hashlib
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from splitbench.commands.speed.engines import OURS, Recipe, one_thread, open_engine
from splitbench.commands.speed.job import describe_machine
from splitbench.commands.speed.loading import recipe_for
from splitbench.commands.speed.timing import VALUE_SECONDS, time_repeated
from splitbench.document.markdown import markdown
from splitbench.document.table import Column, Table
from splitbench.formats.convert import Content, NotConvertibleError
from splitbench.sources.tokenizers.prepare import token_spans
from tools.assets import TOKENIZER_JSON_NAMES, tokenizer_json, tokenizers_v1

TOKENIZERS = ("gpt2", "gptoss", "gemma3", "xlm-r", "mbert")
REFERENCE = "tokenizers-0.23"
ENGINE_OF = {
    OURS: OURS,
    REFERENCE: "tokenizers",
    "tokenizers-1.0": "tokenizers",
    "tiktoken": "tiktoken",
}
RIVALS = tuple(ENGINE_OF)[1:]
CHUNK_CHARACTERS = 1024

_Result = TypeVar("_Result")


class Worker:
    """One side's state, inside its process. Each `time_` method returns seconds."""

    engine: Any

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._texts: Sequence[str] = ()
        self._ids: list[list[int]] = []

    def time_load(self) -> float:
        """Load, then encode a few words: a load that is only put off must count too."""
        start = time.perf_counter()
        self.engine = open_engine(self._recipe)
        self.engine.encode("Hello, wörld! 你好 123")
        return time.perf_counter() - start

    def take(self, texts: Sequence[str]) -> list[bytes]:
        """Keep `texts` for the passes that follow, and return a digest of the ids of each."""
        self._texts = texts
        self._ids = [self.engine.encode(text) for text in texts]
        return [hashlib.sha256(array("I", ids)).digest() for ids in self._ids]

    def time_first(self) -> float:
        return self._fresh(self._encode)

    def time_spans(self) -> float:
        """A first pass that gives each token with its id and its place in the text."""
        tokenizer = self.engine._tokenizer

        def ours() -> None:
            for text in self._texts:
                token_spans(tokenizer, text)

        def theirs() -> None:
            for text in self._texts:
                found = tokenizer.encode(text, add_special_tokens=False)
                _ = found.ids, found.tokens, found.offsets

        return self._fresh(ours if self._recipe.engine == OURS else theirs)

    def time_once(self, text: str) -> tuple[float, bytes]:
        """One first pass over a long text, and the digest of its ids."""
        self._ids = []
        seconds = self._fresh(lambda: self._ids.append(self.engine.encode(text)))
        return seconds, hashlib.sha256(array("I", self._ids.pop())).digest()

    def time_repeat(self) -> float:
        self._encode()
        return time_repeated(self._encode, time.perf_counter, VALUE_SECONDS).seconds

    def time_decode(self) -> float:
        def decode() -> None:
            for ids in self._ids:
                self.engine.decode(ids)

        self.engine.decode(self._ids[0])
        return time_repeated(decode, time.perf_counter, VALUE_SECONDS).seconds

    def time_stream(self) -> float:
        """A first pass with each document fed to a stream in chunks."""
        size = CHUNK_CHARACTERS
        chunked = [[t[at : at + size] for at in range(0, len(t), size)] for t in self._texts]
        streamed: list[list[int]] = []
        seconds = self._fresh(lambda: streamed.extend(map(self.engine.stream_encode, chunked)))
        if streamed != self._ids:
            raise AssertionError("a stream gave other ids than one call")
        return seconds

    def _encode(self) -> None:
        for text in self._texts:
            self.engine.encode(text)

    def _fresh(self, work: Callable[[], object]) -> float:
        self.engine.clear_cache()
        gc.collect(1)
        start = time.perf_counter()
        work()
        return time.perf_counter() - start


_workers: list[Worker] = []
_held = ExitStack()


def _begin(side: str, recipe: Recipe, library_folder: str | None) -> None:
    if library_folder:
        sys.path.insert(0, library_folder)
    version = import_module(recipe.engine).__version__
    if "-" in side and not version.startswith(side.partition("-")[2]):
        raise RuntimeError(f"{side} is version {version}")
    _held.enter_context(one_thread([recipe.engine]))
    _workers.append(Worker(recipe))


def _call(method: Callable[..., _Result], *arguments: object) -> _Result:
    return method(_workers[0], *arguments)


class Side:
    """A rival, or our engine, in a new process that has imported it and loaded nothing yet."""

    def __init__(self, name: str, recipe: Recipe) -> None:
        folder = str(tokenizers_v1()) if name == "tokenizers-1.0" else None
        context = multiprocessing.get_context("spawn")
        self._process = ProcessPoolExecutor(1, context, _begin, (name, recipe, folder))

    def call(self, method: Callable[..., _Result], *arguments: object) -> _Result:
        """Run a method of `Worker` there, and wait for it."""
        return self._process.submit(_call, method, *arguments).result()

    def __enter__(self) -> "Side":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.shutdown()


@contextmanager
def recipes(tokenizer: str, rivals: Sequence[str]) -> Iterator[dict[str, Recipe]]:
    """How ours and each rival that can take `tokenizer` loads it."""
    file = Content(tokenizer_json(tokenizer).read_bytes(), "tokenizer.json")
    with tempfile.TemporaryDirectory() as scratch:
        found = {}
        for side in (OURS, *rivals):
            try:
                found[side] = recipe_for(ENGINE_OF[side], file, Path(scratch))
            except NotConvertibleError:
                continue
        yield found


def in_turn(tasks: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, list[float]]:
    """`rounds` values of each task. Every round starts with the next task."""
    names = list(tasks)
    values: dict[str, list[float]] = {name: [] for name in names}
    for number in range(rounds):
        for turn in range(len(names)):
            name = names[(number + turn) % len(names)]
            values[name].append(tasks[name]())
    return values


class Ratio(NamedTuple):
    """The median of the ratios of values taken in the same round, and half their range."""

    median: float
    spread: float
    differing: int = 0

    @classmethod
    def of(cls, above: Sequence[float], below: Sequence[float], differing: int = 0) -> "Ratio":
        ratios = [a / b for a, b in zip(above, below, strict=True)]
        middle = statistics.median(ratios)
        return cls(middle, (max(ratios) - min(ratios)) / 2 / middle, differing)

    def __str__(self) -> str:
        spread = f" ±{self.spread:.0%}" if self.spread else ""
        flag = f" (other ids in {self.differing})" if self.differing else ""
        return f"{self.median:.2f}{spread}{flag}"


def print_table(title: str, rows: Sequence[Mapping[str, Any]], means: bool = False) -> None:
    """Print `rows` as Markdown; with `means`, also the geometric mean and least of each ratio."""
    keys = list(dict.fromkeys(key for row in rows for key in row))
    if means:
        ratios = {k: [r[k].median for r in rows if isinstance(r.get(k), Ratio)] for k in keys}
        blank = dict.fromkeys(keys, "")
        for label, pick in (("geometric mean", statistics.geometric_mean), ("least", min)):
            summary = {key: f"{pick(values):.2f}" for key, values in ratios.items() if values}
            rows = [*rows, blank | summary | {keys[0]: label}]
    names = ("tokenizer", "text", "run", "measure")
    table = Table([Column(key, key, None if key in names else str) for key in keys], rows)
    print(f"\n### {title}\n\n{markdown([table])}", flush=True)


def add_choice(
    parser: argparse.ArgumentParser,
    flags: str,
    choices: Sequence[str],
    default: Sequence[str] | None = None,
) -> None:
    """An option that takes some of `choices`, with commas between, or `none`."""

    def chosen(value: str) -> list[str]:
        names = [] if value == "none" else value.split(",")
        if unknown := set(names) - set(choices):
            raise argparse.ArgumentTypeError(f"unknown: {', '.join(sorted(unknown))}")
        return names

    preset = list(choices if default is None else default)
    parser.add_argument(*flags.split(), type=chosen, default=preset, help=",".join(choices))


def new_parser(description: str | None, rivals: Sequence[str]) -> argparse.ArgumentParser:
    """A parser with the options that every benchmark has."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_choice(parser, "-t --tokenizers", TOKENIZER_JSON_NAMES, TOKENIZERS)
    add_choice(parser, "-r --rivals", rivals)
    parser.add_argument("-n", "--rounds", type=int, default=3, help="default: %(default)s")
    parser.add_argument("--kb", type=int, default=1000, help="kB of each text (default: 1000)")
    return parser


def print_machine() -> None:
    """The line that says where the figures come from."""
    load = f", load {os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else ""
    print(", ".join(f"{key}: {value}" for key, value in describe_machine().items()) + load)
