"""Race our engine, in Pyodide, against @huggingface/tokenizers and gpt-tokenizer in Chromium.

Each side has a worker of its own in one page, and they run in turn. `first` is a first pass: our
speed over theirs, so above 1 we are faster. `pack` sets the site's packed form against
tokenizer.json; its heap is all of Pyodide's memory, Python included. Run `npm ci` in site/ first.

examples:
  python -m tools.bench.browser
  python -m tools.bench.browser -t gpt2 -m first --texts prose -n 1 --kb 200
"""

import argparse
import gzip
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import JSHandle, Page, sync_playwright

from splitbench.commands.speed.engines import OURS
from splitbench.formats.detect import read_tokenizer
from splitbench.formats.pack.writer import write_pack
from tools.assets import npm_package, tokenizer_json
from tools.bench.sides import Ratio, add_choice, in_turn, new_parser, print_machine, print_table
from tools.bench.texts import TEXT_NAMES, documents
from tools.browsers import launch
from tools.environment import ROOT
from tools.site.server import serving

PAGE = Path(__file__).with_name("browser_page")
HUGGING_FACE, GPT_TOKENIZER = "@huggingface/tokenizers", "gpt-tokenizer"
IN_GPT_TOKENIZER = ("gpt2", "gptoss")
PACKED = ("gptoss", "gemma3")

_ASK = """(worker, message) => new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.error ? reject(data.error) : resolve(data.result));
    worker.onerror = (event) => reject(event.message);
    worker.postMessage(message);
})"""

Row = dict[str, object]


def _fill(folder: Path, tokenizers: list[str]) -> None:
    """Everything that the page fetches."""
    shutil.copytree(ROOT / "site" / "node_modules" / "pyodide", folder / "pyodide")
    shutil.copytree(npm_package(HUGGING_FACE, "0.2.0") / "dist", folder / "huggingface")
    shutil.copytree(npm_package(GPT_TOKENIZER, "4.1.2") / "esm", folder / GPT_TOKENIZER)
    shutil.copy(PAGE / "worker.js", folder)
    (folder / "index.html").write_text("<!doctype html><title>Benchmark</title>")
    with zipfile.ZipFile(folder / "python.zip", "w") as archive:
        archive.write(PAGE / "side.py", "side.py")
        for path in (ROOT / "splitbench").rglob("*"):
            if "__pycache__" not in path.parts:
                archive.write(path, path.relative_to(ROOT))
    for name in tokenizers:
        data = tokenizer_json(name).read_bytes()
        (folder / f"{name}.json").write_bytes(data)
        pack = write_pack(read_tokenizer(data, name=name, source=name))
        (folder / f"{name}.pack").write_bytes(pack)


@contextmanager
def _worker(page: Page) -> Iterator[JSHandle]:
    worker = page.evaluate_handle("new Worker('worker.js', { type: 'module' })")
    try:
        yield worker
    finally:
        worker.evaluate("(worker) => worker.terminate()")


def _ask(worker: JSHandle, command: str, argument: object = None) -> Any:
    return worker.evaluate(_ASK, [command, argument])


def _first_rows(page: Page, tokenizer: str, args: argparse.Namespace) -> Iterator[Row]:
    rivals = [r for r in args.rivals if r != GPT_TOKENIZER or tokenizer in IN_GPT_TOKENIZER]
    with ExitStack() as stack:
        workers = {side: stack.enter_context(_worker(page)) for side in (OURS, *rivals)}
        for side, worker in workers.items():
            _ask(worker, "load", [side, tokenizer])
        for text in args.texts:
            texts = documents(text, args.kb * 1000)
            hashes = {side: _ask(worker, "take", texts) for side, worker in workers.items()}
            tasks = {side: partial(_ask, worker, "first") for side, worker in workers.items()}
            seconds = in_turn(tasks, args.rounds)
            speed = sum(len(one.encode()) for one in texts) / 1e6 / median(seconds[OURS])
            row: Row = {"tokenizer": tokenizer, "text": text, "ours, MB/s": f"{speed:.2f}"}
            for side in rivals:
                differing = sum(a != b for a, b in zip(hashes[side], hashes[OURS], strict=True))
                row[side] = Ratio.of(seconds[side], seconds[OURS], differing)
            yield row


def _pack_row(page: Page, tokenizer: str, folder: Path, rounds: int) -> Row:
    heaps = []

    def ready(side: str) -> float:
        with _worker(page) as worker:
            seconds: float = _ask(worker, "load", [side, tokenizer])
            if side == OURS:
                heaps.append(_ask(worker, "heap"))
            return seconds

    seconds = in_turn({side: partial(ready, side) for side in (OURS, HUGGING_FACE)}, rounds)
    pack, json = (
        len(gzip.compress((folder / f"{tokenizer}.{kind}").read_bytes(), 6))
        for kind in ("pack", "json")
    )
    return {
        "tokenizer": tokenizer,
        "gzipped, MB": f"{pack / 1e6:.2f}",
        "over gzipped JSON": f"{pack / json:.3f}",
        "ready, s": f"{median(seconds[OURS]):.3f}",
        f"over {HUGGING_FACE}": Ratio.of(seconds[OURS], seconds[HUGGING_FACE]),
        "heap, MB": f"{max(heaps) / 1e6:.0f}",
    }


def main() -> None:
    parser = new_parser(__doc__, (HUGGING_FACE, GPT_TOKENIZER))
    add_choice(parser, "-m --measures", ("first", "pack"))
    add_choice(parser, "--texts", TEXT_NAMES)
    args = parser.parse_args()
    packed = [name for name in args.tokenizers if name in PACKED] or args.tokenizers
    print_machine()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        _fill(folder, args.tokenizers if "first" in args.measures else packed)
        browser = launch(playwright.chromium)
        print(f"Chromium {browser.version}")
        with serving(folder) as url, browser:
            page = browser.new_page()
            page.goto(url)
            if "first" in args.measures:
                rows = [row for name in args.tokenizers for row in _first_rows(page, name, args)]
                print_table("First pass in Chromium: our speed over theirs", rows, means=True)
            if "pack" in args.measures:
                rows = [_pack_row(page, name, folder, args.rounds) for name in packed]
                print_table("The site's packs", rows)


if __name__ == "__main__":
    main()
