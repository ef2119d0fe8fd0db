"""A package for each command. None imports another, and only this module lists them.

| Module | Has |
|---|---|
| `__init__.py` | its `SUMMARY` and its `PLACE` in the overview |
| `command.py` | the help as its docstring, `FLAGS`, and `run(call)` |
| `result.py` | `RESULT`, the class of what it gives |
| `page.py` | what its view on the site asks of Python, if anything |
| `report.py` | `FLAGS` and `combine`, if `report` does more with its files than show each |

`command.py` may also have its own `FORMATS`, and an `EPILOG` for the help.
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

from splitbench.errors import Remedy, SplitbenchError

if TYPE_CHECKING:
    from splitbench.jobs.result import Result
    from splitbench.jobs.saved import Saved


def names() -> list[str]:
    from pkgutil import iter_modules

    return [found.name for found in iter_modules(__path__) if found.ispkg]


def summaries() -> dict[str, str]:
    """By name, in the order of the overview."""
    packages = {name: import_module(f"{__name__}.{name}") for name in names()}
    in_order = sorted(packages, key=lambda name: packages[name].PLACE)
    return {name: packages[name].SUMMARY for name in in_order}


def module_of(command: str, module: str) -> ModuleType | None:
    """None if there is no such command, or it has no such module."""
    package = f"{__name__}.{command}"
    if not (command.isascii() and command.isalpha() and find_spec(package)):
        return None
    return import_module(f"{package}.{module}") if find_spec(f"{package}.{module}") else None


def reopen(saved: "Saved", name: str) -> "Result":
    """A stored result of any kind."""
    if not (module := module_of(saved["kind"], "result")):
        raise SplitbenchError(
            f"{name} holds a result of kind {saved['kind']!r:.40}, which no command here gives.",
            Remedy.SAVE_RESULT,
        )
    kind: type[Result] = module.RESULT
    return kind.from_dict(saved, name)
