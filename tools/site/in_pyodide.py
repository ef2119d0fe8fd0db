"""Build steps that need Pyodide's own Python. `site/scripts/pyodide.js` runs them under Node."""

import json
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

_UNCHECKED_HASH = (1).to_bytes(4, "little")  # A .pyc's flags, as PEP 552 has them.


def byte_compile(folder: str) -> None:
    """Write a .pyc for each [file, name in tracebacks, optimization level] of the job.

    Level 2 leaves out docstrings, and here most annotations too.
    """
    # Here, or `list_modules` would count them as needed.
    import ast
    import marshal
    from importlib.util import MAGIC_NUMBER, source_hash

    for file, name, level in json.loads(Path(folder, "job.json").read_bytes()):
        source = Path(folder, file).read_bytes()
        tree = ast.parse(source, name)
        # Each function's annotations compile to a second function, which only a decorator calls.
        for node in ast.walk(tree) if level == 2 else ():
            if isinstance(node, ast.FunctionDef) and not node.decorator_list:
                node.returns = None
                for argument in ast.walk(node.args):
                    if isinstance(argument, ast.arg):
                        argument.annotation = None
        code = compile(tree, name, "exec", dont_inherit=True, optimize=level)
        header = MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(source)
        Path(folder, f"{file}.pyc").write_bytes(header + marshal.dumps(code))


def list_modules(folder: str) -> None:
    """Import the job's modules, then list the file of every module that is loaded."""
    for name in json.loads(Path(folder, "job.json").read_bytes()):
        # The package names a few modules, such as fcntl, that it uses only outside a browser.
        with suppress(ImportError):
            import_module(name)
    files = (getattr(module, "__file__", None) or "" for module in sys.modules.copy().values())
    members = sorted({file.partition(".zip/")[2] for file in files} - {""})
    Path(folder, "modules.json").write_text(json.dumps(members))
