"""The project's virtual environment. Only the standard library is there when this runs."""

import os
import re
import subprocess
import sys
import sysconfig
import tomllib
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = Path(sysconfig.get_path("scripts", "venv", {"base": str(VENV)}))
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")


def prepare(group: str) -> Path:
    """Return the Python of an environment that has `group`'s pins, installing what it lacks."""
    if not PYTHON.exists():
        _run(f"Creating {VENV}", sys.executable, "-m", "venv", "--without-pip", VENV)
    installed = _installed()
    if "pip" not in installed:
        _run("Installing pip (Debian has it in python3-venv)", PYTHON, "-m", "ensurepip")
    # Most of these packages' modules are never imported, and the rest are compiled when they are.
    install = (PYTHON, "-m", "pip", "install", "--quiet", "--no-compile")
    if missing := [pin for pin in pins(group) if not _is_met(pin, installed)]:
        _run(f"Installing {', '.join(missing)}", *install, *missing)
    # Being editable, it also makes `tools` importable from any folder.
    if "splitbench" not in installed:
        _run("Installing splitbench from this folder", *install, "--no-deps", "--editable", ROOT)
    return PYTHON


def variables() -> dict[str, str]:
    """Environment variables under which the environment's programs are found first."""
    chosen = {**os.environ, "PATH": os.pathsep.join([str(SCRIPTS), *os.get_exec_path()])}
    # Container images often set this, and every process of a test run would compile all it imports.
    chosen.pop("PYTHONDONTWRITEBYTECODE", None)
    return chosen


def pins(group: str) -> list[str]:
    """A dependency group's requirements, with those of the groups that it includes."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    found: list[str] = []
    for item in project["dependency-groups"][group]:
        found += [item] if isinstance(item, str) else pins(item["include-group"])
    return found


def _installed() -> dict[str, str]:
    folders = [*VENV.glob("lib/python*/site-packages"), *VENV.glob("Lib/site-packages")]
    found = distributions(path=[str(folder) for folder in folders])
    return {_canonical(package.name): package.version for package in found}


def _is_met(pin: str, installed: dict[str, str]) -> bool:
    name, _, version = pin.partition("==")
    return installed.get(_canonical(name)) == version


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _run(doing: str, *command: str | Path) -> None:
    print(doing, file=sys.stderr, flush=True)
    done = subprocess.run(command, env=variables(), stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.stderr.buffer.write(done.stdout)
        sys.exit("That failed; the cause is above. Fix it and run the same command again.")
