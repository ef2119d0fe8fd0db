"""Put the site together in memory, as a mapping from path to content.

Every path holds a hash of its content, except the few pages and scripts that others link to. So a
page can only ever load files of its own version.
"""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

from splitbench.chat.requests import ROLES
from splitbench.commands.compare.page import OPENING_TEXT, opening_html
from splitbench.formats.files import MAX_FILE_BYTES
from splitbench.sources.texts.documents.shapes import READ_KEYS
from splitbench.sources.tokenizers.catalog import CATALOG
from splitbench.teaching import TEACHING
from splitbench.version import __version__
from splitbench.web import names
from tools.site import credits, licences, pages
from tools.site.archives import Files, gzipped, solid
from tools.site.bundle import App, bundle_app, bundle_script
from tools.site.cache import Cache, digest
from tools.site.languages import language_files
from tools.site.libraries import LIBRARIES, archive_of, wheels_of
from tools.site.packs import PackedTokenizer, is_local
from tools.site.runtime import page_wheel, runtime_files
from tools.site.tabs import tab_slots
from tools.site.unpacking import unpacked
from tools.site.wheels import Wheel, micropip_wheel

_MOST_CURRENT_FIRST = (
    *("gpt-oss", "qwen3", "smollm3", "olmo2", "modernbert", "smollm2", "gpt2", "mbert", "bert"),
)
# The page is to be live within 8.5 MB, of which Python and the package take 6.3.
OPENING_PACK_BYTES = 1_750_000
# This folder is fetched only by whoever follows a link, and is not stored for offline use.
_LICENCES = "licences"


@dataclass(frozen=True)
class Plan:
    """What goes into a site."""

    wheel: Wheel
    carried: list[PackedTokenizer]
    tokenizer_licences: list[licences.Licence]
    left_out: dict[str, str]
    results: Files
    hub: str


def assemble(plan: Plan, store: Cache) -> Files:
    """Every file of the site."""
    files: Files = {}
    micropip = micropip_wheel(store)
    packs = {one.name: _add_file(files, "packs", one.name, one.pack) for one in plan.carried}
    runtime = runtime_files(micropip, plan.wheel, store)
    jinja, openpyxl, pygments = (
        gzipped(archive_of(one, runtime["python_stdlib.zip"], store)) for one in LIBRARIES
    )
    on_demand = packs | {
        "chat templates": _add_file(files, "chat", "jinja", jinja),
        "Excel workbooks": _add_file(files, "readers", "openpyxl", openpyxl),
        "lexemes of your own code": _add_file(files, "readers", "pygments", pygments),
    }
    description = {
        "version": __version__,
        "hub": plan.hub,
        "maxTokenizerBytes": MAX_FILE_BYTES,
        "tokenizers": _tokenizer_list(plan.carried, packs),
        "opening": _opening_keys(plan.carried),
        "chat": {"keys": READ_KEYS, "roles": ROLES},
        "data": {
            name: _add_file(files, "data", name, gzipped(content))
            for name, content in (plan.results | language_files(plan.carried, store)).items()
        },
        "jinja": on_demand["chat templates"],
        "openpyxl": on_demand["Excel workbooks"],
        "pygments": on_demand["lexemes of your own code"],
        **_add_python(files, runtime, page_wheel(plan.wheel)),
    }
    app = bundle_app(description)
    folder = _add_folder(files, "app", app.files)
    files["index.html"] = _index_page(app, folder, plan)
    wheels = [plan.wheel, micropip, *(wheel for one in LIBRARIES for wheel in wheels_of(one))]
    software = licences.of_software(wheels, app.packages)
    files["credits.html"] = _credits_page(files, folder, plan, software)
    files |= _embedding_files(folder)
    files["service-worker.js"] = _service_worker(files, on_demand)
    return files


def _add_file(
    files: Files, folder: str, name: str, content: bytes, suffix: str = "bin"
) -> dict[str, Any]:
    # Not ".gz", which some hosts serve as an encoding, so that the browser would unpack it first.
    path = f"{folder}/{re.sub(r'[^A-Za-z0-9]+', '-', name)}-{digest([content])}.{suffix}"
    files[path] = content
    return {"path": path, "bytes": len(content)}


