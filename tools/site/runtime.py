"""Pyodide, made quick to start: it spends most of a stock boot compiling Python source."""

import hashlib
import json
import re
import sys
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from pathlib import Path

from tools.site.archives import Files, unzipped, zipped
from tools.site.bytecode import STEPS, compiled, stdlib_files_in_use
from tools.site.cache import Cache
from tools.site.node import NODE_MODULES
from tools.site.wheels import MICROPIP_VERSION, Wheel

STOCK = NODE_MODULES / "pyodide"
STOCK_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")

_IMPORT = re.compile(rb"^ *(?:import ([\w.]+)|from ([\w.]+) import )", re.MULTILINE)
# The package and micropip import these only outside a browser.
_DESKTOP_ONLY = (
    "concurrent",
    "ctypes",
    "multiprocessing",
    "pkgutil",
    "queue",
    "urllib.request",
    "xml",
)
# What the interpreter, Pyodide's loader and the codecs import by name in the course of a boot.
_IMPORTED_LATE = (
    "encodings.ascii",
    "encodings.cp437",
    "encodings.utf_8_sig",
    "importlib.metadata._adapters",
    "importlib.resources._adapters",
    "lzma",
    "pyodide.http",
    "tarfile",
    "zipfile._path",
)
# The same, but on rare occasions: these stay as source.
_RARELY_IMPORTED = re.compile(
    r"_(ast_unparse|pylong|strptime|sysconfigdata)|calendar|gzip|pprint|"
    r"encodings/(utf_|latin_1|cp125[0126]|cp932|cp949|gb18030|big5\.|.*unicode_escape)"
)
# What only a terminal or a machine with processes runs. The site has the UDHR, and so has no use
# for the short sample that stands in for it.
_COMMAND_LINE = re.compile(
    r"splitbench/(cli/|__main__\.py|jobs/(call|cluster|processes)\.py|commands/(list|report)/|"
    r"commands/\w+/(command|report)\.py|sources/texts/data/model-written-sample\.txt)"
)
# The code corpus holds Python files, which are text to measure.
_CORPORA = "splitbench/sources/texts/data/"


def runtime_files(micropip: Wheel, package: Wheel, store: Cache) -> Files:
    """The files of the site's Pyodide folder."""
    files = {name: (STOCK / name).read_bytes() for name in STOCK_FILES}
    stock = files["python_stdlib.zip"]
    imports = sorted({*stdlib_imports(micropip), *stdlib_imports(package), *_IMPORTED_LATE})
    files["python_stdlib.zip"] = store.get(
        "the standard library",
        lambda: _trimmed_library(stock, imports),
        [stock, STEPS, Path(__file__), *imports],
    )
    installer = page_wheel(micropip)
    return files | {installer.name: installer.data, "pyodide-lock.json": lock_file(installer)}


def page_wheel(wheel: Wheel) -> Wheel:
    """A wheel byte-compiled for the page, which has no use for the command line."""
    files = _page_files(wheel)
    modules = {name: files.pop(name) for name in list(files) if _is_module(name)}
    files |= compiled(modules, docstrings=False)
    (record,) = (name for name in files if name.endswith(".dist-info/RECORD"))
    rows = [_record_row(name, data) for name, data in sorted(files.items()) if name != record]
    files[record] = "\n".join([*rows, f"{record},,\n"]).encode()
    return Wheel(wheel.name, zipped(files))


def lock_file(micropip: Wheel) -> bytes:
    """Pyodide's list of packages, cut down to our copy of micropip."""
    stock = json.loads((STOCK / "pyodide-lock.json").read_bytes())
    entry = stock["packages"]["micropip"] | {
        "version": MICROPIP_VERSION,
        "file_name": micropip.name,
        "sha256": hashlib.sha256(micropip.data).hexdigest(),
    }
    return json.dumps({"info": stock["info"], "packages": {"micropip": entry}}).encode()


def _trimmed_library(stock: bytes, imports: list[str]) -> bytes:
    """Only what `imports` need, byte-compiled."""
    files = unzipped(stock)
    in_use = {name: files.pop(name) for name in stdlib_files_in_use(imports) if name in files}
    # A package that is in use may import its other modules at any time.
    packages = {_top_module(name) for name in in_use} - {"encodings"}
    rest = {
        name: data
        for name, data in files.items()
        if _top_module(name) in packages or _RARELY_IMPORTED.match(name)
    }
    # Pyodide's own modules work with their docstrings when they are imported.
    own = {name: in_use.pop(name) for name in list(in_use) if "pyodide" in _top_module(name)}
    return zipped(rest | compiled(in_use, docstrings=False) | compiled(own, docstrings=True))


def stdlib_imports(wheel: Wheel) -> Iterator[str]:
    sources = (data for name, data in _page_files(wheel).items() if _is_module(name))
    for match in _IMPORT.finditer(b"\n".join(sources)):
        name = (match[1] or match[2]).decode()
        if name.split(".")[0] in sys.stdlib_module_names and not name.startswith(_DESKTOP_ONLY):
            yield name


def _page_files(wheel: Wheel) -> Files:
    files = unzipped(wheel.data)
    return {name: data for name, data in files.items() if not _COMMAND_LINE.match(name)}


def _is_module(name: str) -> bool:
    return name.endswith(".py") and not name.startswith(_CORPORA)


def _top_module(name: str) -> str:
    return name.split("/")[0].removesuffix(".py")


def _record_row(name: str, data: bytes) -> str:
    checksum = urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{name},sha256={checksum},{len(data)}"
