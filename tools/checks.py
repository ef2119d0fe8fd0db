"""Run every check: ruff, mypy, the import rules, the JavaScript checks, then all the tests.

Other arguments go to pytest, and then only the tests are run.

example: python build.py test tests/site -k offline
"""

import argparse
import subprocess
import sys

from splitbench.errors import SplitbenchError
from tools.environment import ROOT
from tools.site import node

_PYTHON = (sys.executable, "-m")
_SET_UP = {
    "test vocabularies": [*_PYTHON, "tools.assets"],
    "browsers": [*_PYTHON, "tools.browsers"],
}


def main() -> int:
    """Run them all, even after one has failed. pytest's summary is the last line of a good run."""
    parser = argparse.ArgumentParser(
        "python build.py test",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    _, selection = parser.parse_known_args()
    node.install_packages()
    failed = _failures({} if selection else _linters())
    if missing := _failures(_SET_UP):
        failed += missing
    else:
        workers = ["--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"]
        failed += _failures({"pytest": [*_PYTHON, "pytest", "-q", *workers, *selection]})
    if failed:
        print(f"FAILED: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


def _linters() -> dict[str, list[str]]:
    return {
        "ruff check": [*_PYTHON, "ruff", "check"],
        "ruff format": [*_PYTHON, "ruff", "format", "--check"],
        "mypy": [*_PYTHON, "mypy"],
        "import rules": ["lint-imports"],
        "JavaScript": [node.program("npm"), "--prefix", str(node.SITE), "run", "--silent", "check"],
    }


def _failures(commands: dict[str, list[str]]) -> list[str]:
    failed = []
    for title, command in commands.items():
        print(f"== {title}", flush=True)
        if subprocess.call(command, cwd=ROOT):
            failed.append(title)
    return failed


if __name__ == "__main__":
    try:
        sys.exit(main())
    except SplitbenchError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
