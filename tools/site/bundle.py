"""The site's JavaScript and CSS, through esbuild."""

import json
import re
from base64 import b64decode
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from tools.site import node
from tools.site.archives import Files

_ENTRIES = {
    "main": "src/main.js",
    "worker": "src/runtime/worker.js",
    "element": "src/embed/element.js",
    "frame": "src/embed/frame.js",
    "frame-style": "src/embed/frame.css",
    "credits": "src/credits.css",
}
_PACKAGE_FOLDER = re.compile(r".*node_modules/(?:@[^/]+/)?[^/]+")


@dataclass(frozen=True)
class App:
    """The bundled files, which all lie in one folder."""

    files: Files
    first_scripts: list[str]
    """What main.js imports at once."""
    packages: list[str]
    """The folders, within site/, of the npm packages whose code is in the files."""


def bundle_app(description: dict[str, Any]) -> App:
    """`description` becomes `build` in site/src/runtime/build.js."""
    files, metafile = _esbuild(
        entryPoints=_ENTRIES,
        format="esm",
        splitting=True,
        loader={".svg": "dataurl"},
        define={"SPLITBENCH_BUILD": json.dumps(description)},
    )
    # A lazily imported view gets a style sheet of its own, but main.css holds those rules too.
    files = {
        name: data
        for name, data in files.items()
        if not name.endswith(".css") or name.removesuffix(".css") in _ENTRIES
    }
    imports = metafile["outputs"]["out/main.js"]["imports"]
    first = [
        PurePosixPath(one["path"]).name for one in imports if one["kind"] == "import-statement"
    ]
    packages = {found[0] for path in metafile["inputs"] if (found := _PACKAGE_FOLDER.match(path))}
    return App(files, first, sorted(packages))


def bundle_script(entry: str, **constants: object) -> bytes:
    """One classic script, with a value put in for each name in `constants`."""
    define = {name: json.dumps(value) for name, value in constants.items()}
    files, _ = _esbuild(entryPoints=[entry], format="iife", define=define)
    (script,) = files.values()
    return script


def _esbuild(**options: object) -> tuple[Files, dict[str, Any]]:
    common = {"bundle": True, "minify": True, "target": "es2022", "outdir": "out"}
    result = json.loads(node.run("node", "scripts/bundle.js", stdin=json.dumps(common | options)))
    return {name: b64decode(data) for name, data in result["files"].items()}, result["metafile"]
