"""Run every check: ruff, mypy, the import rules, the JavaScript checks, then all the tests.

Other arguments go to pytest, and then only the tests are run.

example: python build.py test tests/site -k offline
"""

import argparse
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from splitbench.errors import SplitbenchError
from tools.environment import ROOT
from tools.site import node

_PYTHON = (sys.executable, "-m")
_SET_UP = {
    "browsers": [*_PYTHON, "tools.browsers"],
    "LaTeX": [*_PYTHON, "tools.tex"],
    "test vocabularies": [*_PYTHON, "tools.assets"],
}
_LINTERS = {
    "mypy": [*_PYTHON, "mypy"],
    "ruff check": [*_PYTHON, "ruff", "check"],
    "ruff format": [*_PYTHON, "ruff", "format", "--check"],
    "import rules": ["lint-imports"],
}
_TESTS = [*_PYTHON, "pytest", "-q", "--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"]


def main() -> int:
    """Run them all, even after one has failed. pytest's summary is the last line of a good run."""
    parser = argparse.ArgumentParser(
        "python build.py test",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--quick",
        action="store_true",
        help="leave out browsers, TeX, large vocabularies and slow tests",
    )
    options, selection = parser.parse_known_args()
    set_up, tier = ({}, ["-p", "tests.quick"]) if options.quick else (_SET_UP, [])
    print("Setting up" if selection else "Setting up, and running the linters", flush=True)
    # Side by side, since the downloads leave the cores to the linters.
    with ThreadPoolExecutor(len(_SET_UP) + len(_LINTERS) + 1) as pool:
        steps = set_up if selection else set_up | _LINTERS
        passed = {title: pool.submit(_passes, title, call) for title, call in steps.items()}
        node.install_packages()
        if not selection:
            check = [node.program("npm"), "--prefix", str(node.SITE), "run", "--silent", "check"]
            passed["JavaScript"] = pool.submit(_passes, "JavaScript", check)
    failed = [title for title, step in passed.items() if not step.result()]
    if _SET_UP.keys().isdisjoint(failed):
        print("== pytest", flush=True)
        if subprocess.call([*_TESTS, *tier, *selection], cwd=ROOT):
            failed.append("pytest")
    if failed:
        print(f"FAILED: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


def _passes(title: str, command: list[str]) -> bool:
    """Run a step, and show what it printed in one piece."""
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    sys.stdout.buffer.write(f"== {title}\n".encode() + done.stdout)
    sys.stdout.buffer.flush()
    return done.returncode == 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except SplitbenchError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