def _add_folder(files: Files, name: str, members: Files) -> str:
    folder = f"{name}-{digest(part for member in sorted(members.items()) for part in member)}"
    files |= {f"{folder}/{member}": content for member, content in members.items()}
    return folder


def _add_python(files: Files, runtime: Files, wheel: Wheel) -> dict[str, Any]:
    folder = _add_folder(files, "pyodide", runtime)
    packed = f"{wheel.name}.xz"
    wheel_path = f"{_add_folder(files, 'wheel', {packed: solid(wheel.data)})}/{packed}"
    fetched = [f"{folder}/{name}" for name in runtime if not name.endswith(".mjs")]
    boot = [{"path": path, "bytes": len(files[path])} for path in [*fetched, wheel_path]]
    return {"pyodide": folder, "wheel": boot[-1], "boot": boot}


def _tokenizer_list(
    carried: list[PackedTokenizer], packs: dict[str, dict[str, Any]]
) -> list[dict[str, Any]]:
    local = {one.name for one in carried if is_local(one.spec)}
    listed = []
    for key in dict.fromkeys([*TEACHING, *CATALOG, *packs]):
        item: dict[str, Any] = {"key": key, "title": key, "teaching": key in TEACHING}
        if key not in local:
            item |= names.find(key).get("entry", {})
        item["pack"] = packs.get(key)
        listed.append({field: value for field, value in item.items() if value is not None})
    return listed


def _opening_keys(carried: list[PackedTokenizer]) -> list[str]:
    """The most current three that fit the budget, and a teaching tokenizer."""
    sizes = {one.name: len(one.pack) for one in carried}
    chosen: list[str] = []
    for key in _MOST_CURRENT_FIRST:
        if key in sizes and sum(map(sizes.__getitem__, [*chosen, key])) <= OPENING_PACK_BYTES:
            chosen.append(key)
    pretrained = chosen[:3] or [*sizes][:2]
    return [*pretrained, "naive-bpe"] if pretrained else [*TEACHING]


def _index_page(app: App, folder: str, plan: Plan) -> bytes:
    carried = {one.name: one for one in plan.carried}
    keys = _opening_keys(plan.carried)
    shown = [TEACHING[key]() if key in TEACHING else unpacked(carried[key]) for key in keys]
    head = [pages.stylesheet(f"{folder}/main.css"), pages.script(f"{folder}/main.js")]
    head += [pages.preload(f"{folder}/{name}") for name in app.first_scripts]
    slots = {"opening": opening_html(shown), "text": escape(OPENING_TEXT), **tab_slots()}
    return pages.page("index.html", head, hub=plan.hub, **slots)


def _credits_page(
    files: Files, folder: str, plan: Plan, software: Iterable[licences.Licence]
) -> bytes:
    keys = [one.name for one in plan.carried]
    return pages.page(
        "credits.html",
        [pages.stylesheet(f"{folder}/credits.css")],
        carried=credits.carried_html(keys, _add_licences(files, plan.tokenizer_licences)),
        missing=credits.left_out_html(plan.left_out),
        software=credits.software_html(_add_licences(files, software)),
    )


def _add_licences(files: Files, texts: Iterable[licences.Licence]) -> dict[str, str]:
    # The BOM tells a browser the encoding, which many hosts don't.
    return {
        subject: _add_file(files, _LICENCES, subject, text.encode("utf-8-sig"), "txt")["path"]
        for subject, text in texts
    }


def _embedding_files(folder: str) -> Files:
    head = [pages.stylesheet(f"{folder}/frame-style.css"), pages.script(f"{folder}/frame.js")]
    return {
        "embed.html": pages.page("embed.html", head),
        "embed.js": bundle_script("src/embed/loader.js", ELEMENT_PATH=f"./{folder}/element.js"),
        "embed-resize.js": bundle_script("src/embed/resize.js"),
    }


def _service_worker(files: Files, on_demand: dict[str, dict[str, Any]]) -> bytes:
    keys = {pack["path"]: key for key, pack in on_demand.items()}
    listing = {
        path: {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}
        | ({"onDemand": keys[path]} if path in keys else {})
        for path, content in sorted(files.items())
        if not path.startswith(f"{_LICENCES}/")
    }
    version = digest([repr(listing)])
    return bundle_script("src/service-worker.js", SITE_VERSION=version, SITE_FILES=listing)
