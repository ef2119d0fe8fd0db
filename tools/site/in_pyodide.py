"""Build steps that need Pyodide's own Python. `site/scripts/pyodide.js` runs them under Node."""

import json
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path


def byte_compile(folder: str) -> None:
    """Write a .pyc for each [file, name in tracebacks, optimization level] of the job."""
    import py_compile  # Here, or `list_modules` would count it as needed.

    for file, name, level in json.loads(Path(folder, "job.json").read_bytes()):
        py_compile.compile(
            f"{folder}/{file}",
            f"{folder}/{file}.pyc",
            dfile=name,
            doraise=True,
            optimize=level,
            invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
        )


def list_modules(folder: str) -> None:
    """Import the job's modules, then list the file of every module that is loaded."""
    for name in json.loads(Path(folder, "job.json").read_bytes()):
        # The package names a few modules, such as fcntl, that it uses only outside a browser.
        with suppress(ImportError):
            import_module(name)
    files = (getattr(module, "__file__", None) or "" for module in sys.modules.copy().values())
    members = sorted({file.partition(".zip/")[2] for file in files} - {""})
    Path(folder, "modules.json").write_text(json.dumps(members))
