"""Byte-compile Python for the page, whose version of Python differs from the build's."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from splitbench.sources.files import write_whole
from tools.site import node
from tools.site.archives import Files
from tools.site.cache import CACHE, digest

# What is cached from compiled files depends on this too.
STEPS = Path(__file__).with_name("in_pyodide.py")
_RUNNER = "scripts/pyodide.js"
_COMPILED = CACHE / "bytecode"


def compiled(sources: Files, *, docstrings: bool) -> Files:
    """Each `name.py` as `name.pyc`. Only files that no earlier build has seen are compiled."""
    level = 0 if docstrings else 2
    compiler = digest([f"{node.version_of('pyodide')} {level}", STEPS, node.SITE / _RUNNER])
    keys = {name: digest([compiler, name, source]) for name, source in sources.items()}
    if new := {name: key for name, key in keys.items() if not (_COMPILED / key).exists()}:
        _COMPILED.mkdir(parents=True, exist_ok=True)
        job = [[key, name, level] for name, key in new.items()]
        with _run("byte_compile", job, {key: sources[name] for name, key in new.items()}) as folder:
            for key in new.values():
                write_whole(_COMPILED / key, (folder / f"{key}.pyc").read_bytes())
    return {f"{name}c": (_COMPILED / key).read_bytes() for name, key in keys.items()}


def stdlib_files_in_use(modules: list[str]) -> list[str]:
    """The standard library's files that Pyodide loads to start and then to import `modules`."""
    with _run("list_modules", modules, {}) as folder:
        return list(json.loads((folder / "modules.json").read_bytes()))


@contextmanager
def _run(function: str, job: object, files: Files) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, data in {**files, "job.json": json.dumps(job).encode()}.items():
            (folder / name).write_bytes(data)
        shutil.copy(STEPS, folder)
        node.run("node", _RUNNER, folder, function)
        yield folder
