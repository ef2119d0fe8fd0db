"""Put the site together in memory, as a mapping from path to content.

Every path holds a hash of its content, except the few pages and scripts that others link to. So a
page can only ever load files of its own version.
"""

import hashlib
import re
from dataclasses import dataclass
from html import escape
from typing import Any

from splitbench.formats.detect import MAX_FILE_BYTES
from splitbench.sources.catalog import CATALOG
from splitbench.sources.folder import USUAL_FILENAMES
from splitbench.teaching import TEACHING
from splitbench.version import __version__
from splitbench.views.compare import OPENING_TEXT, opening_html
from tools.site import credits, pages
from tools.site.archives import Files, gzipped
from tools.site.bundle import App, bundle_app, bundle_script
from tools.site.cache import Cache, digest
from tools.site.languages import language_files
from tools.site.packs import Carried
from tools.site.runtime import page_wheel, runtime_files
from tools.site.unpacking import unpacked
from tools.site.wheels import Wheel, micropip_wheel

# These are small enough for the page to be live within its budget of bytes.
_OPENING = ("gpt2", "mbert", "bert", "naive-bpe")


@dataclass(frozen=True)
class Plan:
    """What goes into a site."""

    wheel: Wheel
    carried: list[Carried]
    left_out: dict[str, str]
    results: Files
    hub: str


def assemble(plan: Plan, store: Cache) -> Files:
    """Every file of the site."""
    files: Files = {}
    micropip = micropip_wheel(store)
    packs = {one.name: _add_file(files, "packs", one.name, one.pack) for one in plan.carried}
    description = {
        "version": __version__,
        "hub": plan.hub,
        "hubFilenames": USUAL_FILENAMES,
        "maxTokenizerBytes": MAX_FILE_BYTES,
        "tokenizers": _tokenizer_list(packs),
        "opening": _opening_keys(list(packs)),
        "data": {
            name: _add_file(files, "data", name, gzipped(content))
            for name, content in (plan.results | language_files(plan.carried, store)).items()
        },
        **_add_python(files, runtime_files(micropip, plan.wheel, store), page_wheel(plan.wheel)),
    }
    app = bundle_app(description)
    folder = _add_folder(files, "app", app.files)
    files["index.html"] = _index_page(app, folder, plan)
    files["credits.html"] = _credits_page(app, folder, plan, micropip)
    files |= _embedding_files(folder)
    files["service-worker.js"] = _service_worker(files, packs)
    return files


def _add_file(files: Files, folder: str, name: str, content: bytes) -> dict[str, Any]:
    # Not ".gz", which some hosts serve as an encoding, so that the browser would unpack it first.
    path = f"{folder}/{re.sub(r'[^A-Za-z0-9]+', '-', name)}-{digest([content])}.bin"
    files[path] = content
    return {"path": path, "bytes": len(content)}


def _add_folder(files: Files, name: str, members: Files) -> str:
    folder = f"{name}-{digest(part for member in sorted(members.items()) for part in member)}"
    files |= {f"{folder}/{member}": content for member, content in members.items()}
    return folder


def _add_python(files: Files, runtime: Files, wheel: Wheel) -> dict[str, Any]:
    folder = _add_folder(files, "pyodide", runtime)
    wheel_path = f"{_add_folder(files, 'wheel', {wheel.name: wheel.data})}/{wheel.name}"
    fetched = [f"{folder}/{name}" for name in runtime if not name.endswith(".mjs")]
    boot = [{"path": path, "bytes": len(files[path])} for path in [*fetched, wheel_path]]
    return {"pyodide": folder, "wheel": boot[-1], "boot": boot}


def _tokenizer_list(packs: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    listed = []
    for key in dict.fromkeys([*TEACHING, *CATALOG, *packs]):
        item: dict[str, Any] = {"key": key, "title": key, "teaching": key in TEACHING}
        if entry := CATALOG.get(key):
            item |= {"title": entry.title, "hubId": entry.hub_id, "filename": entry.filename}
            item |= {"licence": entry.licence, "gated": entry.gated, "pattern": entry.pattern}
        item["pack"] = packs.get(key)
        listed.append({field: value for field, value in item.items() if value is not None})
    return listed


def _opening_keys(carried: list[str]) -> list[str]:
    pretrained = [key for key in _OPENING if key in carried] or carried[:2]
    return pretrained + [key for key in TEACHING if key in _OPENING or not pretrained]


def _index_page(app: App, folder: str, plan: Plan) -> bytes:
    carried = {one.name: one for one in plan.carried}
    keys = _opening_keys(list(carried))
    shown = [TEACHING[key]() if key in TEACHING else unpacked(carried[key]) for key in keys]
    head = [pages.stylesheet(f"{folder}/main.css"), pages.script(f"{folder}/main.js")]
    head += [pages.preload(f"{folder}/{name}") for name in app.first_scripts]
    return pages.page(
        "index.html", head, hub=plan.hub, opening=opening_html(shown), text=escape(OPENING_TEXT)
    )


def _credits_page(app: App, folder: str, plan: Plan, micropip: Wheel) -> bytes:
    return pages.page(
        "credits.html",
        [pages.stylesheet(f"{folder}/credits.css")],
        carried=credits.carried_html([one.name for one in plan.carried]),
        missing=credits.left_out_html(plan.left_out),
        software=credits.software_html(app.packages, micropip),
    )


def _embedding_files(folder: str) -> Files:
    head = [pages.stylesheet(f"{folder}/frame-style.css"), pages.script(f"{folder}/frame.js")]
    return {
        "embed.html": pages.page("embed.html", head),
        "embed.js": bundle_script("src/embed/loader.js", ELEMENT_PATH=f"./{folder}/element.js"),
        "embed-resize.js": bundle_script("src/embed/resize.js"),
    }


def _service_worker(files: Files, packs: dict[str, dict[str, Any]]) -> bytes:
    keys = {pack["path"]: key for key, pack in packs.items()}
    listing = {
        path: {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}
        | ({"tokenizer": keys[path]} if path in keys else {})
        for path, content in sorted(files.items())
    }
    version = digest([repr(listing)])
    return bundle_script("src/service-worker.js", SITE_VERSION=version, SITE_FILES=listing)
