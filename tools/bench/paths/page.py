"""Run a job on the built site in Chromium, by the requests that its views make of the worker.

The time is that of the requests, from reading the tokenizer's files to the HTML of the answer. It
leaves out the page's start, which `tools.bench.site` measures, and the browser's layout.
"""

import gzip
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from tools.bench.paths.scripts import Job
from tools.bench.paths.ways import Timing, figures_of
from tools.bench.processes import note_peaks
from tools.browsers import launch
from tools.site.server import PagesServer

_KEEP_WORKER = """
window.Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    window.worker = this;
  }
};"""
_ADD_INPUT = """document.body.insertAdjacentHTML("beforeend", "<input type=file id=bytes>")"""
# The page ignores a reply to a number that it has not used.
_REQUEST = """async ([route, parameters, bytes]) => {
  const id = -1;
  const [file] = document.querySelector("#bytes").files;
  const data = bytes ? new Uint8Array(await file.arrayBuffer()) : undefined;
  const started = performance.now();
  let [last, pause] = [started, 0];
  return new Promise((done, fail) => {
    worker.addEventListener("message", function heard({ data: reply }) {
      if (reply.type === "crashed") fail(new Error(reply.reason));
      if (reply.id !== id) return;
      pause = Math.max(pause, performance.now() - last);
      last = performance.now();
      if (reply.kind === "progress") return;
      worker.removeEventListener("message", heard);
      done([reply.kind, reply.json, (last - started) / 1000, pause / 1000]);
    });
    worker.postMessage({ id, route, parameters, data });
  });
}"""


class _Worker:
    """Bytes reach the page through `file`, which is far quicker than Playwright's own channel."""

    def __init__(self, page: Page, file: Path) -> None:
        self._page, self._file = page, file
        self.seconds = self.pause_seconds = 0.0
        page.evaluate(_ADD_INPUT)

    def ask(self, route: str, data: bytes = b"", **parameters: Any) -> Any:
        if data:
            self._file.write_bytes(data)
            self._page.set_input_files("#bytes", self._file)
        request = [route, json.dumps(parameters), bool(data)]
        kind, reply, seconds, pause = self._page.evaluate(_REQUEST, request)
        if kind == "error":
            raise RuntimeError(f"{route}: {reply}")
        self.seconds += seconds
        # Only a tokenizer's loading is known to have no pause.
        self.pause_seconds = max(self.pause_seconds, 0 if route == "loading.add" else pause)
        return json.loads(reply)

    def add(self, key: str, spec: str) -> str:
        if not Path(spec).exists():
            return spec
        files, data = _read(spec)
        held, listing = [(name, size, True) for name, size, _ in files], [one[0] for one in files]
        self.ask("loading.add", data, key=key, source=key, held=held, listing=listing)
        return key


def _read(source: str) -> tuple[list[tuple[str, int, int]], bytes]:
    paths = sorted(Path(source).iterdir()) if source and Path(source).is_dir() else [Path(source)]
    contents = {path.name: path.read_bytes() for path in paths if path.is_file()}
    listing = [(name, len(data), len(data)) for name, data in contents.items()]
    return listing, b"".join(contents.values())


def _as_its_view(worker: _Worker, job: Job, keys: Sequence[str]) -> str | None:
    """Gives the result's file, if the view gets one that has figures."""
    ask, options, (files, data) = worker.ask, job.options, _read(job.source)
    file = None
    match job.command:
        case "compare" if job.source.endswith(".jsonl"):
            ask("compare.chat.draw", keys=keys, chat=data.decode())
        case "compare":
            text = ask("session.open_file", data, name="text.txt")["text"]
            ask("compare.draw", keys=keys, text=text)
            if text is None:
                ask("compare.count", key=keys[0], text=text)
                ask("compare.draw", keys=keys, text=text)
            return str(ask("compare.text.figures", keys=keys, text=text, form="json"))
        case "count":
            ask("count.run", data, question="", keys=keys, files=files)
            file = ask("count.result", question="")
        case "fit":
            file = ask("fit.run", data, keys=keys, files=files, form="jsonl", **options)["summary"]
        case "survey":
            root = Path(job.source).name if Path(job.source).is_dir() else ""
            held = ask("survey.hold_files", data, key="own", files=files, root=root, **options)
            languages = [one["key"] for one in held["offer"]["languages"]]
            file = ask("survey.measure", tokenizer=keys[0], corpora=["own"], languages=languages)
        case "speed":
            settings = {"quick": True, "synthetic": False, "browser": "", "filename": "text.txt"}
            file = ask("speed.run", data, keys=keys, scenarios=[options["filter"]], **settings)
        case "explain":
            ask("explain.draw", key=keys[0], text=data.decode())
        case "vocab":
            ask("vocab.overview", keys=keys)
            blank = dict.fromkeys(("script", "order", "shared_with", "absent_from"), "")
            ask("vocab.search", b"", key=keys[0], page=0, query=options.get("search", ""), **blank)
        case "diff" | "audit":
            file = ask(f"{job.command}.run", data, keys=keys, files=files)
        case "train":
            size = ask("train.run", data, question="", files=files, **options)["last"]
            file = ask("train.result", question="", size=size, keys=[])
        case "report":
            file = ask("results.read", data, name="result.json", kinds=["count"])["file"]
        case "list":
            ask("names.search", words="llama", others=[])
    if file:
        ask("results.draw", file=file)
    return file


def _renderers(browser: Browser) -> dict[int, float]:
    """The CPU seconds of each, by its process's id."""
    found = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return {one["id"]: one["cpuTime"] for one in found if one["type"] == "renderer"}


def _run(browser: Browser, url: str, site: Path, job: Job) -> Timing:
    with browser.new_context(service_workers="block") as context:
        page = context.new_page()
        page.add_init_script(_KEEP_WORKER)
        page.goto(f"{url}#t=char&text=a")
        page.wait_for_selector("html[data-state=ready]", state="attached", timeout=300_000)
        worker, before = _Worker(page, Path(job.output)), _renderers(browser)
        for library in ("jinja", "openpyxl") if job.source.endswith(".xlsx") else ("jinja",):
            (archive,) = site.rglob(f"{library}-*.bin")
            worker.ask("session.install", gzip.decompress(archive.read_bytes()))
        keys = [worker.add(f"own-{at}", spec) for at, spec in enumerate(job.tokenizers)]
        load_seconds = worker.seconds
        file = _as_its_view(worker, job, keys)
        spent = {pid: cpu - before.get(pid, 0) for pid, cpu in _renderers(browser).items()}
        peaks_kb: dict[int, int] = {}
        note_peaks(busiest := max(spent, key=spent.__getitem__), peaks_kb)
    note = f"loading {load_seconds:.2f} s, longest pause {worker.pause_seconds:.2f} s"
    figures, peak_mb = figures_of(file) if file else {}, peaks_kb[busiest] / 1e3
    return Timing(worker.seconds, worker.seconds, spent[busiest], peak_mb, figures, note)


@contextmanager
def opened(site: Path) -> Iterator[partial[Timing]]:
    """Gives the function that times a job, each time on a new page."""
    with (
        sync_playwright() as driver,
        launch(driver.chromium) as browser,
        PagesServer(site) as server,
    ):
        yield partial(_run, browser, server.url, site)
